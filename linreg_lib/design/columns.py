"""Read one column, of any dtype, as numbers (an array) or as labels (a Categorical).

Whole numbers stay whole until arithmetic needs floats, because they may be long identifiers.
"""

from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd

from linreg_lib.design import text
from linreg_lib.design.checks import DataError, in_formula, listing, quote

Column: TypeAlias = np.ndarray | pd.Categorical
Columns: TypeAlias = dict[str, Column]
EXACT = 2.0**53  # floats hold every whole number up to here
_ROUNDING = {size: float(np.finfo(f"f{size}").eps) for size in (2, 4, 8)}  # by bytes in a float


def read_column(values: pd.Series, name: str) -> Column:
    """Numbers, with NaN for a gap; or labels, trimmed, and sorted unless declared in an order."""
    if getattr(getattr(values.dtype, "pyarrow_dtype", None), "ordered", False):
        values = values.array.__arrow_array__().to_pandas()
    if isinstance(dtype := values.dtype, pd.CategoricalDtype):
        found = dtype.categories
        found = list(map(_typed, found.to_numpy())) if found.dtype.kind == "f" else found
        return _labels(values.array.codes, found, dtype.ordered, sort=False)
    if dtype.kind in "biuf":
        if not hasattr(dtype, "numpy_dtype"):
            return values.to_numpy()
        if dtype.kind == "f" or not values.hasnans:  # a nullable or Arrow type
            return values.to_numpy(dtype.numpy_dtype, na_value=np.nan if dtype.kind == "f" else 0)
    if dtype.kind == "c":
        raise DataError(f"Column {quote(name)} holds complex numbers. Use its real part or size.")
    try:
        codes, found = pd.factorize(values)
    except (TypeError, NotImplementedError):
        raise DataError(f"Column {quote(name)} holds lists. Give each cell one value.") from None
    if dtype.kind not in "biu" and not all(isinstance(v, Real | Decimal | np.bool_) for v in found):
        return _labels(codes, found)
    cells = np.array([*found.tolist(), np.nan], dtype=object)
    return (cells if (np.abs(cells.astype(float)) >= EXACT).any() else cells.astype(float))[codes]


def _labels(codes: np.ndarray, found: Any, ordered: bool = False, sort: bool = True) -> Column:
    """Labels from codes and their values. Equal values merge, and a blank one is a gap."""
    found = found if isinstance(found, list) else found.tolist()
    trimmed = [normalize("NFC", v.strip()) if isinstance(v, str) else v for v in found]
    firsts: dict[Any, Any] = {}
    for level in trimmed:
        firsts.setdefault(rounded(level), level)
    levels = [level for level in firsts.values() if level != ""]
    if sort:
        try:
            levels.sort()
        except TypeError:
            levels.sort(key=str)
    index = pd.Index(levels, dtype=object, tupleize_cols=False)
    return pd.Categorical.from_codes(_positions(trimmed, levels)[codes], index, ordered)


def _positions(values: list[Any], levels: list[Any]) -> np.ndarray:
    """Where each value is among the levels, or -1; and a last -1, which is where code -1 leads."""
    where = {rounded(level): j for j, level in enumerate(levels)}
    return np.array([*(where.get(rounded(value), -1) for value in values), -1])


def rounded(label: Any) -> Any:
    """A label as it is matched: a float has 14 digits, so that 0.1 + 0.2 is 0.3."""
    return float(f"{label:.14g}") if isinstance(label, float) and not label.is_integer() else label


def as_numbers(column: Column, name: str) -> np.ndarray:
    """The column in float64, where nothing but numbers will do."""
    if isinstance(column, pd.Categorical):
        levels = column.categories.tolist()
        for level in [level for level in levels if not isinstance(level, Real)]:
            raise DataError(
                text.dates(name, levels)
                or text.numbers(name, levels, rows=0)
                or f"Column {quote(name)} must hold numbers, but has {quote(level)}. To code one "
                f"category as 1 and the rest as 0, write I({in_formula(name)} == {level!r}) in a "
                f"formula, or use data[{name!r}] == {level!r}."
            )
    return np.asarray(column, dtype=float)


def as_labels(column: Column, name: str) -> pd.Categorical:
    """The column as labels. Floats that differ only by rounding, or by dtype, are one label."""
    if isinstance(column, pd.Categorical):
        return column
    codes, found = pd.factorize(column, sort=True)
    if column.dtype.kind != "f":
        return pd.Categorical.from_codes(codes, pd.Index(found, dtype=found.dtype))
    if (np.abs(found) > 2.0 ** (np.finfo(found.dtype).nmant + 1)).any():
        raise DataError(
            f"{quote(name)} holds labels too long for floats, so some may have merged. "
            f"Read them as text: pd.read_csv(..., dtype={{{name!r}: str}})."
        )
    return _labels(codes, [int(v) if v.is_integer() else v for v in map(_typed, found)])


def _typed(value: Any) -> float:
    """A float of any width as it was typed: 0.1 + 0.2 becomes 0.3, while 1/3 keeps its digits."""
    value = float(value if value.is_integer() else str(value))
    return short if (short := float(f"{value:.12g}")) == rounded(value) else value


@np.errstate(all="ignore")
def widened(column: np.ndarray) -> np.ndarray:
    """Floats in float64, as they were typed: the float32 nearest to 0.1 is not above 0.1."""
    if (x := column.astype(float, copy=False)) is column:
        return x
    places = np.finfo(column.dtype).precision - 1 - np.floor(np.log10(np.abs(x)))
    scale = 10 ** places.clip(0, 22)
    return np.where((short := np.round(x * scale) / scale).astype(column.dtype) == column, short, x)


def compact(labels: pd.Categorical) -> pd.Categorical:
    """The same complete rows, without the levels that none of them has."""
    codes, used = renumber(labels.codes)
    return pd.Categorical.from_codes(codes, labels.categories[used], labels.ordered)


def renumber(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Close the gaps in some codes, keeping their order. Also return the old codes that occur."""
    occurs = np.bincount(codes) > 0
    return codes if occurs.all() else (occurs.cumsum() - 1)[codes], np.flatnonzero(occurs)


def codes_among(labels: pd.Categorical, levels: Any, name: str, rows: Any = None) -> np.ndarray:
    """Each row's position among known levels, or -1. Given ``rows``, a new level is refused."""
    codes = _positions(labels.categories.tolist(), levels)[labels.codes]
    for row in np.flatnonzero((codes < 0) & (labels.codes >= 0) & (rows is not None)):
        raise DataError(
            f"{quote(name)} is {quote(labels[row])} in row {quote(rows[row])}, a level that the "
            f"fit never saw. Use one of its categories: {listing(levels, 30)}."
        )
    return codes


def conform(column: Column, like: Column, name: str, rows: pd.Index) -> Column:
    """A column of new data, given the type that the training column had."""
    if not isinstance(like, pd.Categorical):
        if isinstance(column, pd.Categorical):
            as_numbers(column, name)
            return read_column(pd.Series(column.astype(object)), name)
        return column
    column = as_labels(column, name)
    if like.ordered:
        codes = codes_among(column, like.categories.tolist(), name, rows)
        return pd.Categorical.from_codes(codes, dtype=like.dtype)
    if like.categories.inferred_type == "datetime":  # in the same unit and time zone
        first = pd.Timestamp(like.categories[0])
        try:
            moments = [pd.Timestamp(v.isoformat()).as_unit(first.unit) for v in column.categories]
            moments = [t.tz_convert(first.tz) if t.tz or first.tz else t for t in moments]
        except (AttributeError, TypeError):
            raise DataError(
                f"{quote(name)} must hold dates like {first}: use pd.to_datetime."
            ) from None
        return _labels(column.codes, moments)
    found, known = column.categories.tolist(), like.categories.tolist()
    found = [
        v if j < 0 else known[j] for v, j in zip(found, _positions(found, known), strict=False)
    ]
    return _labels(column.codes, found, sort=False)  # each as the training column spelt it


def as_block(frame: pd.DataFrame) -> np.ndarray | None:
    """The table in float64, not copied if it need not be; or None if it has more than numbers."""
    types = set(frame.dtypes)
    if any(dtype.kind not in "biuf" for dtype in types):
        return None
    plain = all(isinstance(dtype, np.dtype) for dtype in types)
    return frame.to_numpy(float) if plain else frame.to_numpy(float, na_value=np.nan)


def cross(parts: list[pd.Categorical]) -> pd.Categorical:
    """A label for each combination of some labels that occurs, as ``| a:b`` needs."""
    labels = parts[0]
    for part in parts[1:]:
        size, missing = len(part.categories), (labels.codes < 0) | (part.codes < 0)
        pairs = pd.arrays.IntegerArray(labels.codes.astype(np.int64) * size + part.codes, missing)
        codes, found = pd.factorize(pairs, sort=True)
        a, b = np.divmod(found.to_numpy(), size)
        levels = list(zip(labels.categories[a], part.categories[b], strict=True))
        labels = pd.Categorical.from_codes(codes, pd.Index(levels, tupleize_cols=False))
    return labels


def rounding(dtype: Any) -> float:
    """The relative rounding error of a column's numbers."""
    return _ROUNDING.get(getattr(dtype, "itemsize", 8) if dtype.kind == "f" else 8, _ROUNDING[8])


def precision_of(values: Any, inputs: list[Column]) -> float:
    """The relative rounding error of values computed from some columns.

    A float32 input's error keeps its size beside the spread, so ``center(x)`` magnifies it.
    """
    found = _ROUNDING[8]
    for x in inputs:
        if rounding(x.dtype) > _ROUNDING[8] and not isinstance(values, pd.Categorical):
            magnified = _variation(values) / (_variation(x) or np.inf)
            found = max(found, rounding(x.dtype) * max(1, magnified))
    return found


def _variation(values: Any) -> float:
    """The standard deviation over the root mean square."""
    values = np.asarray(values, dtype=float)
    with np.errstate(all="ignore"):
        return float(values.std() / np.sqrt(np.mean(values**2)))
