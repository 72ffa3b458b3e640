"""Covariance of the coefficients: classical, heteroskedasticity-robust, clustered and HAC.

Every estimator is a sandwich, ``T @ meat @ T.T``, where ``T T' = (X'WX)^-1``. The meat is
worked out for the orthonormal design ``Q = sqrt(W) X T``, in which the bread is the identity and
the units of the columns no longer matter. Chapter 12 derives each one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.blocks import gram, row_slices, sum_of_squares, unbuffered
from linreg_lib.design import DataError, Design, check_count
from linreg_lib.design.checks import quote
from linreg_lib.models.geometry import round_leverage, row_squares
from linreg_lib.models.results import TestResult

NAMED = ("classical", "HC0", "HC1", "HC2", "HC3")
# An eigenvalue of the meat this far below the largest is rounding noise.
NEGLIGIBLE = 1e-13
BLOCK_CELLS = 2**17  # few enough numbers to stay in the cache

# Given a slice of rows, this returns them from Q, as an array that may be overwritten.
RowsOfQ = Callable[[slice], np.ndarray]


class Cluster:
    """Standard errors that allow any correlation within groups of rows (chapter 12).

    The meat is ``G/(G-1) * (n-1)/(n-k) * sum_g s_g s_g'``, where ``s_g`` adds up ``x_i e_i``
    over the rows of cluster ``g``, and tests use ``G - 1`` degrees of freedom. With two groupings
    the meat is the first's plus the second's minus that of their intersection, and the smaller
    ``G`` counts. Should that difference give some combination of coefficients a negative
    variance, its negative eigenvalues are set to zero (Cameron, Gelbach and Miller, 2011), and
    ``fit.cov_name`` says so.

    Parameters
    ----------
    first, second : str, Series or array
        A column name, or a label for each row. The second grouping is optional.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols([1, 2, 3, 4, 5, 6], [1, 2, 2, 3, 6, 7], cov=lr.Cluster(list("aabbcc")))
    >>> fit.cov_name, fit.df_test
    ('clustered (3 clusters)', 2)
    """

    def __init__(self, first: Any, second: Any = None) -> None:
        self.groups = (first,) if second is None else (first, second)

    def __repr__(self) -> str:
        shown = (repr(g) if isinstance(g, str) else "<labels>" for g in self.groups)
        return f"Cluster({', '.join(shown)})"


@dataclass(frozen=True)
class HAC:
    """Newey-West standard errors, for rows in time order (chapter 12).

    The meat is ``n/(n-k) * sum_ij max(0, 1 - |i-j|/(lags+1)) x_i e_i e_j x_j'``. A row left out
    for a missing value still counts as a period: its two neighbours stay two steps apart.

    Parameters
    ----------
    lags : int
        The greatest distance at which errors may be correlated. Zero gives HC1.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> lr.ols([1, 2, 3, 4, 5, 6], [1, 2, 2, 3, 6, 7], cov=lr.HAC(lags=1)).cov_name
    'HAC (Newey-West, 1 lag)'
    """

    lags: int

    def __post_init__(self) -> None:
        check_count(self.lags, "lags", minimum=0)


@dataclass(frozen=True, eq=False)
class Covariance:
    """An estimated meat, with what is needed to build intervals and tests from it."""

    kind: str | Cluster | HAC
    name: str
    meat: np.ndarray
    df: int
    noise: float = 0.0  # variances below this are only rounding
    repaired: bool = False

    def variances(self, Z: np.ndarray) -> np.ndarray:
        """Return the diagonal of ``Z meat Z'`` without forming the matrix."""
        squares = row_squares(Z)
        if self.kind == "classical":
            return squares * self.meat[0, 0]
        variances = np.einsum("ij,ij->i", Z @ self.meat, Z)
        # A sandwich can be blind in some direction, such as a cluster's own mean. That is
        # an absence of evidence, and must not be reported as perfect precision.
        return np.where(variances < self.noise * squares, np.nan, variances)

    def test(self, name: str, U: np.ndarray, z: np.ndarray) -> TestResult:
        """Test that effects ``z``, along the ``q`` orthonormal columns of ``U``, have mean zero.

        The statistic is ``F = z' (U' meat U)^-1 z / q``. It is NaN where the meat has no
        variance along some direction, as happens with more restrictions than clusters.
        """
        if self.kind == "classical":
            values = np.full(len(z), self.meat[0, 0])
        else:
            values, vectors = np.linalg.eigh(U.T @ self.meat @ U)
            z = vectors.T @ z
        F = np.mean(z**2 / values) if len(z) and values[0] > self.noise else np.nan
        return TestResult.from_f(f"{name} [{self.name}]", F, len(z), self.df)


def classical(rss: float, n: int, k: int) -> Covariance:
    """Return the covariance under independent errors of equal variance: ``rss/(n-k) * I``."""
    variance = rss / (n - k) if n > k else np.nan
    return Covariance("classical", "classical", np.eye(k) * variance, n - k)


@unbuffered
def sandwich(
    kind: str | Cluster | HAC, design: Design, Q_at: RowsOfQ, e: np.ndarray, k: int
) -> Covariance:
    """Estimate a robust covariance of ``k`` coefficients from weighted residuals ``e``."""
    n = len(e)
    if n == k:
        raise DataError(
            f"Robust standard errors are built from residuals, and {n} rows leave none after "
            f"fitting {k} coefficients. Use more rows or fewer terms."
        )
    df, repaired = n - k, False
    if isinstance(kind, Cluster):
        name, df = _describe_clusters(kind, design)
    elif isinstance(kind, HAC):
        name = f"HAC (Newey-West, {kind.lags} lag{'s' * (kind.lags != 1)})"
    else:
        name = kind
    if len(design.groups) == 2:
        meat, repaired = _two_way(Q_at, e, k, *design.groups)
    else:
        meat = reduce(np.add, map(gram, scores(kind, design, Q_at, e, k)))
    if repaired:
        name += ", negative variances set to 0"
    noise = NEGLIGIBLE * max(*meat.diagonal().tolist(), 1e-8 * sum_of_squares(e) / n)
    return Covariance(kind, name, meat, df, noise, repaired)


def scores(
    kind: str | Cluster | HAC, design: Design, Q_at: RowsOfQ, e: np.ndarray, k: int
) -> Iterable[np.ndarray]:
    """Return ``S``, in blocks of rows, with ``meat = S'S``.

    ``S`` has a row for each row of the data, each cluster or each window of time.
    """
    if isinstance(kind, Cluster):
        return _cluster_scores(Q_at, e, k, design.groups[:1])
    if isinstance(kind, HAC):
        return _window_scores(Q_at, e, k, design.periods, kind.lags)
    return _row_scores(Q_at, e, k, design.rows, kind)


def _height(k: int) -> int:
    return max(BLOCK_CELLS // k, 2 * k)


def _row_scores(
    Q_at: RowsOfQ, e: np.ndarray, k: int, labels: pd.Index, kind: str
) -> Iterator[np.ndarray]:
    """Yield each row's score. A leverage of 1 can be known, and refused, only after the last."""
    n, power = len(e), {"HC2": 0.5, "HC3": 1}.get(kind)
    h = np.empty(n)
    for rows in row_slices(n, _height(k)):
        S = Q_at(rows)
        if power:
            h[rows] = row_squares(S)
            S *= (e[rows] / np.maximum(1 - h[rows], 1e-16) ** power)[:, None]
        else:
            S *= e[rows, None] * (n / (n - k) if kind == "HC1" else 1) ** 0.5
        yield S
    if power and round_leverage(h, k).max() == 1:
        raise DataError(_describe_full_leverage(kind, labels[h == 1]))


def _cluster_scores(
    Q_at: RowsOfQ, e: np.ndarray, k: int, groupings: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Return the scores of the clusters of each grouping."""
    n = len(e)
    totals = [np.zeros((k, codes.max() + 1)) for codes in groupings]
    for rows in row_slices(n, _height(k)):
        S = Q_at(rows)
        S *= e[rows, None]
        for codes, sums in zip(groupings, totals, strict=True):
            cluster = codes[rows]
            for total, column in zip(sums, S.T, strict=True):
                np.add.at(total, cluster, column)
    for sums in totals:
        G = sums.shape[1]
        sums *= (G / (G - 1) * (n - 1) / (n - k)) ** 0.5
    return [sums.T for sums in totals]


def _two_way(
    Q_at: RowsOfQ, e: np.ndarray, k: int, a: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, bool]:
    cells = pd.factorize(a.astype(np.int64) * (int(b.max()) + 1) + b)[0]
    by_a, by_b, by_cell = map(gram, _cluster_scores(Q_at, e, k, (a, b, cells)))
    meat = by_a + by_b - by_cell
    values, vectors = np.linalg.eigh(meat)
    if values[0] >= -NEGLIGIBLE * np.abs(values).max():
        return meat, False
    return gram((vectors * np.sqrt(np.maximum(values, 0))).T), True


def _window_scores(
    Q_at: RowsOfQ, e: np.ndarray, k: int, periods: np.ndarray, lags: int
) -> Iterator[np.ndarray]:
    n, first, end = len(e), int(periods[0]), int(periods[-1]) + 1
    if lags >= (span := end - first):
        raise DataError(
            f"HAC(lags={lags}) needs more than {lags} rows, and there are {span}. "
            f"Use fewer lags: about {round(0.75 * span ** (1 / 3))} is a common choice here."
        )
    # Two rows j apart share lags + 1 - j windows of length lags + 1, so the Gram matrix of the
    # moving sums carries Bartlett's weights.
    step, factor = lags + _height(k), (n / (n - k) / (lags + 1)) ** 0.5
    for start in range(first - lags, end, step):
        stop = min(start + step, end) + lags
        rows = slice(*periods.searchsorted((start, stop)))
        S = Q_at(rows)
        S *= factor * e[rows, None]
        if len(S) < stop - start:  # A period scores zero if it is missing, or beyond the data.
            present, S = S, np.zeros((stop - start, k), order="F")
            at = periods[rows] - start
            if span == n:  # Without gaps a slice will do, and is quicker.
                at = slice(at[0], at[-1] + 1)
            S[at] = present
        yield _moving_sums(S, lags + 1)


def _moving_sums(S: np.ndarray, length: int) -> np.ndarray:
    """Add up every run of ``length`` rows, as two runs of half the length and any odd row."""
    if length == 1:
        return S
    half = length // 2
    sums = _moving_sums(S, half)
    sums = sums[:-half] + sums[half:]
    if length % 2:
        sums = sums[:-1]
        sums += S[length - 1 :]
    return sums


def _describe_clusters(kind: Cluster, design: Design) -> tuple[str, int]:
    counts = [int(codes.max()) + 1 for codes in design.groups]
    if min(counts) < 2:
        raise DataError(
            f"{kind!r} puts every row in one cluster, and a variance needs at least two. "
            'Choose a finer grouping, or use cov="HC3".'
        )
    names = [g if isinstance(g, str) else getattr(g, "name", None) for g in kind.groups]
    by = " by " + " and ".join(map(str, names)) if all(names) else ""
    return f"clustered{by} ({' and '.join(map(str, counts))} clusters)", min(counts) - 1


def _describe_full_leverage(kind: str, rows: pd.Index) -> str:
    others = f" (like {len(rows) - 1} more)" if len(rows) > 1 else ""
    return (
        f"{kind} divides by 1 - leverage, and row {quote(rows[0])}{others} has leverage 1: "
        "the fit passes through it whatever its response, as when it is alone in its category. "
        'Leave the row out, merge its category with another, or use cov="HC1".'
    )
