"""Accurate least squares: centre, orthonormalise, solve, refine."""

from dataclasses import dataclass

import numpy as np

from linreg_lib.blocks import by_columns, product, row_blocks, sum_of_squares, unbuffered
from linreg_lib.solvers.centring import Problem, centred
from linreg_lib.solvers.factor import MAX_VIF, Factor, RankDeficient, orthonormalise
from linreg_lib.solvers.precision import (
    EPS,
    ROUNDING,
    exact_dot,
    power_of_two,
    precise_residuals,
)

__all__ = ["RankDeficient", "Solution", "least_squares"]

MAX_REFINEMENTS = 8
EASY_CONDITION = 10  # Beyond this, plain floats refine no better than a QR solve would.
EASY_ERROR = 1e-13  # The most relative error, as estimated, that plain floats may leave.
TOLERANCE = 1e-14  # For a bound on each coefficient's relative error, which is itself far smaller.


@dataclass(frozen=True)
class Solution:
    """Coefficients and residuals, with the factor from which all inference follows.

    Attributes
    ----------
    coef
        The k coefficients, the intercept first.
    resid
        Observed minus fitted values, not weighted.
    rss
        The weighted sum of squared residuals.
    exact
        Whether the residuals are nothing but rounding error.
    to_coef
        The upper triangular T with ``basis(X) = [1, X] @ T``. The inverse of ``X'WX`` is ``T T'``.
    centre, from_centred
        The same map, as ``basis(X) = ([1, X] - centre) @ from_centred``, which keeps more digits.
    """

    coef: np.ndarray
    resid: np.ndarray
    rss: float
    exact: bool
    to_coef: np.ndarray
    centre: np.ndarray
    from_centred: np.ndarray

    @unbuffered
    def basis(self, X: np.ndarray) -> np.ndarray:
        """Return rows of X in coordinates where the weighted training design is orthonormal."""
        Q = np.empty((len(X), len(self.coef)), order="F" if by_columns(X) else "C")
        intercept = len(self.coef) > X.shape[1]
        for rows, Z, _ in row_blocks(intercept, X, None, self.centre):
            product(Z, self.from_centred, out=Q[rows])
        return Q


@unbuffered
def least_squares(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None, intercept: bool = True
) -> Solution:
    """Minimise ``sum(weights * (y - b0 - X @ b) ** 2)``, by the method of chapter 7.

    X has no column of ones, and the weights are positive. Columns may be in any units from 1e-250
    to 1e250. Raises `RankDeficient` if they are dependent up to rounding error.

    Examples
    --------
    >>> X, y = np.array([[1.0], [2.0], [3.0]]), np.array([1.0, 3.0, 8.0])
    >>> least_squares(X, y).coef.round(3).tolist()
    [-3.0, 3.5]
    """
    # Dividing by powers of two is exact, and keeps squares clear of overflow.
    y_unit = 1.0 if 1e-40 < sum_of_squares(y) < 1e40 else power_of_two(np.abs(y).max())
    w_unit = 1.0 if weights is None else power_of_two(np.sqrt(weights).mean())
    w = None if weights is None else weights / w_unit / w_unit

    problem = centred(X, y if y_unit == 1 else y / y_unit, w, intercept)
    factor = orthonormalise(problem)
    coef, resid = refine(problem, factor)

    length = sum_of_squares(resid if w is None else np.sqrt(w) * resid) ** 0.5
    exact = length <= rounding_error(factor, coef, intercept)
    length *= y_unit * w_unit
    return Solution(
        coef=coef * y_unit,
        resid=resid if y_unit == 1 else resid * y_unit,
        rss=length * length,
        exact=exact,
        to_coef=factor.to_coef / w_unit,
        centre=problem.centre[:-1],
        from_centred=factor.T / w_unit,
    )


def refine(problem: Problem, factor: Factor) -> tuple[np.ndarray, np.ndarray]:
    """Solve, then correct the solution by regressing its residuals on the design.

    The correction is ``T T' Z'Wr``. It would be zero at the true solution, so it is all
    cancellation: on hard data only extra precision in r and ``Z'Wr`` makes it worth having.
    """
    T, to_coef, Qtu = factor.T, factor.to_coef, factor.Qtu
    shrinkage = EPS * max(MAX_VIF, factor.condition)  # Each step multiplies the error by this.
    reach = np.abs(to_coef).sum(axis=1)  # How far an error in the fit can move each coefficient.
    tss = factor.spread[-1] ** 2
    r_spread = (abs(tss - Qtu @ Qtu) + shrinkage * tss) ** 0.5  # By Pythagoras, with a margin.

    b, previous = T @ Qtu, np.inf
    for _ in range(MAX_REFINEMENTS):
        coef = uncentre(problem, b)
        if easy := is_easy(problem, factor, b, np.abs(coef) / reach, r_spread):
            resid, gradient = plain_residuals(problem, b)
        else:
            resid, gradient = precise_residuals(problem, b, factor.spread, r_spread)
        Qtr = gradient @ T
        step, error = to_coef @ Qtr, (Qtr @ Qtr) ** 0.5
        coef += step
        settled = easy or (shrinkage * error * reach <= TOLERANCE * np.abs(coef)).all()
        if settled or error >= previous / 2:
            break
        b, previous = b + T @ Qtr, error

    if error > TOLERANCE * r_spread:  # Only then does the last step show in the residuals.
        resid -= problem.X @ step[problem.intercept :] + problem.intercept * step[0]
    return coef, resid


def is_easy(
    problem: Problem, factor: Factor, b: np.ndarray, room: np.ndarray, r_spread: float
) -> bool:
    """Whether one correction in plain floats should leave about 13 digits in r and in b.

    ``room`` holds the least change in the fit that could cancel each coefficient.
    """
    n = len(problem.y)
    noise = EPS * (factor.spread[:-1] @ np.abs(b) + factor.condition * r_spread)
    # The noise in r is shared among n directions, and a coefficient feels only one of them...
    allowed = EASY_ERROR * min(r_spread, n**0.5 * min(room.tolist()))
    if factor.condition >= EASY_CONDITION or noise >= allowed:
        return False
    # ...unless rows repeat, as in an experiment: then so do their rounding errors.
    fitted = problem.X[:: n // 500 + 1] @ b[problem.intercept :]
    fitted.sort()
    return bool(10 * np.count_nonzero(fitted[1:] == fitted[:-1]) < len(fitted) - 1)


def plain_residuals(problem: Problem, coef: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return ``r = u - Z @ coef`` and ``Z'Wr``."""
    resid, gradient = np.empty(len(problem.y)), np.zeros(len(coef))
    for rows, A, _ in problem.blocks():
        Z, u = A[:, :-1], A[:, -1]
        r = np.subtract(u, Z @ coef, out=resid[rows])
        gradient += (r if problem.w is None else problem.w[rows] * r) @ Z
    return resid, gradient


def uncentre(problem: Problem, b: np.ndarray) -> np.ndarray:
    """Return the coefficients for the data as given. Only the intercept differs from b.

    It is ``b[0] - centre of X @ slopes + centre of y``, whose terms may all but cancel.
    """
    coef = b.copy()
    if problem.intercept:
        coef[0] = exact_dot([-1.0, *problem.centre[1:].tolist()], [*(-b).tolist(), 1.0])
    return coef


def rounding_error(factor: Factor, coef: np.ndarray, intercept: bool) -> float:
    """Return the length of residual that rounding alone would leave in an exact relation.

    Both y and the terms that add up to it may have been rounded. Large terms need not have been
    (think of whole seconds since 1970), so they can excuse only a minute share of y's spread.
    """
    terms = ROUNDING * factor.size[intercept:-1] @ np.abs(coef[intercept:])
    return float(ROUNDING * factor.size[-1] + min(terms, EPS**0.5 * factor.spread[-1]))
