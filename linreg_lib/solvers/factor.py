"""Find the triangular matrix T that makes the columns of a design orthonormal.

If ``Z'Z = R'R`` is a Cholesky factorisation and T is the inverse of R, then ``Q = Z T`` has
``Q'Q = I``: this is the QR factorisation, at the price of one matrix product. Forming ``Z'Z``
squares the condition number, so a collinear Z gives a Q that is only roughly orthonormal. But
that Q is far better conditioned than Z, and factoring it in turn repairs the damage. The method
is known as Cholesky QR. Chapter 7 derives it.
"""

from dataclasses import dataclass

import numpy as np

from linreg_lib.blocks import gram, product
from linreg_lib.solvers.centring import Problem
from linreg_lib.solvers.precision import EPS, ROUNDING, power_of_two
from linreg_lib.solvers.triangular import inverse_factor

MAX_VIF = 100.0  # One Cholesky factorisation loses about log10(VIF) digits.
MAX_CONDITION = 1e13  # Beyond this, columns are dependent for any practical purpose.
MAX_PASSES = 6  # Each gains about seven powers of ten in condition number, so three are plenty.


class RankDeficient(ValueError):
    """Some columns of X are linearly dependent; ``columns`` holds their positions."""

    def __init__(self, columns: list[int]) -> None:
        super().__init__(columns)
        self.columns = columns

    def __str__(self) -> str:
        return f"columns {self.columns} of X are linearly dependent"


@dataclass(frozen=True)
class Factor:
    """The weighted design, orthonormalised as ``Q = sqrt(w) Z T``."""

    T: np.ndarray
    to_coef: np.ndarray  # The same map from the design before centring: Z T = [1, X] to_coef.
    Qtu: np.ndarray  # The coordinates along Q of the weighted, centred response.
    spread: np.ndarray  # The weighted length of each column of [Z, u].
    size: np.ndarray  # The same before centring, which is what sets the data's rounding error.
    condition: float  # Roughly the condition number of Z, once its columns have unit length.


def orthonormalise(problem: Problem) -> Factor:
    """Repeat Cholesky QR until the columns that it factors are well conditioned: usually once."""
    scale, products = first_pass(problem)
    spread = np.sqrt(products.diagonal()) / scale
    size = np.hypot(spread, spread[0] * problem.centre)
    noise = (ROUNDING * size + spread / MAX_CONDITION)[:-1]
    T = np.diag(scale[:-1])
    for done in range(MAX_PASSES):
        G, Qtu = products[:-1, :-1], products[-1, :-1]
        check_rank(T, np.sqrt(G.diagonal()), noise, problem.intercept)
        step = inverse_cholesky(G)
        T = T @ step if done else scale[:-1, None] * step
        vif = G.diagonal() * np.vecdot(step, step)
        if max(vif.tolist()) < MAX_VIF:
            check_rank(T, 1.0, noise, problem.intercept)
            to_coef = T.copy()
            to_coef[0] -= problem.centre[:-1] @ T
            condition = max((spread[:-1] @ np.abs(T)).tolist())
            return Factor(T, to_coef, Qtu @ step, spread, size, condition)
        products = cross_products(problem, T)
    raise np.linalg.LinAlgError("Cholesky QR did not converge")


def first_pass(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Return column scales, 1 unless squares overflow or underflow, and scaled cross products."""
    scale = np.ones(len(problem.centre))
    with np.errstate(over="ignore", invalid="ignore"):
        products = cross_products(problem, None)
    if all(1e-200 < square < 1e200 for square in products.diagonal()[:-1].tolist()):
        return scale, products
    largest = np.maximum(problem.X.max(axis=0), -problem.X.min(axis=0))
    scale[problem.intercept : -1] = 1 / power_of_two(largest)
    return scale, cross_products(problem, np.diag(scale[:-1]))


def cross_products(problem: Problem, T: np.ndarray | None) -> np.ndarray:
    """Return the weighted Gram matrix of ``[Z T, u]``, or of ``[Z, u]`` if T is None."""
    products = np.zeros((len(problem.centre),) * 2)
    if T is not None:
        T = np.pad(T, (0, 1))
        T[-1, -1] = 1.0
    for rows, A, spare in problem.blocks():
        if T is not None:
            A = product(A, T, out=spare)
        if problem.w is not None:
            A *= np.sqrt(problem.w[rows, None])
        products += gram(A)
    return products


def inverse_cholesky(G: np.ndarray) -> np.ndarray:
    """Return the inverse of the upper triangular R for which ``R'R = G``.

    Rounding can leave a nearly singular Gram matrix with no such R. Then the diagonal is
    raised a little, as in ridge regression, and the next pass makes up the difference.
    """
    shift = 4 * EPS
    while (inverse := inverse_factor(G)) is None:
        if shift > 1:
            raise np.linalg.LinAlgError("The Gram matrix has no Cholesky factor")
        G = G + np.diag(shift * G.diagonal())
        shift *= 8
    return inverse


def check_rank(
    T: np.ndarray, length: np.ndarray | float, noise: np.ndarray, intercept: bool
) -> None:
    """Refuse a design if some combination of its columns is zero, up to rounding.

    Column j of T holds a combination whose length is ``length[j]``. Each column of the design
    is uncertain by its ``noise``, so the combination is uncertain by ``noise @ abs(T[:, j])``.
    """
    doubt = noise @ np.abs(T)
    lost = length <= doubt
    if np.count_nonzero(lost):
        j = int(lost.argmax())
        # As in a t test, an earlier column is involved if noise cannot explain its coefficient.
        involved = np.abs(T[:j, j]) > doubt[j] * np.hypot.reduce(T[:j, :j], axis=1, initial=0)
        raise RankDeficient(np.flatnonzero(np.append(involved, True)[intercept:]).tolist())
