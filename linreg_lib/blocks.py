"""Work through a tall matrix a few rows at a time, so that they stay in the processor's cache.

This is for speed. It changes no answer, apart from the order in which a sum is rounded.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

BLOCK_ROWS = 8192


def row_slices(n: int, height: int | None = None) -> list[slice]:
    """Cut n rows into blocks."""
    height = height or BLOCK_ROWS
    return [slice(start, start + height) for start in range(0, n, height)]


def row_blocks(
    X: np.ndarray, y: Any, intercept: bool, centre: np.ndarray, w: Any = None, height: int = 0
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield the rows of each block, and ``sqrt(w) * ([1, X, y] - centre)`` there; y may be None.

    All blocks share the same memory, since fresh memory costs more than the arithmetic.
    """
    n, p = X.shape
    memory = np.empty((min(n, height := max(height, BLOCK_ROWS)), len(centre)), order="F")
    columns = slice(intercept, intercept + p)
    for rows in row_slices(n, height):
        block = memory[: n - rows.start]
        block[:, :intercept] = 1.0
        np.subtract(X[rows].T, centre[columns, None], out=block.T[columns])
        if y is not None:
            np.subtract(y[rows], centre[-1], out=block[:, -1])
        if w is not None:
            block *= np.sqrt(w[rows, None])
        yield rows, block


def own_copy(X: np.ndarray) -> np.ndarray:
    """Return a copy of X that keeps each column together, as the blocks do."""
    copy = np.empty(X.shape, order="F")
    for rows in row_slices(len(X)):
        copy[rows] = X[rows]
    return copy
