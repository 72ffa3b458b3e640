"""Split conformal prediction intervals for any fit (chapter 18)."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from linreg_lib.design import DataError, Design, check_finite, check_level, warn


@dataclass(frozen=True, eq=False)
class Conformal:
    """A fit, with its errors on the calibration rows.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> houses = lr.datasets.load("toy_houses")
    >>> lr.conformal(lr.ols("price ~ size", houses[:50]), houses[50:])
    Split conformal intervals for price, calibrated on 50 rows
    """

    fit: Any = field(repr=False)
    _scores: pd.Series

    @property
    def scores(self) -> pd.Series:
        """The absolute error of each calibration row."""
        return self._scores.copy()

    def half_width(self, level: float = 0.95) -> float:
        """The ``ceil((m + 1) * level)``-th smallest of the m scores."""
        level, m = check_level(level), len(self.scores)
        # In floating point 100 * 0.55 is a hair above 55, which must not round up to 56.
        rank = math.ceil((m + 1) * level * (1 - 1e-14))
        if rank > m:
            needed = max(math.ceil(level / (1 - level) * (1 - 1e-9)), m + 1)
            raise DataError(
                f"A level of {level:g} needs at least {needed} calibration rows, and there are "
                f"{m}. Set more rows aside, or lower the level to {m}/{m + 1} or less."
            )
        return float(np.partition(self.scores.to_numpy(), rank - 1)[rank - 1])

    def interval(self, new: Any, level: float = 0.95) -> pd.DataFrame:
        """Prediction intervals for the rows of ``new``: columns ``fit``, ``lower``, ``upper``."""
        half, centre = self.half_width(level), self.fit.predict(new)
        return pd.DataFrame({"fit": centre, "lower": centre - half, "upper": centre + half})

    def __repr__(self) -> str:
        response = self.fit.design.response
        return f"Split conformal intervals for {response}, calibrated on {len(self.scores)} rows"


def conformal(fit: Any, calibration: Any, y: Any = None) -> Conformal:
    """Calibrate prediction intervals on rows that the fit has not seen (chapter 18).

    The interval is the prediction plus or minus the ``ceil((m + 1) * level)``-th smallest of the
    m absolute calibration errors. If the calibration rows and a new row are exchangeable, it
    covers the new response with probability at least ``level``, however wrong the model. That
    is an average over rows, not a promise for each. Training weights play no part in it.

    Calibration rows that repeat training rows more often than chance explains are refused. A few
    repeats among many new rows, under other labels, cannot be told from coincidence.

    Parameters
    ----------
    fit : any of the library's fits
    calibration : DataFrame or array
        For a formula, a table that includes the response. Otherwise the predictors ``X``.
    y : Series or array, optional
        The response that goes with ``X``.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> houses = lr.datasets.load("toy_houses")
    >>> fit = lr.ols("price ~ size", houses[:50])
    >>> band = lr.conformal(fit, houses[50:99])
    >>> band.interval(houses[99:], level=0.9).round(-3).to_dict("records")
    [{'fit': 134000.0, 'lower': 114000.0, 'upper': 154000.0}]
    """
    design = getattr(fit, "design", None)
    if not isinstance(design, Design):
        raise DataError("lr.conformal needs a fit, such as the result of lr.ols or lr.ridge.")
    X, labels = design.encode(calibration)
    y = design.encode_response(calibration, y)
    errors = np.abs(y - fit.predict(calibration).to_numpy())
    keep = ~np.isnan(errors)
    if not keep.any():
        raise DataError("No calibration row is complete. Set aside rows without missing values.")
    if not keep.all():
        warn(f"Left out {np.sum(~keep)} of {len(y)} calibration rows with missing values.")
    check_finite(y[keep], design.response, labels[keep])
    train = np.column_stack([design.X, design.y])
    value = _number_values(np.vstack([train, np.column_stack([X, y])[keep]]))
    known, offered = pd.Series(value[: fit.n], design.rows), pd.Series(value[fit.n :], labels[keep])
    if (repeats := offered.isin(known).sum()) and _chance_of_repeats(known, offered) < 1e-3:
        raise DataError(
            f"{repeats} of the calibration rows are rows that the model was fitted to, so the "
            "intervals would be too narrow. Fit on one part of the data, calibrate on the rest."
        )
    return Conformal(fit, pd.Series(errors, labels, name="score")[keep])


def _chance_of_repeats(known: pd.Series, offered: pd.Series) -> float:
    """The least of three p-values for "the repeats are coincidences", as they are in coarse data.

    ``known`` and ``offered`` hold a number for each training and calibration row's values.
    """
    copies = np.bincount(np.append(known, offered))
    total, f = copies.sum(), len(known) / copies.sum()
    # Many values are in both sets. A random split puts one there with probability 1 - f^c - (1-f)^c
    # if it has c copies, and a share f of the rows are for training.
    split = (1 - f**copies - (1 - f) ** copies)[copies > 1]
    chances = [special.bdtrc(len(np.intersect1d(known, offered)) - 1, len(split), split.mean())]
    # Every value is a repeat. How often the training rows repeat each other gives the chance of
    # that, by Laplace's rule of succession.
    if offered.isin(known).all():
        twins, seen = known.duplicated(keep=False).sum(), np.arange(offered.nunique())
        chances.append(np.prod((twins + 1 + seen) / (len(known) + 2 + seen)))
    # Every row with a training row's label has its values too, as two rows taken at random may.
    labels = set(known.index)
    namesakes = [row for row in offered.items() if row[0] in labels]
    if set(namesakes) <= set(known.items()):
        chances.append((copies @ (copies - 1) / (total * (total - 1))) ** len(namesakes))
    return min(chances)


def _number_values(rows: np.ndarray) -> np.ndarray:
    """Give the same number to rows that agree to five digits, as a copy in float32 does."""
    from scipy import sparse, spatial

    distinct, value = np.unique(rows, axis=0, return_inverse=True)
    points = np.arcsinh(distinct / (np.abs(distinct).mean(axis=0) + 1e-300))
    gap, twin = spatial.KDTree(points).query(points, [2], p=np.inf, distance_upper_bound=1e-5)
    close = np.flatnonzero(np.isfinite(gap))
    links = sparse.coo_array((close + 1, (close, twin[close, 0])), shape=(len(points),) * 2)
    return sparse.csgraph.connected_components(links)[1][value.ravel()]
