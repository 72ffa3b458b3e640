"""Ways to split rows into training and test sets (chapter 14)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, Design, check_count
from linreg_lib.design.checks import quote
from linreg_lib.design.tables import Table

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
        Each row's time, as numbers or dates; rows of one time stay together. By default each
        row is a period, and the rows are taken to be in order.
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


Folds = int | GroupFolds | TimeFolds | None


def fold_labels(folds: Folds, seed: int) -> tuple[Any, ...]:
    """Check the options, and return the labels that must share the design's row mask."""
    check_count(seed, "seed", 0)
    if isinstance(folds, TimeFolds):
        check_count(folds.count, "The count in TimeFolds(count, by, gap)")
        check_count(folds.gap, "gap", 0)
        return () if folds.by is None else (folds.by,)
    if isinstance(folds, GroupFolds):
        if folds.count is not None:
            check_count(folds.count, "The count in GroupFolds(by, count)", 2)
        return (folds.by,)
    if folds is not None:
        check_count(folds, "folds, unless it is lr.GroupFolds(...) or lr.TimeFolds(...),", 2)
    return ()


def check_times(folds: Folds, model: Any, data: Any) -> None:
    """Refuse times written as text that alphabetical order could scramble, such as 1/10/2020."""
    if not isinstance(folds, TimeFolds) or folds.by is None:
        return
    times = folds.by
    if isinstance(times, str):
        times = Table(data if isinstance(model, str) else model).series(times)
    if getattr(getattr(times, "dtype", None), "ordered", False):
        return
    text = [time.strip() for time in pd.unique(np.ravel(times)) if isinstance(time, str)]
    shapes = {re.sub(r"\d", "0", time) for time in text if time}
    if len(shapes) > 1 or not all(re.fullmatch(r"0000[-0/:. QTW]*", shape) for shape in shapes):
        raise DataError(
            f"The times in TimeFolds are text, such as {quote(text[0])}, so their order is not "
            "known. Convert them with pd.to_datetime or pd.to_numeric."
        )


def make_splits(folds: Folds, design: Design, seed: int) -> Iterator[Split]:
    """The splits of a design that was built with ``fold_labels`` first among its groups."""
    codes = design.groups[0] if fold_labels(folds, seed) else np.arange(len(design.y))
    if isinstance(folds, TimeFolds):
        return _forward_splits(codes, folds)
    sizes = np.bincount(codes)
    count, unit = (folds.count, "group") if isinstance(folds, GroupFolds) else (folds, "row")
    count = count or max(min(10, len(sizes)), 2)
    if count > len(sizes):
        raise DataError(
            f"{count} folds need at least {count} {unit}s, but the data have {len(sizes)}. "
            f"Use fewer folds or more {unit}s."
        )
    order = np.random.default_rng(seed).permutation(len(sizes))
    # Dealing the groups out like cards, largest first, keeps the folds' sizes close.
    order = order[np.argsort(-sizes[order], kind="stable")]
    dealt = np.empty_like(order)
    dealt[order] = np.arange(len(order)) % count
    fold = dealt[codes]
    return ((np.flatnonzero(fold != f), np.flatnonzero(fold == f)) for f in range(count))


def _forward_splits(time: np.ndarray, folds: TimeFolds) -> Iterator[Split]:
    periods = time.max() + 1
    if periods // (folds.count + 1) < 1 or periods / (folds.count + 1) <= folds.gap:
        raise DataError(
            f"{periods} periods are too few for {folds.count} time-ordered folds with a gap of "
            f"{folds.gap}. Use fewer folds or a smaller gap."
        )
    return (
        (
            np.flatnonzero(time < stretch[0] - folds.gap),
            np.flatnonzero((time >= stretch[0]) & (time <= stretch[-1])),
        )
        for stretch in np.array_split(np.arange(periods), folds.count + 1)[1:]
    )


def pool(errors: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the folds' errors (a row each), weighted by size, and its standard error."""
    mean = np.average(errors, axis=0, weights=sizes)
    variance = np.average((errors - mean) ** 2, axis=0, weights=sizes)
    return mean, np.sqrt(variance / (len(sizes) - 1 or np.nan))
