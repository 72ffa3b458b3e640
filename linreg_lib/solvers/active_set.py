"""Certified solutions of the lasso and the elastic net (chapter 16).

``b`` minimises ``|y - Zb|^2 / 2 + l1 |b|_1 + l2 |b|^2 / 2`` exactly when the correlations
``c = Z'(y - Zb) - l2 b`` satisfy ``c_j = l1 sign(b_j)`` where ``b_j`` is not zero, and
``|c_j| <= l1`` elsewhere. Nothing leaves this module without passing that test.
"""

from collections.abc import Iterator

import numpy as np

from linreg_lib.solvers.homotopy import follow_path, interpolate
from linreg_lib.solvers.precision import EPS
from linreg_lib.solvers.standard_form import column_norms
from linreg_lib.solvers.triangular import back_solve, cholesky, forward_solve

TOLERANCE = 1e-8
FEW_COLUMNS = 40  # With more, some sign changes at nearly every penalty of a grid.


class _NotOptimal(ArithmeticError):
    """The optimality conditions could not be met in 64-bit arithmetic."""


def solve_sparse(
    Z: np.ndarray,
    y: np.ndarray,
    penalties: np.ndarray,
    l1_ratio: float,
    path: tuple[np.ndarray, np.ndarray] | None = None,
) -> np.ndarray:
    """The solutions at falling penalties, one to a row, ending before any that fails the test.

    ``path`` is the result of `exact_path`, if that is already known.
    """
    if not Z.shape[1]:
        return np.zeros((len(penalties), 0))
    if l1_ratio == 1:
        if path is None or path[0].min(initial=np.inf) > penalties[-1]:
            path = follow_path(Z, y, penalties[-1])
        rows = interpolate(*path, penalties)
        return _mend(Z, y, penalties, rows, list(_failures(Z, y, penalties, rows)))
    # The elastic net's path is curved, so each solution starts from the one before. Where they
    # are far apart, unreported ones in between keep the active set from swinging wildly.
    norms, b = column_norms(Z), np.zeros(Z.shape[1])
    rows, reached = np.zeros((len(penalties), len(b))), np.abs(y @ Z).max() / l1_ratio
    i = 0
    while i < len(penalties):
        penalty = penalties[i]
        try:
            while penalty and (reached := reached / 2) > penalty:
                b = _descend(Z, y, norms, b, reached * l1_ratio, reached * (1 - l1_ratio))
            rows[i] = b = _descend(Z, y, norms, b, penalty * l1_ratio, penalty * (1 - l1_ratio))
        except _NotOptimal:
            return rows[:i]
        i += 1
        if len(b) <= FEW_COLUMNS:
            more = _coast(Z, y, b, penalties[i:], l1_ratio)
            rows[i : i + len(more)] = more
            i += len(more)
        b, reached = rows[i - 1], penalties[i - 1]
    return rows


def _coast(
    Z: np.ndarray, y: np.ndarray, b: np.ndarray, penalties: np.ndarray, l1_ratio: float
) -> np.ndarray:
    """The solutions at the next penalties, for as long as they keep the signs of ``b``.

    With the signs known the problem is a ridge regression, so one decomposition serves them all.
    """
    free = np.flatnonzero(b)
    A = Z[:, free]
    squares, V = np.linalg.eigh(A.T @ A)
    # Along a direction with almost no curvature, rounding would decide the answer.
    least = TOLERANCE * squares.max(initial=0.0) - squares.min(initial=np.inf)
    penalties = penalties[penalties * (1 - l1_ratio) > least]
    l1, l2 = penalties * l1_ratio, penalties[:, None] * (1 - l1_ratio)
    rows = np.zeros((len(penalties), len(b)))
    rows[:, free] = (y @ A - l1[:, None] * np.sign(b[free])) @ V / (squares + l2) @ V.T
    return rows[: next(_failures(Z, y, l1, rows, l2), None)]


def exact_path(Z: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lasso's knots and solutions, down to a penalty of zero or as far as can be certified.

    Nearly dependent columns make the coefficients explode as the penalty vanishes. The path
    ends before merely rounding them could break the optimality conditions.
    """
    if not Z.shape[1]:
        return np.zeros(1), np.zeros((1, 0))
    for screen in (True, False):  # a lost bet would leave knots out, so is not just mended
        knots, rows = follow_path(Z, y, screen=screen)
        rounding = 8 * EPS * np.maximum.accumulate(np.abs(rows) @ column_norms(Z))
        count = np.count_nonzero(rounding <= TOLERANCE * np.linalg.norm(y))
        knots, rows = knots[:count], rows[:count]
        if not (failures := list(_failures(Z, y, knots, rows))):
            break
    rows = _mend(Z, y, knots, rows, failures)
    return knots[: len(rows)], rows


def _failures(
    Z: np.ndarray, y: np.ndarray, l1: np.ndarray, rows: np.ndarray, l2: np.ndarray | float = 0.0
) -> Iterator[int]:
    """Which rows are not solutions, given an ``l1`` for each and perhaps a column of ``l2``."""
    norms = column_norms(Z)
    used = np.flatnonzero(rows.any(axis=0))
    b, bound = rows[:, used], l1[:, None]
    c = (y - b @ Z[:, used].T) @ Z
    size = np.abs(c[:, used] - l2 * b - bound * np.sign(b)) + bound * (b != 0)
    c = np.abs(c, out=c)
    c[:, used] = size
    for i in np.flatnonzero(~(c.max(axis=1) <= (1 + TOLERANCE) * l1)):
        if not (c[i] - l1[i] <= _allowance(y, norms, rows[i], l1[i])).all():
            yield int(i)


def _mend(
    Z: np.ndarray, y: np.ndarray, penalties: np.ndarray, rows: np.ndarray, failures: list[int]
) -> np.ndarray:
    for i in failures:
        try:
            rows[i] = _descend(Z, y, column_norms(Z), rows[i], penalties[i], 0.0)
        except _NotOptimal:
            return rows[:i]
    return rows


def _allowance(y: np.ndarray, norms: np.ndarray, b: np.ndarray, l1: float) -> np.ndarray:
    """How far a correlation may be from its condition: 1e-8 of the penalty.

    Near a penalty of zero that is less than the effect of rounding ``b``, which is allowed
    instead, but never beyond 1e-8 of the largest correlation that the column could have.
    """
    size = np.linalg.norm(y)
    rounding = min(8 * EPS * (size + np.abs(b) @ norms), TOLERANCE * size)
    return np.maximum(TOLERANCE * l1, rounding * norms)


def _descend(
    Z: np.ndarray, y: np.ndarray, norms: np.ndarray, b: np.ndarray, l1: float, l2: float
) -> np.ndarray:
    """From ``b``, alternately solve for the active coefficients and admit violators."""
    for _ in range(200 + 20 * min(Z.shape)):
        c = (y - Z @ b) @ Z - l2 * b
        signs = np.sign(b)
        excess = np.abs(c - l1 * signs) - l1 * (b == 0) - _allowance(y, norms, b, l1)
        if excess.max() <= 0:
            return b
        if not (excess[b != 0] > 0).any():
            worst = np.argsort(-excess)[: 5 + np.count_nonzero(b)]
            worst = worst[excess[worst] > 0]
            signs[worst] = np.sign(c[worst])
        b = _step(Z, norms, b, signs, c - l1 * signs, l2)
    raise _NotOptimal


def _step(
    Z: np.ndarray, norms: np.ndarray, b: np.ndarray, signs: np.ndarray, pull: np.ndarray, l2: float
) -> np.ndarray:
    """Lower the objective by a Newton step that changes no sign; ``pull`` is minus the gradient."""
    free = np.flatnonzero(signs)
    while True:
        columns, start = Z[:, free], b[free]
        move = _newton(columns, norms[free], pull[free], l2)
        backward = move * signs[free] < 0
        stuck = backward & (start == 0)
        if not stuck.any():
            break
        free = free[~stuck]
    reach = np.full(len(free), np.inf)  # the step length at which each coefficient hits zero
    reach[backward] = -start[backward] / move[backward]
    first = min(reach.min(initial=np.inf), 1.0)
    # Stopping at the first zero always descends. Going further, with each coefficient held at
    # zero once it gets there, often does too, and drops many columns at once.
    for length in (1.0, 0.25, 0.05, first):
        change = np.where(reach <= max(length, first), -start, max(length, first) * move)
        curvature = np.sum((columns @ change) ** 2) + l2 * change @ change
        if length <= first or pull[free] @ change > curvature / 2:
            break
    b = b.copy()
    b[free] += change
    return b


def _newton(Z: np.ndarray, norms: np.ndarray, pull: np.ndarray, l2: float) -> np.ndarray:
    """Solve ``(Z'Z + l2 I) move = pull``."""
    m, k = Z.shape
    if k > m and l2 > 1e-11 * norms @ norms:  # Woodbury's identity needs only an m x m system
        return (pull - np.linalg.solve(Z @ Z.T + l2 * np.eye(m), Z @ pull) @ Z) / l2
    R = cholesky(Z.T @ Z + l2 * np.eye(k), 1e-10 * norms**2)
    if R is None:
        # With dependent columns the trace of ridge gives a very long move that leaves the fit
        # alone and lowers the penalty, until a redundant coefficient reaches zero.
        ridge = np.diag(np.sqrt(l2 + (1e-11 * norms) ** 2))
        R = np.asarray(np.linalg.qr(np.vstack([Z, ridge]), mode="r"))
    return back_solve(R, forward_solve(R, pull))
