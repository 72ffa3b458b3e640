"""The bootstrap: pairs, residual and wild (chapter 13)."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from linreg_lib.design import DataError, check_choice, check_count, check_level, warn
from linreg_lib.inference import resampling
from linreg_lib.inference.guards import require_fit, require_residuals
from linreg_lib.models.estimate import Estimate
from linreg_lib.models.sandwich import HAC, read_kind

FEWEST_CLUSTERS = 5
FEWEST_IN_LEVEL, FEWEST_IN_LEVEL_CLUSTERED = 10, 5  # rows for each absorbed effect
BATCH_CELLS = 2**16  # draws are made in batches of about this many numbers, which fit the cache
RESULT_CELLS = 10**8  # the most draws times coefficients: 800 MB
LONG_JOB = 10**8  # draws times rows, above which progress is shown


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """The coefficients of many resamples, as :func:`bootstrap` returns them (chapter 13).

    Examples
    --------
    >>> import linreg_lib as lr
    >>> lr.bootstrap(lr.ols(range(10), [3, 1, 4, 1, 5, 9, 2, 6, 5, 3]), draws=500).draws.shape
    (500, 2)
    """

    name: str
    _fit: Estimate
    _draws: pd.DataFrame
    _margins: pd.DataFrame | None  # each wild draw's |t*| times the standard error

    @property
    def draws(self) -> pd.DataFrame:
        """A row for each resample and a column for each coefficient."""
        return self._draws.copy()

    @property
    def se(self) -> pd.Series:
        """The standard deviation of each coefficient's draws."""
        unit = self._draws.abs().max().replace(0, 1)  # so that squares cannot overflow
        return ((self._draws / unit).std() * unit).rename("se")

    def conf_int(self, level: float = 0.95) -> pd.DataFrame:
        """Confidence intervals, in columns ``lower`` and ``upper``.

        The wild bootstrap's are studentised: ``coef +/- c * se``, where ``c`` is the ``level``
        quantile of ``|t*|``. The others are percentiles of the draws. With ``G`` clusters those
        would be too close together, so they are taken further out, as far as the t distribution
        on ``G - 1`` degrees of freedom lies beyond the normal.
        """
        tail = (1 - check_level(level)) / 2
        if self._margins is not None:
            coef, margin = self._fit.coef, self._margins.quantile(level)
            return pd.DataFrame({"lower": coef - margin, "upper": coef + margin})
        if groups := self._fit.design.groups:
            G = groups[0].max() + 1
            tail = special.ndtr(special.stdtrit(G - 1, tail) * np.sqrt(G / (G - 1)))
        return self._draws.quantile([tail, 1 - tail]).set_axis(["lower", "upper"]).T

    def __repr__(self) -> str:
        method = "percentile" if self._margins is None else "studentised"
        title = f"{self.name}: {len(self._draws)} draws, 95% {method} intervals\n"
        table = pd.concat([self.se, self.conf_int()], axis=1)
        return title + table.to_string(max_rows=20, float_format="{:.6g}".format)


def bootstrap(fit: Estimate, draws: int = 2000, kind: str = "pairs", seed: int = 0) -> Bootstrap:
    """Estimate the sampling distribution of the coefficients by resampling (chapter 13).

    Parameters
    ----------
    fit : Estimate
        Its rows keep their weights. Its clusters stay together, and there must be five or more.
    draws : int
        The number of resamples. A long job shows its progress.
    kind : {"pairs", "residual", "wild"}
        ``"pairs"`` draws whole rows, or whole clusters, with replacement, and serves any model.
        The other two keep ``X``, and are for least squares. ``"residual"`` draws the errors from
        the residuals, so it assumes that they are independent with constant variance. ``"wild"``
        multiplies the residuals of each row, cluster or HAC window by a random weight.
    seed : int
        The same seed gives the same draws.

    Returns
    -------
    Bootstrap
        With ``draws``, ``se`` and ``conf_int()``. A draw is NaN where its resample cannot be
        fitted. A coefficient that rests on one row or cluster is NaN in every pairs or wild draw,
        as is one that most resamples cannot estimate.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ols(range(10), [0.3, 0.8, 2.4, 2.7, 4.4, 4.6, 6.5, 6.6, 8.1, 9.2])
    >>> lr.bootstrap(fit).conf_int().round(1).loc["x1"].tolist()
    [0.9, 1.1]
    """
    _require_supported(fit, check_choice(kind, list(resampling.SAMPLERS), "kind"))
    if check_count(draws, "draws", minimum=2) * fit.k > RESULT_CELLS:
        raise DataError(f"The limit is {RESULT_CELLS // fit.k:,} draws. A few thousand will do.")
    rng = np.random.default_rng(check_count(seed, "seed", minimum=0))
    values = _in_batches(resampling.SAMPLERS[kind](fit, rng), draws, fit.n + fit.k**2)

    # No resample can show the variation of a coefficient that one row or cluster determines.
    robust = fit.covariance
    if not fit.robust and kind != "residual":
        robust = read_kind("HC0").estimate(fit.design, fit.solution)
    values[..., robust.undetermined(fit.solution.to_coef) | ~fit.solution.kept] = np.nan
    lost = np.isnan(values[0]).sum(axis=0) * fit.solution.kept
    values[..., lost > draws / 2] = np.nan  # The rest are no fair sample of the resamples.
    if lost.any():
        warn(
            f"{fit.design.names[lost.argmax()]!r} is NaN in {lost.max()} of {draws} draws: a "
            "category is rare, a resample cannot be fitted, or it rests on one row or cluster. "
            "A standard error or interval uses the draws that are left, and needs half of them."
        )
    dependent = fit.design.groups or isinstance(fit.covariance.kind, HAC)
    name = f"{kind.title()} bootstrap" + (f", {fit.cov_name}" if dependent else "")
    coef, *margins = (pd.DataFrame(part, columns=fit.design.names) for part in values)
    return Bootstrap(name, fit, coef, margins[0] if margins else None)


def _in_batches(sample: Callable[[int], list[np.ndarray]], draws: int, cells: int) -> np.ndarray:
    size, batches = max(1, BATCH_CELLS // cells), []
    for done in range(0, draws, size):
        batches.append(sample(min(size, draws - done)))
        if draws * cells > LONG_JOB:
            progress = min(done + size, draws) / draws
            print(f"\rBootstrap: {progress:.0%}", end="\n" * (progress == 1), file=sys.stderr)
    return np.concatenate(batches, axis=1)


def _require_supported(fit: Estimate, kind: str) -> None:
    require_residuals(fit, "bootstrap")
    if kind != "pairs":
        require_fit(fit, f"bootstrap(kind={kind!r}), unlike kind='pairs',")
    groups, absorbed = fit.design.groups, fit.solution.absorbed
    # The copies of a row share a fixed effect, which fits them too well if its level is small.
    fewest = FEWEST_IN_LEVEL_CLUSTERED if groups else FEWEST_IN_LEVEL
    if absorbed and absorbed.rank_outside(groups) > max(1, fit.n / fewest):
        raise DataError(
            f"With under {fewest} rows for each absorbed effect, resamples that split "
            "their levels overstate the errors. Resample whole levels: use cov=lr.Cluster(name)."
        )
    if len(groups) == 2:
        raise DataError("A resample cannot keep two crossed groupings together. Cluster by one.")
    if (isinstance(fit.covariance.kind, HAC) and kind != "wild") or (groups and kind == "residual"):
        raise DataError(
            f"This fit's standard errors are {fit.cov_name}, but the {kind} bootstrap would treat "
            'its rows as independent. Use kind="wild", which keeps their dependence.'
        )
    units = fit.covariance.kind.units(fit.design) if fit.robust else ()
    if units and units[0].max() + 1 < FEWEST_CLUSTERS:
        raise DataError(
            f"With fewer than {FEWEST_CLUSTERS} clusters or periods there are too few different "
            "resamples for an interval to cover as often as it says. Use fit.conf_int()."
        )
