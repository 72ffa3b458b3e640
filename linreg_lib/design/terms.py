"""The fields of a `Design` that has terms to encode: from a formula, or a table with categories."""

from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import text
from linreg_lib.design.checks import MAX_LEVELS, DataError, check_columns, check_size, in_formula
from linreg_lib.design.columns import Columns, as_numbers, compact, cross
from linreg_lib.design.encoding import Encoder, read_variables
from linreg_lib.design.expressions import Expression, alias
from linreg_lib.design.formula import Formula, Term, label_of, parse_formula
from linreg_lib.design.rows import Options, check_no_total, read_groups, select_rows

_PARTS = {
    "offset": "This model takes no offset(). Subtract it from the response, as in I(y - t).",
    "absorbed": "This model cannot absorb effects after |. Write them as terms: 'y ~ x + C(g)'.",
    "instruments": "This model takes no instruments in brackets. Use lr.iv.",
}


def from_formula(source: str, frame: pd.DataFrame, options: Options) -> dict[str, Any]:
    """The fields from a formula, unless it has a part that the model cannot use."""
    formula = parse_formula(source, frame)
    for part, message in _PARTS.items():
        if getattr(formula, part) and part not in options.accepts:
            raise DataError(message)
    fields = _assemble(formula, frame, options)
    for top, bottom in formula.nestings:
        if not fields["_encoders"]["X"].codings.keys() & {*top, *bottom}:
            a, b = label_of(top), label_of(bottom)
            raise DataError(f"{a}/{b} means {a} + {a}:{b}. Write that or, for a ratio, I({a}/{b}).")
    return fields | {"response": formula.response.label}


def from_table(X: pd.DataFrame, y: np.ndarray, name: str, options: Options) -> dict[str, Any]:
    """The fields from (X, y), as from a formula that has each column of X as a term."""
    formula = Formula(Expression(alias(name)), [(Expression(alias(v)),) for v in X.columns])
    frame = X.copy(deep=False)
    frame[name] = y
    fields = _assemble(formula, frame, options)
    del fields["_encoders"]["y"]
    return fields


def _assemble(formula: Formula, frame: pd.DataFrame, options: Options) -> dict[str, Any]:
    response, terms = formula.response, formula.terms + formula.endogenous
    used = [(response,), *terms, *formula.offset, *formula.instruments]
    check_size(len(frame), len(terms))
    times: list[np.ndarray] = []
    columns = read_variables(frame, used, panel=bool(formula.absorbed), times=times)
    if response.column == response.label:
        columns[response.label] = as_numbers(columns[response.label], response.label)
    absorbed = {label_of(term): [str(f.column) for f in term] for term in formula.absorbed}
    effects = {k: cross([read_groups(frame[v], v) for v in names]) for k, names in absorbed.items()}
    keep, fields = select_rows(frame, columns, effects, options)
    if times:
        elapsed = np.nan_to_num(times[0] - np.nanmin(times[0])).astype(np.intp)
        fields["places"] = elapsed[keep] // (np.gcd.reduce(elapsed) or 1)  # a census steps by 10
    check_no_total(frame, columns.values(), keep)
    columns, rows = {name: column[keep] for name, column in columns.items()}, fields["rows"]
    effects = {name: compact(labels[keep]) for name, labels in effects.items()}
    _check_text(frame, columns, used)

    # Absorbed effects stand in for the intercept, so categories still need a reference level.
    intercept = options.intercept and formula.intercept and not absorbed
    main = Encoder(terms, intercept or bool(absorbed))
    encoders = {"X": main, "y": Encoder([(response,)]), "offset": Encoder(formula.offset)}
    fields |= {part: _one_column(encoders[part], columns, rows) for part in ("y", "offset")}
    fields["X"] = main.learn(columns, rows, options.tall)
    check_columns(fields["X"], main.names, rows)
    fields |= main.describe(intercept)
    if formula.instruments:
        first = Encoder(formula.terms + formula.instruments, main.intercept)
        check_columns(Z := first.learn(columns, rows), first.names, rows)
        start = sum(term in formula.terms for term in first.owners)
        fields |= {"instruments": Z[:, start:].copy("F"), "instrument_names": first.names[start:]}
        fields["endogenous"] = [j for t in formula.endogenous for j in fields["terms"][label_of(t)]]
    others = (main.types | encoders["offset"].types).keys() - main.plain
    return fields | {
        "absorbed": {name: labels.codes.astype(np.intp) for name, labels in effects.items()},
        "absorbed_levels": {name: labels.categories for name, labels in effects.items()},
        "_absorbed_columns": absorbed,
        "_encoders": encoders,
        "_columns": {name: columns[name].copy() for name in others},
    }


def _one_column(encoder: Encoder, columns: Columns, rows: pd.Index) -> np.ndarray | None:
    """The response, or the sum of the offsets if there are any."""
    if not encoder.terms:
        return None
    values = encoder.learn(columns, rows)
    if encoder.codings or values.shape[1] != len(encoder.terms):
        raise DataError(f"{label_of(encoder.terms[0])} must be one column of numbers.")
    check_columns(values, encoder.names, rows)
    return values.sum(axis=1)


def _check_text(frame: pd.DataFrame, columns: Columns, terms: list[Term]) -> None:
    """Refuse text that looks like something else, unless its owner asked for categories."""
    doubted: set[str] = set()
    for factor in (factor for term in terms for factor in term):
        dates = {v for v, _ in factor.compared if v in frame and frame[v].dtype.kind == "M"}
        doubted |= set(factor.variables) - factor.vouched - dates  # t > "2020-03" makes a dummy
    for name, column in columns.items():
        if name not in doubted or not isinstance(column, pd.Categorical):
            continue
        if name not in frame or frame[name].dtype != "category":
            levels = compact(column).categories[: 2 * MAX_LEVELS].tolist()
            # A blank cell is a gap, but it may be all that made read_csv keep numbers as text.
            cells = frame[name].unique() if name in frame and len(column) < len(frame) else []
            blanks = [cell for cell in cells if isinstance(cell, str) and not cell.strip()]
            if blanks and pd.notna(pd.to_numeric(list(map(str, levels)), errors="coerce")).all():
                levels += blanks
            problem = text.dates(name, levels) or text.numbers(name, levels, len(column))
            if problem := problem or text.slips(name, levels):
                raise DataError(
                    f"{problem} To keep each value as a category, write C({in_formula(name)}) in a "
                    f'formula, or use data[{name!r}].astype("category").'
                )
