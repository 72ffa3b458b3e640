"""Generalised linear models, by iteratively reweighted least squares (chapters 24 and 25)."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, Design, build_design, quote
from linreg_lib.models.estimate import Criteria, Estimate
from linreg_lib.models.families import read_family
from linreg_lib.models.irls import irls
from linreg_lib.models.sandwich import HAC, Cluster, Sandwich, read_kind
from linreg_lib.models.solving import with_columns


def glm(
    model: Any,
    data: Any = None,
    *,
    family: str,
    link: str | None = None,
    weights: Any = None,
    cov: str | Cluster | HAC = "classical",
    intercept: bool = True,
    aliased: str = "refuse",
) -> "GLMFit":
    """Fit a logistic, probit or Poisson regression by maximum likelihood (chapters 24 and 25).

    The model is ``link(E[y]) = X beta + offset``. The classical covariance is the inverse of the
    expected information, ``(X'WX)^-1``, and tests are z tests. Quasi-Poisson multiplies it by
    Pearson's estimate of the dispersion and uses t tests, as CR2 and CR3 clusters do.

    Parameters
    ----------
    model, data, cov, intercept, aliased
        As in :func:`ols`. A formula may hold ``offset(log(exposure))``. For a response of text,
        say which level is the event: ``"I(outcome == 'yes') ~ x"``.
    family : {"binomial", "poisson", "quasipoisson"}
    link : {"logit", "probit"}, optional
        For the binomial family; logit by default. The others use the logarithm.
    weights : str, Series or array, optional
        Each row's log-likelihood is multiplied by its weight. For grouped binomial data, give the
        proportion of successes as the response, and the number of trials here.

    Raises
    ------
    DataError
        If the response is outside the family's range, or the likelihood has no maximum, as when
        some predictors separate the outcomes.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.glm("damage ~ temperature", lr.datasets.load("challenger"), family="binomial")
    >>> fit.coef.round(3).to_dict()
    {'Intercept': 15.043, 'temperature': -0.232}
    >>> fit.interval({"temperature": [60]}, kind="mean").round(2)
        fit  lower  upper
    0  0.75   0.29   0.96
    """
    kind, parts = read_kind(cov), ("offset",)
    design = build_design(model, data, weights, intercept, kind.groups, parts, aliased != "drop")
    _check_range(design, read_family(family, link))
    if family != "quasipoisson" and not isinstance(kind, Sandwich) and not _counted(design, family):
        raise DataError(
            f"{design.response} has fractions, but the {family} variance needs "
            f"{read_family(family, link).values}. To model just its mean, pass cov='HC0'."
        )
    return fit_glm(design, family, link, kind, aliased)._announced()


def fit_glm(
    design: Design, family: str, link: Any = None, cov: Any = "classical", aliased: str = "refuse"
) -> "GLMFit":
    """Maximise the likelihood, and take the covariance from the last weighted regression."""
    distribution, kind = read_family(family, link), read_kind(cov)
    _check_range(design, distribution)
    solution, iterations = irls(design, distribution, aliased)
    known_variance = family != "quasipoisson" and not isinstance(kind, Sandwich)
    solution = replace(solution, exact=solution.exact and not known_variance)
    covariance = kind.estimate(design, solution)
    if known_variance:
        covariance = replace(covariance, meat=np.eye(len(covariance.meat)))
    if family != "quasipoisson" and getattr(kind, "kind", "CR1") == "CR1":
        covariance = replace(covariance, df=np.inf)
    estimator = partial(fit_glm, family=family, link=link, aliased=aliased)
    return GLMFit(design, solution, covariance, estimator, family, distribution.link, iterations)


@dataclass(frozen=True, eq=False, repr=False)
class GLMFit(Estimate, Criteria):
    """A fitted generalised linear model: an :class:`Estimate`, with its deviance and likelihood.

    Coefficients are on the scale of the link. ``fitted``, ``resid``, ``predict`` and ``interval``
    are on the scale of the response.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.glm([0, 0, 1, 1], [1, 3, 7, 9], family="poisson")
    >>> fit.fitted.round(6).tolist(), round(fit.deviance, 2), round(fit.null_deviance, 2)
    ([2.0, 2.0, 8.0, 8.0], 1.3, 9.01)
    """

    family: str
    link: str
    iterations: int

    @property
    def method(self) -> str:
        """The name of the model."""
        names = {"logit": "Logistic", "probit": "Probit", "log": "Poisson"}
        return f"{'Quasi-' * (self.family == 'quasipoisson')}{names[self.link]} regression"

    @property
    def fitted(self) -> pd.Series:
        """The fitted means."""
        return self._by_row(self.mean(self._eta), "fitted")

    @property
    def resid(self) -> pd.Series:
        """The response residuals, ``y - fitted``."""
        return self._by_row(self.design.y - self.mean(self._eta), "resid")

    @property
    def pearson_resid(self) -> pd.Series:
        """The residuals over their standard deviations, at a dispersion of 1."""
        return self._by_row(self.solution.weighted_resid, "pearson_resid")

    @property
    def deviance_resid(self) -> pd.Series:
        """The signed root of each row's share of the deviance."""
        size = np.sqrt(self.design.w * self.unit_deviance(self.design.y, self._eta))
        return self._by_row(np.copysign(size, self.solution.resid), "deviance_resid")

    @property
    def dispersion(self) -> float:
        """1, or for quasi-Poisson the sum of squared Pearson residuals over ``n - k``."""
        quasi = self.family == "quasipoisson"
        return self.solution.rss / (self.df_resid or np.nan) if quasi else 1.0

    @cached_property
    def deviance(self) -> float:
        """Twice the log-likelihood by which the model falls short of a perfect fit."""
        return float(np.sum(self.deviance_resid**2))

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with only the intercept and the offset, where the model has them."""
        d = self.design
        if not d.intercept:
            return float(np.sum(d.w * self.unit_deviance(d.y, d.offsets)))
        return self.refit(with_columns(d, slice(0)), "classical").deviance

    @property
    def loglik(self) -> float:
        """The maximised log-likelihood; NaN for quasi-Poisson or Poisson rates, which have none."""
        y, w, family = self.design.y, self.design.w, read_family(self.family, self.link)
        terms = w * family.kernel(y, self._eta) + family.constant(y, w)
        has_one = self.family == "binomial" or self.family == "poisson" and _whole(y)
        return float(terms.sum()) if has_one else np.nan

    @property
    def caveats(self) -> list[str]:
        """What a reader of the results must know, as sentences. Fitting gives them as a warning."""
        doubt = self.family == "binomial" and not self.robust and not _whole(self.design.w)
        said = "Binomial weights count trials, but have fractions. Survey weights need cov='HC0'."
        return [said] * doubt + super().caveats

    def mean(self, eta: np.ndarray) -> np.ndarray:
        """The mean response at each value of the linear predictor: the inverse of the link."""
        return read_family(self.family, self.link).mean(np.asarray(eta))

    def mean_slope(self, eta: np.ndarray) -> np.ndarray:
        """The derivative of :meth:`mean`."""
        return read_family(self.family, self.link).slope(np.asarray(eta))

    def unit_deviance(self, y: np.ndarray, eta: np.ndarray) -> np.ndarray:
        """The deviance of each response at its linear predictor, before any weight."""
        family = read_family(self.family, self.link)
        return 2 * np.maximum(family.saturated(y) - family.kernel(y, eta), 0)

    def _quality(self) -> str:
        return f", deviance = {self.deviance:.6g}"


def _counted(design: Design, family: str) -> bool:
    """Whether y is a count, or a (rounded) share of several trials. A rate may have any unit."""
    y, w = design.y, design.w
    if family != "binomial":
        return _whole(y)
    return _whole(y) or _whole(w * y) or (_whole(w) and np.max(w) > 1)


def _whole(values: Any) -> bool:
    return np.allclose(values, np.round(values), rtol=1e-12, atol=0)


def _check_range(design: Design, family: Any) -> None:
    y = design.y
    if (outside := (y < 0) | (y > family.largest)).any():
        raise DataError(
            f"{design.response} is {y[outside][0]:g} in row {quote(design.rows[outside][0])}, but "
            f"this family needs {family.values}. Recode it, or choose another model."
        )
    if y.max() == 0 or y.min() == family.largest:
        raise DataError(f"{design.response} is {y[0]:g} in every row used. It needs to vary.")
