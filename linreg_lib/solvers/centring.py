"""A regression moved to the middle of its data, and visited a few rows at a time.

Subtracting a centre removes offsets, such as the 2000 in a column of years, that would make
every column nearly parallel to the column of ones. Working in blocks means X is never copied.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_lib.blocks import row_blocks

SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Problem:
    """The centred table ``[Z, u] = [1, X, y] - centre``, in which u is regressed on Z.

    The ones are not moved. Without an intercept they are absent, and nothing is moved.
    """

    X: np.ndarray
    y: np.ndarray
    w: np.ndarray | None
    intercept: bool
    centre: np.ndarray

    def blocks(self) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Visit ``[Z, u]``: see `row_blocks`."""
        return row_blocks(self.intercept, self.X, self.y, self.centre)


def centred(X: np.ndarray, y: np.ndarray, w: np.ndarray | None, intercept: bool) -> Problem:
    """Centre on the means of a sample of rows: the intercept makes up any difference."""
    centre = np.zeros(intercept + X.shape[1] + 1)
    if intercept:
        rows = slice(None, None, len(y) // SAMPLE_ROWS + 1)
        sample = y[rows] - y[0]  # So that a constant is exactly its own mean.
        share = np.full(len(sample), 1 / len(sample)) if w is None else w[rows] / w[rows].sum()
        centre[1:-1] = share @ X[rows]
        centre[-1] = y[0] + share @ sample
    return Problem(X, y, w, intercept, centre)
