"""The analysis of variance: a test of each term, of type 1, 2 or 3 (chapters 9 and 22).

A term's test is a set of directions ``U`` among the effects ``Q'y``. Its sum of squares is
``|U'Q'y|**2``: the difference between two residual sums of squares, without the two refits.
"""

import numpy as np
import pandas as pd
from scipy import linalg

from linreg_lib.design import DataError
from linreg_lib.inference.guards import require_fit
from linreg_lib.inference.terms import containing, held_at
from linreg_lib.models.fit import Fit
from linreg_lib.solvers.rows import unit_rows


def anova(fit: Fit, type: int = 1) -> pd.DataFrame:
    """Test each term of a least-squares fit (chapters 9 and 22).

    A term's ``ss`` is the fall in the residual sum of squares when it joins some of the others,
    ``ms = ss / df`` is its mean square, and ``F = ms / sigma**2``.

    Parameters
    ----------
    fit : Fit
        Under a robust covariance, types 2 and 3 are Wald tests and have no ``ss`` or ``ms``.
    type : {1, 2, 3}
        Which terms it joins. Type 1: those before it, so their order matters. Type 2: all but the
        interactions that contain it. Type 3: all, with each category coded to sum to zero,
        whatever coding the formula used. Types 2 and 3 are those of R's ``car::Anova``. As there,
        type 2 depends on the coding if the model lacks its intercept or an interaction's parts.

    Returns
    -------
    DataFrame
        Columns ``df``, ``ss``, ``ms``, ``F`` and ``p``; a row for each term, then ``Residuals``.
        Type 3 tests a term at 0 of any number that it interacts with, and a column ``where``
        then says so. Write ``center(x)`` to test it at the mean.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> table = {"g": list("aabbcc"), "y": [1, 2, 3, 5, 6, 7]}
    >>> lr.anova(lr.ols("y ~ g", table)).round(3)
               df    ss    ms     F      p
    g           2  25.0  12.5  12.5  0.035
    Residuals   3   3.0   1.0   NaN    NaN
    """
    require_fit(fit, "anova")
    if type not in (1, 2, 3):
        raise DataError(f"type must be 1, 2 or 3, not {type!r}.")
    if type == 1 and fit.robust:
        raise DataError(
            "Sums of squares assume independent errors of constant variance, but this fit's "
            f"standard errors are {fit.cov_name}. Use type=2 for a Wald test of each term."
        )
    rows = []
    for U in (directions := _directions(fit, type)).values():
        z = U.T @ fit.effects
        test = fit.covariance.test("", U, z)
        rows.append([len(z), z @ z, test.statistic, test.p])
    rows.append([fit.df_resid, fit.rss, np.nan, np.nan])
    table = pd.DataFrame(rows, [*directions, "Residuals"], ["df", "ss", "F", "p"])
    table.insert(2, "ms", table["ss"] / table["df"])
    where = [held_at(fit.design, [term], categories=False) for term in directions]
    if type == 3 and any(where):
        table["where"] = [*where, ""]
    return table.drop(columns=["ss", "ms"]) if fit.robust else table


def _directions(fit: Fit, type: int) -> dict[str, np.ndarray]:
    terms = dict(sorted(fit.design.terms.items(), key=lambda term: min(term[1])))
    if type == 1:  # Q is built from the columns in order, so each kept column has its own effect.
        kept = np.flatnonzero(fit.solution.kept)
        return {term: np.eye(fit.k)[:, np.isin(kept, terms[term])] for term in terms}
    T, spread = fit.solution.to_coef, fit.solution.spread[:-1, None]
    T = np.linalg.solve(_to_sum_coding(fit), T) if type == 3 else T
    unit = np.where(spread > 0, spread, 1)  # so that the columns' units do not decide the rank
    null = unit_rows((unit * fit.solution.null).T)[0]

    def lost_without(dropped: list[str]) -> np.ndarray:
        """The directions of the combinations of these terms' coefficients that can be estimated."""
        own = [j for term in dropped for j in terms[term]]
        estimable = linalg.null_space(null[:, own], rcond=1e-8)
        return np.linalg.qr((unit * T)[own].T @ estimable).Q

    directions = {}
    for term in terms:
        above = containing(fit.design, term) if type == 2 else []
        both, theirs = lost_without([term, *above]), lost_without(above)
        # Keep the part that is uncorrelated with the test of the interactions above the term.
        overlap = both.T @ fit.covariance.meat @ theirs if fit.robust else both.T @ theirs
        directions[term] = both @ np.linalg.qr(overlap, mode="complete").Q[:, theirs.shape[1] :]
    return directions


def _to_sum_coding(fit: Fit) -> np.ndarray:
    """Return the B for which ``XB`` is the design with each category coded to sum to zero."""
    design, B = fit.design, np.eye(fit.k)
    crossed = any(len(f) > 1 and design.categories.intersection(f) for f in design.factors.values())
    recode = crossed or (design.categories and not (design.intercept or design.absorbed))
    summed = design.sum_coded() if recode else design.X
    if fit.aliased or (crossed and design.absorbed) or summed.shape != design.X.shape:
        raise DataError(
            "Type 3 cannot recode a model with an empty cell or a lost column, nor interactions "
            "of categories beside absorbed effects. Use type=2."
        )
    if not recode:
        return B
    # A coding mixes only terms that multiply the same numbers. Keeping them apart saves digits.
    alike = {frozenset[str](): [0]} if design.intercept else {}
    for term, own in design.terms.items():
        alike.setdefault(frozenset(design.factors[term]) - design.categories, []).extend(own)
    X = design.with_ones(design.X)
    change = design.with_ones(summed) - X
    for columns in alike.values():
        Q, R = np.linalg.qr(X[:, columns])
        B[np.ix_(columns, columns)] += np.linalg.solve(R, Q.T @ change[:, columns])
    return B
