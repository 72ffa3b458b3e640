"""Turn terms into a matrix, remembering what is needed to do the same for new rows.

Each factor is computed and checked here. formulaic's materialiser then decides which factors lose
a level, so that the matrix has full rank, and multiplies them out.
"""

import math
from collections import Counter
from collections.abc import Callable
from copy import copy
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd
from formulaic import SimpleFormula
from formulaic.materializers import FactorValues, PandasMaterializer
from formulaic.parser import types
from formulaic.transforms.contrasts import UNSET, SASContrasts, SumContrasts, TreatmentContrasts

from linreg_lib.design import text
from linreg_lib.design.checks import MAX_LEVELS, DataError, check_finite, check_size, listing, quote
from linreg_lib.design.columns import (
    Columns,
    as_labels,
    codes_among,
    compact,
    conform,
    precision_of,
    read_column,
    rounded,
)
from linreg_lib.design.expressions import Expression
from linreg_lib.design.formula import Term, label_of
from linreg_lib.design.tables import as_table, find_column

Layout = list[tuple[Term, list[str]]]  # for each column, its term and the names that it multiplies


def read_variables(
    frame: pd.DataFrame, terms: list[Term], panel: bool = False, times: Any = None
) -> Columns:
    """The columns that some terms use. A lag is computed, unless the table has it by name.

    A lag with ``time=`` adds the rows' periods to the list ``times``.
    """
    columns = {}
    for factor in (factor for term in terms for factor in term):
        for name in (name for name in factor.variables if name not in columns):
            if name in factor.shifts and name not in frame.columns:
                shift = factor.shifts[name]
                state = {"given": {"index": frame.index, "panel": panel, "times": times}}
                columns[name] = shift.evaluate(read_variables(frame, [(shift,)]), state)
            else:
                columns[name] = read_column(find_column(frame, name), name)
    return columns


class Coding:
    """The levels of a factor that a fit saw, and the columns that stand for them."""

    def __init__(self, label: str, values: pd.Categorical, contrast: Any, fold: bool) -> None:
        self.levels = values.categories.tolist()
        if len(self.levels) > MAX_LEVELS:
            raise DataError(
                f"{quote(label)} has more than {MAX_LEVELS:,} levels, which is the limit. If it "
                "identifies rows, leave it out of the model; otherwise merge its levels into "
                "fewer, or absorb it after a |."
            )
        self.shares = np.bincount(values.codes) / len(values)
        self.label, self.fold = label, fold
        self.compares = False  # whether some column compares a level with the reference
        self.contrast = None if isinstance(contrast, TreatmentContrasts) else contrast
        base = UNSET if self.contrast else getattr(contrast, "base", UNSET)
        known = {rounded(level): level for level in self.levels}
        if base is not UNSET and rounded(base) not in known and not fold:
            raise DataError(f"In {label}, choose a reference level from {listing(self.levels)}.")
        usual = self.levels[-1] if isinstance(contrast, SASContrasts) else self.levels[0]
        self.reference = known.get(rounded(base), usual)

    def columns(self, codes: np.ndarray, reduced: bool) -> list[tuple[str, np.ndarray]]:
        """An indicator of each level or, if reduced, one fewer. Code -1 gets the column's mean."""
        # A lone level keeps its constant column, so that the model says so and it does not vanish.
        reduced = reduced and (len(self.levels) > 1 or self.fold)
        if reduced and self.contrast and len(self.levels) > 1:
            form = self.contrast.get_factor_format(self.levels)
            return [
                (form.format(name=self.label, field=field), np.r_[c, self.shares @ c][codes])
                for field, c in self.contrast.get_coding_matrix(self.levels).items()
            ]
        self.compares |= reduced and len(self.levels) > 1
        columns = []
        for j, level in enumerate(self.levels):
            if not (reduced and level == self.reference):
                column = (
                    np.where(codes < 0, self.shares[j], codes == j) if self.fold else codes == j
                )
                columns.append((f"{self.label}[{'T.' * reduced}{level}]", column))
        return columns


class Encoder:
    """Learns levels, means and knots from training rows, and then encodes any rows alike.

    ``fold`` marks an encoder that learns from part of some data that were checked as a whole.
    What is then absent by chance, such as a rare level, is no mistake of the user's.
    """

    def __init__(self, terms: list[Term], intercept: bool = False, fold: bool = False) -> None:
        self.terms, self.intercept, self.fold = terms, intercept, fold
        self.factors = list(dict.fromkeys(factor for term in terms for factor in term))
        self.types: Columns = {}  # each variable, with no rows
        self.states: dict[Expression, dict[Any, Any]] = {}
        self.codings: dict[Expression, Coding] = {}
        self.names: list[str] = []
        self.owners: list[Term] = []  # the term of each column
        self.precision: dict[Expression, float] = {}  # each factor's relative rounding error

    @property
    def plain(self) -> set[str]:
        """The variables that are columns of the matrix just as they came."""
        lone = {term[0].column for term in self.terms if label_of(term) == term[0].column}
        return {name for name, like in self.types.items() if name in lone and like.dtype == float}

    def learn(self, columns: Columns, rows: pd.Index, tall: bool = False) -> np.ndarray:
        """Learn from complete rows, and return their matrix. If ``tall``, refuse a wide one."""
        self.types = {v: columns[v][:0].copy() for f in self.factors for v in f.variables}
        values, widths, constant = {}, {}, self.intercept
        # A cubic spline comes last, since it must know if another term spans the constant.
        for factor in sorted(self.factors, key=_is_cubic):
            state = self.states[factor] = {"given": {"fold": self.fold, "constant": constant}}
            value = values[factor] = factor.evaluate(columns, state)
            if not self.fold:
                factor.check(columns, state, _complete(value, factor, rows))
            self.precision[factor] = precision_of(value, [columns[v] for v in factor.variables])
            widths[factor] = value.shape[1] if value.ndim == 2 else 1
            if isinstance(value, pd.Categorical):
                value, contrast = compact(value), state.get(factor.calls, {}).get("contrast")
                self.codings[factor] = Coding(factor.label, value, contrast, self.fold)
                values[factor], widths[factor] = value.codes, len(value.categories) - 1
            if not constant and (_is_cubic(factor) or factor in self.codings):
                constant = _is_cubic(factor) or any(self.codings.keys() >= {*t} for t in self.terms)
        least = sum(math.prod(widths[factor] for factor in term) for term in self.terms)
        check_size(len(rows), least)
        if tall and least > len(rows):
            raise DataError(
                f"The formula has at least {least:,} columns, but there are only {len(rows):,} "
                "rows. Use fewer terms or levels, or lr.ridge or lr.lasso."
            )
        X, layout = self._matrix(values, len(rows))
        self.owners = [term for term, _ in layout]
        self.names = [":".join(parts) for _, parts in layout]
        return X

    def describe(self, intercept: bool) -> dict[str, Any]:
        """The fields of a `Design` that say what the columns are."""
        uses = {t: tuple(dict.fromkeys(v for f in t for v in f.variables)) for t in self.terms}
        widths = Counter(self.owners)
        spans = pairwise(accumulate(map(widths.__getitem__, self.terms), initial=int(intercept)))
        return {
            "intercept": intercept,
            "names": ["Intercept"] * intercept + self.names,
            "terms": {label_of(t): range(*at) for t, at in zip(self.terms, spans, strict=True)},
            "precision": np.array([max(self.precision[f] for f in t) for t in self.owners]),
            "factors": {label_of(t): tuple(factor.label for factor in t) for t in self.terms},
            "uses": {label_of(term): uses[term] for term in self.terms},
            "categories": frozenset(factor.label for factor in self.codings),
            "references": {c.label: c.reference for c in self.codings.values() if c.compares},
            "levels": {
                factor.column: sorted(coding.levels, key=lambda level: level != coding.reference)
                for factor, coding in self.codings.items()
                if factor.column is not None
            },
        }

    def encode(self, columns: Columns, rows: pd.Index) -> np.ndarray:
        """The matrix of other complete rows."""
        values = {f: f.evaluate(columns, self.states[f]) for f in self.factors}
        for f, coding in self.codings.items():
            labels = _complete(as_labels(values[f], f.label), f, rows)
            values[f] = codes_among(labels, coding.levels, f.label, None if self.fold else rows)
        X = self._matrix(values, len(rows))[0]
        for j in np.flatnonzero(~np.isfinite(X).all(axis=0)):
            check_finite(X[:, j], self.names[j], rows)
        return X

    def sum_coded(self) -> "Encoder":
        """This encoder, with each category coded to sum to zero."""
        other = copy(self)
        other.codings = {factor: copy(coding) for factor, coding in self.codings.items()}
        for coding in other.codings.values():
            coding.contrast = SumContrasts()
        return other

    def read(self, new: Any) -> tuple[np.ndarray, pd.Index]:
        """The matrix for a user's new rows, with NaN where an input is missing; and its labels."""
        frame = as_table(new, list(self.types))
        check_size(len(frame), len(self.names))
        columns, complete = read_variables(frame, self.terms), np.ones(len(frame), dtype=bool)
        for name, like in self.types.items():
            columns[name] = conform(columns[name], like, name, frame.index)
            complete &= ~pd.isna(columns[name])
        for name in {name for factor in self.factors for name, _ in factor.compared}:
            _check_alike(columns.get(name), self.types.get(name), name, frame.index)
        if complete.all() and len(frame):
            return self.encode(columns, frame.index), frame.index
        X = np.full((len(frame), len(self.names)), np.nan)
        if complete.any():
            kept = {name: column[complete] for name, column in columns.items()}
            X[complete] = self.encode(kept, frame.index[complete])
        return X, frame.index

    def _matrix(self, values: dict[Expression, Any], n: int) -> tuple[np.ndarray, Layout]:
        def columns(factor: Expression, reduced: bool) -> list[tuple[str, np.ndarray]]:
            value = values[factor]
            if factor in self.codings:
                return self.codings[factor].columns(value, reduced)
            if value.ndim == 2:
                return [(f"{factor.label}[{key}]", c.to_numpy()) for key, c in value.items()]
            return [(factor.label, np.asarray(value, dtype=float))]

        if self.codings or any(len(term) > 1 for term in self.terms):
            return _materialise(self.terms, self.intercept, columns, set(self.codings), n)
        found = [(term, *column) for term in self.terms for column in columns(term[0], False)]
        X = np.array([column for *_, column in found]).reshape(len(found), n).T
        return X, [(term, [name]) for term, name, _ in found]  # there was nothing to multiply


def _materialise(
    terms: list[Term], intercept: bool, columns: Callable, categorical: set[Expression], n: int
) -> tuple[np.ndarray, Layout]:
    """Have formulaic multiply out the terms, asking ``columns`` for each factor, reduced or whole.

    It sees factors and their columns only by number, so that no name or level can mislead it.
    """
    names: list[str] = []

    def numbered(factor: Expression, reduced: bool) -> Any:
        found, start = columns(factor, reduced), len(names)
        names.extend(name for name, _ in found)
        return FactorValues({j: c for j, (_, c) in enumerate(found, start)}, format="{field}")

    keys, context = {}, {}
    for j, f in enumerate(dict.fromkeys(factor for term in terms for factor in term)):
        keys[f] = types.Factor(f"f{j}", eval_method="lookup")
        encode = lambda _, reduced_rank, f=f, **rest: numbered(f, reduced_rank)  # noqa: E731
        context[f"f{j}"] = FactorValues(
            {}, spans_intercept=f in categorical, encoder=encode, kind="numerical"
        )
    one = [types.Term([types.Factor("1", eval_method="literal")])] * intercept
    formula = SimpleFormula(one + [types.Term(map(keys.get, t)) for t in terms], _ordering="none")
    materialiser = PandasMaterializer(pd.DataFrame(index=range(n)), context=context)
    with np.errstate(all="ignore"):
        matrix = materialiser.get_model_matrix(formula, na_action="ignore")
    layout = [
        (term, [names[int(j)] for j in column.split(":")])
        for term, built in zip(terms, matrix.model_spec.structure[intercept:], strict=True)
        for column in built.columns
    ]
    return matrix.iloc[:, int(intercept) :].to_numpy(float, copy=True), layout


def _is_cubic(factor: Expression) -> bool:
    return factor.label.startswith(("cr(", "cc("))


def _complete(values: Any, factor: Expression, rows: pd.Index) -> Any:
    for row in np.flatnonzero(getattr(values, "codes", 0) < 0):
        raise DataError(f"{factor.label} has no value in row {quote(rows[row])}. Give it one.")
    return values


def _check_alike(column: Any, like: Any, name: str, rows: pd.Index) -> None:
    """In ``I(g == "a")`` a new level is welcome, but "A" or 1 is a slip that would count as 0."""
    if isinstance(like, pd.Categorical) and like.categories.inferred_type == "string":
        known = {text.spelling(level) for level in like.categories}
        found = column.categories
        slips = [v for v in found if not isinstance(v, str) or text.spelling(v) in known]
        codes_among(column.set_categories(slips), like.categories.tolist(), name, rows)
