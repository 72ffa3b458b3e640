"""The full summary of one fit, in one style for every model."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from linreg_lib.design import DataError, listing
from linreg_lib.diagnostics.residual_tests import durbin_watson
from linreg_lib.models.fit import Fit
from linreg_lib.report import layout
from linreg_lib.report.layout import Rows, estimate, fixed, general, p_value

# Each measure of fit: its attribute, its label, and its decimals unless it has units.
MEASURES = {
    "r2": ("R-squared", 4),
    "adj_r2": ("Adjusted R-squared", 4),
    "within_r2": ("Within R-squared", 4),
    "sigma": ("Residual standard error", None),
    "deviance": ("Deviance", 2),
    "null_deviance": ("Null deviance", 2),
    "dispersion": ("Dispersion", 4),
    "loglik": ("Log-likelihood", 2),
    "aic": ("AIC", 2),
    "bic": ("BIC", 2),
}


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """A fit's results, shown as text in a terminal and as HTML in a notebook (chapter 9).

    Each coefficient is rounded to the place at which its standard error has four significant
    figures. The diagnostics of a weighted fit describe ``sqrt(w) * resid``. The condition number
    is that of the design as given, with its column of ones, so it depends on the units.

    Attributes
    ----------
    statistics : Series
        The unrounded figures of the lower tables, such as ``"jarque_bera"`` and ``"skew"``.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> summary = lr.ols("price ~ size", lr.datasets.load("toy_houses")).summary()
    >>> print(*str(summary).splitlines()[4:8], sep="\\n")
    Term         coef     se      t        p  lower 95%  upper 95%
    --------------------------------------------------------------
    Intercept  114419   2442  46.85  6.8e-69     109572     119266
    size       961.70  41.82  23.00  2.8e-41     878.72    1044.69
    >>> summary.statistics[["skew", "kurtosis"]].round(3).tolist()
    [0.047, 2.992]
    """

    title: str
    preamble: list[str]
    coefficients: Rows  # with their header
    panels: dict[str, Rows]
    notes: list[str]
    statistics: pd.Series

    def __repr__(self) -> str:
        panels = [layout.text_table((name, ""), rows) for name, rows in self.panels.items()]
        pairs = zip_longest(*panels, fillvalue="")
        lower = [f"{a:{len(panels[0][1])}}    {''.join(b)}".rstrip() for a, *b in pairs]
        if max(map(len, lower)) > layout.WIDTH:  # too wide to stand side by side
            lower = [line for panel in panels for line in ("", *panel)][1:]
        blocks = [
            layout.text_notes([self.title, *self.preamble]),
            layout.text_table(self.coefficients[0], self.coefficients[1:]),
            lower,
            layout.text_notes(self.notes),
        ]
        return "\n\n".join("\n".join(block) for block in blocks if block)

    def _repr_html_(self) -> str:
        return layout.html_report(
            layout.html_notes(self.preamble, self.title),
            layout.html_table(self.coefficients[0], self.coefficients[1:]),
            *(layout.html_table((name, ""), r, wide=False) for name, r in self.panels.items()),
            layout.html_notes(self.notes),
        )


def summarise(fit: Any) -> Summary:
    """Gather a fit's coefficients, measures of fit and diagnostics; this is ``fit.summary()``."""
    model = {name: (label, getattr(fit, name)) for name, label in measures(fit).items()}
    criteria = {name: model.pop(name) for name in ("loglik", "aic", "bic") if name in model}
    criteria = {name: row for name, row in criteria.items() if not np.isnan(row[1])}
    model |= _test("f", "Wald" * (fit.df_test == np.inf), fit.f_test) | criteria
    diagnostics = _residual_shape(fit) if isinstance(fit, Fit) and not fit.design.absorbed else {}
    for name, test in getattr(fit, "first_stage", {}).items():
        diagnostics |= _test(f"first_stage_{name}", f"{name}: first-stage", test)
    if hasattr(fit, "hausman"):
        diagnostics |= _test("hausman", "Wu-Hausman", fit.hausman)
        diagnostics |= _test("sargan", "Hansen's J" if fit.robust else "Sargan", fit.sargan)
    panels: dict[str, Rows] = {
        title: [(label, _figure(name, value)) for name, (label, value) in panel.items()]
        for title, panel in {"Model": model, "Diagnostics": diagnostics}.items()
        if panel
    }
    statistics = pd.Series({name: value for name, (_, value) in (model | diagnostics).items()})
    title = f"{fit.method} fit of {fit.design.response}"
    return Summary(title, _preamble(fit), _coefficients(fit), panels, _notes(fit), statistics)


def measures(fit: Any) -> dict[str, str]:
    """Return the labels of a fit's measures, which keep the two kinds of R-squared apart."""
    labels = {name: label for name, (label, _) in MEASURES.items() if hasattr(fit, name)}
    if not getattr(fit, "centred", True):
        labels |= {"r2": "Uncentred R-squared", "adj_r2": "Adjusted uncentred R-squared"}
    return {name: labels[name] for name in labels if name != "within_r2" or fit.design.absorbed}


def shown_coefficients(fit: Any) -> pd.Series:
    """Return the coefficients, with 0 for those of an exact fit that are only rounding noise."""
    if not fit.exact:
        return fit.coef
    reach = np.r_[[1.0] * fit.design.intercept, np.abs(fit.design.X).max(axis=0)]
    return fit.coef.mask(fit.coef.abs() * reach < 1e-14 * np.abs(fit.design.y).max(), 0.0)


def weak_instruments(fit: Any) -> list[str]:
    """Say what to trust when a first stage is weak: the Anderson-Rubin set, if there is one."""
    if not getattr(fit, "weak", False):
        return []
    kind = "conditional" if fit.design.endogenous[1:] else "first-stage"
    said = f"Weak instruments: a {kind} F is below 10, so t, p and se are unreliable."
    if any(np.isnan(test.statistic) for test in fit.first_stage.values()):
        said = "These standard errors cannot test the instruments, which may therefore be weak."
    with suppress(DataError):
        return [f"95% Anderson-Rubin set for {fit.design.names[-1]}: {fit.anderson_rubin()}.", said]
    return [said]


def _test(name: str, label: str, test: Any) -> dict[str, tuple[str, float]]:
    """Return the rows for a test's statistic and p-value, unless there is nothing to test."""
    df = np.atleast_1d(test.df)
    symbol = "F" if len(df) == 2 else "chi-squared"
    shown = f"{label} {symbol}({', '.join(f'{round(d, 2):.10g}' for d in df)})".strip()
    rows = {name: (shown, test.statistic), f"{name}_p": (f"p-value of {symbol}", test.p)}
    return rows if df[0] else {}


def _figure(name: str, value: float) -> str:
    if name.endswith("_p"):
        return p_value(value)
    decimals = MEASURES[name][1] if name in MEASURES else 3 if abs(value) < 10 else None
    return general(value) if decimals is None else fixed(value, decimals)


def _residual_shape(fit: Fit) -> dict[str, tuple[str, float]]:
    from scipy import stats  # slow to import, and only the tests of normality need it

    skew = kurtosis = jarque_bera = omnibus = serial = np.nan
    with suppress(DataError):  # no residuals to spare, or no single time order
        serial = durbin_watson(fit).statistic
    e = fit.solution.weighted_resid
    if e.std() > 1e-12 * np.abs(e).max():
        z = (e - e.mean()) / e.std()
        skew, kurtosis = np.mean(z**2 * z), np.mean((z**2) ** 2)
        jarque_bera = stats.jarque_bera(z).statistic
        omnibus = stats.normaltest(z).statistic if fit.n >= 20 else np.nan
    # T is the inverse of the design's triangular factor. Taking only largest singular values
    # keeps the ratio accurate where the smallest would be lost in rounding.
    T = fit.solution.to_coef[fit.solution.kept]
    condition = np.linalg.norm(T, 2) * np.linalg.norm(np.linalg.inv(T), 2)
    return {
        "skew": ("Skew", skew),
        "kurtosis": ("Kurtosis", kurtosis),
        "omnibus": ("Omnibus", omnibus),
        "omnibus_p": ("p-value of omnibus", special.chdtrc(2, omnibus)),
        "jarque_bera": ("Jarque-Bera", jarque_bera),
        "jarque_bera_p": ("p-value of Jarque-Bera", special.chdtrc(2, jarque_bera)),
        "durbin_watson": ("Durbin-Watson", serial),
        "condition_number": ("Condition number", float(condition)),
    }


def _coefficients(fit: Any) -> Rows:
    coef, statistic = shown_coefficients(fit), "z" if fit.df_test == np.inf else "t"
    ends = fit.conf_int().sub(fit.coef - coef, axis=0).to_numpy()
    rows = [["Term", "coef", "se", statistic, "p", "lower 95%", "upper 95%"]]
    for name, b, se, t, p, end in zip(coef.index, coef, fit.se, fit.t, fit.p, ends, strict=True):
        numbers = [estimate(value, se) for value in (b, se, *end)]
        test = [fixed(t, 2) if abs(t) < 1e4 else general(t), p_value(p)]
        rows.append([name, *numbers[:2], *test, *numbers[2:]])
    return rows


def _preamble(fit: Any) -> list[str]:
    dropped = f" ({len(fit.dropped):,} more left out)" if len(fit.dropped) else ""
    tests = f" Tests use {'z' if fit.df_test == np.inf else f't({fit.df_test:.0f})'}."
    if fit.covariance.satterthwaite:
        tests = " Each test has its own degrees of freedom, in fit.df_coef."
    absorbed = [f"{name} ({len(each):,})" for name, each in fit.design.absorbed_levels.items()]
    return [
        *weak_instruments(fit),
        f"Observations: {fit.n:,}{dropped}. Coefficients: {fit.k}. Residual df: {fit.df_resid:,}.",
        *[f"Fixed effects (levels): {', '.join(absorbed)}."] * bool(absorbed),
        f"Standard errors: {fit.cov_name}.{tests * bool(fit.df_test)}",
    ]


def _notes(fit: Any) -> list[str]:
    notes = [f"Reference level of {name}: {at}." for name, at in fit.design.references.items()]
    if fit.design.instrument_names:
        notes.append(f"Excluded instruments: {listing(fit.design.instrument_names)}.")
    if fit.design.offset_name:
        notes.append(f"Offset: {fit.design.offset_name}.")
    if len(fit.dropped):
        labels = ", ".join(map(str, fit.dropped[:5])) + (", ..." if len(fit.dropped) > 5 else "")
        notes.append(f"Rows left out: {labels} (see fit.dropped).")
    if (w := fit.design.weights) is not None:
        sigma = " The residual standard error is that of weight 1." * hasattr(fit, "sigma")
        notes.append(f"Weights run from {w.min():g} to {w.max():g}.{sigma}")
    if not getattr(fit, "centred", True):
        notes.append("The model has no constant, so R-squared measures variation about zero.")
    if np.isnan(fit.f_test.statistic) and np.ravel(fit.f_test.df)[0] and not fit.exact:
        notes.append("These standard errors cannot test all the predictors at once.")
    if fit.n < 20 and isinstance(fit, Fit):
        notes.append("Below 20 observations, Jarque-Bera is rough and the omnibus test is omitted.")
    return notes + fit.caveats
