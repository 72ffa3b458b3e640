"""Accept the containers that data come in, pair their rows, and find columns by name."""

import difflib
import re
from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from linreg_lib.design.checks import DataError, check_size, in_formula, listing, quote
from linreg_lib.design.columns import EXACT

UNNAMED = re.compile(r"Unnamed: \d+|__index_level_\d+__|")  # a column that had no header


def has_names(data: Any) -> bool:
    """Whether this is a table of any kind, a dict of columns, a list of dicts or a record array."""
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    first = data[0] if isinstance(data, list) and data else data
    return isinstance(first, Mapping) or nw.dependencies.is_into_dataframe(data)


def row_labels(data: Any) -> pd.Index | None:
    """The labels that pandas keeps with some data. Other containers have only positions."""
    parts = data.values() if isinstance(data, Mapping) else [data]
    return next((v.index for v in parts if isinstance(v, pd.Series | pd.DataFrame)), None)


def as_table(data: Any, wanted: Sequence[str] = ()) -> pd.DataFrame:
    """Named columns as a DataFrame. A Series that has ``wanted`` names in its index is one row."""
    if isinstance(data, pd.Series):
        is_row = str(data.name) not in wanted and any(name in data.index for name in wanted)
        data = data.to_frame().T.infer_objects() if is_row else data.to_frame()
    if not has_names(data):
        raise DataError(
            f"The data must be a table or a dict of columns, not {type(data).__name__}. "
            'For example: pd.read_csv("houses.csv"), or {"area": [900, 1200]}.'
        )
    if not isinstance(data, pd.DataFrame | Mapping | list | np.ndarray):  # polars or Arrow
        try:
            foreign = nw.from_native(data, eager_only=True)
        except nw.exceptions.DuplicateError:
            raise DataError("Several columns have the same name, or none. Rename them.") from None
        data = {name: _from_narwhals(foreign[name]) for name in foreign.columns}
    if isinstance(data, Mapping):
        index = row_labels(data)
        data = {name: pair(values, name, index) for name, values in data.items()}
        data = data if any(map(pd.api.types.is_list_like, data.values())) else [data]
    try:
        frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data, copy=False)
    except (ValueError, TypeError) as error:
        raise DataError(f"The columns do not make a table: {error}.") from None
    if frame.columns.inferred_type != "string":
        frame = frame.copy(deep=False)
        frame.columns = list(map(str, frame.columns))
    return frame


def _from_narwhals(series: Any) -> Any:
    """A column's values, where NumPy would lose an order, a time zone or an integer's digits."""
    dtype = series.dtype
    if dtype in (nw.Categorical, nw.Enum):
        if series.implementation.is_pyarrow() and nw.is_ordered_categorical(series):
            return series.to_native().to_pandas().array
        order = getattr(dtype, "categories", None)
        return pd.Categorical(series.to_list(), order, ordered=order is not None)
    lossy = dtype.is_integer() and series.null_count() or getattr(dtype, "time_zone", None)
    if lossy or dtype.is_nested() or dtype in (nw.Int128, nw.UInt128):
        return np.fromiter(series.to_list(), object)
    return series.to_numpy()


def as_matrix(values: Any, name: str, width: int = 1) -> pd.DataFrame:
    """A table or an array as a DataFrame, not copied. Flat values fill rows of this width."""
    if has_names(values):
        return as_table(values)
    if not isinstance(values, pd.Series) and nw.dependencies.is_into_series(values):
        series = nw.from_native(values, series_only=True)
        values = pd.Series(_from_narwhals(series), name=series.name or None)
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        values = pd.Series(values)
        return values.to_frame("x1" if values.name in (None, "") else str(values.name))
    if hasattr(values, "toarray"):
        raise DataError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    try:
        array = np.asanyarray(values)
    except ValueError:
        raise DataError(f"The rows of {name} differ in length. Make them equal.") from None
    # In a list, one word would turn the numbers into words, and one NaN round long integers.
    rounded = isinstance(values, list) and array.dtype == float and (abs(array) >= EXACT).any()
    if rounded or array.dtype.kind in "US":
        array = np.asarray(values, dtype=object)
    if array.ndim > 2:
        raise DataError(f"{name} must be rows and columns, but its shape is {array.shape}.")
    array = array if array.ndim == 2 else array.reshape((-1, 1) if width == 1 else (1, -1))
    check_size(*array.shape)
    return pd.DataFrame(array, columns=[f"x{j + 1}" for j in range(array.shape[1])], copy=False)


def pair(values: Any, name: str, index: pd.Index | None) -> Any:
    """Put a Series in the order of ``index``. Anything without labels pairs by position."""
    if index is None or not isinstance(values, pd.Series | pd.DataFrame):
        return values
    if index.nlevels > 1 and None not in index.names and {*index.names} == {*values.index.names}:
        values = values.reorder_levels(index.names)
    own = values.index
    if own.equals(index):
        return values
    if len(own) != len(index) or not (index.is_unique and own.is_unique):
        cause = "they differ in number, or in order while some are repeated"
    elif (order := own.get_indexer(index)).min() < 0:
        cause = f"it has no row {quote(index[order.argmin()])}"
    elif any(side.name is None and side.equals(pd.RangeIndex(len(side))) for side in (own, index)):
        cause = "one side counts 0, 1, 2, ..., which may be labels or mere positions"
    else:
        return values.iloc[order]
    raise DataError(
        f"The row labels of {name} do not match the data's: {cause}. To pair rows by position, "
        "pass .to_numpy(); to pair them by label, pass .loc[data.index]."
    )


def find_column(frame: pd.DataFrame, name: str) -> pd.Series:
    """The one column of this name, or the likely reason why there is none."""
    if name not in frame.columns:
        names = list(frame.columns)
        cause = _bad_read(name, names, frame) or _near_name(name, names, frame)
        raise DataError(
            f"There is no column {quote(name)}. {cause}The columns are {listing(names)}."
        )
    column = frame[name]
    if column.ndim > 1:
        raise DataError(f"Several columns are called {quote(name)}. Rename or drop the others.")
    return column


def _bad_read(name: str, names: list[str], frame: pd.DataFrame) -> str:
    for sep in ";\t|, " if len(names) == 1 else ";\t":
        if any(name in other.replace('"', "").split(sep) for other in names):
            shown = r'r"\s+"' if sep == " " else repr(sep)
            return f"The file was not split into columns: use pd.read_csv(..., sep={shown}). "
    if name in map(str.strip, names):
        return "Its name is padded with spaces: use data.columns = data.columns.str.strip(). "
    top = frame.iloc[:20, :50].reset_index(allow_duplicates=True).to_numpy(dtype=object)
    if any(name in re.split(r"\s*[;\t]\s*", str(cell).strip()) for cell in top.flat):
        return "If a title is above the header, skip it: pd.read_csv(..., skiprows=1) or more. "
    if any(re.fullmatch(r"-?\d+\.\d+", other) for other in names):
        return "If the file has no header, give one: pd.read_csv(..., names=[...]). "
    return ""


def _near_name(name: str, names: list[str], frame: pd.DataFrame) -> str:
    if name in frame.index.names:
        return "It is in the index: use data.reset_index(). "
    if re.search(r"[*/(.]", name) and set(re.split(r"\W+", name)) & set(names):
        return "If it is to be computed from other columns, add it to the table first. "
    folded = {other.casefold(): other for other in names}
    for best in map(folded.__getitem__, difflib.get_close_matches(name.casefold(), folded, n=1)):
        backticks = f" A formula needs backticks: `{best}`." * (in_formula(best) != best)
        return f"Did you mean {quote(best)}?{backticks} "
    return ""
