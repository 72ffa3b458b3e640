"""Build a `Design` from a formula and a table, or from X and y."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import arrays
from linreg_lib.design.checks import DataError, check_flag, check_size, quote
from linreg_lib.design.columns import Column, as_numbers, check_usable, is_missing
from linreg_lib.design.encoding import Encoder, Term, Variable, check_distinct, variables_of
from linreg_lib.design.record import Design, encode_terms, plain_terms
from linreg_lib.design.rows import check_no_total, select_rows
from linreg_lib.design.tables import Table, check_named, has_names, read_vector


def build_design(
    model: Any,
    data: Any,
    *,
    weights: Any = None,
    intercept: bool = True,
    groups: Sequence[Any] = (),
) -> Design:
    """Check and encode ``(formula, table)`` or ``(X, y)``. Chapter 6 explains the encodings.

    ``weights`` and each of ``groups`` is a column's name, a Series or an array. A formula is
    Python code, so run only formulas that you trust; column names and cells are never evaluated.

    Examples
    --------
    >>> table = {"y": [1, 2, 4, 8], "x": [1, 2, 3, 6], "g": ["a", "b", "a", "b"]}
    >>> design = build_design("y ~ center(x) + g", table)
    >>> design.names, design.references
    (['Intercept', 'center(x)', 'g[T.b]'], {'g': 'a'})
    >>> design.encode({"x": 10, "g": "b"})[0]
    array([[7., 1.]])
    """
    intercept = check_flag(intercept, "intercept")
    if data is None or isinstance(data, str) and not isinstance(model, str):
        raise DataError("Pass a formula and a table, as in ('y ~ x', data), or values, as (X, y).")
    build = _from_formula if isinstance(model, str) else _from_arrays
    design = build(model, data, weights, intercept, groups)
    if not design.names:
        raise DataError("The model has no predictors and no intercept. Add one or the other.")
    check_distinct(design.names)
    return design


def _from_formula(
    text: str, data: Any, weights: Any, intercept: bool, groups: Sequence[Any]
) -> Design:
    from linreg_lib.design.formula import parse_formula

    table = Table(data)
    formula = parse_formula(text, table)
    table.check_unshifted()
    response = formula.response
    columns = _read_columns(table, [(response,), *formula.terms])
    if isinstance(response, Variable):
        columns[response.label] = as_numbers(columns[response.label], response.label)
    gaps = {name: is_missing(column) for name, column in columns.items()}
    keep, sample = select_rows(table.frame.index, gaps, weights, groups, table)
    check_no_total((column[keep] for column in columns.values()), sample["rows"])

    left = Encoder([(response,)], intercept=False)
    y = left.learn(columns, keep, sample["rows"])
    if left.codings or y.shape[1] != 1:
        raise DataError(f"The response {response.label} must be one column of numbers.")
    right = encode_terms(formula.terms, intercept and formula.intercept, columns, keep, sample)
    for top, bottom in formula.nestings:
        if top and bottom and not right["_encoder"].codings.keys() & {*top, *bottom}:
            a, b = top[0].label, bottom[0].label
            raise DataError(f"{a}/{b} means {a} + {a}:{b}. Write that or, for a ratio, I({a}/{b}).")
    return Design(y=y[:, 0], response=response.label, _response_encoder=left, **sample, **right)


def _from_arrays(X: Any, y: Any, weights: Any, intercept: bool, groups: Sequence[Any]) -> Design:
    found = arrays.as_predictors(X)
    table = found if isinstance(found, Table) else None
    index = _row_labels(X, found, (y, weights, *groups))
    response = str(y.name) if isinstance(y, pd.Series) and y.name is not None else "y"
    y = as_numbers(read_vector(y, "y", index), response)
    if table:
        check_named(table.names)
    names = found.names if isinstance(found, Table) else arrays.array_names(found.shape[1])

    block = arrays.numeric_block(found, copy=True)
    if block is None:
        assert table
        terms = [(Variable(name),) for name in names]
        columns = _read_columns(table, terms)
        gaps = {name: is_missing(column) for name, column in columns.items()}
    else:
        doubtful = arrays.doubtful_columns(block)
        gaps = arrays.find_gaps(block, doubtful, names)
    if table and len(y):
        _check_no_twin(table, columns.values() if block is None else block.T, response, y)
    gaps[response + " (response)" * (response in gaps)] = is_missing(y)
    keep, sample = select_rows(index, gaps, weights, groups, table)
    y = y[keep].copy()
    check_usable(y, response, sample["rows"])

    if block is None:
        right = encode_terms(terms, intercept, columns, keep, sample)
        check_no_total(chain([y], (column[keep] for column in columns.values())), sample["rows"])
    else:
        block = arrays.keep_rows(block, keep)
        arrays.check_columns(block, doubtful, names, sample["rows"])
        check_no_total(chain([y], block.T), sample["rows"])
        right = plain_terms(block, names, intercept)
    labelled = has_names(X) or getattr(X, "name", None) is not None
    reader = arrays.MatrixReader(names, labelled, right.get("_encoder"))
    return Design(y=y, response=response, _reader=reader, **sample, **right)


def _check_no_twin(table: Table, columns: Iterable[Column], response: str, y: np.ndarray) -> None:
    """Refuse a table from which the response was not removed, under whatever name."""
    if len(table.names) == 1 and response not in table.names:
        return  # a lone predictor was chosen on purpose
    unknown = np.isnan(y[0])
    for label, column in zip(table.labels, columns, strict=False):
        if not isinstance(column, np.ndarray) or not (unknown or column[0] == y[0]):
            continue
        if np.array_equal(column, y, equal_nan=True):
            raise DataError(f"X includes the response. Use X.drop(columns={quote(label)}).")


def _read_columns(table: Table, terms: Sequence[Term]) -> dict[str, Column]:
    check_size(len(table.frame), len(terms) - 1)
    for name in {name for term in terms for factor in term for name in factor.unchanged}:
        table.screen(name)
    return {name: table.read(name) for name in variables_of(terms)}


def _row_labels(X: Any, found: np.ndarray | Table, vectors: Sequence[Any]) -> pd.Index:
    """The labels of the first argument that has any: the others are matched to them."""
    parts = X.values() if isinstance(X, Mapping) else [X]
    if isinstance(found, Table) and any(isinstance(v, pd.Series | pd.DataFrame) for v in parts):
        return found.frame.index
    n = len(found.frame if isinstance(found, Table) else found)
    labelled = (v.index for v in vectors if isinstance(v, pd.Series | pd.DataFrame) and len(v) == n)
    return next(labelled, pd.RangeIndex.from_range(range(n)))
