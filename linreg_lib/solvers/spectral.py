"""Ridge regression and the minimum-norm fit from one singular value decomposition.

With ``Z = U diag(d) V'`` the ridge solution is ``V diag(d / (d^2 + penalty)) U'y`` (chapter 15),
and its limit as the penalty falls to zero is the minimum-norm fit (chapter 19).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.linalg import lapack

from linreg_lib.blocks import column_squares, row_slices
from linreg_lib.solvers.precision import EPS
from linreg_lib.solvers.standard_form import StandardForm, column_norms


@dataclass(frozen=True)
class Spectrum:
    """``Z = U diag(d) V'`` without the zero singular values, and the response.

    ``V'`` is the product of the matrices in ``Vt``, which for wide data is costly to multiply out.
    """

    U: np.ndarray
    d: np.ndarray
    Vt: tuple[np.ndarray, ...]
    y: np.ndarray

    def solve(self, penalties: np.ndarray) -> np.ndarray:
        """The ridge solutions, a row for each penalty."""
        return reduce(np.matmul, self.Vt, self.y @ self.U / (self.d + penalties[:, None] / self.d))

    def for_rows(self, problem: StandardForm) -> "Spectrum":
        """The same decomposition, for all the rows of a problem that had been shortened."""
        V = reduce(np.matmul, self.Vt).T
        return Spectrum(problem.Z @ (V / self.d), self.d, self.Vt, problem.y)

    def leave_one_out(
        self, penalties: np.ndarray, mean_leverage: np.ndarray
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Blocks of rows and their deleted residuals ``e_i / (1 - h_i)``, a column a penalty.

        ``mean_leverage`` is the part of each row's leverage that is due to the intercept.
        """
        d2 = self.d[:, None] ** 2
        penalties = np.maximum(penalties, EPS**2 * d2.min(initial=1.0))  # zero is a limit
        shrinkage = penalties / (d2 + penalties)
        fit = self.y @ self.U
        lost = shrinkage * fit[:, None]
        # The columns of U should have length 1, so their misses measure the rounding in h.
        noise = 1e-12 + 10 * np.abs(column_squares(self.U) - 1).sum()
        for rows in row_slices(len(self.y), 1024):
            U = self.U[rows]
            squares = U**2
            resid, room = self.y[rows] - U @ fit, 1 - mean_leverage[rows] - squares.sum(axis=1)
            # Least squares fits some rows exactly (all, in wide data). Their e and 1 - h come
            # from the penalty alone, and rounding noise must not swamp them when it is small.
            exact = room < noise
            resid[exact] = room[exact] = 0.0
            yield rows, (U @ lost + resid[:, None]) / (squares @ shrinkage + room[:, None])


def decompose(problem: StandardForm) -> Spectrum:
    """Decompose ``Z`` by the eigenvectors of its smaller Gram matrix where that is safe."""
    Z, y = problem.Z, problem.y
    tall = len(Z) > Z.shape[1]
    squares, vectors = np.linalg.eigh(Z.T @ Z if tall else Z @ Z.T)
    if problem.intercept and not (tall or problem.shortened):  # centring has used up one dimension
        squares, vectors = squares[1:], vectors[:, 1:]
    # Squaring Z doubles the digits lost; past five, pay for the SVD itself.
    if not (len(squares) and squares[0] > 1e-5 * squares[-1]):
        U, d, Vt = _careful_svd(Z)
        return Spectrum(U, d, (Vt,), y)
    d = np.sqrt(squares)
    if tall:
        return Spectrum(Z @ (vectors / d), d, (vectors.T,), y)
    return Spectrum(vectors, d, ((vectors / d).T, Z), y)


def _careful_svd(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The SVD cut at the rank of Z, which is judged on unit columns so that units play no part."""
    norms = column_norms(Z)
    live = np.flatnonzero(norms)
    A, norms = Z[:, live], norms[live]
    if not len(live) or norms.max() < 100 * norms.min():
        U, d, rotation = np.linalg.svd(A, full_matrices=False)
        unit = d
    else:
        U, d, rotation = _jacobi_svd(A)
        unit = np.linalg.svd(A / norms, compute_uv=False)
    rank = np.count_nonzero((unit > max(*Z.shape, 100) * EPS * unit.max(initial=0.0)) & (d > 0))
    Vt = np.zeros((rank, Z.shape[1]))
    Vt[:, live] = rotation[:rank]
    return U[:, :rank], d[:rank], Vt


def _jacobi_svd(A: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A slower SVD that keeps the digits of short columns beside long ones."""
    if len(A) < A.shape[1]:
        V, d, Ut = _jacobi_svd(A.T)
        return Ut.T, d, V.T
    d, U, V, work, _, failed = lapack.dgejsv(A, joba=2)  # 2: allow for any row and column scales
    if failed:
        raise np.linalg.LinAlgError("The SVD did not converge.")
    return U, d * (work[0] / work[1]), V.T
