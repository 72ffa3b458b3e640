"""The functions that a formula may call. Most are NumPy's or formulaic's own.

A function with a ``_state`` argument learns from the training rows (a mean, some knots), keeps
what it learnt in that dict, and uses it again on new rows. The dict starts with what the function
may need to know: whether the rows are a ``fold``, whether the model already spans a ``constant``,
and for a lag the rows' ``index``, whether they are a ``panel``, and where to note their ``times``.
"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from formulaic import transforms as engine
from formulaic.transforms.contrasts import Contrasts

from linreg_lib.design.checks import check_count, check_size, listing, quote
from linreg_lib.design.columns import as_labels, codes_among, read_column
from linreg_lib.design.rows import time_order


def C(values: Any, contrast: Any = None, *, levels: Any = None, _state: dict) -> pd.Categorical:
    """``C(g)``: treat values as categories, optionally with a contrast or an order of levels."""
    if not isinstance(values, pd.Categorical):
        values = as_labels(read_column(pd.Series(values), "C()"), "C()")
    _state["contrast"] = contrast() if isinstance(contrast, type) else contrast
    if not isinstance(_state["contrast"], Contrasts | None):
        raise ValueError("choose a reference level with C(g, Treatment('level'))")
    if levels is None:
        return values
    codes = codes_among(values, levels := list(levels), "C()")
    if codes.min() < 0:
        raise ValueError(f"{quote(values[codes.argmin()])} is not among {listing(levels)}")
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype=object))


def scale(x: Any, center: Any = True, scale: Any = True, ddof: int = 1, *, _state: dict) -> Any:
    """``scale(x)``: subtract the mean and divide by the standard deviation, unless that is 0."""
    if np.ndim(center) or np.ndim(scale):
        raise ValueError("it takes one column, so write scale(x) + scale(z)")
    constant = scale is True and np.ptp(np.asarray(x)) == 0
    return engine.scale(x, center, False if constant else scale, ddof, _state=_state)


def poly(x: Any, degree: int = 1, raw: bool = False, *, _state: dict) -> pd.DataFrame:
    """``poly(x, 3)``: polynomials of degree 1 to 3 that are orthonormal on the training rows."""
    check_size(len(x), check_count(degree, "the degree"))
    if "usable" not in _state:
        # d distinct values determine only d - 1 polynomials. Any more would be rounding noise,
        # scaled up to look real, so they are 0 and the model says that it cannot estimate them.
        _state["usable"] = degree if raw else min(degree, len(pd.unique(x)) - 1)
    basis = np.zeros((len(x), degree), order="F")
    basis[:, : _state["usable"]] = engine.poly(np.asarray(x), _state["usable"], raw, _state=_state)
    return pd.DataFrame(basis, columns=range(1, degree + 1), copy=False)


def _bounds(x: Any, knots: Any, low: Any, high: Any, fold: bool) -> tuple[float, float]:
    """A spline's range. A fold's rows may stop short of a knot, and then it reaches further."""
    low, high = np.min(x) if low is None else low, np.max(x) if high is None else high
    if outside := [knot for knot in knots if not low < knot < high]:
        if not fold:
            raise ValueError(f"use only knots strictly between {low:g} and {high:g}")
        margin = (high - low or 1) / 100
        return min(low, min(outside) - margin), max(high, max(outside) + margin)
    return low, high if high > low else low + 1


def bs(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    degree: int = 3,
    include_intercept: bool = False,
    lower_bound: float | None = None,
    upper_bound: float | None = None,
    *,
    _state: dict,
) -> pd.DataFrame:
    """``bs(x, df=6)``: B-splines, which continue along their tangents outside the training range.

    The data say nothing out there. A straight line, as a natural spline draws, is the mildest
    smooth guess: continuing the last cubic would magnify its noise with the cube of the distance.
    """
    from scipy.interpolate import BSpline

    x = np.asarray(x)
    if "t" not in _state:
        if df is not None and knots is not None:
            raise ValueError("give either df or knots")
        knots = [] if knots is None else sorted(knots)
        low, high = _bounds(x, knots, lower_bound, upper_bound, _state["fold"])
        if df is not None:
            check_size(max(len(x), check_count(df, "df", degree + include_intercept)), df)
            shares = np.linspace(0, 1, df - degree - include_intercept + 2)
            inside = x[(low <= x) & (x <= high)]
            knots = np.quantile(inside, shares)[1:-1]
            if (np.diff([low, *knots, high]) <= 0).any():  # ties, as where x was capped
                knots = np.quantile(np.unique([low, *inside, high]), shares)[1:-1]
        _state["t"] = np.pad([low, *knots, high], degree, mode="edge").astype(float)
    t = _state["t"]
    spline, inside = BSpline(t, np.eye(len(t) - degree - 1), degree), np.clip(x, t[0], t[-1])
    basis, beyond = spline(inside), np.flatnonzero(x != inside)
    basis[beyond] += (x - inside)[beyond, None] * spline(inside[beyond], nu=1)
    return pd.DataFrame(basis, copy=False).iloc[:, 1 - include_intercept :]


def _cubic_spline(
    cyclic: bool,
    x: Any,
    df: int | None = None,
    knots: Any = None,
    lower_bound: float | None = None,
    upper_bound: float | None = None,
    constraints: Any = None,
    *,
    _state: dict,
) -> pd.DataFrame:
    """``cr(x, df=4)``, a natural cubic spline; and ``cc``, which repeats after its period."""
    if cyclic and None in (lower_bound, upper_bound):
        raise ValueError("give the period, as in cc(month, df=5, lower_bound=0, upper_bound=12)")
    check_size(max(len(x), df or 0), df or 0)
    if knots is not None and "knots" not in _state:
        lower_bound, upper_bound = _bounds(x, knots, lower_bound, upper_bound, _state["fold"])
    if constraints is None and _state["constant"]:
        constraints = "center"  # or else the columns sum to one, and repeat the constant
    spline = engine.cyclic_cubic_spline if cyclic else engine.natural_cubic_spline
    basis = spline(np.asarray(x), df, knots, lower_bound, upper_bound, constraints, _state=_state)
    return pd.DataFrame(dict(basis))


def lag(x: pd.Series, k: int = 1, by: Any = None, time: Any = None, *, _state: dict) -> pd.Series:
    """``lag(x, k)``: the value k periods earlier, within each group ``by``; missing if absent.

    The periods are the whole numbers or dates in ``time``, or else the index's dates, or else the
    rows. Rows cannot serve in a panel, where the row before may be another unit's, without ``by``.
    """
    if isinstance(by, str) or isinstance(time, str):
        raise ValueError("name columns without quotes, as in lag(x, by=firm, time=year)")
    groups = np.zeros(len(x), dtype=int) if by is None else pd.factorize(by)[0]
    periods = time_order(_state["index"] if time is None else pd.Index(time))
    if periods is None and time is not None:
        periods = np.asarray(time, dtype=float)
    elif periods is None:
        if by is None and _state["panel"]:
            raise ValueError("name the units and the time, as in lag(x, by=firm, time=year)")
        periods = x.groupby(groups).cumcount().to_numpy()
    if (periods % 1 > 0).any():
        raise ValueError("time must count periods in whole numbers")
    if time is not None and _state["times"] is not None:
        _state["times"].append(periods)
    known = (groups >= 0) & ~np.isnan(periods)
    now = pd.MultiIndex.from_arrays([groups[known], periods[known]])
    if not now.is_unique:
        raise ValueError("several rows have the same time. Name their groups, as in by=firm")
    earlier = pd.MultiIndex.from_arrays([groups, periods - check_count(k, "the lag")])
    return x[known].set_axis(now).reindex(earlier).set_axis(x.index)


def diff(x: pd.Series, k: int = 1, by: Any = None, time: Any = None, *, _state: dict) -> pd.Series:
    """``diff(x)``: the change since the period before, ``x - lag(x)``."""
    return x.astype(float) - lag(x.astype(float), k, by, time, _state=_state)


LEARNERS: dict[str, Any] = {"C": C, "scale": scale, "poly": poly, "bs": bs}
LEARNERS |= {"center": engine.center, "standardize": partial(scale, ddof=0)}
LEARNERS |= {"cr": partial(_cubic_spline, False), "cc": partial(_cubic_spline, True)}
SHIFTS = {"lag": lag, "diff": diff}
_NUMPY = ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")
FUNCTIONS = {"I": engine.identity, **LEARNERS, **SHIFTS, **{f: getattr(np, f) for f in _NUMPY}}
# Names that are not looked for among the columns: anywhere, and among the options of C().
CONSTANTS = {"np": np, "float": float, "int": int}
_CONTRASTS = ("contr", "Treatment", "Sum", "Helmert", "Diff", "Poly")
CONTRASTS = {name: engine.TRANSFORMS[name] for name in _CONTRASTS}
