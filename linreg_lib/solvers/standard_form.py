"""Put a penalised problem in the form that its solvers expect.

Centring removes the intercept, and multiplying row i by ``sqrt(w_i / sum(w))`` removes the
weights and the divisor n. What is left is ``|y - Z b|^2 / 2`` plus the penalty on ``b``.
"""

from dataclasses import dataclass

import numpy as np

from linreg_lib.blocks import column_squares
from linreg_lib.solvers.precision import EPS


@dataclass(frozen=True)
class StandardForm:
    """Centred, scaled data, and what is needed to undo both."""

    Z: np.ndarray
    y: np.ndarray
    x_mean: np.ndarray
    y_mean: float
    scale: np.ndarray
    y_spread: float
    intercept: bool
    shortened: bool = False

    def original_units(self, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Intercepts and slopes for solutions ``b``, one to a row."""
        slopes = b / self.scale
        return self.y_mean - slopes @ self.x_mean, slopes

    def predict(self, b: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Predictions for the rows of ``X``, a column for each row of ``b``."""
        return self.y_mean + (X - self.x_mean) @ (b / self.scale).T


def column_norms(Z: np.ndarray) -> np.ndarray:
    """The length of each column, even where its square would overflow or vanish."""
    norms = np.sqrt(column_squares(Z))
    extreme = (norms < 1e-140) | (norms > 1e140)
    if extreme.any():
        norms[extreme] = np.hypot.reduce(Z[:, extreme], axis=0, initial=0.0)
    return norms


def standard_form(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, intercept: bool, standardize: bool
) -> StandardForm:
    """Centre (given an intercept), weight and scale. A constant column becomes zeros."""
    share = weights / weights.sum()
    Z, x_mean = _centre(X, share) if intercept else (X.copy(order="K"), np.zeros(X.shape[1]))
    y, y_mean = _centre(y, share) if intercept else (y, 0.0)
    root = np.sqrt(share)
    Z *= root[:, None]
    spread = column_norms(Z)
    constant = spread <= 2 * EPS * np.abs(x_mean)
    Z[:, constant] = 0.0
    scale = np.where(constant | (not standardize), 1.0, spread)
    if standardize:
        Z *= 1 / scale
    y = root * y
    return StandardForm(Z, y, x_mean, float(y_mean), scale, column_norms(y[:, None])[0], intercept)


def _centre(values: np.ndarray, share: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # Subtracting a row first is exact for a constant column, and for timestamps and the like.
    origin = values[share.argmax()]
    centred = values - origin
    mean = np.einsum("i,i...", share, centred)  # BLAS threads would slow the next write
    centred -= mean
    return centred, origin + mean
