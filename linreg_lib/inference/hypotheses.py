"""Tests of linear hypotheses and of nested models (chapter 9)."""

from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, Design
from linreg_lib.inference.guards import require_residuals
from linreg_lib.inference.restrictions import restrictions
from linreg_lib.inference.terms import held_at
from linreg_lib.models.estimate import Estimate
from linreg_lib.models.fit import Fit
from linreg_lib.models.glm import GLMFit
from linreg_lib.models.results import TestResult


def wald(fit: Estimate, hypothesis: str) -> TestResult:
    """Test ``q`` linear restrictions ``R beta = r``, with the fit's covariance (chapter 9).

    The statistic ``F = (R coef - r)' (R cov R')^-1 (R coef - r) / q`` is referred to the F
    distribution on ``q`` and ``fit.df_test`` degrees of freedom; where those are infinite, as in
    a logistic regression, ``q F`` is referred to chi-squared. For one restriction it is ``t**2``.

    In ``y ~ a * b`` the coefficient of ``b`` is its effect at one value of ``a``, and the result
    names that value. To test ``b`` as a whole, write ``"b, a:b"``, or see :func:`anova`.

    Parameters
    ----------
    fit : Estimate
    hypothesis : str
        Equations separated by commas, such as ``"area = 100, age = 0"``, ``"2*a - b = 1"`` or
        ``"a = b = c"``. Use the names of ``fit.coef``; the name of a categorical or spline term
        stands for each of its coefficients. Backticks mark a name such as ``2020`` or ``a-b``.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols([1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1])
    >>> lr.wald(fit, "x1 = 2")
    Wald test of x1 = 2 [classical]: F(1, 3) = 0.028037, p = 0.878
    """
    require_residuals(fit, "wald")
    if not isinstance(hypothesis, str):
        raise DataError("Write the hypothesis as one string, such as 'area = 100, age = 0'.")
    R, r = restrictions(hypothesis, fit.design)
    name = f"Wald test of {hypothesis.strip()}"
    tested = [term for term, positions in fit.design.terms.items() if R[:, positions].any()]
    if where := held_at(fit.design, tested):
        name += f", where {where}"
    return supported(fit.test(name, R, r))


def compare(small: Estimate, big: Estimate) -> TestResult:
    """Test whether a model improves on a smaller one nested within it (chapter 9).

    With classical errors, ``F = ((rss_small - rss_big) / q) / (rss_big / (n - k))``, where ``q``
    counts the extra coefficients. For a generalised linear model it is the likelihood-ratio test:
    the fall in deviance, referred to chi-squared on ``q`` degrees of freedom (for quasi-Poisson,
    an F test with the dispersion in the denominator). Nesting is judged by what the columns span,
    not by their names.

    If the bigger fit has a robust covariance, this is the Wald test of the same restrictions. The
    smaller fit must have the same covariance, or be left at the default.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> table = {"x": [1, 2, 3, 4, 5, 6], "y": [1.2, 3.9, 9.4, 15.7, 25.1, 36.2]}
    >>> line, curve = lr.ols("y ~ x", table), lr.ols("y ~ poly(x, 2)", table)
    >>> test = lr.compare(line, curve)
    >>> round(test.statistic), test.df
    (427, (1, 3))
    """
    for fit in small, big:
        if not isinstance(fit, Fit | GLMFit) or fit.design.absorbed:
            raise DataError(
                "lr.compare needs the result of lr.ols, without absorbed effects, or of lr.glm. "
                "Test another model's terms with lr.wald, or judge it by lr.cross_validate."
            )
    small, big = sorted((small, big), key=lambda fit: fit.k)
    require_residuals(big, "compare")
    U = _added_directions(small, big, _matching_rows(small, big))
    name, q = "F test of nested models", big.k - small.k
    if big.robust:
        name = "Wald test of nested models" if isinstance(big, GLMFit) else name
        return supported(big.covariance.test(name, U, U.T @ big.solution.effects))
    if isinstance(small, GLMFit) and isinstance(big, GLMFit):
        fall = max(small.deviance - big.deviance, 0)
        if big.df_test == np.inf:
            return TestResult.from_chi2("Likelihood-ratio test", fall, q)
        return TestResult.from_f(name, fall / q / big.dispersion, q, big.df_resid)
    rss_small, rss_big = small.solution.rss, big.solution.rss
    F = (max(rss_small - rss_big, 0) / q) / (rss_big / big.df_resid)
    return TestResult.from_f(f"{name} [classical]", F, q, big.df_resid)


def supported(test: TestResult) -> TestResult:
    """Return a Wald test, unless the fit could not support it."""
    if np.isnan(test.statistic):
        raise DataError(
            f"The fit cannot support the {test.name}: it estimates no variance for some part of "
            "it. G clusters allow at most G - 1 restrictions, and none on a dropped column or on "
            "what one cluster or row determines. Test fewer coefficients, or use more clusters."
        )
    return test


def _added_directions(small: Estimate, big: Estimate, order: np.ndarray) -> np.ndarray:
    """Return what ``big`` adds to ``small``, as orthonormal combinations of its Q."""
    Q = big.solution.orthonormal()
    columns = big.solution.weighted(small.solution.basis(small.design.X[order]))
    inside = Q.T @ columns
    if np.sum((columns - Q @ inside) ** 2) > 1e-12 * np.sum(inside**2):
        raise DataError(
            "The models are not nested: the bigger cannot reproduce every column of the smaller. "
            "Add the missing terms to it, or compare them by AIC or lr.cross_validate."
        )
    if small.k == big.k:
        raise DataError("The two fits are the same model, so there is nothing to test. Add a term.")
    return np.linalg.qr(inside, mode="complete").Q[:, small.k :]


def _matching_rows(small: Estimate, big: Estimate) -> np.ndarray:
    """Line the rows of ``small`` up with those of ``big``, if only their terms differ."""
    a, b, order = small.design, big.design, np.arange(small.n)
    if not a.rows.equals(b.rows):
        unique = small.n == big.n and a.rows.is_unique and b.rows.is_unique
        if not unique or ((order := a.rows.get_indexer(b.rows)) < 0).any():
            raise DataError(
                f"The fits use different rows ({small.n} and {big.n}), so they cannot be "
                "compared. Fit both to the same rows, as in data.dropna(subset=[...])."
            )
    a = a.take(order)
    families = {(fit.family, fit.link) if isinstance(fit, GLMFit) else None for fit in (small, big)}
    same = {
        "families or links": len(families) == 1,
        "responses": _equal(a.y, b.y),
        "weights": _equal(a.w, b.w),
        "offsets": _equal(a.offsets, b.offsets),
        "standard errors": not small.robust or _errors(small, a) == _errors(big, b),
    }
    if different := " and ".join(part for part in same if not same[part]):
        raise DataError(
            f"The fits have different {different}. Give both the same response, offset, weights= "
            "and family=, and the same cov=. To test a value such as a slope of 1, use lr.wald."
        )
    return order


def _errors(fit: Estimate, design: Design) -> Any:
    """Return a fit's kind of covariance, with any clusters as partitions, whatever their names."""
    if not (kind := fit.covariance.kind).groups:
        return kind
    return kind.kind, {pd.factorize(codes)[0].tobytes() for codes in design.groups}


def _equal(a: np.ndarray, b: np.ndarray) -> bool:
    return np.allclose(a, b, rtol=1e-14, atol=0)
