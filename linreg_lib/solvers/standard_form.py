"""Put a penalised problem in the form that its solvers expect (chapters 15 and 16).

Centring removes the intercept, and multiplying row i by ``sqrt(w_i / sum(w))`` removes the
weights and the divisor n. What is left is ``|y - Z b|^2 / 2`` plus the penalty on ``b``.

Every sum of squares depends on the table ``A = sqrt(w) [1, X, y]`` only through its Gram matrix
``A'A``. So a tall table may be replaced by a square ``R`` with ``R'R = A'A``, and the training rows
of a fold by the other folds' ``R``, stacked. Ten folds then cost one pass over the data, not nine.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linreg_lib.blocks import row_blocks
from linreg_lib.solvers.precision import EPS

SURVIVING = 1e-4  # A smaller eigenvalue of a scaled Gram matrix has lost too many digits.


@dataclass(frozen=True)
class StandardForm:
    """Centred, scaled data, with the means and scales that undo both."""

    Z: np.ndarray
    y: np.ndarray
    shift: np.ndarray  # the means of [X, y], measured from the origin of the rows
    scale: np.ndarray
    intercept: bool
    noise: np.ndarray  # the rounding error of each column of Z, relative to its length

    def squared_errors(self, b: np.ndarray, table: np.ndarray) -> np.ndarray:
        """Return the mean squared error, on another table, of each row of solutions ``b``."""
        centred = table[:, 1:] - np.outer(table[:, 0], self.shift)
        errors = centred[:, -1] - (b / self.scale) @ centred[:, :-1].T
        return np.sum(errors**2, axis=1) / np.sum(table[:, 0] ** 2)


@dataclass(frozen=True)
class Rows:
    """The data of a regression, from which tables and standard forms are made."""

    X: np.ndarray
    y: np.ndarray
    w: np.ndarray  # the weights, of which the largest is 1
    intercept: bool
    standardize: bool
    precision: np.ndarray  # the relative rounding error with which each column of X came

    @cached_property
    def origin(self) -> np.ndarray:
        """A typical ``[X, y]``. Subtracting it keeps the digits of columns such as timestamps."""
        few = slice(None, None, len(self.y) // 9 + 1)
        return self.intercept * np.median(np.column_stack([self.X[few], self.y[few]]), axis=0)

    def blocks(self, at: Any, height: int) -> Iterator[np.ndarray]:
        """Yield these rows of the table ``sqrt(w) [1, X, y]``, measured from the origin."""
        w, centre = self.w[at] if self.w.min() < 1 else None, np.append(0, self.origin)
        return (A for _, A in row_blocks(self.X[at], self.y[at], True, centre, w, height))

    def short_table(self, at: Any = slice(None)) -> np.ndarray:
        """Return `shorten` of the table. Its blocks must be tall for that to gain much."""
        parts = [shorten(A) for A in self.blocks(at, height=64 * self.X.shape[1])]
        return parts[0] if len(parts) == 1 else shorten(np.vstack(parts))

    def standard_form(self, table: np.ndarray) -> StandardForm:
        """Centre a table (given an intercept) and scale it. A constant column becomes zeros."""
        ones, root_total = table[:, 0], np.linalg.norm(table[:, 0])
        shift = self.intercept * (ones @ table[:, 1:]) / root_total**2
        centred = np.outer(shift, -ones).T
        centred += table[:, 1:]
        spread = column_norms(centred) / root_total
        constant = spread <= EPS * (2 * np.abs(self.origin) + 1000 * np.abs(shift))
        scale = np.where(constant | (not self.standardize), 1.0, spread)[:-1]
        centred *= ~constant / (np.append(scale, 1.0) * root_total)
        noise = self.precision * np.hypot(1, self.origin / np.where(constant, 1, spread))[:-1]
        return StandardForm(centred[:, :-1], centred[:, -1], shift, scale, self.intercept, noise)


def shorten(A: np.ndarray) -> np.ndarray:
    """Return a matrix with the same Gram matrix as A, and no more rows than columns.

    That is the Cholesky factor of ``A'A`` or, where squaring loses too many digits, the R of QR.
    """
    if len(A) <= A.shape[1]:
        return A
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        gram = A.T @ A
        if ((gram.diagonal() > 1e-200) & (gram.diagonal() < 1e200)).all():
            np.linalg.cholesky(gram - SURVIVING * np.diag(gram.diagonal()))  # or too few survive
            return np.linalg.cholesky(gram).T
    return np.asarray(np.linalg.qr(A, mode="r"))


def column_norms(Z: np.ndarray) -> np.ndarray:
    """Return the length of each column, even where its square would overflow or vanish."""
    norms = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    extreme = (norms < 1e-140) | (norms > 1e140)
    norms[extreme] = np.hypot.reduce(Z[:, extreme], axis=0, initial=0.0)
    return norms
