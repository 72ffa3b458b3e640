"""One factor of a formula: a column, or Python such as ``log(price)`` or ``bs(age, df=5)``.

Only the formula's own text is compiled. Columns reach it through a dict, so neither their names
nor their cells are ever code, and the caller's variables are out of sight.
"""

import ast
import re
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from linreg_lib.design.checks import DataError, in_formula, listing, quote
from linreg_lib.design.columns import EXACT, Column, Columns, read_column, widened
from linreg_lib.design.hints import HINTS
from linreg_lib.design.transforms import CONSTANTS, CONTRASTS, FUNCTIONS, LEARNERS, SHIFTS

_ALIAS = re.compile(r"_q((?:[0-9a-f]{2})*)_")
_LOGIC = "write (a) & (b) for 'and', (a) | (b) for 'or', and np.where() for 'if'"
_ON_MISSING = {"fillna", "isna", "isnull", "notna", "notnull", "isnan", "nan_to_num"}


def alias(name: str) -> str:
    """A plain name that stands for any column's, so that an odd one never reaches a parser."""
    plain = name.isascii() and in_formula(name) == name and not _ALIAS.search(name)
    return name if plain else f"_q{name.encode().hex()}_"


def restore(source: str, spell: Any = in_formula) -> str:
    """Text in which each `alias` is the column's name again."""
    return _ALIAS.sub(lambda match: spell(bytes.fromhex(match[1]).decode()), source)


def _series(column: Column) -> pd.Series:
    """A column as an expression sees it. Integers become floats, which cannot overflow."""
    if not isinstance(column, pd.Categorical):
        exact = column.dtype.kind == "f" or column.dtype.kind != "b" and abs(column).max() < EXACT
        column = widened(column) if column.dtype.kind == "f" else column
        return pd.Series(column, dtype=float if exact else None)
    if column.ordered or all(isinstance(level, Real) for level in column.categories):
        return pd.Series(column)
    levels = pd.Index(column.categories.tolist())
    if isinstance(first := column.categories[0], pd.Timestamp) and levels.dtype.kind == "M":
        levels = levels.as_unit(first.unit)  # which pandas 2 forgets
    return pd.Series(levels.array.take(column.codes, allow_fill=True))


def _number(value: Any) -> Any:
    """An operand of arithmetic. In NumPy True + True is True, but here it is 2."""
    if not hasattr(value, "dtype"):
        return value
    if value.dtype == "category" or pd.api.types.is_string_dtype(value):
        raise TypeError("categories are not numbers")
    return value.astype(float) if value.dtype.kind in "biuO" else value


def _ordered(value: Any) -> Any:
    return value if getattr(getattr(value, "dtype", None), "ordered", False) else _number(value)


_SCOPE = FUNCTIONS | CONSTANTS | CONTRASTS | {"_truth": lambda value: value != 0}
_SCOPE |= {"_series": _series, "_number": _number, "_ordered": _ordered}


def _wrap(template: str, node: ast.expr) -> ast.expr:
    return ast.Call(ast.parse(template, mode="eval").body, [node], [])


class Expression(ast.NodeTransformer):
    """A factor. Building it walks its syntax, to note what it uses and to guard each operation.

    A ``lag`` or ``diff`` needs the rows that will be left out, so it becomes an expression of its
    own, in ``shifts``, which is computed first on the ``whole`` table and is then like a column.
    """

    def __init__(self, source: str, whole: bool = False) -> None:
        tree = ast.parse(source, mode="eval").body
        self.label = restore(source, str if isinstance(tree, ast.Name) else in_formula)
        self.whole, self.calls = whole, 0
        self.variables: list[str] = []
        self.shifts: dict[str, Expression] = {}
        self.vouched: set[str] = set()  # columns inside C(), or followed by .str, .dt or the like
        self.compared: list[tuple[str, Any]] = []  # a column, and a value that it should have
        self.by_row = True  # certainly, each row's value depends on that row alone
        self.code = ast.unparse(self.visit(tree))
        if not self.variables:
            raise DataError(f"{self.label} uses no column. Remove it, or name a column in it.")
        if whole and not self.by_row:
            raise self.refusal("put the lag innermost, as in I(lag(x) > 0) or center(lag(x))")
        # The column that this factor is, as it stands or as categories.
        plain = self.label == self.variables[0] or self.code.startswith("C(_columns[")
        self.column = self.variables[0] if plain else None

    def refusal(self, cause: str) -> DataError:
        return DataError(f"Cannot compute {self.label}: {cause.rstrip('.')}.")

    def _lookup(self, name: str) -> ast.expr:
        self.variables += [name] * (name not in self.variables)
        return ast.Subscript(ast.Name("_columns"), ast.Constant(name))

    def _note(self, column: ast.expr, others: list[ast.expr]) -> None:
        for value in [value for other in others for value in getattr(other, "elts", [other])]:
            if isinstance(column, ast.Name) and isinstance(value, ast.Constant) and not self.whole:
                self.compared.append((restore(column.id, str), value.value))

    def visit_Name(self, node: ast.Name) -> ast.expr:
        known = node.id in CONSTANTS
        return node if known else _wrap("_series", self._lookup(restore(node.id, str)))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.by_row = False
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        owner = restore(ast.unparse(node.value), str)
        self.by_row &= owner == "np" and isinstance(getattr(np, node.attr, 0), np.ufunc | float)
        if node.attr in _ON_MISSING:
            raise self.refusal("rows with gaps are left out first, so make it a new column")
        self.vouched.update([owner] * (node.attr != "isin"))
        self.generic_visit(node)
        if node.attr == "map":  # or categories would map to categories, never to numbers
            node.value = _wrap("lambda labels: labels.astype(object)", node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, source = ast.unparse(node.func), ast.unparse(node)
        if name in SHIFTS and not self.whole:
            self.shifts[restore(source)] = Expression(source, whole=True)
            return _wrap("_series", self._lookup(restore(source)))
        if isinstance(node.func, ast.Name):
            if name not in FUNCTIONS | CONSTANTS:
                known = f"They have {listing(list(FUNCTIONS), 30)} and NumPy, as in np.sign(x)"
                raise self.refusal(f"formulas have no {restore(name)}(). {HINTS.get(name, known)}")
        else:
            if isinstance(node.func, ast.Attribute) and node.func.attr == "isin":
                column, *values = node.args if name == "np.isin" else [node.func.value, *node.args]
                self._note(column, values)
            node.func = self.visit(node.func)
        if name == "C" and node.args and isinstance(first := node.args[0], ast.Name):
            self.vouched.add(restore(first.id, str))
            node.args[0] = self._lookup(restore(first.id, str))
        else:  # the other arguments of C are options, never columns
            visited = node.args[:1] if name == "C" else node.args
            node.args[: len(visited)] = map(self.visit, visited)
            node.keywords = node.keywords if name == "C" else list(map(self.visit, node.keywords))
        ufunc = getattr(np, name.removeprefix("np."), None)
        if isinstance(ufunc, np.ufunc) and len(node.args) > ufunc.nin:  # NumPy would write there
            raise self.refusal(f"{name} takes only {ufunc.nin} argument(s)")
        numeric = ufunc.nin if isinstance(ufunc, np.ufunc) else name in LEARNERS and name != "C"
        node.args[:numeric] = [_wrap("_number", arg) for arg in node.args[:numeric]]
        if name in LEARNERS | SHIFTS:
            self.by_row &= not self.whole or name in SHIFTS
            self.calls += 1
            node.keywords.append(ast.keyword("_state", _wrap("_state", ast.Constant(self.calls))))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.BitXor):
            raise DataError(f"In Python ^ is not a power. Write {self.label.replace(' ^ ', '**')}.")
        logical = isinstance(node.op, ast.BitAnd | ast.BitOr)
        self.by_row &= not isinstance(node.op, ast.MatMult) and not (logical and self.whole)
        cast = "_truth" if logical else "_number"
        left, right = self.visit(node.left), self.visit(node.right)
        return ast.BinOp(_wrap(cast, left), node.op, _wrap(cast, right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        cast = "_truth" if isinstance(node.op, ast.Invert) else "_number"
        return ast.UnaryOp(node.op, _wrap(cast, self.visit(node.operand)))

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        sides = [node.left, *node.comparators]
        equality = isinstance(node.ops[0], ast.Eq | ast.NotEq)
        self.by_row &= not self.whole  # a gap would compare as False
        for side in sides:
            self._note(side, sides)
            # Python reads a & z < 5 as (a & z) < 5, which is always true.
            if isinstance(side, ast.BinOp) and isinstance(side.op, ast.BitAnd | ast.BitOr):
                raise self.refusal(_LOGIC)
        left, *right = (_wrap("I" if equality else "_ordered", self.visit(s)) for s in sides)
        return ast.Compare(left, node.ops, right)

    def evaluate(self, columns: Columns, state: dict[Any, Any]) -> Any:
        """A column, or a DataFrame of them. Each transform keeps a dict of its own in ``state``."""
        if self.column == self.label and not self.whole:
            return columns[self.label]
        scope = {"_columns": columns, "_state": lambda j: state.setdefault(j, dict(state["given"]))}
        try:
            with np.errstate(all="ignore"):  # the encoder names any row that is not finite
                result = eval(self.code, _SCOPE | scope)
        except Exception as error:
            cause = _LOGIC if "truth value" in str(error) else str(error)
            for name in self.variables if "not numbers" in cause else []:
                if isinstance(columns[name], pd.Categorical):
                    cause = f"{quote(name)} holds categories. If they are numbers, convert them"
            raise self.refusal(cause) from None
        if np.shape(result)[:1] != (len(columns[self.variables[0]]),) or np.ndim(result) > 2:
            raise self.refusal("it must give one value for each row")
        if np.ndim(result) == 2:
            return pd.DataFrame(result, dtype=float)
        is_labels = isinstance(result, pd.Categorical)
        return result if is_labels else read_column(pd.Series(result), self.label)

    def check(self, columns: Columns, state: dict[Any, Any], values: Any) -> None:
        """Refuse a comparison that is never true, and ``x - x.mean()`` and its kind.

        The second would mean something else on new rows. It gives itself away when a few rows,
        among them the extremes, are evaluated alone.
        """
        for name, value in self.compared:
            levels = getattr(columns.get(name), "categories", None)
            if levels is None and isinstance(value, str):
                raise self.refusal(f"{quote(name)} holds numbers. Drop the quotes")
            if levels is not None and levels.inferred_type[:4] != "date" and value not in levels:
                raise self.refusal(f"{quote(name)} is never {quote(value)}, only {listing(levels)}")
        if self.by_row:
            return
        whole = np.asarray(values)
        keys: list[Any] = [
            getattr(v, "codes", v) for v in (values, *map(columns.get, self.variables))
        ]
        rows = {pick(key) for key in keys if key.ndim == 1 for pick in (np.argmin, np.argmax)}
        for row in rows.union(range(0, len(whole), len(whole) // 8 + 1)):
            try:
                alone = self.evaluate({v: columns[v][row : row + 1] for v in self.variables}, state)
                same = np.all(np.asarray(alone)[0] == whole[row]) or np.allclose(
                    alone, whole[row], rtol=1e-12, atol=0, equal_nan=True
                )
            except (DataError, TypeError):
                same = False
            if not same:
                raise self.refusal(
                    "it depends on other rows, so it could not be repeated on new data. Use "
                    "center(x), scale(x) or lag(x), or compute it as a new column first"
                )
