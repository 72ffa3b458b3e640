"""Iteratively reweighted least squares, and what stops it from converging (chapter 24)."""

from contextlib import suppress
from typing import Any

import numpy as np

from linreg_lib.design import DataError, Design, listing
from linreg_lib.models.solving import full_rank, with_columns
from linreg_lib.solvers.least_squares import Factor, RankDeficient, Solution, orthonormalise

MAX_ITERATIONS = 100
TOLERANCE = 1e-8  # For the last change in any row's linear predictor.


class Separated(Exception):
    """The likelihood rises for ever along a direction. The arguments are its columns and rows."""


def irls(design: Design, family: Any, aliased: str) -> tuple[Solution, int]:
    """Return the last regression of `newton` and the number of steps, or say why there is none."""
    try:
        return newton(design, family, aliased)
    except Separated as found:
        columns, rows = found.args
        names = [design.names[j + design.intercept] for j in _fewest(design, family, columns)]
        raise DataError(
            f"Separation: {listing(names)} can predict {design.response} without error in {rows} "
            f"of the {len(design.y)} rows, so the likelihood has no maximum: a coefficient would "
            "be infinite. Remove that predictor, merge its rare levels, or use more data."
        ) from None


def newton(design: Design, family: Any, aliased: str) -> tuple[Solution, int]:
    """Climb the likelihood by Newton's method, in which each step is a weighted regression.

    The weights W are the curvature of each row's log-likelihood, and the working residuals are
    its slope over W. A step corrects the rounding errors of the last, so none needs refinement.
    """
    X, y, w = design.X, design.y, design.w

    def regress(score: np.ndarray, W: np.ndarray) -> tuple[Factor, np.ndarray, np.ndarray]:
        factor = orthonormalise(X, score / W, w * W, design.intercept, design.precision, drop)
        step = factor.uncentred(factor.T @ factor.Qtu)
        return factor, step, design.linear_predictor(step, X)

    with full_rank(design, aliased) as drop:
        score, W = family.derivatives(y, eta := family.start(y))
        first, coef, eta = regress(score + W * (eta - design.offsets), W)
    eta, loglik = eta + design.offsets, -np.inf
    with suppress(RankDeficient, np.linalg.LinAlgError):  # Then some weights have all but vanished.
        for iteration in range(2, MAX_ITERATIONS + 1):
            score, W = family.derivatives(y, eta)
            factor, step, move = regress(score, W)
            if (factor.kept != first.kept).any():
                break
            if (np.abs(move) <= TOLERANCE * (1 + np.abs(eta))).all():
                coef, resid = coef + step, score / W - move
                if family.link == "probit":  # Only here does the expected curvature differ.
                    score = family.derivatives(y, eta := eta + move)[0]
                    W = -family.derivatives(1, eta)[0] * family.derivatives(0, eta)[0] + 1e-150
                    factor, resid = regress(score, W)[0], score / W
                exact = np.abs(resid).max() < 1e-12
                return Solution(**vars(factor), coef=coef, resid=resid, exact=exact), iteration
            _check_bounded(design, family, first, step, move)
            floor = loglik - 1e-10 * (1 + abs(loglik))
            while (loglik := np.sum(w * family.kernel(y, eta + move))) < floor:
                step, move = step / 2, move / 2  # The full step overshot.
            coef, eta = coef + step, eta + move
    raise DataError(
        "The fit did not converge, as happens when predictors almost separate the outcomes, or "
        "have extreme values. Use fewer terms, merge rare levels, or transform those predictors."
    )


def _check_bounded(design: Design, family: Any, first: Factor, step: Any, move: Any) -> None:
    """A step proves separation if every row that it moves has a y at that end of its range.

    A far row can dwarf the others' moves. So the rows at rest must also leave the step free.
    """
    y, slack = design.y, 1e-9 * min(1, max(move.max(), -move.min()))
    if ((move > slack) & (y < family.largest) | (move < -slack) & (y > 0)).any():
        return
    if len(rest := np.flatnonzero(np.abs(move) <= 1000 * slack)):
        with suppress(RankDeficient):
            part = with_columns(design.take(rest), first.kept[design.intercept :])
            orthonormalise(part.X, part.y, None, part.intercept, part.precision)
            return
    reach = np.abs(step * first.spread[:-1])[design.intercept :]
    columns = np.argsort(-reach)[: np.sum(reach > 1e-6 * reach.max(initial=0))]
    raise Separated(columns, len(y) - len(rest))


def _fewest(design: Design, family: Any, columns: np.ndarray) -> np.ndarray:
    """Under complete separation every column joins in, so see whether the chief ones suffice."""
    for few in (columns[:count] for count in range(1, min(len(columns), 5))):
        try:
            newton(with_columns(design, few), family, "drop")
        except Separated:
            return few
        except DataError:
            continue
    return columns
