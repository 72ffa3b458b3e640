"""The result of a least-squares fit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, new_weights
from linreg_lib.models.estimate import Criteria, Estimate
from linreg_lib.models.solving import net_response
from linreg_lib.solvers.least_squares import least_squares


@dataclass(frozen=True, eq=False, repr=False)
class LinearEstimate(Estimate):
    """An `Estimate` of ``y = X beta + error``, whose fit is measured by sums of squares."""

    @property
    def singletons(self) -> int:
        """How many rows were left out for being alone in a level of an absorbed factor."""
        return self.design.singletons

    @property
    def rss(self) -> float:
        """The residual sum of squares, ``sum(w * resid**2)``."""
        return self.solution.rss

    @property
    def sigma(self) -> float:
        """The residual standard error, ``sqrt(rss / (n - k))``."""
        return (self.rss / self.df_resid) ** 0.5 if self.df_resid else np.nan

    @cached_property
    def centred(self) -> bool:
        """Whether the model spans a constant, so that R-squared is taken about the mean."""
        return bool(self.solution.absorbed) or self.constant is not None

    @cached_property
    def r2(self) -> float:
        """The share of the variation explained, ``1 - rss / tss`` (see :attr:`centred`)."""
        y = net_response(self.design)
        if self.centred:
            tss = least_squares(np.empty((self.n, 0)), y, self.design.weights).rss
        else:
            tss = float(np.sum(self.solution.weighted(y) ** 2))
        return 1 - self.rss / tss if tss else np.nan

    @property
    def adj_r2(self) -> float:
        """Adjusted R-squared, ``1 - (1 - r2)(n - 1)/(n - k)``; ``n`` for ``n - 1`` if uncentred."""
        return 1 - (1 - self.r2) * (self.n - self.centred) / (self.df_resid or np.nan)

    @property
    def within_r2(self) -> float:
        """The share explained of the variation that absorbed effects leave; without any, ``r2``."""
        if not self.solution.absorbed:
            return self.r2
        within = self.solution.absorbed.solve([net_response(self.design)])[1]
        return 1 - self.rss / float(np.sum(self.solution.weighted(within) ** 2) or np.nan)

    @property
    def fixed_effects(self) -> dict[str, pd.Series]:
        """The estimated effect of each level of each absorbed factor.

        With several factors only their sums are determined, and a difference between two levels
        only if rows connect them. Each factor after the first is shifted to start from 0.
        """
        if not self.solution.absorbed:
            return {}
        rest = net_response(self.design) - self.design.X @ self.solution.coef
        first, *others = self.solution.absorbed.solve([rest])[0][0]
        effects = [first + sum(a[0] for a in others), *(a - a[0] for a in others)]
        pairs = zip(self.design.absorbed_levels.items(), effects, strict=True)
        return {
            name: pd.Series(a, levels.copy(deep=True), name=name) for (name, levels), a in pairs
        }

    @property
    def caveats(self) -> list[str]:
        """What a reader of the results must know, as sentences. Fitting gives them as a warning."""
        alone = f"Singletons left out (rows alone in a level of an effect): {self.singletons}."
        return [alone] * bool(self.singletons) + super().caveats

    def _rest(self, L: np.ndarray, new: Any) -> np.ndarray:
        if not (absorber := self.solution.absorbed):
            return super()._rest(L, new)
        codes, X = list(self.design.encode_absorbed(new).values()), self.design.X

        def total(effects: Any, codes: Any) -> Any:
            return sum(np.asarray(a)[c] for a, c in zip(effects, codes, strict=True))

        # A prediction is estimable if all equally good solutions agree on it. So take random
        # effects and a random mix of dropped columns, and see whether a regression recovers them.
        rng = np.random.default_rng(0)
        effects = [rng.normal(size=c.max() + 1) for c in absorber.codes]
        null = self.solution.null / (np.abs(X).max(axis=0) @ np.abs(self.solution.null) + 1e-100)
        v = null @ rng.uniform(1, 2, null.shape[1])
        found = absorber.solve([X @ v + total(effects, absorber.codes)])[0][0]
        known = np.abs(L @ v + total(effects, codes) - total(found, codes)) < 1e-6
        known &= (np.min(codes, axis=0) >= 0) & ~np.isnan(L).any(axis=1)
        return np.where(known, total(self.fixed_effects.values(), codes), np.nan)

    def _quality(self) -> str:
        return f", R-squared = {self.r2:.3f}"


@dataclass(frozen=True, eq=False, repr=False)
class Fit(LinearEstimate, Criteria):
    """A fitted linear model, as :func:`linreg_lib.ols` returns it (chapters 3, 8 and 9).

    It has everything that an :class:`Estimate` has, and sums of squares besides.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols([1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1])
    >>> round(fit.r2, 3), round(fit.sigma, 3)
    (0.997, 0.189)
    >>> fit.interval([6]).round(2)
         fit  lower  upper
    0  11.99  11.12  12.86
    """

    @property
    def effects(self) -> np.ndarray:
        """The coefficients of the orthonormal design, ``Q'y``: ``coef = T effects``."""
        return self.solution.effects

    @property
    def loglik(self) -> float:
        """The maximised Gaussian log-likelihood (chapter 4)."""
        if self.rss == 0:
            return np.inf
        precision = np.log(self.design.w).sum()
        return float(precision - self.n * (np.log(2 * np.pi * self.rss / self.n) + 1)) / 2

    def plot(self) -> Any:
        """Draw the four residual plots (chapter 10) and return the figure."""
        from linreg_lib.report.plots import residual_plots

        return residual_plots(self)

    def _error_size(self, new: Any, index: pd.Index, weights: Any) -> Any:
        if self.robust:
            raise DataError(
                "A prediction interval assumes independent errors of constant variance, but this "
                f'fit\'s standard errors are {self.cov_name}. Use kind="mean" for the regression '
                "line, or lr.conformal for new cases."
            )
        if weights is None and self.design.weights is not None:
            raise DataError(
                "This fit is weighted, so the spread of a new case depends on its weight. Pass "
                'weights= (a number, a column name or one value per row), or use kind="mean".'
            )
        return self.sigma / np.sqrt(1 if weights is None else new_weights(weights, new, index))
