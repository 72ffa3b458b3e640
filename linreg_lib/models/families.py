"""The distributions and links of generalised linear models (chapters 24 and 25).

A family knows the mean ``mu`` at each linear predictor ``eta``, its slope, and the likelihood.
"""

from typing import Any

import numpy as np
from scipy import special

from linreg_lib.design import check_choice


class Logit:
    """The share of successes in ``w`` trials, whose chance is ``1 / (1 + exp(-eta))``."""

    link, largest = "logit", 1.0
    values = "0 or 1, or a proportion with its number of trials as weights="

    def mean(self, eta: np.ndarray) -> np.ndarray:
        """The chance of success. It never quite reaches 0, so that we can divide by it."""
        return 1 / (1 + np.exp(-eta.clip(-300, 300)))

    def slope(self, eta: np.ndarray) -> np.ndarray:
        """The derivative of the mean."""
        return self.mean(eta) * self.mean(-eta)

    def start(self, y: np.ndarray) -> np.ndarray:
        """A first guess at eta: the log odds of each share, moved off 0 and 1."""
        return np.log((y + 0.5) / (1.5 - y))

    def derivatives(self, y: np.ndarray, eta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The slope of `kernel`, here ``y - mu``, and minus its curvature, ``mu (1 - mu)``."""
        mu, rest = self.mean(eta), self.mean(-eta)  # 1 - mu would round to 0 far too soon
        return y * rest - (1 - y) * mu, mu * rest

    def kernel(self, y: np.ndarray, eta: np.ndarray) -> np.ndarray:
        """The part of one trial's log-likelihood that varies: ``y eta - log(1 + exp(eta))``."""
        return y * eta - np.maximum(eta, 0) - np.log1p(np.exp(-np.abs(eta)))

    def saturated(self, y: np.ndarray) -> np.ndarray:
        """The same where the mean is y itself."""
        return special.xlogy(y, y) + special.xlogy(1 - y, 1 - y)

    def constant(self, y: np.ndarray, w: Any) -> np.ndarray:
        """The rest of a row's log-likelihood: the logarithm of the binomial coefficient."""
        return -np.log1p(w) - special.betaln(w * y + 1, w * (1 - y) + 1)


class Probit(Logit):
    """The same trials, where the chance is the standard normal distribution function of eta."""

    link = "probit"

    def mean(self, eta: np.ndarray) -> np.ndarray:
        return special.ndtr(eta)

    def slope(self, eta: np.ndarray) -> np.ndarray:
        return np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi)

    def derivatives(self, y: np.ndarray, eta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # These are slope / mu and slope / (1 - mu), in a form that is safe in both tails.
        up, down = (np.sqrt(2 / np.pi) / special.erfcx(s * eta / np.sqrt(2)) for s in (-1, 1))
        curvature = y * up * (up + eta) + (1 - y) * down * (down - eta)
        return y * up - (1 - y) * down, np.maximum(curvature, 1e-150)

    def kernel(self, y: np.ndarray, eta: np.ndarray) -> np.ndarray:
        return y * special.log_ndtr(eta) + (1 - y) * special.log_ndtr(-eta)


class Poisson:
    """A count with mean and variance ``mu = exp(eta)``. The methods are those of `Logit`."""

    link, largest, values = "log", np.inf, "a count, with any exposure in offset(log(...))"

    def mean(self, eta: np.ndarray) -> np.ndarray:
        return np.exp(eta.clip(-300, 300))

    slope = mean

    def start(self, y: np.ndarray) -> np.ndarray:
        return np.log((y + y.mean()) / 2)

    def derivatives(self, y: np.ndarray, eta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mu = self.mean(eta)
        return y - mu, mu

    def kernel(self, y: np.ndarray, eta: np.ndarray) -> np.ndarray:
        return y * eta - self.mean(eta)

    def saturated(self, y: np.ndarray) -> np.ndarray:
        return special.xlogy(y, y) - y

    def constant(self, y: np.ndarray, w: Any) -> np.ndarray:
        return -w * special.gammaln(y + 1)


def read_family(family: str, link: str | None) -> Logit | Poisson:
    """Turn the options ``family`` and ``link`` into a distribution."""
    if check_choice(family, ("binomial", "poisson", "quasipoisson"), "family") == "binomial":
        logit = check_choice(link or "logit", ("logit", "probit"), "link") == "logit"
        return Logit() if logit else Probit()
    check_choice(link or "log", ("log",), "link")
    return Poisson()
