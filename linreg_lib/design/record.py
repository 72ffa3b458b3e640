"""`Design`: checked data, with what is needed to encode new rows or to split off a fold."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.blocks import take_rows
from linreg_lib.design.arrays import MatrixReader
from linreg_lib.design.checks import DataError
from linreg_lib.design.columns import Column, as_categories
from linreg_lib.design.encoding import Encoder, Term
from linreg_lib.design.rows import Keep, Sample


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """Checked data, ready for a solver. Its arrays are its own, and read-only.

    Attributes
    ----------
    X, y, weights
        The predictors (n by p, without a column of ones), the response, and the weights or None.
    intercept
        Whether the model adds a column of ones.
    names, terms, response
        The coefficients' names, "Intercept" first; each term's positions among them; y's name.
    rows, dropped
        Labels of the rows used, and of those left out for a missing value or a weight of zero.
    groups
        For each grouping asked for, the rows' codes 0, ..., G - 1, in the groups' sorted order.
    periods
        Each row's place in time. A missing value leaves a gap; a weight of zero does not.
    references
        The level with which each categorical predictor's other levels are compared.
    """

    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None
    intercept: bool
    names: list[str]
    terms: dict[str, list[int]]
    response: str
    rows: pd.Index
    dropped: pd.Index
    groups: tuple[np.ndarray, ...]
    periods: np.ndarray
    references: dict[str, Any] = field(default_factory=dict)
    _encoder: Encoder | None = None
    _response_encoder: Encoder | None = None
    _reader: MatrixReader | None = None  # if the fit was given X, not a formula
    _source: dict[str, Column] = field(default_factory=dict)  # what a fold learns from afresh

    def __post_init__(self) -> None:
        for array in (self.X, self.y, self.weights, self.periods, *self.groups):
            if array is not None:
                array.setflags(write=False)

    def __repr__(self) -> str:
        return f"<Design of {self.response}: {len(self.y)} rows, {len(self.names)} coefficients>"

    @property
    def has_formula(self) -> bool:
        """Whether a formula made this design, so that `encode_response` can be used."""
        return self._response_encoder is not None

    def encode(self, new: Any, screen: bool = True) -> tuple[np.ndarray, pd.Index]:
        """New rows as columns like X's, NaN where an input is missing; and their labels.

        With ``screen=False`` a matrix of plain numbers is not searched for gaps or infinities.
        """
        if self._reader:
            return self._reader(new, screen)
        assert self._encoder
        return self._encoder.read(new)

    def encode_response(self, new: Any) -> np.ndarray:
        """The formula's left side on new rows, NaN where an input is missing."""
        if self._response_encoder is None:
            raise DataError("This fit was given X and y, not a formula, so pass the new y as well.")
        return self._response_encoder.read(new)[0][:, 0]


def plain_terms(X: np.ndarray, names: list[str], intercept: bool) -> dict[str, Any]:
    """The fields of a `Design` that depend on its terms, when each is one column of X."""
    terms = {name: [j + intercept] for j, name in enumerate(names)}
    return {
        "X": X,
        "intercept": intercept,
        "names": ["Intercept"] * intercept + names,
        "terms": terms,
    }


def encode_terms(
    terms: Sequence[Term],
    intercept: bool,
    columns: dict[str, Column],
    keep: Keep,
    sample: Sample,
    in_fold: bool = False,
) -> dict[str, Any]:
    """The fields of a `Design` that depend on its terms, learnt from the rows to ``keep``."""
    encoder = Encoder(terms, intercept, in_fold)
    X = encoder.learn(columns, keep, sample["rows"])
    return {
        "X": X,
        "intercept": intercept,
        "names": ["Intercept"] * intercept + encoder.names,
        "terms": encoder.positions,
        "references": encoder.references,
        "_encoder": encoder,
        "_source": encoder.source(columns, keep, X),
    }


def split_design(design: Design, train: Any, test: Any) -> tuple[Design, np.ndarray]:
    """A design learnt from the ``train`` rows alone, and the ``test`` rows encoded by it.

    Both are positions or masks. Levels, means, scales and knots are learnt afresh. A held-out
    level that the training rows lack gets the training average of its factor's columns, which
    does not depend on the reference level. The response is not learnt again, so that every
    fold's errors are in the same units: the held-out one is ``design.y[test]``.
    """
    sample = Sample(
        rows=design.rows[train],
        dropped=design.dropped,
        weights=None if design.weights is None else design.weights[train],
        groups=tuple(as_categories(codes[train]).codes for codes in design.groups),
        periods=design.periods[train],
    )
    if not (design._encoder and design._source):
        part = replace(design, X=take_rows(design.X, train), y=design.y[train], **sample)
        return part, take_rows(design.X, test)
    terms, columns = design._encoder.terms, design._source
    learnt = encode_terms(terms, design.intercept, columns, train, sample, in_fold=True)
    encoder = learnt["_encoder"]
    reader = design._reader and replace(design._reader, encoder=encoder)
    part = replace(design, y=design.y[train], _reader=reader, **sample, **learnt)
    return part, encoder.encode(columns, test, design.rows[test])
