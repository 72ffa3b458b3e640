"""Instrumental variables, by two-stage least squares (chapter 28)."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import linalg, special

from linreg_lib.design import DataError, Design, build_design, check_level, listing
from linreg_lib.models import solving
from linreg_lib.models.fit import Fit, LinearEstimate
from linreg_lib.models.ols import fit_ols
from linreg_lib.models.results import ConfidenceSet, TestResult
from linreg_lib.models.sandwich import HAC, Cluster, Sandwich, read_kind
from linreg_lib.solvers.clusters import blind_directions

WEAK = 10  # Staiger and Stock's rule of thumb for the first-stage F statistic.


def iv(
    model: str,
    data: Any,
    weights: Any = None,
    cov: str | Cluster | HAC = "classical",
    aliased: str = "refuse",
) -> "IVFit":
    """Fit ``"y ~ controls + [x ~ instruments]"`` by two-stage least squares (chapter 28).

    The first stage regresses each endogenous ``x`` on the controls and the instruments. The second
    regresses ``y`` on the controls and those fitted values. Residuals use the real ``x``, their
    variance divides by ``n - k``, and tests are t tests.

    Parameters
    ----------
    model : str
        The brackets may hold several terms on each side. Effects after ``|`` are absorbed.
    data, weights, cov, aliased
        As in :func:`ols`.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> states = lr.datasets.load("cigarettes").query("year == 1995")
    >>> fit = lr.iv("log(packs) ~ [log(price) ~ sales_tax]", states, cov="HC1")
    >>> print(fit.coef["log(price)"].round(2), fit.se["log(price)"].round(2))
    -1.08 0.32
    """
    kind, parts = read_kind(cov), ("offset", "absorbed", "instruments")
    design = build_design(model, data, weights, True, kind.groups, parts, aliased != "drop")
    if design.instruments is None:
        raise DataError("lr.iv needs instruments, as in 'y ~ controls + [x ~ instruments]'.")
    return fit_iv(design, kind, aliased)._announced()


def fit_iv(design: Design, cov: Any = "classical", aliased: str = "refuse") -> "IVFit":
    """Run both stages, and take the covariance from the second, with the real residuals."""
    kind, m = read_kind(cov), len(design.endogenous)
    x = design.X[:, -m:]
    V = np.column_stack([solving.solve(_on_instruments(design, c), aliased).resid for c in x.T])
    noise = solving.relative_noise(x, x - V, design.precision[-m:])
    X_hat, precision = np.hstack([design.X[:, :-m], x - V]), np.append(design.precision[:-m], noise)
    second = solving.solve(replace(design, X=X_hat, precision=precision), "drop")
    # Either the instruments are to blame for a dropped column, or the predictors themselves are.
    if not second.kept.all() and (solving.solve(design, aliased).kept != second.kept).any():
        raise DataError(
            f"Too few instruments: {listing(design.instrument_names)} cannot identify "
            f"{listing(design.names[-m:])}. Each endogenous column needs an instrument of its own, "
            "which moves it beyond what the controls do."
        )
    resid = second.resid - V @ second.coef[-m:]  # y - X b, since X = X_hat + V
    solution = solving.with_residuals(second, resid, solving.net_response(design))
    covariance = kind.estimate(design, solution)
    if isinstance(kind, Sandwich):  # One cluster may hold all of x's variation, yet not of X_hat's.
        plain = solving.solve(design, "drop")
        lost = plain.to_coef @ blind_directions(plain, plain.orthonormal(), kind.units(design))
        lost = np.linalg.qr(linalg.solve_triangular(second.to_coef[second.kept], lost[second.kept]))
        covariance = replace(covariance, blind=np.hstack([covariance.blind, lost.Q]))
    return IVFit(design, solution, covariance, partial(fit_iv, aliased=aliased))


@dataclass(frozen=True, eq=False, repr=False)
class IVFit(LinearEstimate):
    """A fit by two-stage least squares: an :class:`Estimate`, with tests of its instruments.

    Each test uses the fit's kind of covariance.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.iv("log(wage) ~ [education ~ near_college]", lr.datasets.load("schooling"))
    >>> fit.first_stage["education"].df
    (1, 3008)
    >>> bool(fit.coef["education"] in fit.anderson_rubin())
    True
    """

    @property
    def method(self) -> str:
        """The name of the estimator."""
        return "Two-stage least squares"

    @property
    def first_stage(self) -> dict[str, TestResult]:
        """For each endogenous column, the F test that the instruments do not move it."""
        names, q = self.design.names[-len(self._stages) :], len(self.design.instrument_names)
        stages = zip(names, self._stages, strict=True)
        return {name: _test_last(f"First stage of {name}", stage, q) for name, stage in stages}

    @cached_property
    def weak(self) -> bool:
        """Whether some first-stage F falls short of 10, so that the usual intervals may mislead.

        With several endogenous columns the instruments may move each, yet not tell them apart. So
        this is Sanderson and Windmeijer's conditional F, which with one column is the usual F.
        """
        return not all(_conditional_f(self, j) >= WEAK for j in self.design.endogenous)

    @cached_property
    def hausman(self) -> TestResult:
        """Wu and Hausman's test that x is exogenous: first-stage residuals add nothing to OLS."""
        V, m = np.column_stack([stage.resid for stage in self._stages]), len(self._stages)
        wider = solving.with_columns(self.design, slice(None), V, range(m))
        noise = np.append(self.design.precision, np.full(m, 1e-8))  # V is a difference of fits.
        fit = fit_ols(replace(wider, precision=noise), self.covariance.kind, "drop")
        return _test_last("Wu-Hausman test", fit, m)

    @cached_property
    def sargan(self) -> TestResult:
        """Sargan's test that the instruments agree: ``n R**2`` of the residuals on all of them.

        Under a robust covariance it is Hansen's J. It is NaN if no instrument is to spare. Absorbed
        effects use up rows, which ``n`` does not count.
        """
        fit = fit_ols(_on_instruments(self.design, self.solution.resid), aliased="drop")
        overlap = fit.solution.orthonormal().T @ self.solution.orthonormal()
        U = np.linalg.qr(overlap, mode="complete").Q[:, self.k :]  # What the second stage left.
        z, under_null = fit.effects @ U, replace(fit.solution, resid=self.solution.resid)
        J = self.covariance.kind.estimate(fit.design, under_null).quadratic(U, z)
        n = fit.df_resid + fit.k
        J *= np.nan if self.exact else 1 if self.robust else n / fit.df_resid
        name = "Hansen's J test" if self.robust else "Sargan's test"
        return TestResult.from_chi2(f"{name} [{self.cov_name}]", J, len(z))

    def anderson_rubin(self, level: float = 0.95) -> ConfidenceSet:
        """The values b for which the instruments have no significant effect on ``y - b x``.

        It keeps its coverage however weak the instruments are, and so may be unbounded. With
        instruments to spare it may be empty, which is evidence that they disagree. Its ends are
        approximate where a two-way clustered covariance has negative variances set to 0.
        """
        x, q = self.design.X[:, -1], len(self.design.instrument_names)
        b, unit = self.solution.coef[-1], np.std(self.solution.resid) / np.std(x)
        # At b + t * unit, the test accepts if P(t) = limit * meat - z z' has no negative
        # eigenvalue. P is quadratic in t, so three regressions give it everywhere.
        P = []
        for t in (-1, 0, 1):
            design = _on_instruments(self.design, self.solution.resid - t * unit * x)
            fit = fit_ols(design, self.covariance.kind, "drop")
            U, z = _last_effects(fit, q)
            if len(self._stages) > 1 or self.exact or np.isnan(fit.covariance.quadratic(U, z)):
                raise DataError(
                    "The Anderson-Rubin set needs just one endogenous column, and standard errors "
                    "that can test all the instruments at once. Use fewer, or use fit.conf_int()."
                )
            divisor, df = fit.covariance.reference(U)
            limit = divisor * special.fdtri(len(z), df, check_level(level))
            P.append((limit * fit.covariance.middles(U) - np.outer(z, z)) / self.sigma**2)
        pieces = _where_positive(P[1], (P[2] - P[0]) / 2, (P[2] + P[0]) / 2 - P[1])
        return ConfidenceSet(tuple((float(b + unit * s), float(b + unit * t)) for s, t in pieces))

    @cached_property
    def _stages(self) -> list[Fit]:
        x = self.design.X[:, -len(self.design.endogenous) :]
        return [fit_ols(_on_instruments(self.design, c), self.covariance.kind, "drop") for c in x.T]


def _on_instruments(design: Design, y: np.ndarray) -> Design:
    """The design that regresses y on the controls and then the instruments."""
    controls = slice(-len(design.endogenous))
    wider = solving.with_columns(design, controls, design.instruments, design.instrument_names)
    return replace(wider, y=y, offset=None)


def _conditional_f(fit: IVFit, position: int) -> float:
    """The first-stage F of one endogenous column, once 2SLS has taken the others out of it."""
    d, j = fit.design, position - fit.design.intercept
    rest = solving.with_columns(d, np.arange(d.X.shape[1]) != j)
    rest = replace(rest, y=d.X[:, j], offset=None, endogenous=d.endogenous[:-1])
    part = fit_iv(rest, aliased="drop").solution.resid if rest.endogenous else rest.y
    stage = fit_ols(_on_instruments(d, part), fit.covariance.kind, "drop")
    F = _test_last("", stage, q := len(d.instrument_names)).statistic
    return F * stage.solution.kept[-q:].sum() / (stage.k - fit.k + 1)  # Each other x uses one up.


def _last_effects(fit: Fit, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """The directions that the last columns add to the others, and the effects along them."""
    first = fit.k - fit.solution.kept[-columns:].sum()
    return np.eye(fit.k)[:, first:], fit.effects[first:]


def _test_last(name: str, fit: Fit, columns: int) -> TestResult:
    test = fit.covariance.test(name, *_last_effects(fit, columns))
    return replace(test, statistic=np.inf, p=0.0) if fit.exact and fit.df_resid else test


def _where_positive(A: np.ndarray, B: np.ndarray, C: np.ndarray) -> list[tuple[float, float]]:
    """Where, in t, some matrix of the stack ``A + t B + t**2 C`` has no negative eigenvalue."""
    zero, one = 0 * A, 0 * A + np.eye(A.shape[1])
    # That can change only where the matrix is singular: at an eigenvalue of its companion pair.
    pairs = np.block([[zero, one], [-A, -B]]), np.block([[one, zero], [zero, C]])
    roots = np.concatenate(list(map(linalg.eigvals, *pairs)))
    pieces: list[tuple[float, float]] = []
    for low, high in pairwise([-np.inf, *np.unique(roots[np.isfinite(roots)].real), np.inf]):
        t = np.tan((np.arctan(low) + np.arctan(high)) / 2)  # A point between, even if infinite.
        if np.linalg.eigvalsh(A + t * B + t**2 * C)[:, 0].max() >= 0:
            pieces.append((pieces.pop()[0] if pieces and pieces[-1][1] == low else low, high))
    return pieces
