"""A whole least-squares fit, with standard errors and p-values, from arrays and DataFrames."""

import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

import linreg_lib as lr
from benchmarks.harness import GRAM, Case, Contest, measure, print_table
from benchmarks.inputs import estimates, their_estimates

LARGE = 10_000_000  # From this many cells, a fit is also compared with X'X alone.
START_UP = "Import and first fit"
DATA = "import numpy as np; X, y = np.split(np.random.default_rng(0).random((100, 4)), [3], 1)"
FIRST_FITS = (
    "import linreg_lib as lr; lr.ols(X, y.ravel()).p",
    "import statsmodels.api as sm; sm.OLS(y.ravel(), sm.add_constant(X)).fit().pvalues",
)


def fits(n: int, p: int, kind: str = "") -> Contest:
    """Make a data set and each program's fit. scikit-learn gives only the coefficients."""
    rng = np.random.default_rng(0)
    matrix = rng.standard_normal((p, n)).T if kind == "Fortran order" else rng.normal(size=(n, p))
    if kind == "nearly collinear":
        matrix[:, 1] = matrix[:, 0] + 1e-6 * matrix[:, 1]
    y = matrix @ rng.normal(size=p) + rng.normal(size=n)
    w = rng.uniform(0.5, 2, size=n) if kind == "weighted" else None
    X = matrix
    if kind == "DataFrame":
        X, y = pd.DataFrame(matrix).add_prefix("x"), pd.Series(y)
    with_ones = sm.add_constant(X)

    model = partial(sm.OLS) if w is None else partial(sm.WLS, weights=w)
    peers = {
        "statsmodels": lambda: their_estimates(model(y, with_ones).fit()),
        "scikit-learn": lambda: LinearRegression().fit(X, y, w),
    }
    if n * p >= LARGE:
        peers[GRAM] = lambda: matrix.T @ matrix
    return lambda: estimates(lr.ols(X, y, weights=w)), peers


def formula_fits(formula: str, n: int) -> Contest:
    """Fit three measurements and a text column with 20 levels."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.uniform(1, 2, size=(n, 4)), columns=["y", "a", "b", "c"])
    data["g"] = np.array([f"level {j}" for j in range(20)])[rng.permutation(n) % 20]
    return lambda: estimates(lr.ols(formula, data)), {
        "statsmodels": lambda: their_estimates(smf.ols(formula, data).fit())
    }


def first_fits() -> Contest:
    """Start Python, import a library and get p-values from it."""
    commands = ([sys.executable, "-c", f"{DATA}; {fit}"] for fit in FIRST_FITS)
    ours, peer = (partial(subprocess.run, command, check=True) for command in commands)
    return ours, {"statsmodels": peer}


def cases() -> Iterator[Case]:
    """Yield fits from tiny to large, with the speed-up that each should reach."""
    for n, p, kind, target in [
        (100, 3, "", 1),
        (100, 3, "DataFrame", 1),
        (10_000, 20, "", 2),
        (1_000_000, 3, "DataFrame", 2),
        (300_000, 40, "weighted", 2),
        (300_000, 40, "Fortran order", 2),
        (1_000_000, 50, "", 3),
        (1_000_000, 50, "nearly collinear", 2),
        (20_000, 1_000, "", 2),
    ]:
        yield Case(f"ols {n:,} x {p:,} {kind}".strip(), partial(fits, n, p, kind), target)
    for formula, n, target in [
        ("y ~ a + b + c + g", 200, 1),
        ("y ~ a + b + c + g", 500_000, 4),
        ("y ~ np.log(c) + bs(a, df=6) + b * g", 200, 1),
        ("y ~ np.log(c) + bs(a, df=6) + b * g", 100_000, 2),
    ]:
        yield Case(f"ols `{formula}`, {n:,} rows", partial(formula_fits, formula, n), target)


def report(options: Namespace) -> None:
    """Time a new process, which only the wall clock can see."""
    if options.filter in START_UP:
        print_table(
            "Start-up", [measure(Case(START_UP, first_fits, 2), time.perf_counter, options.seconds)]
        )
