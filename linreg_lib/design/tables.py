"""Accept the containers that data come in, find columns in them, and line up their rows."""

import difflib
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design.checks import MAX_LEVELS, DataError, listing, quote
from linreg_lib.design.columns import Categories, Column, check_levels, in_formula, read_column

UNNAMED = re.compile(r"Unnamed: \d+")  # what read_csv calls a column with no header
_TOTAL = re.compile(r"\s*(?:(?:grand )?totals?|sum|all)\W*", re.I)


class Table:
    """A DataFrame whose columns are found by name and read only when asked for."""

    def __init__(self, data: Any, wanted: Sequence[str] = ()) -> None:
        self.frame = _as_frame(data, wanted)
        self.labels = self.frame.columns.tolist()
        self.names = [str(label) for label in self.labels]
        self._positions = {name: j for j, name in enumerate(self.names)}

    @cached_property
    def not_numbers(self) -> list[int]:
        """The positions of the columns that are not NumPy arrays of numbers."""
        types = enumerate(self.frame.dtypes.tolist())
        return [j for j, t in types if not (isinstance(t, np.dtype) and t.kind in "biuf")]

    def position(self, name: str) -> int:
        """Where the one column of this name is."""
        if name not in self._positions:
            raise DataError(self._absence(name))
        if len(self._positions) < len(self.names) and self.names.count(name) > 1:
            raise DataError(f"Several columns are called {quote(name)}. Rename or drop the others.")
        return self._positions[name]

    def series(self, name: str) -> pd.Series:
        """The column of this name, as the user gave it."""
        return self.frame[self.labels[self.position(name)]]

    def read(self, name: str) -> Column:
        """The column of this name, as numbers or categories."""
        return read_column(self.series(name), name)

    def screen(self, name: str) -> None:
        """Refuse a long column of identifiers on a sample of its rows, without reading them all."""
        step = len(self.frame) // (4 * MAX_LEVELS)
        if step > 2 and self.series(name).dtype.kind in "OMm":
            sample = read_column(self.series(name).iloc[::step], name)
            if isinstance(sample, Categories):
                check_levels(sample[sample.codes >= 0].compact(), name)

    def check_no_row_called_total(self) -> None:
        """Refuse a first or last row that is called a total, and is one in some column."""
        for end, rest in (-1, ":-1"), (0, "1:"):
            label = self.frame.index[end]
            cells = [label, *(self.frame.iat[end, j] for j in self.not_numbers)]
            if any(isinstance(cell, str) and _TOTAL.fullmatch(cell) for cell in cells):
                numbers = self.frame.select_dtypes("number").astype(float)
                # The sum of all the rows is then twice that row, give or take rounding.
                doubled = np.isclose(numbers.sum(), 2 * numbers.iloc[end], rtol=0.005, atol=0)
                if (doubled & (numbers.abs().gt(0).sum() > 2)).any():
                    raise DataError(
                        f"Row {quote(label)} is the sum of the others. If it holds totals, remove "
                        f"it with data.iloc[{rest}]; if it is an observation, rename it."
                    )

    def check_unshifted(self) -> None:
        """Refuse what read_csv makes of rows that end in a separator when the header does not.

        It takes their first cells as labels, so every column gets its neighbour's values.
        """
        index = self.frame.index
        if not self.frame.size or any(index.names) or index.equals(pd.RangeIndex(len(index))):
            return
        last = self.frame.iloc[:, -1]
        if last.dtype != float or UNNAMED.fullmatch(self.names[-1]) or last.count():
            return
        # Distinct labels from 0 are pandas' own row numbers, sorted or filtered since.
        if not (index.dtype.kind == "i" and index.min() == 0 and index.is_unique):
            raise DataError(
                f"The last column, {quote(self.names[-1])}, is empty and the rows have labels, so "
                "the columns may have shifted left. If the file's rows end in a separator, use "
                "pd.read_csv(..., index_col=False); otherwise drop the empty column."
            )

    def _absence(self, name: str) -> str:
        return (
            f"There is no column {quote(name)}. {self._likely_cause(name)}"
            f"The columns are {listing(self.names) or 'none'}."
        )

    def _likely_cause(self, name: str) -> str:
        for joined in self.names:
            for sep in ";\t|, ":
                parts = [part.strip(' "') for part in joined.split(sep)]
                if name in parts and len(parts) > 1 and (len(self.names) == 1 or sep in ";\t"):
                    shown = r'r"\s+"' if sep == " " else repr(sep)
                    return (
                        f"The file was not split into columns: use pd.read_csv(..., sep={shown}). "
                    )
        if name in map(str.strip, self.names):
            return "Its name is padded with spaces: use data.columns = data.columns.str.strip(). "
        if "." in name and name.partition(".")[0] in self.names:
            return f"To compute something from a column, write I({name}). "
        if re.search(r"[*/(]", name) and set(re.split(r"\W+", name)) & set(self.names):
            return "If it is to be computed from other columns, add it to the table first. "
        if name in self.frame.index.names:
            return "It is in the index: use data.reset_index(). "
        top = self.frame.iloc[:20, :50].reset_index(allow_duplicates=True).to_numpy(dtype=object)
        if any(name in re.split(r"\s*[;\t]\s*", str(cell).strip()) for cell in top.flat) or any(
            map(UNNAMED.fullmatch, self.names[1:2])
        ):
            return "If a title is above the header, skip it: pd.read_csv(..., skiprows=1) or more. "
        folded = {other.casefold(): other for other in self.names}
        near = difflib.get_close_matches(name.casefold(), folded, n=1)
        near = near or [other for other in folded if name.casefold() in re.split(r"\W+", other)]
        if near:
            best = folded[near[0]]
            backticks = f" A formula needs backticks: `{best}`." * (in_formula(best) != best)
            return f"Did you mean {quote(best)}?{backticks} "
        if any(re.fullmatch(r"-?\d+\.\d+", other) for other in self.names):
            return "If the file has no header, give one: pd.read_csv(..., names=[...]). "
        return ""


def check_named(names: Sequence[str]) -> None:
    """Refuse to take a column without a header as a predictor, unless it is asked for by name."""
    for name in filter(UNNAMED.fullmatch, names):
        raise DataError(
            f"Column {quote(name)} had no header in the file. If it holds row numbers, use "
            f"pd.read_csv(..., index_col=0); otherwise rename it, or drop(columns={name!r})."
        )


def has_names(data: Any) -> bool:
    """Whether this is a DataFrame, a dict of columns, a list of dicts or a record array."""
    if isinstance(data, np.ndarray):
        return data.dtype.names is not None
    return isinstance(data[0] if isinstance(data, list) and data else data, pd.DataFrame | Mapping)


def _as_frame(data: Any, wanted: Sequence[str]) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):  # one row, as data.iloc[0] gives, or else one column
        is_row = str(data.name) not in wanted and any(name in data.index for name in wanted)
        return data.to_frame().T.infer_objects() if is_row else data.to_frame()
    if isinstance(data, Mapping) and not any(map(pd.api.types.is_list_like, data.values())):
        data = [data]
    if has_names(data):
        try:
            return pd.DataFrame(data)
        except (ValueError, TypeError) as error:
            raise DataError(f"The columns do not make a table: {error}.") from None
    raise DataError(
        f"The data must be a DataFrame or a dict of columns, not {type(data).__name__}. "
        'For example: pd.read_csv("houses.csv"), or {"area": [900, 1200]}.'
    )


def as_array(values: Any, name: str) -> np.ndarray:
    """A list or array as a plain array, in which masked cells are missing."""
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(float if values.dtype.kind in "biuf" else object), np.nan)
    if hasattr(values, "toarray"):
        raise DataError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    try:
        array = np.asarray(values)
    except ValueError:
        raise DataError(f"The rows of {name} differ in length. Make them equal.") from None
    # One word in a list would otherwise turn its numbers and NaNs into words too.
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" else array


def read_vector(values: Any, name: str, index: pd.Index, table: Table | None = None) -> Column:
    """One value for each row: a column's name, a Series (matched by label) or an array."""
    if isinstance(values, str):
        if table is None:
            raise DataError(
                f"{name} is the name {quote(values)}, but no table has it. Pass values."
            )
        return table.read(values)
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series):
        return read_column(_align(values, name, index), name)
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        values = pd.Series(values)
    else:
        values = as_array(values, name)
    if values.shape not in ((len(index),), (len(index), 1)):
        raise DataError(
            f"{name} must have one value for each of the {len(index):,} rows, "
            f"but its shape is {values.shape}."
        )
    return read_column(values if values.ndim == 1 else values[:, 0], name)


def _align(values: pd.Series, name: str, index: pd.Index) -> pd.Series:
    if values.index is index or values.index.equals(index):
        return values
    if len(values) != len(index):
        cause = f"it has {len(values):,} rows and the data have {len(index):,}"
    elif not (index.is_unique and values.index.is_unique):
        cause = "their order differs and some are repeated"
    else:
        order = values.index.get_indexer(index)
        if order.min() >= 0:
            return values.iloc[order]
        cause = f"it has no row {quote(index[order.argmin()])}"
    raise DataError(
        f"The row labels of {name} do not match the data's: {cause}. Take both from the same "
        "rows of one table or, to match them by position, pass .to_numpy()."
    )
