"""Build a `Design` from a formula and a table, or from X and y."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.blocks import own_copy
from linreg_lib.design import checks
from linreg_lib.design.checks import DataError, check_columns, quote
from linreg_lib.design.columns import as_block, as_numbers, read_column, rounding
from linreg_lib.design.record import Design
from linreg_lib.design.rows import Options, check_no_total, check_table, one_per_row, select_rows
from linreg_lib.design.tables import UNNAMED, as_matrix, as_table, has_names, row_labels


def build_design(
    model: Any,
    data: Any,
    weights: Any = None,
    intercept: bool = True,
    groups: Sequence[Any] = (),
    accepts: Collection[str] = (),
    tall: bool = False,
) -> Design:
    """Check and encode ``(formula, table)`` or ``(X, y)``. Chapter 6 explains the encodings.

    ``weights`` and each of ``groups`` is a column's name, a Series or an array. ``accepts`` names
    the parts of a formula that the model can use: "offset", "absorbed", "instruments". If ``tall``,
    a formula with more columns than rows is refused before it is built. A formula is Python code,
    so run only formulas that you trust; column names and cells are never evaluated.

    Examples
    --------
    >>> table = {"y": [1, 2, 4, 8], "x": [1, 2, 3, 6], "g": ["a", "b", "a", "b"]}
    >>> design = build_design("y ~ center(x) + g", table)
    >>> design.names, design.references
    (['Intercept', 'center(x)', 'g[T.b]'], {'g': 'a'})
    >>> design.encode({"x": 10, "g": "b"})[0]
    array([[7., 1.]])
    """
    options = Options(weights, checks.check_flag(intercept, "intercept"), groups, accepts, tall)
    by_formula = isinstance(model, str)
    if data is None or isinstance(data, str) and not by_formula:
        raise DataError("Pass a formula and a table, as in ('y ~ x', data), or values, as (X, y).")
    frame = as_table(data) if by_formula else as_matrix(model, "X")
    if row_labels(data if by_formula else model) is None:  # the first that has labels lends them
        found = (row_labels(values) for values in (data, weights, *groups))
        labels = next((v for v in found if v is not None and len(v) == len(frame)), frame.index)
        frame.index = labels  # the frame is our own
    check_table(frame)
    if by_formula:
        from linreg_lib.design.terms import from_formula  # formulaic is slow to import

        design = Design(**from_formula(model, frame, options))
    else:
        named = has_names(model) or getattr(model, "name", None) not in (None, "")
        design = Design(**_from_arrays(frame, data, options), _named=named)
    if has_names(model):
        _check_no_twin(design)
    _check_names(design, model if by_formula else "")
    return design


def _from_arrays(frame: pd.DataFrame, y: Any, options: Options) -> dict[str, Any]:
    """The fields of a `Design` from X and y. Plain numbers are copied once, as a block."""
    response = str(y.name) if isinstance(y, pd.Series) and y.name is not None else "y"
    y = as_numbers(read_column(one_per_row(y, "y", frame, frame.index), response), response)
    names, intercept = frame.columns.tolist(), options.intercept
    key = response + " (response)" * (response in names)
    checks.check_size(*frame.shape)
    if (X := as_block(frame)) is None:
        from linreg_lib.design.terms import from_table

        return from_table(frame, y, key, options) | {"response": response}
    doubtful = {names[j]: X[:, j] for j in checks.doubtful_columns(X)}
    keep, fields = select_rows(frame, doubtful | {key: y}, {}, options)
    check_no_total(frame, [y, *X.T], keep)
    for name, column in [(response, y), *doubtful.items()]:
        check_columns(column[keep, None], [name], fields["rows"])
    X, y = X[keep], y[keep].copy()
    return fields | {
        "X": own_copy(X) if names and np.may_share_memory(X, frame.iloc[:, 0].to_numpy()) else X,
        "y": y,
        "response": response,
        "intercept": intercept,
        "names": ["Intercept"] * intercept + names,
        "terms": {name: range(j, j + 1) for j, name in enumerate(names, intercept)},
        "precision": np.array([rounding(dtype) for dtype in frame.dtypes]),
        "factors": (itself := {name: (name,) for name in names}),
        "uses": itself,
    }


def _check_no_twin(design: Design) -> None:
    """Refuse a table from which the response was not removed. A lone predictor was chosen."""
    names = design.names[design.intercept :]
    for j in np.flatnonzero(design.X[0] == design.y[0]):
        if (design.X[:, j] == design.y).all() and (names[1:] or names[j] == design.response):
            raise DataError(f"X includes the response. Use X.drop(columns={quote(names[j])}).")


def _check_names(design: Design, source: str) -> None:
    """Refuse no coefficients, two of one name, and a column of row numbers not asked for."""
    if not design.names:
        raise DataError("The model has no predictors and no intercept. Add a predictor.")
    name, count = Counter(design.names).most_common(1)[0]
    if count > 1:
        cure = ", or pass intercept=False" * (name == "Intercept")
        raise DataError(f"Two columns would be called {quote(name)}. Rename or drop one{cure}.")
    for name in (v for v in design.uses if UNNAMED.fullmatch(v) and not (v and v in source)):
        raise DataError(
            f"Column {quote(name)} had no header in the file. If it holds row numbers, use "
            f"pd.read_csv(..., index_col=0); otherwise rename it, or drop(columns={name!r})."
        )
