"""The result of ridge, the lasso, the elastic net or the minimum-norm fit."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from linreg_lib.design.hints import HINTS
from linreg_lib.models.tuning import Tuning

# What a least-squares fit offers for inference, or lends to the functions that do it.
_INFERENCE = {"se", "t", "p", "cov", "conf_int", "interval", "f_test", "summary", "solution"}


class PenalisedFit:
    """A fitted penalised model (chapters 15 and 16). It offers no standard errors or p-values.

    If the penalty was given as a number, ``path``, ``cv`` and ``plot()`` are worked out on the
    default grid when first used.

    Attributes
    ----------
    penalty, l1_ratio : float
        The penalty at which ``coef`` was fitted, and the lasso's share of it.
    n, dropped, design
        The number of observations used, the labels of the rows left out, and the checked data.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> fit = lr.lasso("progression ~ .", lr.datasets.load("diabetes"))
    >>> fit.cv.columns.tolist(), fit.penalty < fit.penalty_1se
    (['mse', 'se'], True)
    """

    def __init__(self, tuning: Tuning) -> None:
        self._tuning, self.design, self.l1_ratio = tuning, tuning.design, tuning.l1_ratio
        given = tuning.given if tuning.candidates is None else None
        self.penalty = tuning.best(tuning.one_standard_error) if given is None else float(given[0])
        self._coef = tuning.table(np.array([self.penalty])).to_numpy()[0]
        self.n, self.dropped = len(self.design.y), self.design.dropped.copy()

    @property
    def penalty_1se(self) -> float:
        """The largest penalty whose error is within one standard error of the least."""
        return self._tuning.best(one_standard_error=True)

    @property
    def coef(self) -> pd.Series:
        """The coefficients by term, in the data's own units."""
        return pd.Series(self._coef, list(self.design.names), name="coef", copy=True)

    @property
    def path(self) -> pd.DataFrame:
        """The coefficients, with a row for each penalty of the grid and a column for each term."""
        return self._tuning.table(self._tuning.grid)

    @property
    def scale(self) -> pd.Series:
        """What each column was divided by: the penalty acts on ``coef * scale``."""
        names = list(self.design.names[self.design.intercept :])
        return pd.Series(self._tuning.problem.scale, names, name="scale", copy=True)

    @property
    def cv(self) -> pd.DataFrame:
        """By penalty, the cross-validated mean squared error ``mse`` and its standard error."""
        return self._tuning.cv.copy().set_axis(self._tuning.cv.index.copy(deep=True))

    @property
    def fitted(self) -> pd.Series:
        """The fitted values, labelled as the rows of the data."""
        values = self.design.linear_predictor(self._coef, self.design.X)
        return pd.Series(values, self.design.rows.copy(), name="fitted")

    @property
    def resid(self) -> pd.Series:
        """The residuals, ``y - fitted``, not multiplied by any weights."""
        return (self.design.y - self.fitted).rename("resid")

    def predict(self, new: Any) -> pd.Series:
        """Predict one value for each row of ``new``: NaN where an input is missing."""
        X, index = self.design.encode(new)
        values = pd.Series(self.design.linear_predictor(self._coef, X), index)
        # Some BLAS libraries skip a column whose coefficient is zero, and with it any NaN.
        return values.mask(np.isnan(X).any(axis=1)).rename(self.design.response)

    def plot(self) -> Any:
        """Draw the coefficient path and the cross-validation curve, and return the figure."""
        from linreg_lib.report.penalty_plots import penalty_plots

        return penalty_plots(self)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self):
            raise AttributeError(f"A fit never changes. Fit the model again for another {name}.")
        super().__setattr__(name, value)

    if not TYPE_CHECKING:  # or a type checker would accept every misspelt attribute

        def __getattr__(self, name: str) -> Any:
            if name in _INFERENCE:
                raise AttributeError(
                    f"A penalised fit has no .{name}: the penalty biases the coefficients, so the "
                    "usual standard errors, p-values and intervals would be wrong. For tests, "
                    "choose terms on some rows and fit lr.ols on the others (chapter 18). For "
                    "prediction intervals use lr.conformal. print(fit) lists the coefficients."
                )
            raise AttributeError(f"This fit has no {name!r}. {HINTS.get(name, '')}".strip())

    def __repr__(self) -> str:
        pure = {0.0: "Ridge" if self.penalty else "Minimum-norm", 1.0: "Lasso"}
        method = pure.get(self.l1_ratio, f"Elastic net (l1_ratio = {self.l1_ratio:g})")
        slopes = self._coef[self.design.intercept :]
        return (
            f"{method} fit of {self.design.response}: n = {self.n}, penalty = {self.penalty:.4g}, "
            f"{np.count_nonzero(slopes)} of {len(slopes)} slopes are not zero\n"
            + self.coef.to_frame().to_string(max_rows=20, float_format="{:.6g}".format)
        )
