"""A fit in orthonormal coordinates, where every formula of inference is at its simplest.

With ``T = solution.to_coef``, the columns of ``Q = sqrt(W) [1 X] T`` are orthonormal. The hat
matrix is ``QQ'``, and a weighted fit becomes an ordinary one (chapters 7 and 12).
"""

import numpy as np

from linreg_lib.design import Design
from linreg_lib.solvers.least_squares import Solution


def weighted(design: Design, rows: np.ndarray) -> np.ndarray:
    """Multiply each row by the root of its weight."""
    return rows if design.weights is None else (rows.T * np.sqrt(design.weights)).T


def orthonormal_design(design: Design, solution: Solution, rows: slice = slice(None)) -> np.ndarray:
    """Return ``Q``, or some of its rows, as a new array."""
    Q = solution.basis(design.X[rows])
    if design.weights is not None:
        Q *= np.sqrt(design.weights[rows, None])
    return Q


def row_squares(A: np.ndarray) -> np.ndarray:
    """Return the squared length of each row."""
    return np.einsum("ij,ij->i", A, A)


def leverage(Q: np.ndarray) -> np.ndarray:
    """Return the diagonal of ``QQ'``."""
    return round_leverage(row_squares(Q), Q.shape[1])


def round_leverage(h: np.ndarray, k: int) -> np.ndarray:
    """Set a leverage to exactly 1 where only rounding says otherwise."""
    # Leverages add up to k, so the miss in their sum measures the rounding in each.
    h[h > 1 - 1e-12 - 10 * abs(h.sum() - k)] = 1.0
    return h


def constant_direction(design: Design, solution: Solution) -> np.ndarray | None:
    """Return the unit vector ``c`` for which ``Qc`` is a (weighted) constant, if there is one."""
    if design.intercept:
        return np.eye(1, len(solution.coef))[0]
    Q = orthonormal_design(design, solution)
    ones = weighted(design, np.ones(len(Q)))
    ones /= np.linalg.norm(ones)
    c = ones @ Q
    c += (ones - Q @ c) @ Q  # a second pass, as Q is orthonormal only up to rounding
    return c if np.linalg.norm(ones - Q @ c) <= 1e-10 else None


def unit_rows(T: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of ``T`` at length 1, and their lengths, whose squares might overflow."""
    lengths = np.hypot.reduce(T, axis=1, initial=0.0)
    return T / lengths[:, None], lengths
