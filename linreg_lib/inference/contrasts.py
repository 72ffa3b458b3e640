"""Estimates of combinations of coefficients, each with its test and interval (chapter 22)."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from linreg_lib.design import DataError
from linreg_lib.inference.guards import require_residuals
from linreg_lib.inference.restrictions import equations
from linreg_lib.models.estimate import Estimate
from linreg_lib.models.results import critical_value


def contrast(fit: Estimate, combination: Any, level: float = 0.95) -> pd.DataFrame:
    """Estimate ``c'beta`` by ``c'coef``, whose variance is ``c' cov c`` (chapters 9 and 22).

    Parameters
    ----------
    fit : Estimate
        For a generalised linear model, the result is on the scale of the link.
    combination : str, list of str, or array
        An expression in the names of ``fit.coef``, as :func:`wald` reads them; a list of such
        expressions; or the weights ``c``, in a row for each combination.
    level : float
        The coverage of each interval.

    Returns
    -------
    DataFrame
        Columns ``estimate``, ``se``, ``t``, ``p``, ``lower`` and ``upper``; NaN for what the data
        cannot estimate. Where ``fit.df_test`` is infinite, ``t`` is a z statistic.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols("y ~ g", {"g": list("aabbcc"), "y": [1, 2, 3, 5, 6, 7]})
    >>> lr.contrast(fit, "g[T.c] - g[T.b]").round(2)
                     estimate   se    t     p  lower  upper
    g[T.c] - g[T.b]       2.5  1.0  2.5  0.09  -0.68   5.68
    """
    require_residuals(fit, "contrast")
    texts = [combination] if isinstance(combination, str) else combination
    if isinstance(texts, list | tuple) and texts and all(isinstance(t, str) for t in texts):
        rows = np.vstack([equations(text, fit.design) for text in texts])
    else:
        rows, texts = np.pad(_weights(fit, combination), [(0, 0), (0, 1)]), []
    C, constant = rows[:, :-1], rows[:, -1]
    labels = texts if len(texts) == len(C) else [_written_out(c, fit.design.names) for c in rows]
    return estimates(fit, C @ fit.solution.coef + constant, C, pd.Index(labels), level)


def estimates(
    fit: Estimate, values: np.ndarray, gradient: np.ndarray, index: pd.Index, level: float
) -> pd.DataFrame:
    """Tabulate functions of the coefficients, by the delta method: variance ``g' cov g``."""
    linear_part, se, df = fit.combine(gradient)
    table = pd.DataFrame({"estimate": values, "se": se}, index)
    table.loc[np.isnan(linear_part), "estimate"] = np.nan
    table["t"] = table["estimate"] / table["se"]
    table["p"] = 2 * special.stdtr(df, -table["t"].abs())
    return with_interval(table, critical_value(level, df))


def with_interval(table: pd.DataFrame, critical: Any) -> pd.DataFrame:
    """Add the columns ``estimate +/- critical * se``."""
    margin = critical * table["se"]
    return table.assign(lower=table["estimate"] - margin, upper=table["estimate"] + margin)


def _weights(fit: Estimate, given: Any) -> np.ndarray:
    names = fit.design.names
    try:
        if isinstance(given, pd.Series | pd.DataFrame):  # labelled weights are matched by name
            given = given[names]
        C = np.array(given, dtype=float, ndmin=2)
        if C.shape[1:] == (len(names),) and np.isfinite(C).all():
            return C
    except (TypeError, ValueError, KeyError):
        pass
    raise DataError(
        f"Give text such as 'a - b', or {len(names)} weights: one for each of fit.coef."
    )


def _written_out(row: np.ndarray, names: list[str]) -> str:
    c, constant = row[:-1], [f"{row[-1]:g}"] * bool(row[-1])
    parts = [names[j] if c[j] == 1 else f"{c[j]:g}*{names[j]}" for j in np.flatnonzero(c)]
    return " + ".join(parts + constant).replace("+ -", "- ")
