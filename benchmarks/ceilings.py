"""What bounds the misses: only some steps of each job, timed against the peer's whole job.

The steps are those that our answer cannot do without, in bare NumPy and pandas. Their speed-up is
therefore a ceiling on the library's.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import fitting, interfaces
from benchmarks.harness import Call, Case, Contest
from benchmarks.inputs import Inputs, inputs

Steps = Callable[[Inputs], Call]


def labelled_product(d: Inputs) -> Call:
    coef = np.ones(d.X.shape[1])
    return lambda: pd.Series(d.matrix() @ coef, copy=False)


def leverages(d: Inputs) -> Call:
    T = np.triu(np.ones((d.X.shape[1],) * 2))

    def call() -> object:
        X = d.matrix()
        blocks = (X[start : start + 2048] @ T for start in range(0, len(X), 2048))
        return X @ T[0], [np.einsum("ij,ij->i", Q, Q) for Q in blocks]

    return call


def own_gram(d: Inputs) -> Call:
    def call() -> object:
        X = d.matrix().copy() if d.interface == "array" else d.matrix()
        return X.T @ X

    return call


def fit_alone(d: Inputs) -> Call:
    return d.ols


def ceiling(job: str, steps: Steps, interface: str, n: int) -> Contest:
    """The peers of a job in the table of interfaces, against some steps of ours."""
    contest = next(make for name, make, _ in interfaces.jobs() if name == job)
    return steps(inputs(interface, n)), contest(inputs(interface, n))[1]


def large_fit() -> Contest:
    """The least that a fit which keeps its own X must do, beside X'X alone."""
    X = np.random.default_rng(0).normal(size=(1_000_000, 50))
    return lambda: (copy := X.copy()).T @ copy, fitting.fits(*X.shape)[1]


def cases() -> Iterator[Case]:
    for job, steps, words, interface, n in [
        ("predict", labelled_product, "X @ b in a Series", "array", 300),
        ("predict", labelled_product, "X @ b in a Series", "array", 300_000),
        ("predict", labelled_product, "X @ b in a Series", "DataFrame", 300_000),
        ("interval", leverages, "X @ b and the row lengths of X @ T", "array", 300_000),
        ("interval", leverages, "X @ b and the row lengths of X @ T", "DataFrame", 300_000),
        ("lasso_path", own_gram, "a copy of X and X'X", "array", 300_000),
        ("lasso_path", own_gram, "a copy of X and X'X", "DataFrame", 300_000),
        ("lasso_path", own_gram, "get_dummies and X'X", "formula", 300_000),
        ("durbin_watson", fit_alone, "the fit alone", "DataFrame", 300),
    ]:
        name = f"{job}, {n:,} rows, {interface}: {words}"
        yield Case(name, partial(ceiling, job, steps, interface, n), interfaces.TARGETS[n])
    yield Case("ols 1,000,000 x 50: a copy of X and X'X", large_fit, 3)
