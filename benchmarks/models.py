"""Generalised linear models, absorbed effects and instruments, each with standard errors."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyfixest
import statsmodels.api as sm
from linearmodels.iv import IV2SLS
from scipy import special
from sklearn.linear_model import LogisticRegression, PoissonRegressor

import linreg_lib as lr
from benchmarks.harness import Case, Contest
from benchmarks.inputs import Inputs, correlated, estimates, their_estimates


def glm(family: str, n: int, p: int, interface: str, peer: str) -> Contest:
    """scikit-learn gives no standard errors, and is asked for about our precision."""
    X, signal, rng = correlated(n, p)
    eta, binary = 0.7 * signal / signal.std(), family == "binomial"
    y = rng.binomial(1, special.expit(eta)) if binary else rng.poisson(np.exp(eta))
    data = Inputs(interface, X, y.astype(float))
    args, model = data.ours(), data.statsmodels(sm.Logit if binary else sm.Poisson)
    options = {"solver": "newton-cholesky", "tol": 1e-8}
    learner = (
        LogisticRegression(C=np.inf, **options) if binary else PoissonRegressor(alpha=0, **options)
    )
    peers = {
        "statsmodels": lambda: their_estimates(model().fit(disp=False)),
        "scikit-learn": lambda: learner.fit(X, y),
    }
    return lambda: estimates(lr.glm(*args, family=family)), {peer: peers[peer]}


def absorbed(effects: str, n: int, movers: float) -> Contest:
    """Workers have ten rows each. A share of the rows is at a firm other than their usual one."""
    X, signal, rng = correlated(n, 3)
    worker, firms = rng.integers(n // 10, size=n), max(n // 200, 5)
    firm = np.where(rng.random(n) < movers, rng.integers(firms, size=n), worker % firms)
    y = signal + rng.normal(size=n)[worker] + rng.normal(size=firms)[firm] + rng.normal(size=n)
    data = pd.DataFrame(X, columns=list("abc")).assign(y=y, worker=worker, firm=firm)
    formula = f"y ~ a + b + c | {effects}"
    theirs = partial(pyfixest.feols, formula, data, vcov={"CRV1": "worker"})
    return lambda: estimates(lr.ols(formula, data, cov=lr.Cluster("worker"))), {
        "pyfixest": lambda: theirs().pvalue(),
        "pyfixest by LSMR": lambda: theirs(demeaner=pyfixest.LsmrDemeaner()).pvalue(),
    }


def instruments(n: int) -> Contest:
    X, _, rng = correlated(n, 5)
    data, hidden = pd.DataFrame(X, columns=list("abcuv")), rng.normal(size=n)
    data["x"] = data.u + data.v + data.a + hidden + rng.normal(size=n)
    data["y"] = data.x + data.b + hidden + rng.normal(size=n)
    formula = "y ~ 1 + a + b + c + [x ~ u + v]"
    return lambda: estimates(lr.iv(formula, data, cov="HC1")), {
        "pyfixest": lambda: pyfixest.feols("y ~ a + b + c | x ~ u + v", data, "hetero").pvalue(),
        "linearmodels": lambda: IV2SLS.from_formula(formula, data).fit().pvalues,
    }


def cases() -> Iterator[Case]:
    """Yield each job with the speed-up that it should reach."""
    for family, n, p, interface, peer, target in [
        ("binomial", 500_000, 20, "formula", "statsmodels", 2),
        ("binomial", 50_000, 200, "DataFrame", "statsmodels", 2),
        ("poisson", 500_000, 20, "DataFrame", "statsmodels", 2),
        ("poisson", 50_000, 200, "array", "statsmodels", 2),
        ("binomial", 500_000, 20, "array", "scikit-learn", 1),
        ("poisson", 50_000, 200, "array", "scikit-learn", 1),
        ("binomial", 300, 4, "formula", "statsmodels", 1),
    ]:
        setup = partial(glm, family, n, p, interface, peer)
        yield Case(f"glm {family}, {n:,} x {p}, {interface}", setup, target)
    for effects, n, movers, target in [
        ("worker", 1_000_000, 0.3, 3),
        ("worker + firm", 1_000_000, 0.3, 3),
        ("worker + firm", 1_000_000, 0.01, 3),
        ("worker + firm", 300, 0.3, 1),
    ]:
        name = f"ols absorbing {effects}, {n:,} rows, {movers:.0%} moved"
        yield Case(name, partial(absorbed, effects, n, movers), target)
    for n, target in (1_000_000, 2), (300, 1):
        yield Case(f"iv, {n:,} rows", partial(instruments, n), target)
