"""The result of a least-squares fit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, special

from linreg_lib.design import DataError, Design, check_choice, check_level, new_weights
from linreg_lib.models import prediction
from linreg_lib.models.covariance import Covariance
from linreg_lib.models.geometry import constant_direction, unit_rows
from linreg_lib.models.results import TestResult, bounds, labels
from linreg_lib.solvers.least_squares import Solution


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted linear model, as :func:`linreg_lib.ols` returns it (chapters 3, 8 and 9).

    A fit never changes: each Series or DataFrame that it hands out is a fresh copy.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols([1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1])
    >>> fit.conf_int().round(2)
               lower  upper
    Intercept  -0.58   0.68
    x1          1.80   2.18
    >>> fit.interval([6]).round(2)
         fit  lower  upper
    0  11.99  11.12  12.86
    """

    design: Design
    solution: Solution
    covariance: Covariance

    @property
    def coef(self) -> pd.Series:
        """The estimates, ``(X'WX)^-1 X'Wy``."""
        return self._by_term(self.solution.coef, "coef")

    @property
    def se(self) -> pd.Series:
        """Standard errors: the roots of the diagonal of :attr:`cov`."""
        return self._by_term(self._se, "se")

    @property
    def t(self) -> pd.Series:
        """The t statistics for a true value of zero, ``coef / se``."""
        return self._by_term(self._t, "t")

    @property
    def p(self) -> pd.Series:
        """Two-sided p-values from the t law on :attr:`df_test` degrees of freedom."""
        return self._by_term(2 * special.stdtr(self.df_test, -np.abs(self._t)), "p")

    @property
    def cov(self) -> pd.DataFrame:
        """The estimated covariance of the coefficients, of the kind in :attr:`cov_name`."""
        T = self.solution.to_coef
        V = T @ self.covariance.meat @ T.T
        V = (V + V.T) / 2
        V[np.isnan(self._se)] = V[:, np.isnan(self._se)] = np.nan
        return pd.DataFrame(V, labels(self.design.names), labels(self.design.names))

    @property
    def fitted(self) -> pd.Series:
        """The fitted values, labelled as the rows of the data."""
        return pd.Series(self.design.y - self._resid, self.design.rows.copy(), name="fitted")

    @property
    def resid(self) -> pd.Series:
        """The residuals, ``y - fitted``, not multiplied by any weights."""
        return pd.Series(self._resid, self.design.rows.copy(), name="resid", copy=True)

    @property
    def dropped(self) -> pd.Index:
        """The labels of the rows that were left out."""
        return self.design.dropped.copy()

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self.design.y)

    @property
    def k(self) -> int:
        """The number of coefficients, counting the intercept."""
        return len(self.solution.coef)

    @property
    def df_resid(self) -> int:
        """Residual degrees of freedom, ``n - k``."""
        return self.n - self.k

    @property
    def df_test(self) -> int:
        """Degrees of freedom for tests and intervals: ``n - k``, or ``G - 1`` with clusters."""
        return self.covariance.df

    @property
    def cov_name(self) -> str:
        """The kind of standard error, in words."""
        return self.covariance.name

    @property
    def effects(self) -> np.ndarray:
        """The coefficients of the orthonormal design, ``Q'y``: ``coef = T effects``."""
        return linalg.solve_triangular(self.solution.to_coef, self.solution.coef)

    @property
    def exact(self) -> bool:
        """Whether the model passes through every row, up to rounding."""
        return self.solution.exact or self.n == self.k

    @property
    def rss(self) -> float:
        """The residual sum of squares, ``sum(w * resid**2)``."""
        return 0.0 if self.exact else float(self.solution.rss)

    @property
    def sigma(self) -> float:
        """The residual standard error, ``sqrt(rss / (n - k))``."""
        return (self.rss / self.df_resid) ** 0.5 if self.df_resid else np.nan

    @property
    def centred(self) -> bool:
        """Whether the columns span a constant, so that R-squared is taken about the mean."""
        return self._constant is not None

    @cached_property
    def r2(self) -> float:
        """The share of the variation explained, ``1 - rss / tss`` (see :attr:`centred`)."""
        y = self.design.y
        if (y == (y[0] if self.centred else 0)).all():
            return np.nan
        explained = float(np.sum((self._slopes.T @ self.effects) ** 2))
        return explained / (explained + self.rss)

    @property
    def adj_r2(self) -> float:
        """Adjusted R-squared, ``1 - (1 - r2)(n - 1)/(n - k)``; ``n`` for ``n - 1`` if uncentred."""
        if self.df_resid == 0:
            return np.nan
        return 1 - (1 - self.r2) * (self.n - self.centred) / self.df_resid

    @property
    def loglik(self) -> float:
        """The maximised Gaussian log-likelihood (chapter 4)."""
        if self.rss == 0:
            return np.inf
        w = self.design.weights
        precision = 0.0 if w is None else np.log(w).sum()
        return float(precision - self.n * (np.log(2 * np.pi * self.rss / self.n) + 1)) / 2

    @property
    def aic(self) -> float:
        """Akaike's criterion, ``-2 loglik + 2k`` (chapter 14)."""
        return -2 * self.loglik + 2 * self.k

    @property
    def bic(self) -> float:
        """Schwarz's criterion, ``-2 loglik + k log n`` (chapter 14)."""
        return -2 * self.loglik + self.k * float(np.log(self.n))

    @cached_property
    def f_test(self) -> TestResult:
        """The test that no predictor matters; NaN if there is none, or too few clusters."""
        U = self._slopes
        return self.covariance.test("Overall F test", U, U.T @ self.effects)

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """Confidence intervals, ``coef +/- t * se``, in columns ``lower`` and ``upper``."""
        margin = self._critical_value(level) * self._se
        return bounds(self.solution.coef + np.array([-margin, margin]), self.design.names)

    def predict(self, new: Any) -> pd.Series:
        """Predict the response for each row of ``new``: NaN where an input is missing."""
        return prediction.predict(self.design, self.solution.coef, new)

    def interval(
        self, new: Any, kind: str = "prediction", level: float = 0.95, weights: Any = None
    ) -> pd.DataFrame:
        """Intervals for new cases or for the regression line (chapter 9).

        The variance at a row ``x`` is ``x' cov x`` for the mean, and ``sigma**2 / w`` more for
        a new case.

        Parameters
        ----------
        new : DataFrame or array
            The rows to predict, in the form that the model was fitted to.
        kind : {"prediction", "mean"}
            Whether to cover one new response, or the mean response.
        level : float
            The coverage, between 0 and 1.
        weights : str, float, Series or array, optional
            The weights of the new rows, which a weighted fit needs for ``"prediction"``.

        Returns
        -------
        DataFrame
            Columns ``fit``, ``lower`` and ``upper``, with a row for each row of ``new``.
        """
        check_choice(kind, ("prediction", "mean"), "kind")
        critical = self._critical_value(level)
        X, index, centre = prediction.read_and_predict(self.design, self.solution.coef, new)
        blocks = np.array_split(X, 1 + X.size // 2**16)  # each small enough to stay in cache
        variance = np.hstack([self.covariance.variances(self.solution.basis(B)) for B in blocks])
        if kind == "prediction":
            variance += self._error_variance(new, index, weights)
        elif weights is not None:
            raise DataError('The mean does not depend on weights: omit them with kind="mean".')
        margin = critical * np.sqrt(variance)
        columns = np.array([centre, centre - margin, centre + margin]).T
        return pd.DataFrame(columns, index, labels(["fit", "lower", "upper"]), copy=False)

    def summary(self) -> Any:
        """The full table of results, as text or HTML."""
        from linreg_lib.report.summaries import summarise

        return summarise(self)

    def plot(self) -> Any:
        """Draw the four residual plots (chapter 10) and return the figure."""
        from linreg_lib.report.plots import residual_plots

        return residual_plots(self)

    def __repr__(self) -> str:
        method = "Least squares" if self.design.weights is None else "Weighted least squares"
        table = pd.DataFrame({"coef": self.coef, "se": self.se})
        return (
            f"{method} fit of {self.design.response}: n = {self.n}, R-squared = {self.r2:.3f}\n"
            f"Standard errors: {self.cov_name}\n"
            + table.to_string(max_rows=20, float_format="{:.6g}".format)
        )

    def _by_term(self, values: np.ndarray, name: str) -> pd.Series:
        return pd.Series(values.copy(), labels(self.design.names), name=name, copy=False)

    @property
    def _resid(self) -> np.ndarray:
        return np.zeros(self.n) if self.exact else self.solution.resid

    @cached_property
    def _se(self) -> np.ndarray:
        directions, lengths = unit_rows(self.solution.to_coef)
        return lengths * np.sqrt(self.covariance.variances(directions))

    @cached_property
    def _t(self) -> np.ndarray:
        return np.full(self.k, np.nan) if self.exact else self.solution.coef / self._se

    @cached_property
    def _constant(self) -> np.ndarray | None:
        return constant_direction(self.design, self.solution)

    @property
    def _slopes(self) -> np.ndarray:
        """Orthonormal directions for all that the model adds to a constant."""
        if self.design.intercept or self._constant is None:
            return np.eye(self.k)[:, self.centred :]
        return linalg.null_space(self._constant[None, :])

    def _critical_value(self, level: float) -> float:
        return -special.stdtrit(self.df_test, (1 - check_level(level)) / 2)

    def _error_variance(self, new: Any, index: pd.Index, weights: Any) -> float | np.ndarray:
        if self.cov_name != "classical":
            raise DataError(
                "A prediction interval assumes independent errors of constant variance, but this "
                f'fit\'s standard errors are {self.cov_name}. Use kind="mean" for the regression '
                "line, or lr.conformal for new cases."
            )
        if weights is not None:
            return self.sigma**2 / new_weights(weights, new, index)
        if self.design.weights is not None:
            raise DataError(
                "This fit is weighted, so the spread of a new case depends on its weight. Pass "
                'weights= (a number, a column name or one value per row), or use kind="mean".'
            )
        return self.sigma**2
