"""Predictors given as a matrix. Plain numbers are copied as a block and checked in one pass."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.blocks import column_squares, own_copy
from linreg_lib.design.checks import DataError, check_size, listing
from linreg_lib.design.columns import as_numbers, check_finite, check_usable, in_range
from linreg_lib.design.encoding import Encoder
from linreg_lib.design.rows import Gaps, Keep
from linreg_lib.design.tables import Table, as_array, has_names

_BLOCK = 1 << 16  # cells to move at a time: few enough to stay in the cache


def array_names(p: int) -> list[str]:
    """What an array's columns are called."""
    return [f"x{j}" for j in range(1, p + 1)]


def as_predictors(X: Any) -> np.ndarray | Table:
    """X as a table if it has labels or anything but numbers, and otherwise as a 2-D array."""
    if isinstance(X, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        X = pd.Series(X)
        return Table(X.to_frame("x1" if X.name is None else X.name))
    if has_names(X):
        return Table(X)
    array = as_array(X, "X")
    if array.ndim not in (1, 2):
        raise DataError(
            f"X must have a row for each observation and a column for each predictor, but its "
            f"shape is {array.shape}. Pass (formula, table) or (X, y)."
        )
    array = array[:, None] if array.ndim == 1 else array
    check_size(*array.shape)
    if array.dtype.kind in "biuf":
        return array
    return Table(pd.DataFrame(array, columns=array_names(array.shape[1])))


def numeric_block(X: np.ndarray | Table, copy: bool) -> np.ndarray | None:
    """X in float64, or None if some column must be read on its own."""
    if isinstance(X, np.ndarray):
        return own_copy(X) if copy else X.astype(float, copy=False)
    check_size(*X.frame.shape)
    return None if X.not_numbers else X.frame.to_numpy(dtype=float, copy=copy)


def suspect_rows(X: np.ndarray) -> np.ndarray:
    """Positions of the rows that may not be finite: NaN and infinity both survive a sum."""
    with np.errstate(all="ignore"):
        return np.flatnonzero(~np.isfinite(X @ np.ones(X.shape[1])))


def screen_rows(X: np.ndarray, names: list[str], rows: pd.Index) -> np.ndarray:
    """New rows, wholly NaN where an input is missing. An infinite input is refused."""
    suspects = suspect_rows(X)
    if not len(suspects):
        return X
    incomplete = np.isnan(X[suspects]).any(axis=1)
    infinite = suspects[~incomplete]
    for column, name in zip(X[infinite].T, names, strict=True):
        check_finite(column, name, rows[infinite])
    X = X.copy(order="K")
    X[suspects[incomplete]] = np.nan
    return X


def doubtful_columns(X: np.ndarray) -> np.ndarray:
    """Positions of the columns that need a closer look. Usually there are none."""
    return (~in_range(column_squares(X), len(X))).nonzero()[0]


def find_gaps(X: np.ndarray, doubtful: np.ndarray, names: list[str]) -> Gaps:
    """The missing cells of X, by column. Only doubtful columns and suspect rows are looked at."""
    gaps: Gaps = {}
    suspects = suspect_rows(X) if len(doubtful) else doubtful
    for j in doubtful:
        missing = suspects[np.isnan(X[suspects, j])]
        if len(missing):
            gaps[names[j]] = mask = np.zeros(len(X), dtype=bool)
            mask[missing] = True
    return gaps


def check_columns(X: np.ndarray, doubtful: np.ndarray, names: list[str], rows: pd.Index) -> None:
    """Refuse any of the doubtful columns that is still unusable now that gaps are gone."""
    for j in doubtful if len(doubtful) < 4 else doubtful_columns(X):  # whichever reads less
        check_usable(X[:, j], names[j], rows)


def keep_rows(X: np.ndarray, keep: Keep) -> np.ndarray:
    """``X[keep]`` without a second copy: the kept rows move up within X's own memory."""
    if isinstance(keep, slice):
        return X
    m, p = len(keep), X.shape[1]
    if X.flags.f_contiguous:
        kept = X.ravel(order="F")[: m * p].reshape((m, p), order="F")
        for j in range(p):
            kept[:, j] = X[:, j][keep]
        return kept
    step = max(1, _BLOCK // p)
    for start in range(0, m, step):
        block = keep[start : start + step]
        X[start : start + len(block)] = X.take(block, axis=0)
    return X[:m]


@dataclass(frozen=True)
class MatrixReader:
    """Reads new rows for a fit that was given X: by name if both have names, else by position."""

    names: list[str]
    labelled: bool
    encoder: Encoder | None  # None if every column is a plain number

    def __call__(self, new: Any, screen: bool = True) -> tuple[np.ndarray, pd.Index]:
        found = self._arrange(new)
        index = found.frame.index if isinstance(found, Table) else pd.RangeIndex(len(found))
        if self.encoder:
            table = found if isinstance(found, Table) else self._named(pd.DataFrame(found))
            return self.encoder.read(table.frame)
        X = numeric_block(found, copy=False)
        if X is None:
            assert isinstance(found, Table)
            X = np.array([as_numbers(found.read(name), name) for name in self.names]).T
        return screen_rows(X, self.names, index) if screen else X, index

    def _named(self, frame: pd.DataFrame) -> Table:
        return Table(frame.set_axis(self.names, axis=1))

    def _arrange(self, new: Any) -> np.ndarray | Table:
        """New rows with exactly the training columns, in their order."""
        p = len(self.names)
        if isinstance(new, pd.Series) and new.name is None and p == 1:
            new = new.rename(self.names[0]) if self.names[0] not in new.index else new
        if isinstance(new, pd.Series) and len(new) == p > 1 and not self.labelled:
            new = new.to_frame().T.infer_objects()  # one row, as data.iloc[0] gives
        if has_names(new) or isinstance(new, pd.Series):
            table = Table(new, self.names)
            if table.names == self.names:
                return table
            if self.labelled or set(self.names) <= set(table.names):
                return Table(table.frame.iloc[:, [table.position(name) for name in self.names]])
            found: np.ndarray | Table = table
        else:
            new = as_array(new, "The new data")
            # A flat list is one row, unless there is only one predictor.
            found = as_predictors(
                new.reshape((-1, 1) if p == 1 else (1, -1)) if new.ndim < 2 else new
            )
        width = len(found.names) if isinstance(found, Table) else found.shape[1]
        if width != p:
            raise DataError(
                f"The new data have {width} columns, but the fit has {p}: {listing(self.names)}. "
                "Give one value for each, without a column of ones."
            )
        return self._named(found.frame) if isinstance(found, Table) else found
