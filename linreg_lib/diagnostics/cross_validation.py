"""Estimate any model's error on new data by cross-validation (chapter 14)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design import DataError, Design, build_design, split_design
from linreg_lib.models.estimate import Estimate
from linreg_lib.models.folds import Folds, TimeFolds, fold_labels, make_splits, pool
from linreg_lib.models.glm import GLMFit, glm
from linreg_lib.models.iv import iv
from linreg_lib.models.ols import ols
from linreg_lib.models.sandwich import Sandwich, read_kind
from linreg_lib.models.solving import solve


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """What :func:`cross_validate` found.

    Attributes
    ----------
    errors : Series
        Each fold's mean squared error, named ``"mse"``; for a GLM its mean ``"deviance"``.
    mean, se : float
        The mean of that over all held-out observations, and the standard error of the folds'
        errors. Folds share training rows, so ``se`` is a rough guide and tends to be too small.
    predictions, fold : Series
        Each row's held-out prediction and the number of its fold, from 1. Both are missing in
        the first stretch of time-ordered folds, which is never held out. If a splitter holds a
        row out more than once, these are from the last time.
    dropped : Index
        The labels of the rows that were left out altogether.

    Examples
    --------
    >>> import linreg_lib as lr
    >>> len(lr.cross_validate(lr.ols, "price ~ size", lr.datasets.load("toy_houses")).errors)
    10
    """

    errors: pd.Series
    mean: float
    se: float
    predictions: pd.Series
    fold: pd.Series
    dropped: pd.Index

    @property
    def rmse(self) -> float:
        """The square root of ``mean``, in the units of the response."""
        if self.errors.name != "mse":
            raise DataError("A GLM is scored by its deviance, not by squared error. Use .mean.")
        return self.mean**0.5

    def __repr__(self) -> str:
        score = "squared error" if self.errors.name == "mse" else "deviance"
        return (
            f"{len(self.errors)}-fold cross-validation of {self.predictions.name}: "
            f"mean {score} {self.mean:.5g} (standard error {self.se:.3g})"
        )


def cross_validate(
    method: Callable[..., Any],
    model: Any,
    data: Any = None,
    *,
    folds: Folds = None,
    weights: Any = None,
    intercept: bool = True,
    seed: int = 0,
) -> CrossValidation:
    """Predict each fold from the others, and average the squared errors (chapter 14).

    A GLM is scored by its mean deviance instead, which for yes or no is twice the log loss.
    Levels, scales, spline knots and the penalty are all learnt from the training rows alone.
    A level that they lack is predicted as their average level, and a column that least squares
    cannot estimate from them is left out of that fold. The same rows and seed give the same
    folds, so models can be compared fold by fold.

    Parameters
    ----------
    method : callable
        ``lr.ols``, ``lr.ridge``, ``partial(lr.glm, family="poisson")`` and so on. A function of
        your own is called as ``method(X, y)`` with a fold's encoded columns, and with ``weights``
        or ``intercept=False`` if the model has them. Its result needs a ``predict(X)``.
    model, data, weights, intercept
        As for :func:`ols`. Weights apply to the held-out errors too.
    folds : int, GroupFolds, TimeFolds or a scikit-learn splitter, optional
        The default is 10 random folds. As many folds as rows is leave-one-out. A splitter, such
        as ``KFold(5)``, is given the complete rows in the order in which they came.
    seed : int
        Decides the random folds.

    Examples
    --------
    >>> from functools import partial
    >>> import linreg_lib as lr
    >>> patients = lr.datasets.load("diabetes")
    >>> for method in lr.ols, partial(lr.lasso, penalty=20):
    ...     print(round(lr.cross_validate(method, "progression ~ .", patients).rmse))
    54
    62
    """
    learner, design = _prepare(method, model, data, folds, weights, intercept)
    predictions, fold = np.full((2, len(design.y)), np.nan)
    errors, sizes = {}, []
    for number, (train, test) in enumerate(make_splits(folds, design, seed), start=1):
        try:
            predictions[test], losses, score = learner.hold_out(design, train, test)
        except DataError as error:
            learner.fit(design)  # if the model is at fault, say so without mention of folds
            raise DataError(f"In fold {number}, with {len(train)} training rows: {error}") from None
        errors[number], fold[test] = np.average(losses, weights=design.w[test]), number
        sizes.append(design.w[test].sum())
    mean, se = map(float, pool(list(errors.values()), sizes))
    by_fold = pd.Series(errors, name=score).rename_axis("fold")
    held_out = pd.Series(predictions, design.rows, name=design.response)
    numbers = pd.Series(fold, design.rows, name="fold", dtype="Int64")
    return CrossValidation(by_fold, mean, se, held_out, numbers, design.dropped)


def _prepare(
    method: Any, model: Any, data: Any, folds: Folds, weights: Any, intercept: bool
) -> tuple["_Learner", Design]:
    """Move the method's options that have a value for each row into the design, to be split."""
    if not callable(method) or hasattr(method, "get_params"):  # as scikit-learn's classes have
        raise DataError("Pass the fitting function first: cross_validate(lr.ols, 'y ~ x', data).")
    function, options = getattr(method, "func", method), dict(getattr(method, "keywords", {}))
    if function is iv:
        raise DataError("lr.iv estimates an effect, not a prediction. Cross-validate lr.ols.")
    if function is glm and "family" not in options:
        raise DataError('Name the family: functools.partial(lr.glm, family="binomial").')
    if isinstance(read_kind(options.pop("cov", "classical")), Sandwich) and function is glm:
        options["cov"] = "HC0"  # no prediction changes, but any robust kind admits fractions
    if (own := options.pop("weights", None)) is not None and weights is not None:
        raise DataError("The weights were given twice. Pass them to cross_validate alone.")
    inner = fold_labels(options.get("folds"), model, data)
    design = build_design(
        model,
        data,
        weights=own if weights is None else weights,
        intercept=options.pop("intercept", True) and intercept,
        groups=fold_labels(folds, model, data) + inner,
        accepts=("offset",) if function in (ols, glm) else (),
    )
    labelled = isinstance(model, str | dict | pd.Series) or hasattr(model, "columns")
    method = partial(function, *getattr(method, "args", ()))
    return _Learner(method, options, labelled, bool(inner)), design


@dataclass
class _Learner:
    """A fitting function, and how to hand it a design."""

    method: Callable[..., Any]
    options: dict[str, Any]
    labelled: bool
    own_folds: bool  # whether its folds need the last of the design's groupings

    def fit(self, design: Design, keep: Any = slice(None)) -> Any:
        options: dict[str, Any] = self.options | ({} if design.intercept else {"intercept": False})
        if design.weights is not None:
            options["weights"] = design.weights
        if isinstance(options.get("folds"), TimeFolds) or self.own_folds:
            by = design.groups[-1] if self.own_folds else design.periods
            options["folds"] = replace(options["folds"], by=by)
        y = pd.Series(design.y, name=design.response) if self.labelled else design.y.copy()
        fit = self.method(self.columns(design, design.X, keep), y, **options)
        if design.offset is None:
            return fit
        return fit.refit(replace(fit.design, offset=design.offset))

    def hold_out(self, design: Design, train: Any, test: Any) -> tuple[Any, Any, str]:
        """Return the test rows' predictions, their losses, and the name of the loss."""
        part, X = split_design(design, train, test)
        keep: Any = slice(None)
        try:
            fit = self.fit(part)
        except DataError:
            if len(part.y) < len(part.names):
                raise
            self.fit(design)  # columns are left out only if the fold made them dependent
            keep = solve(part, aliased="drop").kept[part.intercept :]
            fit = self.fit(part, keep)
        new, y = self.columns(part, X, keep), design.y[test]
        if isinstance(fit, Estimate):
            values = fit.design.linear_predictor(fit.solution.coef, fit.design.encode(new)[0])
            values += design.offsets[test]
        else:
            values = np.ravel(fit.predict(new) if hasattr(fit, "predict") else np.nan).astype(float)
        if len(values) != len(y) or not np.isfinite(values).all():
            raise DataError("The method's result needs a predict(X), giving one number a row.")
        if isinstance(fit, GLMFit):
            return fit.mean(values), fit.unit_deviance(y, values), "deviance"
        return values, (y - values) ** 2, "mse"

    def columns(self, design: Design, X: np.ndarray, keep: Any) -> Any:
        X = X[:, keep].copy(order="K")  # the method is free to change it
        names = pd.Index(design.names[design.intercept :])[keep]
        return pd.DataFrame(X, columns=names, copy=False) if self.labelled else X
