"""Ridge regression (chapter 15)."""

from typing import Any

import numpy as np

from linreg_lib.blocks import row_slices
from linreg_lib.models.folds import Folds, folded_design
from linreg_lib.models.penalised_fit import PenalisedFit
from linreg_lib.models.tuning import Tuning
from linreg_lib.solvers.precision import EPS
from linreg_lib.solvers.standard_form import StandardForm
from linreg_lib.solvers.svd import svd


def ridge(
    model: Any,
    data: Any = None,
    *,
    penalty: Any = None,
    weights: Any = None,
    intercept: bool = True,
    standardize: bool = True,
    folds: Folds = None,
    seed: int = 0,
) -> PenalisedFit:
    """Minimise ``RSS / (2 n) + penalty / 2 * sum(b**2)`` on scaled columns (chapter 15).

    The arguments are those of :func:`elastic_net`, but by default exact leave-one-out picks the
    penalty, holding the columns' scales and the product ``n * penalty`` fixed. That product is
    scikit-learn's ``alpha``.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.ridge("progression ~ bmi + bp", lr.datasets.load("diabetes"), penalty=1)
    >>> fit.coef.round(2).tolist()
    [-56.77, 4.53, 0.94]
    """
    design = folded_design(model, data, weights, intercept, folds)
    return PenalisedFit(Ridge(design, standardize, penalty, folds, seed))


class Ridge(Tuning):
    """Ridge at every penalty from one decomposition, ``Z = U diag(d) V'``."""

    l1_ratio = 0.0

    def solutions(self, problem: StandardForm, penalties: np.ndarray) -> np.ndarray:
        """Return ``b = V diag(d / (d^2 + penalty)) U'y``, a row for each penalty."""
        U, d, Vt = svd(problem)
        return (d / (d**2 + penalties[:, None]) * (problem.y @ U)) @ Vt

    def span(self) -> tuple[float, float]:
        """Bracket ``sigma^2 / (n b^2)``, the best penalty for a direction; ``|b| <= |y| / d``."""
        U, d, Vt = svd(self.problem)
        noise = max(self.noise((self.problem.y @ U / d) @ Vt, len(d)), 1e-6)
        return 1e3 * d.max() ** 2, (d.min() * noise) ** 2 / len(self.design.y) / 100

    def cross_validate(self) -> tuple[np.ndarray, np.ndarray]:
        """Unless folds were given, leave one out: row i's error is ``e_i / (1 - h_i)``."""
        if self.folds is not None:
            return super().cross_validate()
        (table,) = self.rows.blocks(slice(None), height=len(self.rows.y))
        problem, share = self.rows.standard_form(table), self.rows.w / self.rows.w.sum()
        U, d, _ = svd(problem)
        # First e and 1 - h of least squares. It fits some rows exactly (all, in wide data), and
        # there rounding noise, measured by the lengths of U's columns, must not swamp the penalty.
        fit, squares = problem.y @ U, U**2
        e, room = problem.y - U @ fit, 1 - share * problem.intercept - squares.sum(axis=1)
        exact = room < 1e-12 + 10 * np.abs(squares.sum(axis=0) - 1).sum()
        e[exact] = room[exact] = 0.0
        # The penalty gives back this share of each direction. A penalty of zero is a limit.
        penalties = np.maximum(self.grid, (EPS * d.min(initial=1.0)) ** 2)[:, None]
        lost = penalties / (d**2 + penalties)
        mean, square = np.zeros((2, len(penalties)))
        for at in row_slices(len(e), 1000):  # to stay in the cache
            errors = ((e[at] + (lost * fit) @ U[at].T) / (room[at] + lost @ squares[at].T)) ** 2
            mean += errors.sum(axis=1)  # the standard form has multiplied each by its row's share
            square += errors**2 @ (1 / share[at])
        return mean, np.sqrt(np.maximum(square - mean**2, 0) / (len(e) - 1))
