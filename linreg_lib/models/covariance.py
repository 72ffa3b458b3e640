"""The covariance of the coefficients, as bread, meat, bread (chapters 8 and 12).

The textbook's sandwich is ``(X'X)^-1 M (X'X)^-1``. Ours is the same matrix, written
``T @ meat @ T.T``, where ``T T' = (X'X)^-1`` and the meat is that of the orthonormal design
``Q = X T``, in which the units of the columns no longer matter. ``sandwich.py`` holds the robust
kinds of meat.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_lib.design import Design
from linreg_lib.frozen import Frozen
from linreg_lib.models.results import TestResult
from linreg_lib.solvers.least_squares import Solution
from linreg_lib.solvers.rows import row_squares, unit_rows


@dataclass(frozen=True, eq=False)
class Covariance(Frozen):
    """An estimated meat, with what is needed to build intervals and tests from it."""

    kind: Any
    name: str
    meat: np.ndarray
    df: float
    blind: np.ndarray  # Its columns are the directions that a single row or cluster determines.
    noise: float = 0.0  # A variance below this is only rounding.
    repaired: bool = False
    satterthwaite: Any = None  # Under CR2, gives each test its own degrees of freedom.
    one_way: tuple[np.ndarray, ...] = ()  # Under two groupings, the meat of each alone.

    def undetermined(self, A: np.ndarray) -> np.ndarray:
        """Whether each entry of ``A @ effects`` would be lost along with one row or cluster."""
        return row_squares(unit_rows(A)[0] @ self.blind) > 1e-12

    def errors(self, A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the roots of the diagonal of ``A meat A'``, and their degrees of freedom."""
        U, lengths = unit_rows(A)
        variances = np.vecdot(U @ self.meat, U)
        # Residuals can say nothing of the noise in some direction, such as a cluster's own mean.
        # That is an absence of evidence, and must not be reported as perfect precision.
        variances[(lengths > 0) & (variances < self.noise) | self.undetermined(U)] = np.nan
        df = np.full(len(A), float(self.df))
        if self.satterthwaite:
            df[variances > 0] = [self.satterthwaite.df(u[:, None]) for u in U[variances > 0]]
        return lengths * np.sqrt(variances), df

    def middles(self, U: np.ndarray) -> np.ndarray:
        """Stack ``U' meat U`` and, for a joint test, the same of each `one_way` meat."""
        meats = [self.meat, *self.one_way] if U.shape[1] > 1 else [self.meat]
        return U.T @ np.array(meats) @ U

    def quadratic(self, U: np.ndarray, z: np.ndarray) -> float:
        """Return ``z' (U' meat U)^-1 z``, for effects z along the orthonormal columns of U.

        It is NaN if some direction has no variance, as with more restrictions than clusters. A
        joint test takes the least that any of its `middles` gives: see `Cluster`.
        """
        middle = self.middles(U)
        if not len(z) or np.isnan(middle).any() or self.undetermined(U.T).any():
            return np.nan
        values, vectors = np.linalg.eigh(middle)
        if values.min() <= self.noise:
            return np.nan
        return float(np.sum((z @ vectors) ** 2 / values, axis=1).min())

    def reference(self, U: np.ndarray) -> tuple[float, float]:
        """Return the divisor that makes `quadratic` an F statistic, and F's second ``df``."""
        q = U.shape[1]
        if not self.satterthwaite:
            return q, self.df
        df = self.satterthwaite.df(U)  # Hotelling's T-squared with this many degrees of freedom.
        return (q * df / (df - q + 1), df - q + 1) if df > q - 1 else (np.nan, self.df)

    def test(self, name: str, U: np.ndarray, z: np.ndarray) -> TestResult:
        """Test that the effects z have mean zero: ``F = z' (U' meat U)^-1 z / q``."""
        size = self.quadratic(U, z)
        divisor, df = (1, self.df) if np.isnan(size) else self.reference(U)
        return TestResult.from_f(f"{name} [{self.name}]", size / divisor, len(z), df)


@dataclass(frozen=True)
class Classical:
    """Independent errors of equal variance: the covariance is ``rss/(n-k) * (X'X)^-1``."""

    groups = ()

    def estimate(self, design: Design, solution: Solution) -> Covariance:
        """Return the covariance of this solution's coefficients."""
        df, k = solution.df_resid, solution.T.shape[1]
        variance = solution.rss / df if df else np.nan
        return Covariance(self, "classical", variance * np.eye(k), df, np.empty((k, 0)))
