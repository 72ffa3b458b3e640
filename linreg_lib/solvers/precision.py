"""Residuals and gradients in more than double precision, from ordinary matrix products.

A float holds 53 bits, so the product of two 26-bit numbers is exact, and so is a sum of such
products if all lie on one grid. We therefore split each number into a *head*, rounded to a
coarse grid, and the small *tail* that remains. Heads multiply without error. Only products
with a tail are rounded, and they are thousands to millions of times smaller.
"""

import math
from typing import Any

import numpy as np

from linreg_lib.blocks import row_blocks

EPS = 2.0**-52  # The gap between 1 and the next float.
ROUNDING = 2 * EPS  # The relative error of data that a few operations have produced.
ROUNDER = 1.5 * 2**26  # Leaves a head of 26 bits: see `split`.


def power_of_two(x: Any) -> Any:
    """Return the next power of two above ``abs(x)``, a scale that divides without rounding."""
    return np.ldexp(1.0, np.frexp(x)[1])


def split(x: Any, M: Any) -> tuple[Any, Any]:
    """Return the head and tail of x, on the grid that M sets: about ``2**-52 * M``.

    M is so large that adding it pushes all but the leading bits of x off the end of the float.
    With `ROUNDER` times a power of two above them, many numbers share one grid.

    >>> head, tail = split(np.pi, ROUNDER * 4)
    >>> head * 2**24, head + tail == np.pi
    (52707179.0, True)
    """
    head = (x + M) - M
    return head, x - head


def precise_residuals(
    factor: Any, y: np.ndarray, coef: np.ndarray, r_spread: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return ``r = u - Z @ coef`` and ``Z'Wr``, each as if computed with extra digits.

    `r_spread` bounds the length of r. Grids set by the lengths of the columns keep even a sum
    over all the rows exact, by the Cauchy-Schwarz inequality.
    """
    unit, w = power_of_two(factor.spread), factor.weights
    M, M_r = ROUNDER * unit, ROUNDER * power_of_two(r_spread)
    centre = M - (M - factor.centre)  # The nearest point of the grid.
    moved, rounder = centre - factor.centre, M - centre
    b = np.append(-coef, 1.0)  # Now r = [Z, u] @ b, and every term needs the same grid.
    b_head, b_tail = split(b, ROUNDER * power_of_two(factor.spread @ np.abs(b)) / unit)

    resid, exact, small = np.empty(len(y)), np.zeros(len(b)), np.zeros(len(b))
    for rows, tail in row_blocks(factor.X, y, factor.intercept, 0 * centre):
        head = tail + rounder  # This is `split`, in place. Centring first would round.
        head -= rounder
        tail -= head
        head -= centre  # Exact, since both lie on the grid.
        high, low = head @ b_head, head @ b_tail + tail @ b + moved @ b
        r = np.add(high, low, out=resid[rows])
        if w is not None:
            high, low, r = w[rows] * high, w[rows] * low, w[rows] * r
        r_head = (r + M_r) - M_r
        exact += r_head @ head
        small += (high - r_head + low) @ head + r @ tail
    gradient = exact + small
    return resid, (gradient + moved * gradient[0])[:-1]


def exact_dot(a: np.ndarray, b: np.ndarray) -> float:
    """Return a dot product that is rounded only once.

    >>> exact_dot(np.array([1 + 2**-30, -1.0]), np.array([1 - 2**-30, 1.0])) == -(2**-60)
    True
    """
    (p, q), (r, s) = split(a, 2.0**27 * a), split(b, 2.0**27 * b)
    return math.fsum(np.concatenate([p * r, p * s, q * r, q * s]))
