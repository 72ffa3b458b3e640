"""Ways to split rows into training and test sets (chapter 14)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, Design, as_table, build_design, check_count, find_column

Split = tuple[np.ndarray, np.ndarray]  # positions of the training rows and of the test rows


@dataclass(frozen=True, eq=False)
class GroupFolds:
    """Folds that never split a group, to measure the error on new groups (chapter 14).

    Parameters
    ----------
    by : str, Series or array
        Each row's group: a column name, or the labels themselves.
    count : int, optional
        The number of folds. The default is 10, or one for each group if there are fewer.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> firms = lr.datasets.load("grunfeld")
    >>> result = lr.cross_validate(lr.ols, "invest ~ value", firms, folds=lr.GroupFolds("firm", 5))
    >>> int(result.fold.groupby(firms["firm"]).nunique().max())
    1
    """

    by: Any
    count: int | None = None


@dataclass(frozen=True, eq=False)
class TimeFolds:
    """Folds that predict the future from the past (chapter 14).

    Time is cut into ``count + 1`` stretches of nearly equal numbers of periods. Each stretch but
    the first is predicted from all that came before it.

    Parameters
    ----------
    count : int
        The number of folds.
    by : str, Series or array, optional
        Each row's time, as numbers or dates; rows of one time stay together. By default an
        index of dates or periods gives the time, and without one the rows are in order.
    gap : int
        How many periods just before each test stretch to leave out of its training set.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> firms = lr.datasets.load("grunfeld")
    >>> folds = lr.TimeFolds(3, by="year")
    >>> result = lr.cross_validate(lr.ols, "invest ~ value", firms, folds=folds)
    >>> firms["year"].groupby(result.fold).min().tolist()
    [1940, 1945, 1950]
    """

    count: int = 5
    by: Any = None
    gap: int = 0


Folds = Any  # None, a count, GroupFolds, TimeFolds, or a splitter with scikit-learn's split(X, y)


def fold_labels(folds: Folds, model: Any, data: Any) -> tuple[Any, ...]:
    """Return the labels, if any, that must lose the same rows as the design."""
    if not (isinstance(folds, TimeFolds) and (times := folds.by) is not None):
        return (folds.by,) if isinstance(folds, GroupFolds) else ()
    if isinstance(times, str):
        times = find_column(as_table(data if isinstance(model, str) else model), times)
    # Text is in time order only if every value has one layout that starts with the year.
    text = [time.strip() for time in pd.unique(np.ravel(times)) if isinstance(time, str)]
    layouts = "|".join({re.sub(r"\d", "0", time) for time in text if time})
    ordered = getattr(getattr(times, "dtype", None), "ordered", False)
    if layouts and not ordered and not re.fullmatch(r"0000[-0/:. QTW]*", layouts):
        raise DataError(
            f"The times in TimeFolds are text, such as {text[0]!r}, so their order is not known. "
            "Convert them with pd.to_datetime or pd.to_numeric."
        )
    return (folds.by,)


def folded_design(model: Any, data: Any, weights: Any, intercept: bool, folds: Folds) -> Design:
    """Build a design that carries the labels which its folds need."""
    groups = fold_labels(folds, model, data)
    return build_design(model, data, weights=weights, intercept=intercept, groups=groups)


def make_splits(folds: Folds, design: Design, seed: int) -> Iterator[Split]:
    """Return the splits of a design that has `fold_labels` first among its groups."""
    check_count(seed, "seed", 0)
    if isinstance(folds, TimeFolds):
        return _forward_splits(design.periods if folds.by is None else design.groups[0], folds)
    if isinstance(folds, GroupFolds):
        return _random_splits(design.groups[0], folds.count, "groups", seed)
    if hasattr(folds, "get_n_splits") and not isinstance(folds, type):
        return _splitter_splits(folds, design)
    return _random_splits(np.arange(len(design.y)), folds, "rows", seed)


def _random_splits(codes: np.ndarray, count: int | None, units: str, seed: int) -> Iterator[Split]:
    sizes = np.bincount(codes)
    count = max(min(10, len(sizes)), 2) if count is None else count
    check_count(count, "The number of folds (for labels, use lr.GroupFolds)", 2)
    if count > len(sizes):
        raise DataError(f"{count} folds need at least {count} {units}, not {len(sizes)}.")
    order = np.random.default_rng(seed).permutation(len(sizes))
    # Assigning the groups to the folds in turn, largest first, keeps the folds' sizes close.
    assigned = np.empty_like(order)
    assigned[order[np.argsort(-sizes[order], kind="stable")]] = np.arange(len(order)) % count
    fold = assigned[codes]
    return ((np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in range(count))


def _forward_splits(time: np.ndarray, folds: TimeFolds) -> Iterator[Split]:
    check_count(folds.count, "The count in TimeFolds(count, by, gap)")
    check_count(folds.gap, "gap", 0)
    periods = np.unique(time)
    if len(periods) <= max(folds.count, folds.gap * (folds.count + 1)):
        raise DataError(
            f"{len(periods)} periods are too few for {folds.count} time-ordered folds with a gap "
            f"of {folds.gap}. Use fewer folds or a smaller gap."
        )
    time = np.searchsorted(periods, time)
    for stretch in np.array_split(np.arange(len(periods)), folds.count + 1)[1:]:
        future = (time >= stretch[0]) & (time <= stretch[-1])
        yield np.flatnonzero(time < stretch[0] - folds.gap), np.flatnonzero(future)


def _splitter_splits(splitter: Any, design: Design) -> Iterator[Split]:
    """Ask a splitter, which sees the rows used in the order given, and no groups or dates."""
    if (np.diff(design.periods) < 0).any():
        raise DataError(
            "The rows are not in the order of their dates, which a splitter cannot see. Sort them "
            "by date, use lr.TimeFolds or, if time does not matter, pass a number of folds."
        )
    try:
        for train, test in splitter.split(design.X, design.y):
            if not (len(train) and len(test)) or max(train.max(), test.max()) >= len(design.y):
                raise ValueError(f"A split is empty, or goes beyond the {len(design.y)} rows used.")
            yield train, test
    except ValueError as error:
        raise DataError(f"The splitter failed: {error} For groups, use lr.GroupFolds.") from None


def pool(errors: Any, sizes: Any) -> tuple[np.ndarray, np.ndarray]:
    """Average the folds' errors (a row each), weighted by size, with a standard error."""
    mean = np.average(errors, axis=0, weights=sizes)
    variance = np.average((np.array(errors) - mean) ** 2, axis=0, weights=sizes)
    return mean, np.sqrt(variance / (len(sizes) - 1 or np.nan))
