"""Adjusted means, their differences and average slopes: what a fit says about its variables.

Each is found from predictions at chosen values, so none depends on how the formula was coded.
For a generalised linear model they are on the scale of the response (chapter 22).
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import special

from linreg_lib.design import DataError, as_list, check_choice, listing
from linreg_lib.inference.contrasts import estimates, with_interval
from linreg_lib.inference.guards import require_residuals
from linreg_lib.models.estimate import Estimate
from linreg_lib.models.results import critical_value
from linreg_lib.solvers.absorb import ACCURACY
from linreg_lib.solvers.precision import EPS

ADJUSTMENTS = ("tukey", "holm", "bonferroni", "scheffe", "none")
Names = str | list[str]


def means(
    fit: Estimate, factor: Names, by: Names | None = None, level: float = 0.95
) -> pd.DataFrame:
    """Estimate the mean response at each level of a factor, adjusted for the rest (chapter 22).

    As in R's emmeans, the levels of every other factor are weighted equally, and every number
    is held at its mean. A column with just two values, such as 0 and 1, counts as a factor. A
    generalised linear model is averaged on the scale of its link, and the means and the ends of
    their intervals are then taken to the scale of the response. Its tests are of 0 on the scale of
    the link: a probability of one half, or a count of 1.

    Parameters
    ----------
    fit : Estimate
    factor, by : str or list of str
        Categorical variables. With ``by``, there is a set of means for each of its levels.
    level : float
        The coverage of each interval.

    Returns
    -------
    DataFrame
        The columns of :func:`contrast`. A mean that needs an empty cell is NaN.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols("y ~ g", {"g": list("aabbcc"), "y": [1, 2, 3, 5, 6, 7]})
    >>> lr.means(fit, "g")["estimate"].round(2).to_dict()
    {'a': 1.5, 'b': 4.0, 'c': 6.5}
    """
    cells, L, eta = _reference_grid(fit, factor, by, "means")
    index = cells if cells.nlevels > 1 else cells.get_level_values(0)
    table, positions = estimates(fit, eta, L, index, level), ["estimate", "lower", "upper"]
    table[positions] = fit.mean(table[positions].to_numpy())
    table["se"] *= fit.mean_slope(eta)  # by the delta method
    return table


def pairwise(
    fit: Estimate,
    factor: Names,
    by: Names | None = None,
    adjust: str = "tukey",
    level: float = 0.95,
) -> pd.DataFrame:
    """Compare each pair of adjusted means, allowing for the number of pairs (chapter 22).

    Parameters
    ----------
    fit, factor, by
        As for :func:`means`. Each level of ``by`` is a family of comparisons of its own.
    adjust : {"tukey", "holm", "bonferroni", "scheffe", "none"}
        How p-values and intervals allow for the family. Holm's method has no intervals of its
        own, so it gets Bonferroni's.
    level : float
        The chance that all the intervals of a family cover.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols("y ~ g", {"g": list("aabbcc"), "y": [1, 2, 3, 5, 6, 7]})
    >>> lr.pairwise(fit, "g").round(2)
           estimate   se    t     p  lower  upper
    a - b      -2.5  1.0 -2.5  0.17  -6.68   1.68
    a - c      -5.0  1.0 -5.0  0.03  -9.18  -0.82
    b - c      -2.5  1.0 -2.5  0.17  -6.68   1.68
    """
    check_choice(adjust, ADJUSTMENTS, "adjust")
    outer = as_list(by)
    cells, L, eta = _reference_grid(fit, factor, by, "pairwise")
    mean, gradient = fit.mean(eta), fit.mean_slope(eta)[:, None] * L
    labels = [", ".join(map(str, cell[len(outer) :])) for cell in cells]
    m, families = int(np.prod(cells.levshape[len(outer) :])), {}
    for start in range(0, len(cells), m):
        i, j = start + np.array(np.triu_indices(m, 1))
        pairs = pd.Index([f"{labels[a]} - {labels[b]}" for a, b in zip(i, j, strict=True)])
        C = gradient[i] - gradient[j]
        table = estimates(fit, mean[i] - mean[j], C, pairs, level)
        p, critical = _adjusted(table, adjust, m, fit.combine(C)[2], level)
        families[cells[start][: len(outer)]] = with_interval(table.assign(p=p), critical)
    return pd.concat(families, names=[*outer, None]) if outer else families[()]


def slopes(fit: Estimate, level: float = 0.95) -> pd.DataFrame:
    """Estimate each variable's average marginal effect on the mean response (chapter 22).

    For a number this is the derivative of the fitted mean, through every transform and
    interaction, averaged over the observations with the fit's weights. For a category it is the
    average difference from the reference level, and for a variable of zeros and ones the average
    difference between the two. Standard errors are by the delta method. There is no row for a
    variable that is only an offset, or whose own effect is absorbed.

    Returns
    -------
    DataFrame
        The columns of :func:`contrast`, with a row for each number and each level.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> table = {"x": [1, 2, 3, 4, 5, 6], "y": [1.2, 3.9, 9.4, 15.7, 25.1, 36.2]}
    >>> lr.slopes(lr.ols("y ~ x + I(x**2)", table))["estimate"].round(1).to_dict()
    {'x': 7.0}
    """
    require_residuals(fit, "slopes")
    effects: dict[str, np.ndarray] = {}
    for name, x in fit.design.variables.items():
        if _is_absorbed(fit, x) or not any(name in names for names in fit.design.uses.values()):
            continue
        if x.dtype == "category":
            if name not in fit.design.levels and x.cat.categories.inferred_type == "datetime":
                raise DataError(f"A date has no slope. Make columns of the terms in {name!r}.")
            base, *others = fit.design.levels.get(name, x.cat.categories)
            effects |= {f"{name}: {to} - {base}": _change(fit, name, base, to) for to in others}
        else:
            effects[name] = _change(fit, name, 0, 1) if x.isin([0, 1]).all() else _slope(fit, x)
    if not effects:
        raise DataError("No variable has a slope of its own, outside any effects. Read fit.coef.")
    rows = np.array(list(effects.values()))
    return estimates(fit, rows[:, 0], rows[:, 1:], pd.Index(list(effects)), level)


def _is_absorbed(fit: Estimate, variable: pd.Series) -> bool:
    """Whether the effects determine a variable, as those of person and year determine age."""
    x = np.array(variable.cat.codes if variable.dtype == "category" else variable, dtype=float)
    absorber = fit.solution.absorbed
    return bool(absorber) and absorber.solve([x])[1].std() <= ACCURACY * x.std()


def _rows(fit: Estimate, table: pd.DataFrame) -> np.ndarray:
    """Return the rows of the design at these values, with any column of ones."""
    return fit.design.with_ones(fit.design.encode(table)[0])


def _reference_grid(
    fit: Estimate, factor: Names, by: Names | None, caller: str
) -> tuple[pd.MultiIndex, np.ndarray, np.ndarray]:
    """Return each combination of levels, its average row of the design, and its prediction."""
    require_residuals(fit, caller)
    design, table, names = fit.design, fit.design.variables, as_list(by) + as_list(factor)
    numbers = table.select_dtypes("number")
    factors = table.drop(columns=numbers.columns[numbers.nunique() != 2]).astype("category")
    levels = {name: column.cat.categories for name, column in factors.items()}
    if design.absorbed or not as_list(factor) or len(set(names) & set(levels)) < len(names):
        raise DataError(
            f"lr.{caller} needs a model without absorbed effects, and different names from among "
            f"its categorical variables ({listing(list(levels)) or 'none'}), not {listing(names)}. "
            "To make a number or an absorbed effect a category, write + C(name) in the formula."
        )
    typical = {name: table[name].mean() if name in numbers else levels[name][0] for name in table}

    def cells(used: Iterable[str] = ()) -> pd.MultiIndex:
        varied = names + [name for name in used if name in levels.keys() - names]
        return pd.MultiIndex.from_product([levels[name] for name in varied], names=varied)

    def grid(used: Iterable[str] = ()) -> pd.DataFrame:
        return pd.DataFrame(typical | dict(cells(used).to_frame(index=False)))

    L = _rows(fit, grid())
    # A term is averaged over its own factors alone, since the grid of all of them may be vast.
    for term, own in design.terms.items():
        rows = _rows(fit, grid(design.uses[term]))[:, own]
        L[:, own] = rows.reshape(len(L), -1, len(own)).mean(axis=1)
    offset = design.encode_offset(grid(design.offset_variables)).reshape(len(L), -1).mean(axis=1)
    return cells(), L, L @ fit.solution.coef + offset


def _adjusted(
    table: pd.DataFrame, adjust: str, m: int, df: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the p-values and critical values for all the pairs among ``m`` means."""
    from scipy import stats  # slow to import

    t, p, count = table["t"].abs().to_numpy(), table["p"].to_numpy(), table["p"].count()
    if adjust == "none" or m == 2:
        return p, critical_value(level, df)
    if adjust == "tukey":
        distinct, each = np.unique(df, return_inverse=True)  # a quantile is slow to find
        q = stats.studentized_range.ppf(level, m, distinct)[each]
        return stats.studentized_range.sf(t * 2**0.5, m, df), q / 2**0.5
    if adjust == "scheffe":
        df = np.minimum(df, 1e9)  # SciPy's F distribution needs a finite number
        F = special.fdtri(m - 1, df, level)
        return special.fdtrc(m - 1, df, t**2 / (m - 1)), np.sqrt((m - 1) * F)
    adjusted, order = count * p, np.argsort(p)
    if adjust == "holm":
        adjusted[order] = np.maximum.accumulate((count - np.arange(len(p))) * p[order])
    return np.minimum(adjusted, 1), critical_value(1 - (1 - level) / max(count, 1), df)


def _change(fit: Estimate, name: str, low: object, high: object, run: object = 1) -> np.ndarray:
    """Return the average of the mean's rise over the run, followed by its gradient."""
    ends = []
    for value in low, high:
        table = fit.design.variables
        table[name] = value
        X = _rows(fit, table)
        eta = X @ fit.solution.coef + fit.design.encode_offset(table)
        ends.append(np.vstack([fit.mean(eta), fit.mean_slope(eta) * X.T]))
    return np.average((ends[1] - ends[0]) / run, axis=1, weights=fit.design.weights)


def _slope(fit: Estimate, variable: pd.Series) -> np.ndarray:
    """Differentiate by central differences, within the range that a spline knows."""
    x, name, results = variable.to_numpy(), str(variable.name), []
    # Terms that all but cancel, as powers of a year do, would lose a small step in their rounding.
    terms = fit.design.linear_predictor(np.abs(fit.solution.coef), np.abs(fit.design.X))
    terms *= fit.mean_slope(fit._eta)
    if (share := max(np.sqrt(EPS * terms.max() / fit.design.y.std()), 1e-6)) > 0.003:
        raise DataError("The terms all but cancel, so rounding hides the slopes. Use center(x).")
    step = share * np.clip(np.abs(x), 1e-3 * np.median(np.abs(x[x != 0])), x.std())
    for h in step, 4 * step:
        low, high = np.maximum(x - h, x.min()), np.minimum(x + h, x.max())
        results.append(_change(fit, name, low, high, high - low))
    fine, coarse = results
    tolerance = 1e-3 * abs(fine[0]) + 10 * share * fit.fitted.std() / x.std()
    if abs(fine[0] - coarse[0]) > tolerance or not fine.any():
        raise DataError(f"The fit jumps as {name!r} changes. Make the step a column of its own.")
    return fine
