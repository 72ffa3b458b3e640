"""Read one column, of any dtype, as either numbers or categories."""

from dataclasses import dataclass, replace
from decimal import Decimal
from keyword import iskeyword
from numbers import Real
from typing import Any, TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd

from linreg_lib.blocks import sum_of_squares
from linreg_lib.design.checks import MAX_LEVELS, MAX_MAGNITUDE, DataError, quote
from linreg_lib.design.text import misreading

_NUMERIC_OBJECTS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


@dataclass(frozen=True)
class Categories:
    """Row ``i`` has the level ``levels[codes[i]]``, or is missing where the code is -1."""

    codes: np.ndarray
    levels: list[Any]
    declared: bool = False  # the user asked for categories, by dtype or by C()
    contrast: Any = None  # a formulaic contrast; None compares each level with the first

    def __getitem__(self, rows: Any) -> "Categories":
        return replace(self, codes=self.codes[rows])

    def __len__(self) -> int:
        return len(self.codes)

    def compact(self) -> "Categories":
        """The same complete rows, without the levels that none of them has."""
        used = np.bincount(self.codes, minlength=len(self.levels)) > 0
        if used.all():
            return self
        levels = [level for level, keep in zip(self.levels, used, strict=True) if keep]
        return replace(self, codes=renumber(self.codes, used), levels=levels)

    def positions(self, levels: list[Any]) -> np.ndarray:
        """Each row's position in another list of levels: -1 if it is missing or not there."""
        where = {level: i for i, level in enumerate(levels)}
        return np.array([*(where.get(v, -1) for v in self.levels), -1], dtype=np.intp)[self.codes]


Column: TypeAlias = np.ndarray | Categories


def renumber(codes: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Close the gaps in the codes, where ``used`` marks the values that occur."""
    return (used.cumsum() - 1)[codes]


def read_column(values: Any, name: str) -> Column:
    """Turn a Series or a 1-D array into numbers (NaN if missing; not a copy) or `Categories`."""
    dtype = values.dtype
    if dtype.kind in "biuf":
        if isinstance(dtype, np.dtype):
            return values if isinstance(values, np.ndarray) else values.to_numpy()
        if values.hasnans:
            return values.to_numpy(dtype=float, na_value=np.nan)
        return values.to_numpy()
    if isinstance(dtype, pd.CategoricalDtype):
        return _tidy(values.array.codes, dtype.categories.tolist(), declared=True)
    if dtype.kind == "c":
        raise DataError(f"Column {quote(name)} holds complex numbers. Use its real part or size.")
    if dtype == np.dtype(object) and pd.api.types.infer_dtype(values) in _NUMERIC_OBJECTS:
        return np.where(pd.isna(values), np.nan, values).astype(float)
    try:
        codes, levels = pd.factorize(pd.Series(values, copy=False))
    except (TypeError, NotImplementedError):
        raise DataError(f"Column {quote(name)} holds lists. Give each cell one value.") from None
    found = levels.tolist()
    if all(isinstance(v, Real | Decimal) for v in found):  # numbers of mixed or unusual types
        return np.array([*found, np.nan], dtype=float)[codes]
    return _tidy(codes, found, declared=False)


def _tidy(codes: np.ndarray, found: list[Any], declared: bool) -> Categories:
    """Trim padded levels, count blank ones as missing, and sort unless an order was declared."""
    trimmed = [normalize("NFC", v.strip()) if isinstance(v, str) else v for v in found]
    levels = [v for v in dict.fromkeys(trimmed) if v != ""]
    if not declared:
        try:
            levels.sort()
        except TypeError:
            levels.sort(key=str)
    return Categories(Categories(codes, trimmed).positions(levels), levels, declared)


def is_missing(column: Column) -> np.ndarray | None:
    """A mask of the missing rows, or None if there are none."""
    if isinstance(column, Categories):
        mask = column.codes < 0
    elif column.dtype.kind == "f":
        mask = np.isnan(column)
    else:
        return None
    return mask if np.count_nonzero(mask) else None


def as_numbers(column: Column, name: str) -> np.ndarray:
    """The column in float64, where nothing but numbers will do."""
    if not isinstance(column, Categories):
        return column.astype(float, copy=False)
    if all(isinstance(level, int | float) for level in column.levels):
        return np.array([*column.levels, np.nan], dtype=float)[column.codes]
    first = column.levels[0]
    raise DataError(
        misreading(name, column.levels)
        or f"Column {quote(name)} must hold numbers, but has {quote(first)}. To code one "
        f"category as 1 and the rest as 0, use data[{name!r}] == {first!r}."
    )


def as_categories(column: Column) -> Categories:
    """The complete column as categories. Whole numbers are named alike in every dtype."""
    if isinstance(column, Categories):
        return column
    codes, found = pd.factorize(column)
    order = found.argsort()  # quicker than sort=True
    levels = found[order].tolist()
    if column.dtype.kind == "f":
        levels = [int(v) if v.is_integer() else v for v in levels]
    return Categories(np.append(order.argsort(), -1)[codes], levels)


def check_meant(column: Column, name: str) -> None:
    """Refuse text that looks like something else, unless its owner asked for categories."""
    if isinstance(column, Categories) and not column.declared:
        problem = misreading(name, column.levels)
        if problem:
            raise DataError(
                f"{problem} To keep each value as a category, write C({in_formula(name)}) in a "
                f'formula, or use data[{name!r}].astype("category").'
            )


def check_levels(column: Categories, name: str) -> None:
    """Refuse a predictor with too many levels."""
    if len(column.levels) > MAX_LEVELS:
        cause = None if column.declared else misreading(name, column.levels[: 4 * MAX_LEVELS])
        raise DataError(
            cause
            or f"{quote(name)} has more than {MAX_LEVELS:,} levels, which is the limit. If it "
            "identifies rows, leave it out of the model; otherwise merge its levels into fewer."
        )


def check_finite(values: np.ndarray, name: str, rows: pd.Index) -> None:
    """Refuse an infinite or undefined value, naming its row."""
    finite = np.isfinite(values)
    if not finite.all():
        bad = np.flatnonzero(~finite)
        others = f" (and {len(bad) - 1:,} more)" if len(bad) > 1 else ""
        raise DataError(
            f"{quote(name)} is {values[bad[0]]} in row {quote(rows[bad[0]])}{others}. Look for an "
            "infinite cell, a division by zero, or the log or root of a value that has none; then "
            "correct the cell, change the term or leave the row out."
        )


def check_usable(values: np.ndarray, name: str, rows: pd.Index) -> None:
    """Refuse a column to be fitted that is not finite, or whose squares float64 cannot hold."""
    if not in_range(sum_of_squares(values), len(values)):
        check_finite(values, name, rows)
        row = np.abs(values).argmax()
        if values[row] and not 1 / MAX_MAGNITUDE <= abs(values[row]) <= MAX_MAGNITUDE:
            raise DataError(
                f"The largest value of {quote(name)} is {values[row]:g}, in row {quote(rows[row])}."
                f" The limit is {1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}: correct the cell, or "
                "change the column's units."
            )


def in_range(squares: Any, n: int) -> Any:
    """Whether a column's sum of squares shows it to be usable. NaN and infinity fail too."""
    return (n / MAX_MAGNITUDE**2 < squares) & (squares < MAX_MAGNITUDE**2)


def in_formula(name: str) -> str:
    """A column's name as a formula must spell it."""
    # Python would read the micro sign as a Greek mu, and a formula has its own np, int and float.
    plain = name.isidentifier() and not iskeyword(name) and normalize("NFKC", name) == name
    return name if plain and name not in ("np", "int", "float") else f"`{name}`"
