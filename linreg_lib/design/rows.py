"""Decide which rows a fit uses, and their order in time. One mask serves every argument."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linreg_lib.design import text
from linreg_lib.design.checks import DataError, check_finite, listing, quote, warn
from linreg_lib.design.columns import Column, Columns, as_labels, as_numbers, read_column, renumber
from linreg_lib.design.hints import HINTS
from linreg_lib.design.tables import UNNAMED, as_matrix, as_table, find_column, pair, row_labels

_TOTAL = re.compile(r"\W*(?:(?:grand |overall |sub\W?)?totals?|sum|all|overall)\W*", re.I)


class Options(NamedTuple):
    """The options of `build_design`."""

    weights: Any
    intercept: bool
    groups: Sequence[Any]
    accepts: Collection[str]
    tall: bool


def one_per_row(values: Any, name: str, data: Any, index: pd.Index) -> pd.Series:
    """A value for each row of ``data``, whose labels are ``index``: a column's name, or values."""
    if isinstance(values, str):
        return find_column(as_table(data, [values]), values)
    found = as_matrix(pair(values, name, None if row_labels(data) is None else index), name)
    if found.shape != (len(index), 1):
        raise DataError(
            f"{name} must have one value for each of the {len(index):,} rows, but its shape is "
            f"{found.shape}. {HINTS['(y, X)'] * (name == 'y' and found.shape[1] > 1)}".strip()
        )
    return found.iloc[:, 0]


def read_weights(weights: Any, data: Any, index: pd.Index) -> np.ndarray:
    """Weights that are finite and not negative, with NaN for a gap."""
    w = as_numbers(read_column(one_per_row(weights, "weights", data, index), "weights"), "weights")
    for row in np.flatnonzero(w < 0):
        raise DataError(
            f"The weight in row {quote(index[row])} is negative ({w[row]:g}). A weight is a "
            "precision, one over a variance: correct it, or set it to 0 to leave the row out."
        )
    check_finite(np.where(np.isnan(w), 0, w), "weights", index)
    return w


def new_weights(weights: Any, new: Any, index: pd.Index) -> np.ndarray:
    """Positive weights (NaN if missing) for new rows: a number, column name, Series or array."""
    is_number = isinstance(weights, int | float | np.number)
    w = read_weights(np.full(len(index), weights) if is_number else weights, new, index)
    for row in index[w == 0]:
        raise DataError(f"The weight in row {quote(row)} is 0, an infinite variance. Raise it.")
    return w


def read_groups(values: pd.Series, name: str) -> pd.Categorical:
    """Clusters, folds or fixed effects, in the order of their values unless one was declared."""
    labels = as_labels(read_column(values, name), name)
    if isinstance(values.dtype, pd.CategoricalDtype):
        if not labels.ordered and labels.categories.inferred_type[:5] != "mixed":
            return labels.reorder_categories(labels.categories.sort_values())
    elif values.dtype.kind in "OU" and (problem := text.slips(name, labels.categories.tolist())):
        raise DataError(f'{problem} Otherwise use data[{name!r}].astype("category").')
    return labels


def dates_in(index: pd.Index) -> pd.Index | None:
    """The first level of an index with dates, periods or durations; or else with dates as text."""
    levels = [index.get_level_values(j) for j in range(index.nlevels)]
    levels = [pd.Index(v.tolist()) if isinstance(v, pd.CategoricalIndex) else v for v in levels]
    typed = [v for v in levels if v.inferred_type.startswith(("date", "period", "timedelta"))]
    written = (v for v in levels if all(isinstance(c, str) and text.DATE.match(c) for c in v))
    return typed[0] if typed else next(filter(len, written), None)


def time_order(index: pd.Index) -> np.ndarray | None:
    """Each row's place in time, if the index has dates. Absent ones leave gaps."""
    if (times := dates_in(index)) is None:
        return None
    if times.inferred_type == "string":
        times = _parse_dates(times)
    if times.hasnans:
        raise DataError("A date in the index is missing. Fill it in, or drop its row.")
    if isinstance(times, pd.PeriodIndex):
        return (times.asi8 - times.asi8.min()) // times.freq.n
    codes, dates = pd.factorize(times, sort=True)
    return codes if times.inferred_type.startswith("timedelta") else _steps(dates)[codes]


def _parse_dates(cells: pd.Index) -> pd.Index:
    """Read dates that start with the year. In others, days and months could be confused."""
    if all(map(text.QUARTER.fullmatch, cells)):
        return pd.PeriodIndex(cells.str.replace(" ", ""), freq="Q")
    dates = pd.to_datetime(cells, utc=True, format="ISO8601", errors="coerce")
    for cell in cells[dates.isna()]:
        raise DataError(
            f"The time {quote(cell)} is text, so its order is not known. Use pd.to_datetime(..., "
            "format=...) or, to drop an index whose rows are in order, reset_index(drop=True)."
        )
    return dates


def _steps(dates: pd.Index) -> np.ndarray:
    """Number sorted dates by a step of whole months or weeks or, as for trading days, in turn."""
    if not isinstance(dates, pd.DatetimeIndex):
        dates = pd.to_datetime(dates.tolist(), utc=True, errors="coerce")
    for unit in "MW" if len(dates) > 1 else "":
        gaps = np.diff(ticks := dates.tz_localize(None).to_period(unit).asi8)
        if gaps.min() > 0 and not (gaps % gaps.min()).any():
            return (ticks - ticks[0]) // gaps.min()
    return np.arange(len(dates))


def select_rows(
    frame: pd.DataFrame, columns: Columns, effects: dict[str, Any], options: Options
) -> tuple[Any, dict[str, Any]]:
    """Keep all rows but singletons and those with a gap or no weight; and give a Design's fields.

    ``effects`` are the absorbed factors. One that is also a group is not read a second time.
    """
    index, needed, weights = frame.index, list((columns | effects).items()), options.weights
    w = None if weights is None else read_weights(weights, frame, index)
    if w is not None:
        needed.append((weights if isinstance(weights, str) else "weights", w))
    clusters = []
    for group in options.groups:
        name = group if isinstance(group, str) else "groups"
        if name is group and name in effects:
            clusters.append(effects[name])
        else:
            clusters.append(read_groups(one_per_row(group, "groups", frame, index), name))
        needed.append((name, clusters[-1]))

    used = _complete_rows(needed, len(index)) & (w is None or w != 0)
    if not used.any():
        raise DataError("Every complete row has weight 0. Give some rows a positive weight.")
    alone = _singletons(effects, used)
    used &= ~alone
    keep = slice(None) if used.all() else np.flatnonzero(used)
    places = np.arange(len(index)) if w is None else np.cumsum(w != 0) - 1
    return keep, {
        "rows": index[keep],
        "dropped": index[np.flatnonzero(~used)],
        "singletons": int(alone.sum()),
        "weights": None if w is None else w[keep].copy(),
        "groups": tuple(renumber(labels.codes[keep])[0].astype(np.intp) for labels in clusters),
        "places": places[keep],
    }


def _singletons(effects: dict[str, Any], used: np.ndarray) -> np.ndarray:
    """The rows that an absorbed effect would fit exactly, each being alone in one of its levels."""
    kept, coded = used.copy(), (labels.codes for labels in effects.values())
    factors = [(codes, np.bincount(codes[used], minlength=codes.max() + 1)) for codes in coded]
    while any(1 in counts for _, counts in factors):  # one that goes may leave another alone
        alone = kept & np.any([(counts == 1)[codes] for codes, counts in factors], axis=0)
        kept &= ~alone
        for codes, counts in factors:
            np.subtract.at(counts, codes[alone], 1)
    if not kept.any():
        raise DataError(
            f"The effects of {listing(list(effects))} fit every row exactly. "
            "Absorb only factors whose levels each have several rows."
        )
    return used & ~kept


def _complete_rows(columns: list[tuple[str, Column]], n: int) -> np.ndarray:
    complete, counts = np.ones(n, dtype=bool), {}
    for name, column in columns:
        if (gaps := pd.isna(column)).any():
            complete &= ~gaps
            counts[name] = gaps.sum()
    worst = sorted(counts, key=counts.__getitem__, reverse=True)
    where = ", ".join(f"{name}: {counts[name]:,}" for name in worst[:12])
    where += ", ..." * (len(worst) > 12)
    if not complete.any():
        raise DataError(
            f"Every row has a missing value ({where}). Leave out the emptiest columns or, if the "
            "file's rows end in a separator, use pd.read_csv(..., index_col=False)."
        )
    if counts:
        warn(
            f"Left out {n - complete.sum():,} of {n:,} rows with missing values ({where}). "
            "Their labels are in fit.dropped."
        )
    return complete


def check_table(frame: pd.DataFrame) -> None:
    """Refuse an empty table, and what read_csv makes of rows that end in a separator.

    It takes their first cells as labels, so that every column gets its neighbour's values and the
    last is empty. A filtered table with an empty last column can look just the same, so labels that
    may be pandas' own row numbers pass, with a warning.
    """
    if not (n := len(index := frame.index)):
        raise DataError("The data have no rows. Check the filter or the file that made them.")
    if any(index.names) or frame.empty or UNNAMED.fullmatch(frame.columns[-1]):
        return
    if frame.iloc[:1, -1].count() or frame.iloc[:, -1].count():  # the first cell usually settles it
        return
    message = (
        f"The last column, {quote(frame.columns[-1])}, is empty, so the columns may have "
        "shifted left. Use pd.read_csv(..., index_col=False), or drop the empty column."
    )
    numbered = index.dtype.kind == "i" and index.is_unique
    if not numbered or index.min() and index.max() >= 10 * n or index.equals(pd.RangeIndex(n) + 1):
        raise DataError(message)
    warn(message)


def check_no_total(frame: pd.DataFrame, columns: Iterable[Column], keep: Any) -> None:
    """Refuse rows that are called totals and look like them, or one that is every column's sum."""
    numeric = [c for c in columns if isinstance(c, np.ndarray) and c.dtype.kind in "iuf"]
    found = []
    for label, rows in _called_total(frame, numeric, keep):
        # A phrase, such as "total loss", may be a category, so it needs stronger evidence.
        bare, sums = _TOTAL.fullmatch(label), [_is_sum(c, rows, 0.01, 2) for c in numeric]
        adds_up = any(sums) if bare or len(rows) == 1 else all(sums)
        word = bare or re.search(r"\b(?:sub)?totals?\b", label, re.I)
        if adds_up or word and _is_largest(numeric, rows, 1 if bare else 2):
            found.append(rows[-1])
    # A few numbers may add up by chance, and so may small codes of both signs.
    for row in _extremes(numeric[:2], keep) if len(numeric) > 1 else []:
        adds_up = all(_is_sum(c, [row], 0.002, 6) for c in numeric)
        if adds_up and (_is_largest(numeric, [row]) or any(np.nanmin(c) >= 0 for c in numeric)):
            found.append(row)
    if found:
        raise DataError(
            f"Row {quote(frame.index[found[0]])} looks like the sum of the others. If it holds "
            "totals, remove it and any subtotals with data.drop(index=...). If it is an "
            "observation that is only called a total, rename it."
        )


def _extremes(numeric: list[np.ndarray], keep: Any) -> list[int]:
    """The rows used in which some column is largest in size."""
    rows = sorted({int(np.abs(c[keep]).argmax()) for c in numeric})
    return rows if isinstance(keep, slice) else keep[rows].tolist()


def _called_total(frame: pd.DataFrame, numeric: list[np.ndarray], keep: Any) -> Iterable[Any]:
    """Each cell or label such as "Total" in an extreme row, with all the rows that share it."""
    texts = [frame.index.get_level_values(j) for j in range(frame.index.nlevels)]
    texts = [level for level in texts if level.dtype.kind in "OU"]
    texts += [frame.iloc[:, j] for j, dtype in enumerate(frame.dtypes) if dtype.kind in "OU"]
    rows = _extremes(numeric, keep) if texts else []
    for cells in texts:
        for cell in {v for v in cells.take(rows) if isinstance(v, str)}:
            if "total" in cell.lower() or _TOTAL.fullmatch(cell):
                yield cell, np.flatnonzero(cells.isin([cell]))


def _is_largest(numeric: list[np.ndarray], rows: Any, times: int = 1) -> bool:
    """Whether this is just one row, and over ``times`` as large as any other in every column."""
    return len(rows) == 1 and all(np.sum(np.abs(c) >= abs(c[rows]) / times) == 1 for c in numeric)


@np.errstate(all="ignore")
def _is_sum(column: np.ndarray, rows: Any, tolerance: float, fewest: int) -> bool:
    """Whether some rows each add up at least ``fewest`` others, which may have been rounded.

    Subtotals and a grand total count the others twice. Many rows could match by chance, as an
    ordinary category, so they must match more closely.
    """
    total, theirs = column.sum(dtype=float), column[rows].sum(dtype=float)
    rest = (np.nansum(column, dtype=float) if np.isnan(total) else total) - theirs
    error = np.abs(np.arange(1, 1 + min(len(rows), 3)) * rest / theirs - 1).min()
    needed = (fewest + 1) * len(rows)
    return bool(error < tolerance / len(rows) and np.count_nonzero(column) >= needed)
