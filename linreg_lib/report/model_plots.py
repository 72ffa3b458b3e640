"""Plots of what a model says: its coefficients, and its fitted mean."""

from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import check_choice
from linreg_lib.report.escaping import plot_text
from linreg_lib.report.plots import GUIDE, new_figure
from linreg_lib.report.table import coefficient_rows, named_fits


def coef_plot(fits: Any, keep: Any = None, level: float = 0.95, ax: Any = None) -> Any:
    """Plot coefficients with their confidence intervals, and return the axes (chapter 9).

    Parameters
    ----------
    fits : a fit, or a list or dict of fits
        As for :func:`table`. Each has its own colour and marker.
    keep : list of str, optional
        The terms or coefficients to show, in this order. The default is all but the intercept.
    level : float
        The coverage of the intervals.
    ax : Axes, optional
        Where to draw. The default is a new figure.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> ax = lr.coef_plot(lr.ols("price ~ size + age", lr.datasets.load("toy_houses")))
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['size', 'age']
    """
    named = named_fits(fits)
    rows = coefficient_rows(named, keep)
    if keep is None and len(rows) > 1:
        rows.pop("Intercept", None)
    tables = [fit.conf_int(level).assign(fit=fit.coef) for fit in named.values()]
    ax = ax or new_figure(6, 1.2 + 0.2 * len(rows) * (len(named) + 1)).subplots()
    for i, (model, ends) in enumerate(zip(named, tables, strict=True)):
        at = {place: row[i] for place, row in enumerate(rows.values()) if i in row}
        _intervals(ax, list(at), ends.iloc[list(at.values())], (i, len(named)), model, True)
    ax.axvline(0, **GUIDE)
    ax.set_yticks(range(len(rows)), [plot_text(name) for name in rows])
    ax.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"Coefficient, with {100 * level:g}% interval")
    if len(named) > 1:
        ax.legend()
    return ax


def effect_plot(fit: Any, x: str, by: Any = None, level: float = 0.95, ax: Any = None) -> Any:
    """Plot the fitted mean against one variable, with confidence bands (chapter 22).

    The variable passes through every transform and interaction of the formula. Other numbers are
    held at their means, and other categories at their most common levels. A GLM's mean is on the
    scale of the response. The bands hold at each point, not for the whole curve at once.

    Parameters
    ----------
    fit : a fit from ``ols``, ``glm`` or ``iv``
    x : str
        The variable on the horizontal axis: a number, or a category.
    by : str, optional
        A second variable, with a curve for each level. A number with more than five values gets
        three curves, at its 10th, 50th and 90th percentiles.
    level, ax
        As for :func:`coef_plot`.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols("price ~ size * age", lr.datasets.load("toy_houses"))
    >>> len(lr.effect_plot(fit, "size", by="age").lines)
    3
    """
    data = named_fits([fit])["(1)"].design.variables
    check_choice(x, tuple(data), "x")
    levels = {name: data[name].cat.categories for name in data.select_dtypes("category")}
    held = {name: data[name].mode()[0] if name in levels else data[name].mean() for name in data}
    held[x] = levels[x] if x in levels else np.linspace(data[x].min(), data[x].max(), 100)
    curves = {"": held}
    if by is not None:
        column = data[check_choice(by, tuple(data.columns.drop(x)), "by")]
        few = by in levels or column.nunique() <= 5
        values = (column if few else column.quantile([0.1, 0.5, 0.9])).sort_values().unique()
        labels = map(str, values) if by in levels else _told_apart(values)
        curves = {label: held | {by: v} for label, v in zip(labels, values, strict=True)}
    bands = [fit.interval(pd.DataFrame(new), "mean", level) for new in curves.values()]
    ax = ax or new_figure(6, 4).subplots()
    for i, (label, band) in enumerate(zip(curves, bands, strict=True)):
        if x in levels:
            _intervals(ax, range(len(band)), band, (i, len(bands)), label, False)
            ax.set_xticks(range(len(band)), [plot_text(name) for name in levels[x]])
        else:
            style = {"color": f"C{i}", "ls": ["-", "--", "-.", ":"][i % 4]}
            ax.plot(held[x], band["fit"], label=plot_text(label), **style)
            ax.fill_between(held[x], band["lower"], band["upper"], color=f"C{i}", alpha=0.2, lw=0)
    ax.set(xlabel=plot_text(x), ylabel=f"Fitted mean of {plot_text(fit.design.response)}")
    if by is not None:
        ax.legend(title=plot_text(by))
    return ax


def _told_apart(values: np.ndarray) -> list[str]:
    """Write rising numbers with six digits, or as many more as show their differences."""
    ratio = np.max(np.abs(values).max() / np.diff(values), initial=1)
    return [f"{value:.{max(6, 3 + int(np.log10(ratio)))}g}" for value in values]


def _intervals(
    ax: Any, at: Any, ends: Any, series: tuple[int, int], label: str, flat: bool
) -> None:
    """Draw estimates and intervals as the i-th of several series, side by side at each place."""
    i, count = series
    at = np.array(at) + 0.5 * (i - (count - 1) / 2) / count
    (ax.hlines if flat else ax.vlines)(at, ends["lower"], ends["upper"], color=f"C{i}")
    points = (ends["fit"], at) if flat else (at, ends["fit"])
    ax.plot(*points, "osD^v"[i % 5], color=f"C{i}", label=plot_text(label))
