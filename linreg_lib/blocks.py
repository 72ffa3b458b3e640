"""Work through a tall matrix a few rows at a time, so that they stay in the processor's cache.

All of this is for speed. It changes no answer, apart from the order in which a sum is rounded.
"""

from collections.abc import Callable, Iterator
from functools import reduce, wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

MAX_CELLS = 2**18  # Larger blocks fall out of the cache.
MIN_ROWS = 2048  # Shorter blocks spend their time in Python.
SHORT_ROW = 100  # NumPy is slow along shorter rows than this.

# OpenBLAS shares longer dot products, and larger matrix products, between threads. Passing a
# narrow block from one core to another costs more than that saves, and far more on a busy machine.
MAX_ROWS = 8192
MAX_MULTIPLICATIONS = 400_000
NARROW = 40

P = ParamSpec("P")
R = TypeVar("R")


def unbuffered(function: Callable[P, R]) -> Callable[P, R]:
    """Stop NumPy from copying a block's columns to a buffer, which triples the cost of a sum."""

    @wraps(function)
    def call(*args: P.args, **options: P.kwargs) -> R:
        with np.errstate():  # Leaving this restores the buffer's size.
            np.setbufsize(256)
            return function(*args, **options)

    return call


def block_height(width: int) -> int:
    """Return how many rows of this width to work on at once."""
    return min(max(MAX_CELLS // (width + 1), MIN_ROWS), MAX_ROWS)


def row_slices(n: int, height: int) -> list[slice]:
    """Cut n rows into runs of this height, and what is left."""
    return [slice(start, start + height) for start in range(0, n, height)]


def by_columns(X: np.ndarray) -> bool:
    """Whether to keep each column of a copy of X together, rather than each row."""
    return X.shape[1] < SHORT_ROW or X.strides[0] <= X.strides[1]


def own_copy(X: np.ndarray) -> np.ndarray:
    """Return X in fresh floats, stored the way that is quicker to work on."""
    if len(X) <= MIN_ROWS or X.flags.f_contiguous or not by_columns(X):
        return X.astype(float, order="F" if by_columns(X) else "C")
    copy = np.empty(X.shape, order="F")
    for rows in row_slices(len(X), max(512, 2**14 // (X.shape[1] + 1))):
        copy[rows] = X[rows]
    return copy


def take_rows(X: np.ndarray, rows: Any) -> np.ndarray:
    """Return the rows at these positions, or in this mask, stored as X is."""
    at = np.flatnonzero(rows) if np.asarray(rows).dtype == bool else rows
    return X.T.take(at, axis=1).T if X.flags.f_contiguous else X.take(at, axis=0)


def row_blocks(
    intercept: bool, X: np.ndarray, y: np.ndarray | None, centre: np.ndarray
) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Yield the rows of each block, ``[1, X, y] - centre`` there, and a spare array like it.

    The ones are not moved. All blocks share the same memory, since fresh memory costs more than
    the arithmetic.
    """
    (n, p), width = X.shape, len(centre)
    height = min(n, block_height(width)) or 1
    memory = np.empty((2, width, height)).mT if by_columns(X) else np.empty((2, height, width))
    columns = slice(intercept, intercept + p)
    for start in range(0, n, height):
        rows, block = slice(start, start + height), memory[0, : n - start]
        block[:, :intercept] = 1.0
        np.subtract(X[rows].T, centre[columns, None], out=block.T[columns])
        if y is not None:
            np.subtract(y[rows], centre[-1], out=block[:, -1])
        yield rows, block, memory[1, : n - start]


def sum_of_squares(v: np.ndarray) -> float:
    """Return ``v'v``, which is infinite if it overflows."""
    if len(v) <= MAX_ROWS:
        return float(np.vdot(v, v))
    return sum(float(np.vdot(v[rows], v[rows])) for rows in _runs(v))


def column_squares(X: np.ndarray) -> np.ndarray:
    """Return the same for each column."""
    if not X.flags.f_contiguous:
        return np.einsum("ij,ij->j", X, X)
    with np.errstate(all="ignore"):
        return reduce(np.add, (np.vecdot(X[rows].T, X[rows].T) for rows in _runs(X)))


def gram(A: np.ndarray) -> np.ndarray:
    """Return ``A'A``."""
    if A.shape[1] < 8 and len(A) <= MAX_ROWS:  # So few columns cannot fill the tiles of BLAS.
        return np.vecdot(A.T[:, None], A.T)
    return reduce(np.add, (A[rows].T @ A[rows] for rows in _pieces(A)))


def product(A: np.ndarray, T: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Write ``A @ T`` into ``out``, for a square T."""
    for rows in _pieces(A):
        np.matmul(A[rows], T, out=out[rows])
    return out


def _runs(A: np.ndarray) -> list[slice]:
    cut = len(A) > MAX_ROWS and A.size < 4 * MAX_CELLS  # Beyond the cache, threads do pay.
    return row_slices(len(A), MAX_ROWS) if cut else [slice(None)]


def _pieces(A: np.ndarray) -> list[slice]:
    n, k = A.shape
    cut = k < NARROW and n * k**2 > MAX_MULTIPLICATIONS
    return row_slices(n, MAX_MULTIPLICATIONS // k**2) if cut else [slice(None)]
