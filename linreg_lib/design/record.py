"""`Design`: checked data, with what is needed to encode new rows or to split off a fold."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from linreg_lib.design.checks import DataError, check_finite, listing
from linreg_lib.design.columns import (
    Columns,
    as_block,
    as_labels,
    as_numbers,
    codes_among,
    compact,
    cross,
    read_column,
    renumber,
)
from linreg_lib.design.rows import dates_in, one_per_row, time_order
from linreg_lib.design.tables import as_matrix, as_table, find_column, has_names
from linreg_lib.frozen import Frozen, read_only

if TYPE_CHECKING:  # formulaic is slow to import, and plain numbers do not need it
    from linreg_lib.design.encoding import Encoder


@dataclass(frozen=True, eq=False, repr=False)
class Design(Frozen):
    """Checked data, ready for a solver. Its arrays are its own, and read-only.

    Attributes
    ----------
    X, y, weights, offset
        The predictors (n by p, without a column of ones) and the response; the weights and the sum
        of the ``offset()`` terms, or None.
    intercept
        Whether the model adds a column of ones. Absorbed effects take its place.
    names, terms, response
        The coefficients' names, "Intercept" first; each term's positions among them; y's name.
    precision
        The relative rounding error with which each column of X came: larger from float32.
    rows, dropped, singletons
        Labels of the rows used, and of those left out for a missing value, a weight of zero or
        being alone in a level of an absorbed factor; and how many were alone.
    groups
        For each grouping asked for, the rows' codes 0, ..., G - 1, in the groups' sorted order.
    places
        Each row's period, in steps of the ``time=`` of a lag, or else its place among the rows
        given, where a missing value leaves a gap and a weight of zero does not.
    categories, references, levels
        The categorical factors; the level with which each one's others are compared; and the
        levels, reference first, of each variable that enters as a category.
    factors, uses
        For each term, the factors that it multiplies and the variables that it reads.
    absorbed, absorbed_levels
        For each factor after ``|``, the rows' codes and the levels that they stand for.
    endogenous, instruments, instrument_names
        From ``[x ~ z]``: the positions of x's columns among ``names``, and z's columns.
    """

    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray | None
    intercept: bool
    names: list[str]
    terms: dict[str, range]
    response: str
    precision: np.ndarray
    rows: pd.Index
    dropped: pd.Index
    singletons: int
    groups: tuple[np.ndarray, ...]
    places: np.ndarray
    factors: dict[str, tuple[str, ...]]
    uses: dict[str, tuple[str, ...]]
    categories: frozenset[str] = frozenset()
    references: dict[str, Any] = field(default_factory=dict)
    levels: dict[str, list[Any]] = field(default_factory=dict)
    offset: np.ndarray | None = None
    absorbed: dict[str, np.ndarray] = field(default_factory=dict)
    absorbed_levels: dict[str, pd.Index] = field(default_factory=dict)
    endogenous: list[int] = field(default_factory=list)
    instruments: np.ndarray | None = None
    instrument_names: list[str] = field(default_factory=list)
    _encoders: "dict[str, Encoder]" = field(default_factory=dict)  # of "X", "y" and "offset"
    _absorbed_columns: dict[str, list[str]] = field(default_factory=dict)
    _columns: Columns = field(default_factory=dict)  # the variables that X does not hold as such
    _named: bool = True  # whether the predictors came with names

    def __repr__(self) -> str:
        return f"<Design of {self.response}: {len(self.y)} rows, {len(self.names)} coefficients>"

    @property
    def has_formula(self) -> bool:
        """Whether a formula made this design, and so can find the response in a table."""
        return "y" in self._encoders

    @property
    def offset_name(self) -> str:
        """The offset as the formula wrote it; empty if there is none."""
        terms = self._encoders["offset"].names if self.has_formula else []
        return " + ".join(term[2:-1] for term in terms)  # each is parsed as I(...)

    @property
    def offset_variables(self) -> list[str]:
        """The variables from which the offset is computed."""
        return list(self._encoders["offset"].types) if self.has_formula else []

    @property
    def lags_response(self) -> bool:
        """Whether the formula has a lag or difference of its response among the predictors."""
        if not self.has_formula:
            return False
        (y,) = self._encoders["y"].factors
        own = {name for part in (y, *y.shifts.values()) for name in part.variables[:1]}
        shifts = (shift for f in self._encoders["X"].factors for shift in f.shifts.values())
        return any(shift.variables[0] in own for shift in shifts)

    @property
    def dated(self) -> bool:
        """Whether the rows have an index of dates."""
        return dates_in(self.rows) is not None

    @cached_property
    def periods(self) -> np.ndarray:
        """Each row's place in time: by its date, which others may share, or else by `places`."""
        dates = time_order(self.rows.append(self.dropped)) if self.dated else None
        return self.places if dates is None else read_only(dates[: len(self.y)])

    @property
    def variables(self) -> pd.DataFrame:
        """The cleaned inputs of the terms and the offset, from which `encode` gives X again."""
        if "X" not in self._encoders:
            return pd.DataFrame(self.X, self.rows, list(self.uses), copy=True)
        columns = self._columns_at(slice(None))
        for name, column in columns.items():
            is_labels = name in self.levels or isinstance(column, pd.Categorical)
            columns[name] = compact(as_labels(column, name)) if is_labels else column.astype(float)
        return pd.DataFrame(columns, self.rows, copy=True)

    @property
    def w(self) -> np.ndarray:
        """Each row's weight, which is 1 if there are none."""
        return np.broadcast_to(1.0, len(self.y)) if self.weights is None else self.weights

    @property
    def offsets(self) -> np.ndarray:
        """Each row's offset, which is 0 if there is none."""
        return np.broadcast_to(0.0, len(self.y)) if self.offset is None else self.offset

    def linear_predictor(self, coef: np.ndarray, X: np.ndarray) -> np.ndarray:
        """``[1 X] @ coef`` for rows like those of X, without building the column of ones."""
        return X @ coef[self.intercept :] + self.intercept * coef[0]

    def with_ones(self, X: np.ndarray) -> np.ndarray:
        """Rows like those of X, with a column for each coefficient: ``[1 X]`` or X itself."""
        return np.column_stack([np.ones(len(X)), X]) if self.intercept else X

    def sum_coded(self) -> np.ndarray:
        """X as it would be if each of its categories were coded to sum to zero."""
        return self._encoders["X"].sum_coded().encode(self._columns_at(slice(None)), self.rows)

    def _columns_at(self, rows: Any) -> Columns:
        main, offset = self._encoders["X"], self._encoders["offset"]
        plain = {v: self.X[:, self.terms[v][0] - self.intercept] for v in main.plain}
        columns = plain | self._columns
        return {name: columns[name][rows] for name in main.types | offset.types}

    def take(self, rows: Any) -> "Design":
        """Some rows, by position or by a mask, perhaps repeated. Nothing is learnt afresh."""
        rows = np.arange(len(self.y))[rows]
        names = "X", "y", "weights", "offset", "instruments", "places"
        # Taking along the transpose keeps each column together in memory.
        taken = {k: v.T.take(rows, -1).T for k in names if (v := getattr(self, k)) is not None}
        absorbed = {name: renumber(codes[rows]) for name, codes in self.absorbed.items()}
        return replace(
            self,
            **taken,
            rows=self.rows[rows],
            groups=tuple(renumber(codes[rows])[0] for codes in self.groups),
            absorbed={name: codes for name, (codes, _) in absorbed.items()},
            absorbed_levels={k: v[absorbed[k][1]] for k, v in self.absorbed_levels.items()},
            _columns={name: column[rows] for name, column in self._columns.items()},
        )

    def encode(self, new: Any) -> tuple[np.ndarray, pd.Index]:
        """New rows as columns like X's, wholly NaN where an input is missing; and their labels."""
        frame = new if self.has_formula else self._arrange(new)
        if "X" in self._encoders:
            return self._encoders["X"].read(frame)
        if (X := as_block(frame)) is None:
            X = np.array([as_numbers(read_column(c, name), name) for name, c in frame.items()]).T
        if not np.isfinite(X).all():
            gaps = np.isnan(X).any(axis=1)
            for name, column in zip(self.uses, X[~gaps].T, strict=True):
                check_finite(column, name, frame.index[~gaps])
            X = np.where(gaps[:, None], np.nan, X)
        return X, frame.index

    def _arrange(self, new: Any) -> pd.DataFrame:
        """The columns of a fit to (X, y): by name if both sides have names, else by position."""
        names = list(self.uses)
        if isinstance(new, pd.Series) and (len(names) > 1 or names[0] in new.index):
            new = new.to_frame().T.infer_objects()  # one row, as data.iloc[0] gives
        frame = as_matrix(new, "the new data", len(names))
        if list(frame.columns) == names:
            return frame
        named = has_names(new) or getattr(new, "name", None) is not None
        if named and (self._named or set(names) <= set(frame.columns)):
            return pd.DataFrame({name: find_column(frame, name) for name in names}, copy=False)
        if frame.shape[1] != len(names):
            raise DataError(
                f"The new data have {frame.shape[1]} columns, but the fit has {len(names)}: "
                f"{listing(names)}. Give one value for each, without a column of ones."
            )
        return frame.set_axis(names, axis=1)

    def encode_response(self, new: Any, y: Any = None) -> np.ndarray:
        """The response of new rows, NaN if missing: a formula's left side, or else ``y``."""
        if self.has_formula and y is None:
            return self._encoders["y"].read(new)[0][:, 0]
        if self.has_formula:  # a y on the wrong scale, such as price for log(price), would pass
            raise DataError("The fit's formula reads the response from the table. Leave out y.")
        if y is None:
            raise DataError("This fit was given X and y, not a formula, so pass the new y as well.")
        return as_numbers(read_column(one_per_row(y, "y", new, self._arrange(new).index), "y"), "y")

    def encode_offset(self, new: Any) -> np.ndarray:
        """The offset of new rows: 0 if the model has none."""
        if not self.has_formula:
            return np.zeros(len(self._arrange(new)))
        frame = as_table(new, [*self._encoders["X"].types, *self.offset_variables])
        return self._encoders["offset"].read(frame)[0].sum(axis=1)

    def encode_absorbed(self, new: Any) -> dict[str, np.ndarray]:
        """New rows' codes among ``absorbed_levels``: -1 if missing. A new level is refused."""
        codes = {}
        for label, names in self._absorbed_columns.items():
            frame = as_table(new, names)
            labels = cross([as_labels(read_column(find_column(frame, v), v), v) for v in names])
            codes[label] = codes_among(labels, self.absorbed_levels[label], label, frame.index)
        return codes


def split_design(design: Design, train: Any, test: Any) -> tuple[Design, np.ndarray]:
    """A design learnt from the ``train`` rows alone, and the ``test`` rows encoded by it.

    Both are positions or masks. Levels, means, scales and knots are learnt afresh. A held-out
    level that the training rows lack gets the training average of its factor's columns, which
    does not depend on the reference level. The response is not learnt again, so that every
    fold's errors are in the same units: the held-out one is ``design.y[test]``.
    """
    part, whole = design.take(train), design._encoders.get("X")
    if whole is None or not (whole.codings or any(factor.calls for factor in whole.factors)):
        return part, design.X[test]
    encoder = type(whole)(whole.terms, whole.intercept, fold=True)
    X = encoder.learn(design._columns_at(train), part.rows)
    fields = encoder.describe(design.intercept)
    fields["_encoders"] = design._encoders | {"X": encoder}
    endogenous = [t for t, at in design.terms.items() if set(at) & set(design.endogenous)]
    fields["endogenous"] = [j for term in endogenous for j in fields["terms"][term]]
    return replace(part, X=X, **fields), encoder.encode(design._columns_at(test), design.rows[test])
