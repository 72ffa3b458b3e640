"""Ordinary and weighted least squares."""

from functools import partial
from typing import Any

from linreg_lib.design import Design, build_design
from linreg_lib.models.fit import Fit
from linreg_lib.models.sandwich import HAC, Cluster, read_kind
from linreg_lib.models.solving import solve


def ols(
    model: Any,
    data: Any = None,
    weights: Any = None,
    cov: str | Cluster | HAC = "classical",
    intercept: bool = True,
    aliased: str = "refuse",
) -> Fit:
    """Fit a linear model by least squares (chapter 3; weights and ``cov`` in chapter 12).

    The coefficients minimise ``sum(w * (y - X @ coef)**2)``. Rows with a missing value are left
    out, with a warning.

    Parameters
    ----------
    model : str, DataFrame or array
        A formula such as ``"log(price) ~ area + age"``, or the predictors ``X`` without a column
        of ones. A formula is Python code, so never take one from a source you do not trust.
        ``"y ~ x | person + year"`` absorbs fixed effects (chapter 27): ``coef`` then holds the
        slopes alone, and a row that is alone in its level is left out. ``offset(t)`` is a term
        whose coefficient is 1. ``lag(x, k)`` is x, k periods earlier, and ``diff(x)`` is
        ``x - lag(x)``; in a panel, write ``lag(x, by=firm, time=year)``. Without ``time=`` or an
        index of dates, the rows must be in time order.
    data : DataFrame, Series or array
        The table that the formula refers to, or the response ``y`` that goes with ``X``.
    weights : str, Series or array, optional
        Precision weights: row ``i`` has error variance ``sigma**2 / w[i]``. A weight of zero
        leaves its row out.
    cov : str, Cluster or HAC
        The kind of standard error: ``"classical"``, ``"HC0"`` to ``"HC3"``,
        ``Cluster("firm")`` or ``HAC(lags=4)``. Every test and interval uses it.
    intercept : bool
        Whether to fit a constant.
    aliased : {"refuse", "drop"}
        What to do about linearly dependent columns. ``"drop"`` leaves out the later ones and lists
        them in ``fit.aliased``. A contrast or prediction that depends on that choice is NaN.

    Returns
    -------
    Fit

    Raises
    ------
    DataError
        If the data cannot be read as asked, or do not determine every coefficient.

    Examples
    --------
    >>> import pandas as pd
    >>> import linreg_lib as lr
    >>> table = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [2.1, 3.9, 6.2, 7.8, 10.1]})
    >>> lr.ols("y ~ x", table)
    Least squares fit of y: n = 5, R-squared = 0.997
    Standard errors: classical
               coef        se
    Intercept  0.05  0.198074
    x          1.99 0.0597216
    """
    kind, parts = read_kind(cov), ("offset", "absorbed")
    design = build_design(model, data, weights, intercept, kind.groups, parts, aliased != "drop")
    return fit_ols(design, kind, aliased)._announced()


def fit_ols(design: Design, cov: Any = "classical", aliased: str = "refuse") -> Fit:
    """Solve a design, and estimate the covariance of its coefficients."""
    solution = solve(design, aliased)
    covariance = read_kind(cov).estimate(design, solution)
    return Fit(design, solution, covariance, partial(fit_ols, aliased=aliased))
