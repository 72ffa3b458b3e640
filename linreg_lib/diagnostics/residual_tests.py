"""Tests of the model's assumptions, from its residuals (chapter 10).

After a weighted fit, ``e`` is the residual times the root of its weight: that is what the model
says has constant variance. Only the tests of curvature use the fit's covariance: the tests of
constant variance and normality assume independent errors.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from linreg_lib.design import DataError, Design, check_count
from linreg_lib.inference.guards import require_fit, require_residuals
from linreg_lib.inference.hypotheses import supported
from linreg_lib.models.fit import Fit
from linreg_lib.models.results import TestResult
from linreg_lib.models.sandwich import HC, Cluster, read_kind
from linreg_lib.solvers.least_squares import Solution, least_squares

# SciPy's p-value for the Shapiro-Wilk test is reliable up to this many rows.
SHAPIRO_LIMIT = 5000
MOST_WORK = 10**10  # rows times squared lags: some seconds of arithmetic


def breusch_pagan(fit: Fit) -> TestResult:
    """Test whether the error variance changes with the predictors (chapter 10).

    This is Koenker's studentised form: ``n R2`` from regressing ``e**2`` on a constant and the
    predictors, referred to chi-squared with one degree of freedom for each predictor.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols([1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 4, 3, 7, 3, 11, 3])
    >>> test = lr.breusch_pagan(fit)
    >>> test.df, round(test.p, 2)
    (1, 0.03)
    """
    squares = _residuals(fit, "breusch_pagan") ** 2
    # A model without an intercept may still span a constant, as a full set of dummies does.
    auxiliary = least_squares(fit.design.X, squares, drop=True)
    if not (df := auxiliary.kept.sum() - 1):
        raise DataError("lr.breusch_pagan needs a predictor for the variance to depend on.")
    tss = np.sum((squares - squares.mean()) ** 2)
    r2 = max(1 - auxiliary.rss / tss, 0) if tss > 1e-20 * fit.n else 0
    return TestResult.from_chi2("Breusch-Pagan", fit.n * r2, df)


def breusch_godfrey(fit: Fit, lags: int = 1) -> TestResult:
    """Test whether errors are correlated with those up to ``lags`` rows earlier (chapter 10).

    The statistic is ``n R2`` from regressing ``e`` on the predictors and its own lags, which
    start with zeros, referred to chi-squared on ``lags`` degrees of freedom. An index of dates or
    periods gives the time order; without one, the rows must be in that order.

    Examples
    --------
    >>> import numpy as np
    >>> import linreg_lib as lr
    >>> time = np.arange(40)
    >>> lr.breusch_godfrey(lr.ols(time, np.sin(time / 3)), lags=2).p < 0.001
    True
    """
    e = _residuals(fit, "breusch_godfrey", df=check_count(lags, "lags") + 1)
    if lags > (most := int((MOST_WORK / fit.n) ** 0.5)):
        raise DataError(f"With {fit.n:,} rows the limit is {most} lags. Test one or two seasons.")
    order = series_order(fit.design)
    Q, e = fit.solution.orthonormal()[order], e[order]
    lagged = [np.append(np.zeros(j), e[:-j]) for j in range(1, lags + 1)]
    auxiliary = least_squares(np.column_stack([Q, *lagged]), e, intercept=False, drop=True)
    r2 = max(1 - auxiliary.rss / (e @ e), 0)
    return TestResult.from_chi2("Breusch-Godfrey", fit.n * r2, lags)


def durbin_watson(fit: Fit) -> TestResult:
    """Test whether successive errors are correlated, in either direction (chapter 10).

    The statistic ``d = sum((e_i - e_{i-1})**2) / sum(e_i**2)`` is near 2 without correlation and
    smaller with positive correlation. The two-sided p-value treats ``d / 4`` as having the beta
    distribution with its exact mean and variance for this design, under Gaussian errors. The
    time order is as in :func:`breusch_godfrey`, and no predictor may be a lag of the response.

    Examples
    --------
    >>> import numpy as np
    >>> import linreg_lib as lr
    >>> time = np.arange(40)
    >>> round(lr.durbin_watson(lr.ols(time, np.sin(time / 3))).statistic, 1)
    0.1
    """
    e, order = _residuals(fit, "durbin_watson"), series_order(fit.design)
    if fit.design.lags_response:
        raise DataError("A lag of the response pulls Durbin-Watson to 2. Use lr.breusch_godfrey.")
    n, df = fit.n, fit.df_resid
    d = np.sum(np.diff(e[order]) ** 2) / (e @ e)
    # d = e'Ae / e'e with A = D'D, where D takes differences. Its moments need only the traces
    # of MA and (MA)^2, for M = I - QQ', and these reduce to products with the n x k matrix Q.
    DQ = np.diff(fit.solution.orthonormal()[order], axis=0)
    QAQ, AQ = DQ.T @ DQ, np.diff(DQ, axis=0, prepend=0, append=0)
    trace = 2 * (n - 1) - QAQ.trace()
    trace_of_square = 2 * (3 * n - 4) - 2 * np.sum(AQ**2) + np.sum(QAQ**2)
    mean = trace / df
    variance = 2 * (trace_of_square - trace * mean) / (df * (df + 2))
    p = 1.0  # a few tiny designs leave d no room to vary
    if variance > 1e-12:
        size = mean * (4 - mean) / variance - 1
        a, b = size * mean / 4, size * (1 - mean / 4)
        p = 2 * min(special.betainc(a, b, d / 4), special.betainc(b, a, 1 - d / 4))
    return TestResult("Durbin-Watson (two-sided)", float(d), None, float(p))


def reset(fit: Fit) -> TestResult:
    """Run Ramsey's test for curvature that the model has missed (chapter 10).

    It adds the squares and cubes of the fitted values, less any offset, and tests them by F. Those
    columns have high leverage and so small residuals, which makes that test reject far too often
    under a robust covariance. A robust fit gets the score test instead: the same statistic, with
    its variance taken from the fit's own residuals (by HC0, CR1 or HAC), referred to chi-squared.
    That statistic cannot exceed the number of clusters, so a few clusters give it little power.

    Examples
    --------
    >>> import numpy as np
    >>> import linreg_lib as lr
    >>> x = np.arange(1, 21)
    >>> test = lr.reset(lr.ols(x, np.log(x)))
    >>> test.df, test.p < 0.001
    ((2, 16), True)
    """
    e = _residuals(fit, "reset", df=3)
    U = _new_directions(fit.solution.orthonormal(), fit.solution.weighted(_powers_of_fitted(fit)))
    if not fit.robust:
        return supported(_test_added(fit, U, e, [fit.covariance.kind])[0])
    bigger, q = replace(_regress_on_added(fit, U, e), resid=e, exact=False), U.shape[1]
    groups: tuple[Any, ...] = fit.design.groups
    kind = Cluster(*groups) if groups else fit.covariance.kind
    covariance = (HC("HC0") if isinstance(kind, HC) else kind).estimate(fit.design, bigger)
    score = covariance.quadratic(np.eye(fit.k + q)[:, -q:], bigger.effects[-q:])
    return supported(TestResult.from_chi2(f"RESET score test [{fit.cov_name}]", score, q))


def curvature(fit: Fit) -> TestResult:
    """Test the curve that most improves the fit, with a p-value that allows for the search.

    The candidates are RESET's two and the square of each column. The best is tested under the
    classical covariance, HC3 and the fit's own, since each can be too hopeful where another is
    not. The largest p-value is multiplied by the number of candidates (Bonferroni).
    """
    e = _residuals(fit, "check", df=3)
    name, U, tried = _best_curve(fit, e)
    tests = _test_added(fit, U, e, [read_kind("classical"), read_kind("HC3"), fit.covariance.kind])
    test = max(tests, key=lambda test: test.p)  # a NaN is passed over, since none comes first
    name = f"Adding {name} (p adjusted for trying {tried} curves)"
    return TestResult(name, test.statistic, test.df, min(1.0, tried * test.p))


def normality(fit: Fit) -> TestResult:
    """Test whether the errors are Gaussian (chapter 10).

    This is SciPy's Shapiro-Wilk test up to 5,000 rows, and above that its Jarque-Bera test,
    ``n/6 * (skew**2 + (kurtosis - 3)**2 / 4)``.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> test = lr.normality(lr.ols(range(10), [0, 1, 2, 3, 4, 25, 6, 7, 8, 9]))
    >>> test.name, test.p < 0.001
    ('Shapiro-Wilk', True)
    """
    from scipy import stats  # slow to import

    e = _residuals(fit, "normality")
    if fit.n > SHAPIRO_LIMIT:
        return TestResult.from_chi2("Jarque-Bera", stats.jarque_bera(e).statistic, 2)
    statistic, p = stats.shapiro(e)
    return TestResult("Shapiro-Wilk", float(statistic), None, float(p))


def _residuals(fit: Fit, caller: str, df: int = 2) -> np.ndarray:
    """Return ``e / sigma``, if there are enough real residuals to test."""
    require_fit(fit, caller)
    require_residuals(fit, caller, df)
    return fit.solution.weighted_resid / fit.sigma


def series_order(design: Design) -> np.ndarray:
    """Return the rows' positions in time order, if they are one series."""
    order = np.argsort(design.periods)
    if not np.diff(design.periods[order]).all():
        raise DataError(
            "Some rows share a date, so they are not one time series. Test each series on its "
            "own, or allow for correlation with cov=lr.Cluster(column)."
        )
    return order


def _scaled(x: np.ndarray) -> np.ndarray:
    return x / (np.abs(x).max() or 1)


def _powers_of_fitted(fit: Fit) -> np.ndarray:
    # Where the model spans a constant, centring leaves the test as it is and keeps its digits.
    c = np.zeros(fit.k) if fit.constant is None else fit.constant
    fitted = fit.solution.basis(fit.design.X) @ (fit.effects - c @ fit.effects * c)
    varies = np.abs(fitted).max() > 1e-12 * np.abs(fit.design.y).max()
    return (_scaled(fitted) * varies)[:, None] ** [2, 3]


def _best_curve(fit: Fit, e: np.ndarray) -> tuple[str, np.ndarray, int]:
    """Return the curve that explains most of ``e``, what it adds to Q, and how many were tried."""
    Q = fit.solution.orthonormal()
    names = [f"the {power} of the fitted values" for power in ("square", "cube")]
    names += [f"the square of {name}" for name in fit.design.names[fit.design.intercept :]]
    curves = [*_powers_of_fitted(fit).T, *(_scaled(x - x.mean()) ** 2 for x in fit.design.X.T)]
    added = [_new_directions(Q, fit.solution.weighted(curve[:, None])) for curve in curves]
    best = np.argmax([np.sum((e @ U) ** 2 + 1) for U in added])  # one that adds nothing scores 0
    return names[best], added[best], sum(U.shape[1] for U in added)


def _regress_on_added(fit: Fit, U: np.ndarray, e: np.ndarray) -> Solution:
    """Regress the residuals on the design and on new columns U."""
    if not U.shape[1]:
        raise DataError(
            "A test of curvature has nothing to add: the model can already fit any curve through "
            "its fitted values, as when its only predictor is a category."
        )
    return least_squares(np.hstack([fit.solution.orthonormal(), U]), e, intercept=False)


def _test_added(fit: Fit, U: np.ndarray, e: np.ndarray, kinds: list) -> list[TestResult]:
    """Return the F test of new columns U under each kind of covariance."""
    bigger, q = _regress_on_added(fit, U, e), U.shape[1]
    if bigger.rss <= 1e-24 * fit.n:  # the new columns explain all that was left
        return [TestResult.from_f(f"RESET [{fit.cov_name}]", np.inf, q, fit.df_resid - q)]
    last, z = np.eye(fit.k + q)[:, -q:], bigger.effects[-q:]
    return [kind.estimate(fit.design, bigger).test("RESET", last, z) for kind in kinds]


def _new_directions(Q: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis for what ``columns`` add to the span of ``Q``."""
    size = np.linalg.norm(columns)
    for _ in range(2):  # the second pass removes what rounding left of the first
        columns = columns - Q @ (Q.T @ columns)
    U, singular_values, _ = np.linalg.svd(columns, full_matrices=False)
    return U[:, singular_values > 1e-10 * size]
