"""Several fits side by side, as a paper shows them."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, as_list, check_choice, check_count, check_flag, listing
from linreg_lib.models.estimate import Estimate
from linreg_lib.report.formats import Table
from linreg_lib.report.layout import Rows, estimate, fixed
from linreg_lib.report.summaries import MEASURES, measures, shown_coefficients, weak_instruments


def table(
    fits: Any,
    omit: Any = (),
    *,
    keep: Any = None,
    labels: Mapping[str, str] | None = None,
    digits: int | None = None,
    statistics: Any = ("r2", "within_r2", "sigma", "deviance"),
    stars: bool = False,
    caption: str = "",
) -> Table:
    """Set any models side by side, each standard error under its coefficient (chapter 9).

    The number of observations and the kind of standard error are always shown. ``a:b`` and ``b:a``
    share a row.

    Parameters
    ----------
    fits : list or dict of fits from ``ols``, ``glm`` or ``iv``
        A dict's keys head the columns, which are otherwise numbered.
    omit : list of str
        Terms, such as a category with many levels, to reduce to one row of yes or no.
    keep : list of str, optional
        The terms or coefficients to show, in this order. A note names the other terms.
    labels : dict, optional
        What to show for a coefficient, a term or a response, also inside an interaction.
    digits : int, optional
        Decimal places. By default a row has enough for three figures of its least
        standard error.
    statistics : list of str
        From ``"r2"``, ``"adj_r2"``, ``"within_r2"``, ``"sigma"``, ``"deviance"``,
        ``"null_deviance"``, ``"dispersion"``, ``"loglik"``, ``"aic"`` and ``"bic"``. Each is
        shown for the models that have it.
    stars : bool
        Whether to mark p-values below 0.1, 0.05 and 0.01.
    caption : str
        A title above the table.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> houses = lr.datasets.load("toy_houses")
    >>> lr.table([lr.ols("price ~ size", houses), lr.ols("price ~ size + age", houses)])
    Term                        (1)     (2)
    ---------------------------------------
    Intercept                114419   99196
                             (2442)  (2685)
    size                      961.7   997.7
                             (41.8)  (32.9)
    age                               550.4
                                     (68.5)
    ---------------------------------------
    Response                  price   price
    Observations                100     100
    R-squared                 0.844   0.906
    Residual standard error   12243    9537
    <BLANKLINE>
    Standard errors in parentheses: classical.
    """
    if not isinstance(labels, Mapping | pd.Series | None):
        raise DataError("labels must be a dict, such as {'educ': 'Years of education'}.")
    labels = {str(name): label for name, label in ({} if labels is None else labels).items()}
    named, stars = named_fits(fits), check_flag(stars, "stars")
    digits = digits if digits is None else check_count(digits, "digits", 0)
    models, rows = list(named.values()), coefficient_rows(named, keep)
    hidden = coefficient_rows(named, as_list(omit))
    numbers = [np.column_stack([shown_coefficients(fit), fit.se, fit.p]) for fit in models]
    body = []
    for name in (name for name in rows if name not in hidden):
        found = {i: numbers[i][j] for i, j in rows[name].items()}
        least = min((se for _, se, _ in found.values() if se > 0), default=0.0)
        above, below = [_label(name, labels), *[""] * len(models)], [""] * (len(models) + 1)
        for i, (b, se, p) in found.items():
            marks = "*" * stars * int(np.sum(p < np.array([0.1, 0.05, 0.01])))
            above[i + 1] = _number(b, least, digits) + marks
            below[i + 1] = f"({_number(se, least, digits)})"
        body += [above, below]
    for term in as_list(omit):
        having = {i for row in coefficient_rows(named, term).values() for i in row}
        body.append([_label(term, labels), *(_yes(i in having) for i in range(len(models)))])
    notes = _notes(named, labels) + ["* p < 0.1, ** p < 0.05, *** p < 0.01."] * stars
    if unshown := [name for name in coefficient_rows(named) if name not in rows | hidden]:
        notes.append(f"Not shown: {listing([_label(name, labels) for name in unshown])}.")
    footer = _footer(models, as_list(statistics), labels, digits)
    return Table(("Term", *named), body, footer, notes, str(caption or ""))


def named_fits(fits: Any) -> dict[str, Estimate]:
    """Return one fit, or a list or dict of them, by the headings of their columns."""
    if not isinstance(fits, Mapping):
        fits = {f"({i})": fit for i, fit in enumerate(as_list(fits), 1)}
    if not fits or not all(isinstance(fit, Estimate) for fit in fits.values()):
        raise DataError(
            "Pass a list or dict of fits from lr.ols, lr.glm or lr.iv. Penalised fits have no "
            "standard errors: set their coefficients side by side with pandas.concat."
        )
    if len(named := {str(name): fit for name, fit in fits.items()}) < len(fits):
        raise DataError("Two fits would have the same heading. Give them different names.")
    return named


def coefficient_rows(named: dict[str, Estimate], keep: Any = None) -> dict[str, dict[int, int]]:
    """Return each coefficient's position in the models that have it, for the terms to ``keep``."""
    rows: dict[str, dict[int, int]] = {}
    spellings: dict[Any, str] = {}
    members: dict[Any, list[str]] = {}
    for i, design in enumerate(fit.design for fit in named.values()):
        terms = {j: term for term, own in design.terms.items() for j in own}
        for j, name in enumerate(design.names):
            row = spellings.setdefault(_key(name), name)
            row = name if row != name and row in design.names else row  # two columns, not one
            rows.setdefault(row, {})[i] = j
            for alias in (name, terms.get(j, name)):
                members.setdefault(_key(alias), []).append(row)
    if keep is None:
        return {row: rows[row] for row in sorted(rows, key=lambda row: row != "Intercept")}
    for wanted in as_list(keep):
        if not isinstance(wanted, str):
            raise DataError("Put the fits in one list, as in lr.table([small, big], omit=['age']).")
        if _key(wanted) not in members:
            terms_known = dict.fromkeys(term for fit in named.values() for term in fit.design.terms)
            raise DataError(f"No fit has {wanted!r}. Their terms are {list(terms_known)}.")
    return {row: rows[row] for wanted in as_list(keep) for row in members[_key(wanted)]}


def _parts(name: str) -> list[str]:
    """Split an interaction at the colons that are not inside brackets."""
    return re.findall(r"(?:\([^()]*\)|\[[^]]*\]|[^:])+", name)


def _key(name: str) -> tuple[str, ...]:
    return tuple(sorted(_parts(name)))


def _label(name: str, labels: dict[str, str]) -> str:
    """Look up the whole name, in any order of its parts, and failing that each part."""
    whole = {_key(key): label for key, label in labels.items()}.get(_key(name))
    split = (part.partition("[") for part in _parts(name))  # a factor, and perhaps its level
    parts = [str(labels.get(a + b + c, f"{labels.get(a, a)}{b}{c}")) for a, b, c in split]
    return str(whole or (name if parts == _parts(name) else " × ".join(parts)))


def _number(value: float, least: float, digits: int | None) -> str:
    return estimate(value, least, 3) if digits is None else fixed(value, digits)


def _yes(true: bool) -> str:
    return "yes" if true else "no"


def _footer(fits: list[Any], statistics: list[str], labels: dict[str, str], digits: Any) -> Rows:
    rows = [["Response", *(_label(fit.design.response, labels) for fit in fits)]]
    if any(fit.method != "Least squares" for fit in fits):
        rows.append(["Method", *(fit.method.removesuffix(" regression") for fit in fits)])
    for key, name in {_key(name): name for fit in fits for name in fit.design.absorbed}.items():
        having = (_yes(key in map(_key, fit.design.absorbed)) for fit in fits)
        rows.append([f"Fixed effects: {_label(name, labels)}", *having])
    rows.append(["Observations", *(f"{fit.n:,}" for fit in fits)])
    for name in statistics:
        decimals = MEASURES[check_choice(name, tuple(MEASURES), "statistics")][1]
        places = min(decimals, 3) if digits is None and decimals else digits
        shown = [measures(fit).get(name) for fit in fits]
        for label in dict.fromkeys(filter(None, shown)):
            found = {i: getattr(fit, name) for i, fit in enumerate(fits) if shown[i] == label}
            cells = {i: _number(value, min(found.values()), places) for i, value in found.items()}
            rows.append([label, *(cells.get(i, "") for i in range(len(fits)))])
    first = [[test.statistic for test in getattr(fit, "first_stage", {}).values()] for fit in fits]
    if any(first):
        rows.append(["First-stage F", *(", ".join(fixed(F, 1) for F in each) for each in first)])
    return rows


def _notes(named: dict[str, Estimate], labels: dict[str, str]) -> list[str]:
    facts: dict[str, dict[str, list[str]]] = {}  # by subject and statement, the models concerned
    for model, fit in named.items():
        said = {"Standard errors in parentheses": fit.cov_name}
        for name, level in fit.design.references.items():
            said[f"Reference level of {_label(name, labels)}"] = str(level)
        for subject, fact in said.items():
            facts.setdefault(subject, {}).setdefault(fact, []).append(model)
    notes = []
    for subject, models in facts.items():
        each = [f"{fact} in {', '.join(names)}" for fact, names in models.items()]
        notes.append(f"{subject}: {'; '.join(each if len(each) > 1 else models)}.")
    if weighted := [model for model, fit in named.items() if fit.design.weights is not None]:
        notes.append(f"Weighted: {', '.join(weighted)}.")
    for model, fit in named.items():
        notes += [f"Offset in {model}: {fit.design.offset_name}."] * bool(fit.design.offset_name)
        notes += [f"{model}: {caveat}" for caveat in weak_instruments(fit) + fit.caveats]
    return notes
