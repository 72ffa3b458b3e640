"""From a design to the arrays that the solver takes, and from its failures to advice."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_lib.design import DataError, Design, check_choice, listing
from linreg_lib.solvers.absorb import ACCURACY, Absorber
from linreg_lib.solvers.least_squares import RankDeficient, Solution, least_squares
from linreg_lib.solvers.precision import ROUNDING
from linreg_lib.solvers.rows import row_squares


def solve(design: Design, aliased: str = "refuse") -> Solution:
    """Regress y, less any offset, on X. Absorbed effects are first swept out of both.

    By the Frisch-Waugh-Lovell theorem, that leaves the slopes and residuals as dummies would.
    """
    X, y, w = design.X, net_response(design), design.weights
    with full_rank(design, aliased) as drop:
        if not design.absorbed:
            return least_squares(X, y, w, design.intercept, design.precision, drop)
        absorber = Absorber(tuple(design.absorbed.values()), design.w)
        within = absorber.solve([*X.T, y])[1]
        precision = relative_noise(X, within[:, :-1], design.precision)
        solution = least_squares(within[:, :-1], within[:, -1], w, False, precision, drop)
    solution = replace(solution, absorbed=absorber)
    if len(design.absorbed) > 2 and solution.df_resid <= 0:
        raise DataError(
            "Three or more absorbed effects may be overcounted, and these leave no degrees of "
            'freedom. Absorb two, and write the others as + C(name), with aliased="drop".'
        )
    return with_residuals(solution, solution.resid, y)


def relative_noise(given: np.ndarray, derived: np.ndarray, precision: Any) -> np.ndarray:
    """The relative error of columns derived from others: above 1 if only rounding is left."""
    size, left = np.sqrt([row_squares(given.T), row_squares(derived.T)])
    spread = np.array([np.linalg.norm(x - x[0]) for x in given.T])
    noise = (precision + ROUNDING) * size + ACCURACY * spread
    return noise / np.maximum(left, noise / 2 + 1e-300)


def with_residuals(solution: Solution, resid: np.ndarray, y: np.ndarray) -> Solution:
    """Give a solution these residuals, and judge afresh whether they are only rounding."""
    noise = 8 * ROUNDING * np.linalg.norm(y) + 1e-11 * np.linalg.norm(y - y.mean())
    exact = solution.df_resid == 0 or bool(np.linalg.norm(resid) <= noise)
    return replace(solution, resid=resid, exact=exact)


def net_response(design: Design) -> np.ndarray:
    """The response, less the offset."""
    return design.y if design.offset is None else design.y - design.offset


def with_columns(design: Design, keep: Any, extra: Any = None, names: Any = ()) -> Design:
    """The design of an auxiliary regression: some columns of X, then any others and their names."""
    at = np.arange(design.X.shape[1])[keep]
    X = design.X[:, at] if extra is None else np.hstack([design.X[:, at], extra])
    first = design.names[: design.intercept]
    names = [*first, *(design.names[j + design.intercept] for j in at), *names]
    precision = np.append(design.precision[at], np.full(X.shape[1] - len(at), ROUNDING))
    return replace(design, X=X, names=names, precision=precision)


@contextmanager
def full_rank(design: Design, aliased: str) -> Iterator[bool]:
    """Yield whether a solver may drop columns, and turn its failures into advice."""
    n, k = len(design.y), len(design.names)
    drop = check_choice(aliased, ("refuse", "drop"), "aliased") == "drop"
    if n < k and not drop:
        raise DataError(
            f"{n} row{'s' * (n != 1)} cannot determine {k} coefficients. Use fewer terms or more "
            "rows, or a penalty: lr.ridge and lr.lasso accept more columns than rows."
        )
    try:
        yield drop
    except RankDeficient as error:
        raise DataError(_describe_dependence(design, error.args[0])) from None
    except np.linalg.LinAlgError as error:
        raise DataError(f"{error}. Use fewer terms or effects, or less extreme weights.") from None


def _describe_dependence(design: Design, columns: list[int]) -> str:
    names = listing([design.names[j + design.intercept] for j in columns])
    block, others = design.X[:, columns], " and the intercept" * design.intercept
    if design.absorbed:
        others = f" and the effects of {listing(list(design.absorbed))}"
        if len(columns) == 1:
            return (
                f"The effects of {listing(list(design.absorbed))} absorb {names}: it has no "
                'variation of its own. Remove it or one of the effects, or pass aliased="drop".'
            )
    elif (block == block[0]).all():
        reason = "the intercept already fits a constant" if block.any() else "0 carries no signal"
        return (
            f"The value of {names} is the same in every row used, and {reason}. "
            'Remove it from the model, or pass aliased="drop".'
        )
    return (
        f"The columns {names} are linearly dependent: one can be computed from the others"
        f"{others}, so their coefficients cannot be told apart. "
        'Remove one of them, pass aliased="drop" to leave out the last, or use lr.ridge.'
    )
