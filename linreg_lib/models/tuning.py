"""What ridge, the lasso and the elastic net share: checks, a grid, and cross-validation on it."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, Design, check_flag
from linreg_lib.models.folds import Folds, make_splits, pool
from linreg_lib.solvers.standard_form import Rows, StandardForm, column_norms, shorten


class Tuning(ABC):
    """A model with every choice made but the penalty. Each result is computed when first used."""

    l1_ratio: float

    def __init__(
        self, design: Design, standardize: bool, penalty: Any, folds: Folds = None, seed: int = 0
    ) -> None:
        self.design, self.folds, self.seed = design, folds, seed
        self.one_standard_error = isinstance(penalty, str) and penalty == "1se"
        self.given = None if penalty is None or self.one_standard_error else _penalties(penalty)
        self.candidates = self.given if np.ndim(penalty) else None
        w, standardize = design.w / design.w.max(), check_flag(standardize, "standardize")
        self.rows = Rows(design.X, design.y, w, design.intercept, standardize, design.precision)
        self.problem = self.rows.standard_form(self.rows.short_table())
        # The standard error of a mean squared error takes fourth powers.
        sizes = np.append(column_norms(self.problem.Z), column_norms(self.problem.y[:, None]))
        for j in np.flatnonzero((sizes > 1e60) | ((sizes < 1e-60) & (sizes > 0))):
            raise DataError(
                f"{[*design.names[design.intercept :], design.response][j]!r} varies by about "
                f"{sizes[j]:.0e}, and a penalised fit needs 1e-60 to 1e60. Change its units."
            )

    @abstractmethod
    def solutions(self, problem: StandardForm, penalties: np.ndarray) -> np.ndarray:
        """Return a row of scaled slopes for each falling penalty, as far as they are certified."""

    @abstractmethod
    def span(self) -> tuple[float, float]:
        """Return a penalty that leaves an empty model, and one that does practically nothing."""

    def solve(self, problem: StandardForm, penalties: np.ndarray) -> np.ndarray:
        """Return the solutions. The default grid may be cut short; penalties asked for may not."""
        b = self.solutions(problem, penalties)
        if len(b) < len(penalties) and (self.candidates is not None or not len(b)):
            raise DataError(
                f"At a penalty of {penalties[len(b)]:.3g} the columns are too nearly dependent to "
                "meet the optimality conditions. Use a larger penalty, or lr.ridge."
            )
        return b

    def table(self, penalties: np.ndarray, b: np.ndarray | None = None) -> pd.DataFrame:
        """Return coefficients in the data's units, a row for each penalty; ``b`` if it is known."""
        b = self.solve(self.problem, penalties) if b is None else b
        first, means = int(self.design.intercept), self.rows.origin + self.problem.shift
        coef = np.empty((len(b), len(self.design.names)))
        slopes = np.divide(b, self.problem.scale, out=coef[:, first:])
        coef[:, :first] = (means[-1] - slopes @ means[:-1])[:, None]
        index = pd.Index(penalties[: len(coef)], name="penalty", copy=True)
        return pd.DataFrame(coef, index, self.design.names, copy=False)

    def noise(self, b: np.ndarray, rank: int) -> float:
        """Return the size of the residuals of ``b`` beside that of y; 1 if no rows are to spare."""
        Z, y, spare = self.problem.Z, self.problem.y, len(self.rows.y) > rank + self.rows.intercept
        return float(np.linalg.norm(y - Z @ b) / np.linalg.norm(y)) if spare else 1.0

    @cached_property
    def grid(self) -> np.ndarray:
        """Falling penalties, evenly spaced in their logarithm, whatever the data's units."""
        if self.candidates is not None:
            return self.candidates
        if not (self.problem.y @ self.problem.Z).any():  # every penalty gives the empty model
            return np.ones(1)
        top, bottom = self.span()
        decades = max(np.log10(top / bottom), 1.0)
        return top * 10 ** np.linspace(0, -decades, max(100, int(8 * decades)))

    def cross_validate(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean squared error of the folds along the grid, and its standard error."""
        rows, n = self.rows, len(self.design.y)
        splits = list(make_splits(self.folds, self.design, self.seed))
        held = [rows.short_table(test) for _, test in splits]
        once = (np.bincount(np.concatenate([test for _, test in splits]), minlength=n) == 1).all()
        errors = []
        for f, (train, test) in enumerate(splits):
            others = once and len(train) + len(test) == n  # it trains on all the other folds
            table = np.vstack(held[:f] + held[f + 1 :]) if others else rows.short_table(train)
            fold = rows.standard_form(shorten(table))
            errors.append(fold.squared_errors(self.solve(fold, self.grid), held[f]))
        reach = min(map(len, errors))
        return pool([e[:reach] for e in errors], [rows.w[test].sum() for _, test in splits])

    @cached_property
    def cv(self) -> pd.DataFrame:
        """The result of `cross_validate`, by penalty."""
        if len(self.design.y) < 2:
            raise DataError("One row is too few to cross-validate. Give a number: penalty=1.0.")
        mse, se = self.cross_validate()
        return pd.DataFrame({"mse": mse, "se": se}, pd.Index(self.grid[: len(mse)], name="penalty"))

    def best(self, one_standard_error: bool) -> float:
        """Return the penalty of least error, or the largest within a standard error of that."""
        mse, se = self.cv.to_numpy().T
        slack = np.nan_to_num(se[mse.argmin()]) if one_standard_error else 0.0
        return float(self.grid[np.argmax(mse <= mse.min() + slack)])


def _penalties(values: Any) -> np.ndarray:
    """Return the distinct penalties, falling."""
    try:
        array = np.atleast_1d(values)
    except ValueError:  # ragged
        array = np.zeros(0)
    numbers = array.dtype.kind in "iuf" and array.ndim == 1 and array.size
    if not (numbers and ((array >= 0) & (array < np.inf)).all()):
        raise DataError(f"A penalty must be a finite number, 0 or more, not {values!r}.")
    return np.unique(array.astype(float))[::-1]
