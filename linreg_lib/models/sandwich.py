"""Robust covariances: one small class for each kind of meat (chapter 12).

Each kind turns the orthonormal design Q and the residuals e into scores S, with a row for each
observation, cluster or window of time. The meat is ``S'S``. Any estimator that ends in a
least-squares regression can use them all.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, Design, check_choice, check_count
from linreg_lib.models.covariance import Classical, Covariance
from linreg_lib.solvers.clusters import ClusterLeverage, blind_directions
from linreg_lib.solvers.least_squares import Solution
from linreg_lib.solvers.rows import group_sums, leverage

NEGLIGIBLE = 1e-13  # An eigenvalue of the meat this far below the largest is rounding noise.


class Sandwich:
    """What the robust kinds share. Each has its own ``describe`` and ``scores``."""

    describe: Any
    scores: Any

    @property
    def groups(self) -> tuple[Any, ...]:
        """The groupings that the design must carry."""
        return ()

    def units(self, design: Design) -> tuple[np.ndarray, ...]:
        """The codes of the groups whose scores are added up, or none if each row stands alone."""
        return design.groups[: len(self.groups)]

    def meats(self, design: Design, solution: Solution, Q: np.ndarray) -> list[np.ndarray]:
        """Return ``S'S``, followed by any one-way meats of which it is made."""
        S = self.scores(design, solution, Q)
        return [S.T @ S]

    def estimate(self, design: Design, solution: Solution) -> Covariance:
        """Return the covariance of this solution's coefficients."""
        if solution.df_resid == 0:
            raise DataError(
                f"Robust standard errors are built from residuals, and {len(design.y)} rows leave "
                "none after fitting as many coefficients. Use more rows or fewer terms."
            )
        name, Q, groups = self.describe(design), solution.orthonormal(), self.units(design)
        meat, *one_way = self.meats(design, solution, Q)
        blind = blind_directions(solution, Q, groups)
        df = min((int(codes.max()) for codes in groups), default=solution.df_resid)
        floor = 1e-8 * np.sum((Q[:, 0] * solution.weighted_resid) ** 2)
        noise = NEGLIGIBLE * max(*meat.diagonal(), floor)
        return Covariance(self, name, meat, df, blind, noise, one_way=tuple(one_way))


@dataclass(frozen=True)
class HC(Sandwich):
    """White's meat, ``sum_i e_i**2 x_i x_i'``, for independent errors of unequal variance.

    That is HC0. HC1 multiplies it by ``n/(n-k)``, and HC2 and HC3 divide each term by ``1 - h_i``
    and its square, where ``h_i`` is the leverage.
    """

    name: str

    def describe(self, design: Design) -> str:
        """Return the name that a summary shows."""
        return self.name

    def scores(self, design: Design, solution: Solution, Q: np.ndarray) -> np.ndarray:
        """Return a row for each observation."""
        e = solution.weighted_resid
        if self.name == "HC1":
            e = e * np.sqrt(len(e) / solution.df_resid)
        elif self.name != "HC0":
            room = 1 - leverage(Q) - _absorbed_leverage(solution, self.name)
            # A row of leverage 1 has no residual, and tells us nothing about the noise.
            e = e / np.where(room > 1e-12, room, np.inf) ** (0.5 if self.name == "HC2" else 1)
        return Q * e[:, None]


@dataclass(frozen=True, eq=False, repr=False)
class Cluster(Sandwich):
    """Standard errors that allow any correlation within groups of rows (chapter 12).

    The meat is ``G/(G-1) * (n-1)/(n-k) * sum_g s_g s_g'``, where ``s_g`` adds up ``x_i e_i``
    over the rows of cluster ``g``, and t tests use ``G - 1`` degrees of freedom. With two groupings
    the meat is the first's plus the second's minus that of their intersection, and the smaller
    ``G`` counts. Should that difference give some combination of coefficients a negative
    variance, its negative eigenvalues are set to zero (Cameron, Gelbach and Miller, 2011), and
    ``fit.cov_name`` says so. It is often nearly singular, so a test of several restrictions takes
    the least of the two-way and the two one-way statistics (MacKinnon, Nielsen and Webb, 2024).

    A coefficient that could not be estimated without some one cluster has a standard error of
    NaN: the residuals hold no evidence about that cluster's share of its error.

    Parameters
    ----------
    first, second : str, Series or array
        A column name, or a label for each row. The second grouping is optional.
    kind : {"CR1", "CR2", "CR3"}
        ``"CR1"`` is the formula above. The others suit few or unequal clusters, in one grouping.
        ``"CR2"`` multiplies a cluster's residuals by ``(I - H_gg)^(-1/2)``, which removes the bias
        when errors are independent, with variances inverse to any weights, and gives each test
        Bell and McCaffrey's degrees of freedom (``fit.df_coef``). ``"CR3"`` is the jackknife,
        ``(G-1)/G * sum_g (coef without g - coef)**2``; for ``glm`` and ``iv``, an approximate one.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols([1, 2, 3, 4, 5, 6], [1, 2, 2, 3, 6, 7], cov=lr.Cluster(list("aabbcc")))
    >>> fit.cov_name, fit.df_test
    ('clustered (3 clusters)', 2)
    """

    first: Any
    second: Any = None
    kind: str = "CR1"

    def __post_init__(self) -> None:
        if check_choice(self.kind, ("CR1", "CR2", "CR3"), "kind") != "CR1" and len(self.groups) > 1:
            raise DataError(f"{self.kind} takes one grouping. Use the one with fewer clusters.")

    def __repr__(self) -> str:
        shown = ", ".join(repr(g) if isinstance(g, str) else "<labels>" for g in self.groups)
        kind = "" if self.kind == "CR1" else f", kind={self.kind!r}"
        return f"Cluster({shown}{kind})"

    @property
    def groups(self) -> tuple[Any, ...]:
        """The one or two groupings, as they were given."""
        return (self.first,) if self.second is None else (self.first, self.second)

    def describe(self, design: Design) -> str:
        """Return the name that a summary shows."""
        counts = [int(codes.max()) + 1 for codes in design.groups]
        if min(counts) < 2:
            raise DataError(
                f"{self!r} puts every row in one cluster, and a variance needs at least two. "
                'Choose a finer grouping, or use cov="HC3".'
            )
        names = [g if isinstance(g, str) else getattr(g, "name", None) for g in self.groups]
        by = " by " + " and ".join(map(str, names)) if all(names) else ""
        kind = "" if self.kind == "CR1" else f", {self.kind}"
        return f"clustered{by} ({' and '.join(map(str, counts))} clusters{kind})"

    def scores(self, design: Design, solution: Solution, Q: Any, codes: Any = None) -> np.ndarray:
        """Return a row for each cluster, of the first grouping unless ``codes`` gives another."""
        codes = design.groups[0] if codes is None else codes
        S = group_sums(codes, Q, solution.weighted_resid)
        (n, k), G, absorbed = Q.shape, len(S), solution.absorbed
        crossing = absorbed.rank_outside(design.groups) if absorbed else 0
        if self.kind == "CR1":
            return S * np.sqrt(G / (G - 1) * (n - 1) / (n - k - crossing))
        if crossing > 1:
            raise DataError(
                f"{self.kind} needs each level of an absorbed effect to lie within one cluster. "
                "Write an effect whose levels span clusters, such as years or regions, before the "
                "|, as in 'y ~ x + C(year) | firm' or 'y ~ x + C(region)'. Or use kind='CR1'."
            )
        if self.kind == "CR2":
            return ClusterLeverage.of(Q, codes).inflate(S, 0.5)
        return ClusterLeverage.of(Q, codes).inflate(S, 1) * np.sqrt((G - 1) / G)

    def meats(self, design: Design, solution: Solution, Q: np.ndarray) -> list[np.ndarray]:
        """With two groupings, the meat is the sum of the one-way meats, less their overlap."""
        if len(design.groups) == 1:
            return super().meats(design, solution, Q)
        a, b = design.groups
        both = pd.factorize(a.astype(np.int64) * (int(b.max()) + 1) + b)[0]
        A, B, C = (S.T @ S for S in (self.scores(design, solution, Q, c) for c in (a, b, both)))
        return [A + B - C, A, B]

    def estimate(self, design: Design, solution: Solution) -> Covariance:
        """Return the covariance of this solution's coefficients."""
        found = super().estimate(design, solution)
        if self.kind == "CR2":
            leverages = ClusterLeverage.of(solution.orthonormal(), design.groups[0])
            return replace(found, satterthwaite=leverages)
        return _repair(found) if len(design.groups) == 2 else found


@dataclass(frozen=True)
class HAC(Sandwich):
    """Newey-West standard errors, for a time series (chapter 12).

    The meat is ``n/(n-k) * sum_ij max(0, 1 - |i-j|/(lags+1)) x_i e_i e_j x_j'``, where ``i`` and
    ``j`` count periods. An index of dates or periods gives the time order, or else the ``time=`` of
    a lag, in the table's own step; without either, the rows must be in order. A row left out for a
    missing value still counts as a period, as does an absent week, month, quarter or year: its two
    neighbours stay two steps apart. Rows of one date share a period: in a panel, this is Driscoll
    and Kraay's estimator.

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

    def units(self, design: Design) -> tuple[np.ndarray, ...]:
        """The periods, if rows share them: each is then a cluster."""
        return () if np.bincount(design.periods).max() == 1 else (pd.factorize(design.periods)[0],)

    def describe(self, design: Design) -> str:
        """Return the name that a summary shows."""
        if self.lags >= (span := int(np.ptp(design.periods)) + 1) or span == 1:
            raise DataError(
                f"HAC(lags={self.lags}) needs more than {self.lags or 1} periods, and there are "
                f"{span}. Use fewer lags: about {round(0.75 * span ** (1 / 3))} is common here."
            )
        return f"HAC (Newey-West, {self.lags} lag{'s' * (self.lags != 1)})"

    def scores(self, design: Design, solution: Solution, Q: np.ndarray) -> np.ndarray:
        """Return a row for each window of ``lags + 1`` periods.

        Two rows j apart share ``lags + 1 - j`` windows, which is how ``S'S`` gets its weights.
        """
        width, time = self.lags + 1, design.periods - design.periods.min()
        e = solution.weighted_resid * np.sqrt(len(Q) / solution.df_resid / width)
        totals = group_sums(time + width, Q, e, time.max() + 2 * width)
        np.cumsum(totals, axis=0, out=totals)
        return totals[width:] - totals[:-width]


def read_kind(cov: Any) -> Any:
    """Turn the ``cov`` option into a kind of covariance."""
    if isinstance(cov, Classical | Sandwich):
        return cov
    if isinstance(cov, str) and cov in ("classical", "HC0", "HC1", "HC2", "HC3"):
        return Classical() if cov == "classical" else HC(cov)
    raise DataError(
        f"cov={cov!r} is not a kind of standard error. Use 'classical', 'HC0', 'HC1', 'HC2', "
        "'HC3', lr.Cluster('column') or lr.HAC(lags=4)."
    )


def _absorbed_leverage(solution: Solution, name: str) -> Any:
    if not solution.absorbed:
        return 0
    (codes, *others), w = solution.absorbed.codes, solution.absorbed.w
    if others:
        raise DataError(
            f"{name} needs each row's leverage, which is known only if one effect is absorbed. "
            "Use cov='HC1', or move the others before the |, as in 'y ~ x + C(year) | firm'."
        )
    return w / np.bincount(codes, w)[codes]


def _repair(found: Covariance) -> Covariance:
    """Set negative eigenvalues to zero, leaving aside the directions that have no variance."""
    P = np.eye(len(found.meat)) - found.blind @ found.blind.T
    values, vectors = np.linalg.eigh(P @ found.meat @ P)
    if values[0] >= -max(found.noise, NEGLIGIBLE * values[-1]):
        return found
    meat = vectors * np.maximum(values, 0) @ vectors.T
    name = f"{found.name}, negative variances set to 0"
    return replace(found, name=name, meat=meat, repaired=True)
