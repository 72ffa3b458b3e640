"""`Estimate`: coefficients and their covariance, from which every test and interval follows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from scipy import linalg, special

from linreg_lib.design import DataError, Design, check_choice, listing, warn
from linreg_lib.design.hints import HINTS
from linreg_lib.models.covariance import Classical, Covariance
from linreg_lib.models.results import TestResult, critical_value
from linreg_lib.solvers.least_squares import Solution


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """What the results of ``ols``, ``glm`` and ``iv`` have in common (chapters 8 and 9).

    A fit never changes: each Series or DataFrame that it hands out is a fresh copy, and its arrays
    are read-only. A pickled fit can be read only by the version of the library that wrote it.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols([1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1])
    >>> isinstance(fit, lr.Estimate)
    True
    >>> fit.conf_int().round(2)
               lower  upper
    Intercept  -0.58   0.68
    x1          1.80   2.18
    """

    design: Design
    solution: Solution  # The least-squares regression in which the estimator ended.
    covariance: Covariance
    estimator: Callable[..., Any]  # Fits another design, with the options cov and aliased.

    @property
    def method(self) -> str:
        """The name of the estimator."""
        return "Least squares" if self.design.weights is None else "Weighted least squares"

    @property
    def coef(self) -> pd.Series:
        """The estimates; NaN for a column that ``aliased="drop"`` left out."""
        return self._by_term(self.solution.coef, "coef")

    @property
    def cov(self) -> pd.DataFrame:
        """The estimated covariance of the coefficients, of the kind in :attr:`cov_name`."""
        T = np.where(self.se.isna().to_numpy()[:, None], np.nan, self.solution.to_coef)
        V = T @ self.covariance.meat @ T.T
        return pd.DataFrame((V + V.T) / 2, self.coef.index, self.coef.index)

    @property
    def se(self) -> pd.Series:
        """Standard errors: the roots of the diagonal of :attr:`cov`."""
        return self._by_term(self._errors[0], "se")

    @property
    def t(self) -> pd.Series:
        """The test statistics for a true value of zero, ``coef / se``; z if ``df`` is infinite."""
        return self._by_term(np.nan if self.exact else self.coef / self.se, "t")

    @property
    def p(self) -> pd.Series:
        """Two-sided p-values, from the t distribution on :attr:`df_coef` degrees of freedom."""
        return self._by_term(2 * special.stdtr(self._errors[1], -np.abs(self.t.to_numpy())), "p")

    @property
    def df_coef(self) -> pd.Series:
        """Each coefficient's degrees of freedom: :attr:`df_test`, except under CR2."""
        return self._by_term(self._errors[1], "df")

    @property
    def df_test(self) -> float:
        """Degrees of freedom for tests: ``n - k``, ``G - 1`` with clusters, infinite for z."""
        return self.covariance.df

    @property
    def df_resid(self) -> int:
        """Residual degrees of freedom: ``n - k``, less any absorbed effects."""
        return self.solution.df_resid

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self.design.y)

    @property
    def k(self) -> int:
        """The number of coefficients estimated, counting the intercept."""
        return self.solution.T.shape[1]

    @property
    def cov_name(self) -> str:
        """The kind of standard error, in words."""
        return self.covariance.name

    @property
    def robust(self) -> bool:
        """Whether the standard errors are of any kind but the classical one."""
        return not isinstance(self.covariance.kind, Classical)

    @property
    def exact(self) -> bool:
        """Whether the model passes through every row, up to rounding."""
        return self.solution.exact

    @property
    def resid(self) -> pd.Series:
        """The residuals, ``y - fitted``, not multiplied by any weights."""
        return self._by_row(0.0 if self.exact else self.solution.resid, "resid")

    @property
    def fitted(self) -> pd.Series:
        """The fitted values, labelled as the rows of the data."""
        return (self.design.y - self.resid).rename("fitted")

    @property
    def dropped(self) -> pd.Index:
        """The labels of the rows that were left out."""
        return self.design.dropped.copy(deep=True)

    @property
    def aliased(self) -> list[str]:
        """The dependent columns that ``aliased="drop"`` left out."""
        return list(self.coef.index[~self.solution.kept])

    @property
    def constant(self) -> np.ndarray | None:
        """The unit vector ``c`` for which ``Qc`` is a (weighted) constant, if there is one."""
        if self.design.intercept:
            return np.eye(self.k)[0]
        Q, ones = self.solution.orthonormal(), self.solution.weighted(np.ones(self.n))
        ones /= np.linalg.norm(ones)
        c = ones @ Q
        c += (ones - Q @ c) @ Q  # a second pass, as Q is orthonormal only up to rounding
        return c if np.linalg.norm(ones - Q @ c) <= 1e-10 else None

    @cached_property
    def f_test(self) -> TestResult:
        """The test that no predictor matters; NaN if there is none, or too few clusters."""
        U = np.eye(self.k) if (c := self.constant) is None else linalg.null_space(c[None, :])
        name = "Overall Wald test" if self.df_test == np.inf else "Overall F test"
        return self.covariance.test(name, U, U.T @ self.solution.effects)

    @property
    def caveats(self) -> list[str]:
        """What a reader of the results must know, as sentences. Fitting gives them as a warning."""
        blind = self.coef.index[np.isnan(self._errors[0])] if self.robust else []
        unit = "cluster" if self.design.groups else "row"
        said = []
        if self.exact and not self.df_resid:
            said.append(
                f"With {self.n} rows and {self.n} coefficients the fit passes through every row, "
                "and nothing is left to measure the noise: standard errors, t and p are NaN."
            )
        elif self.exact:
            said.append(
                "The fit is exact: the residuals are zero up to rounding, so standard errors are "
                "0, and t and p are NaN. Is the response computed from the predictors?"
            )
        if len(blind):
            said.append(
                f"Standard errors that are {self.cov_name} carry no information about "
                f"{listing(blind)}, and are NaN there: a single {unit} determines the coefficient, "
                f"or the residuals behind it are all zero. It needs data from more {unit}s."
            )
        if self.covariance.repaired:
            said.append(
                "Two-way clustering gave some combination of the coefficients a negative variance, "
                "which was set to 0. With few clusters in one grouping, cluster on that one alone."
            )
        if not self.solution.kept.all():
            said.append(
                f"Dropped, as linearly dependent on earlier columns: {listing(self.aliased)}."
            )
        return said

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """Confidence intervals, ``coef +/- t * se``, in columns ``lower`` and ``upper``."""
        margin = critical_value(level, self._errors[1]) * self._errors[0]
        return pd.DataFrame({"lower": self.coef - margin, "upper": self.coef + margin})

    def combine(self, L: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return ``L @ coef``, its standard errors and their degrees of freedom, row by row.

        The variance of a row ``l`` is ``l' cov l``. A row that is not estimable gives NaN.
        """
        L = np.where(self.solution.estimable(L)[:, None], L, np.nan)
        se, df = self.covariance.errors(self.solution.centred(L) @ self.solution.T)
        return L @ self.solution.coef, se, df

    def test(self, name: str, R: np.ndarray, r: Any = 0) -> TestResult:
        """Test ``R beta = r`` by ``F = (R coef - r)' (R cov R')^-1 (R coef - r) / q``."""
        if not self.solution.estimable(R).all():
            return TestResult.from_f(f"{name} [{self.cov_name}]", np.nan, len(R), self.df_test)
        # R coef = (R T) effects. Making the rows of R T orthonormal avoids inverting R cov R',
        # whose condition number depends on the units of the columns.
        U, S = np.linalg.qr((self.solution.centred(R) @ self.solution.T).T)
        z = linalg.solve_triangular(S, R @ self.solution.coef - r, trans="T")
        return self.covariance.test(name, U, z)

    @property
    def _eta(self) -> np.ndarray:
        """The linear predictor of the rows used, with the offset but no absorbed effects."""
        return self.design.linear_predictor(self.solution.coef, self.design.X) + self.design.offsets

    def mean(self, eta: np.ndarray) -> np.ndarray:
        """The mean response at each value of the linear predictor."""
        return eta

    def mean_slope(self, eta: np.ndarray) -> np.ndarray:
        """The derivative of :meth:`mean`."""
        return np.ones_like(eta)

    def predict(self, new: Any) -> pd.Series:
        """Predict the mean response for each row of ``new``: NaN where an input is missing."""
        _, index, eta = self._read(new)
        return pd.Series(self.mean(eta), index, name=self.design.response)

    def interval(
        self, new: Any, kind: str = "prediction", level: float = 0.95, weights: Any = None
    ) -> pd.DataFrame:
        """Intervals for new cases or for the regression line (chapter 9).

        The variance at a row ``x`` is ``x' cov x`` for the mean, and ``sigma**2 / w`` more for
        a new case. A GLM's interval is found for the linear predictor, and then transformed.

        Parameters
        ----------
        new : DataFrame or array
            The rows to predict, in the form that the model was fitted to.
        kind : {"prediction", "mean"}
            Whether to cover one new response (after ``ols`` only), or the mean response.
        level : float
            The coverage, such as 0.95.
        weights : str, float, Series or array, optional
            The weights of the new rows, which a weighted fit needs for ``"prediction"``.

        Returns
        -------
        DataFrame
            Columns ``fit``, ``lower`` and ``upper``, with a row for each row of ``new``.
        """
        check_choice(kind, ("prediction", "mean"), "kind")
        if self.solution.absorbed:
            raise DataError("Absorbed effects have no standard errors. Write them as C(name).")
        L, index, eta = self._read(new)
        _, se, df = self.combine(L)
        if kind == "prediction":
            se = np.hypot(se, self._error_size(new, index, weights))
        elif weights is not None:
            raise DataError('The mean does not depend on weights: omit them with kind="mean".')
        margin = critical_value(level, df if self.covariance.satterthwaite else self.df_test) * se
        ends = {"fit": eta, "lower": eta - margin, "upper": eta + margin}
        return pd.DataFrame({name: self.mean(end) for name, end in ends.items()}, index)

    def refit(self, design: Design, cov: Any = None) -> Self:
        """Apply the same estimator, without warnings, to another design, such as a resample."""
        return self.estimator(design, cov=cov or self.covariance.kind)

    def summary(self) -> Any:
        """The full table of results, as text or HTML."""
        from linreg_lib.report.summaries import summarise

        return summarise(self)

    def __repr__(self) -> str:
        table = pd.DataFrame({"coef": self.coef, "se": self.se})
        return (
            f"{self.method} fit of {self.design.response}: n = {self.n}{self._quality()}\n"
            f"Standard errors: {self.cov_name}\n"
            + table.to_string(max_rows=20, float_format="{:.6g}".format)
        )

    if not TYPE_CHECKING:  # A type checker would take this to mean that every name exists.

        def __getattr__(self, name: str) -> Any:
            raise AttributeError(f"This fit has no {name!r}. {HINTS.get(name, '')}".strip())

    @cached_property
    def _errors(self) -> tuple[np.ndarray, np.ndarray]:
        return self.covariance.errors(self.solution.to_coef)

    def _read(self, new: Any) -> tuple[np.ndarray, pd.Index, np.ndarray]:
        """``[1 X]`` for some new rows, their labels and their linear predictors."""
        X, index = self.design.encode(new)
        L = self.design.with_ones(X)
        offset = 0 if self.design.offset is None else self.design.encode_offset(new)
        return L, index, L @ self.solution.coef + offset + self._rest(L, new)

    def _rest(self, L: np.ndarray, new: Any) -> np.ndarray:
        """What else goes into each prediction: NaN if it is not estimable."""
        return np.where(self.solution.estimable(L), 0, np.nan)

    def _by_term(self, values: Any, name: str) -> pd.Series:
        return pd.Series(np.where(self.solution.kept, values, np.nan), self.design.names, name=name)

    def _by_row(self, values: Any, name: str) -> pd.Series:
        return pd.Series(values, self.design.rows.copy(deep=True), name=name, copy=True)

    def _quality(self) -> str:
        return ""

    def _error_size(self, new: Any, index: pd.Index, weights: Any) -> Any:
        raise DataError('Only lr.ols gives prediction intervals. Use kind="mean" for the mean.')

    def _announced(self) -> Self:
        if caveats := self.caveats:
            warn(" ".join(caveats))
        return self


class Criteria:
    """The information criteria of a fit that has a likelihood (chapter 14)."""

    @property
    def aic(self: Any) -> float:
        """Akaike's criterion, ``-2 loglik + 2k``, where k counts any absorbed effects."""
        return -2 * self.loglik + 2 * (self.n - self.df_resid)

    @property
    def bic(self: Any) -> float:
        """Schwarz's criterion, ``-2 loglik + k log n``."""
        return -2 * self.loglik + (self.n - self.df_resid) * float(np.log(self.n))
