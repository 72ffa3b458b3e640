"""Read a hypothesis such as ``"2*a - b = 1, g = 0"`` into the matrices of ``R beta = r``.

A coefficient's name may hold any character, so names are looked up and replaced by placeholders.
Python's parser then supplies the order of operations; nothing is run. An expression is an array
with a column for each coefficient and a last column for the constant. It has one row, or several
when it names a whole term.
"""

import ast
import difflib
import re
from collections.abc import Iterable

import numpy as np
from scipy import linalg

from linreg_lib.design import DataError, Design

OPERATOR = re.compile(r"\s*(==|[-+*/(),=])")
NUMBER = re.compile(r"\s*((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(?=[-+*/),=]|$)")
END_OF_NAME = re.compile(r"(?=[-+*/),=])|\Z")


def restrictions(text: str, design: Design) -> tuple[np.ndarray, np.ndarray]:
    """Return ``R`` and ``r``, leaving out any equation that follows from the others."""
    rows = equations(text, design, bare_sums=False)
    keep = _independent_rows(rows[:, :-1])
    if len(_independent_rows(rows)) > len(keep):
        raise DataError(f"The equations in {text!r} contradict each other. Remove one of them.")
    return rows[keep, :-1], -rows[keep, -1]


def equations(text: str, design: Design, bare_sums: bool = True) -> np.ndarray:
    """Return each equation's left side minus its right side. A missing right side is 0."""
    try:
        code, values = _placeholders(text.strip(), design)
        blocks = []
        with np.errstate(all="ignore"):
            for part in ast.parse(f"[{code}]", mode="eval").body.elts:  # type: ignore[attr-defined]
                sides = [part.left, *part.comparators] if isinstance(part, ast.Compare) else [part]
                *left, right = (_value(side, values) for side in sides)
                if not (left or bare_sums) and np.sum(right[0] == 1) > 1:
                    raise DataError("write 'a + b = 0' to test a sum, or 'a, b' to test both")
                blocks += [_add(side, -right) for side in left] or [right]
        rows = np.vstack(blocks)
        if not np.isfinite(rows).all():
            raise DataError("it divides by zero or holds an infinite number")
        if not rows[:, :-1].any(axis=1).all():
            raise DataError("part of it restricts no coefficient")
        return rows
    except DataError as error:
        reason = str(error)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        reason = "a name, number or bracket is missing, or it is nested too deeply"
    raise DataError(
        f"Cannot read {text!r}: {reason}. Write linear equations separated by commas, like "
        "'a = 0, 2*b - c = 1', with backticks around a name such as `2020` or `a-b`."
    )


def _placeholders(text: str, design: Design) -> tuple[str, dict[str, np.ndarray]]:
    """Return the text with a placeholder for each name and number, and what they stand for."""
    known = design.terms | {name: [j] for j, name in enumerate(design.names)}
    k, at, code, values = len(design.names), 0, [], {}
    while at < len(text):
        token, start, number = f"_{at}", at, None
        if operator := OPERATOR.match(text, at):
            token, at = "==" if operator[1] == "=" else operator[1], operator.end()
        elif number := NUMBER.match(text, at):
            values[token], at = np.append(np.zeros(k), float(number[1]))[None], number.end()
        else:
            name, at = _next_name(text, at, list(known))
            values[token] = 1.0 * np.equal.outer(known[name], range(k + 1))
        code.append(token)
        if "`" not in text:
            _check_unambiguous(text[start:].lstrip(), text[start:at].strip(), bool(number), known)
    return " ".join(code), values


def _check_unambiguous(rest: str, word: str, is_number: bool, names: Iterable[str]) -> None:
    """Refuse a word that starts a longer name, or a number other than 0 that is also a name."""
    for name in filter(rest.startswith, names):
        rival = len(name) > len(word) or (is_number and name == word != "0")
        if rival and END_OF_NAME.match(rest[len(name) :].lstrip()):
            raise DataError(f"{name} could be a name or arithmetic, so put names in backticks")


def _next_name(text: str, start: int, names: list[str]) -> tuple[str, int]:
    """Find the shortest name that starts here: a-b is a difference, and `a-b` a column."""
    for end in END_OF_NAME.finditer(text, start):
        word = text[start : end.start()].strip()
        matches = [name for name in names if _loosely(name) == _loosely(word)]
        if len(matches) > 1:
            matches = [name for name in matches if name.replace("`", "") == word.replace("`", "")]
        if matches and not (word.startswith("`") and word.count("`") % 2):
            return matches[0], end.start()
    word = re.split(r"[=,]|\s[-+*/]", text[start:])[0].strip()
    nearest = difflib.get_close_matches(word, names, n=6, cutoff=0)
    raise DataError(f"{word!r} is not in the model, whose nearest names are {nearest}")


def _loosely(name: str) -> list[str]:
    """Forget spaces, backticks, the style of quotes, and the order within an interaction."""
    return sorted(re.sub(r"[\s`]", "", name).replace('"', "'").split(":"))


def _value(node: ast.expr, values: dict[str, np.ndarray]) -> np.ndarray:
    match node:
        case ast.Name(token):
            return values[token]
        case ast.UnaryOp(sign, operand):
            return _value(operand, values) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, operator, right):
            a, b = _value(left, values), _value(right, values)
            if isinstance(operator, ast.Add | ast.Sub):
                return _add(a, b if isinstance(operator, ast.Add) else -b)
            if not b[:, :-1].any():
                return a * b[0, -1] if isinstance(operator, ast.Mult) else a / b[0, -1]
            if not a[:, :-1].any() and isinstance(operator, ast.Mult):
                return a[0, -1] * b
    raise DataError("it is not linear in the coefficients (an interaction is written a:b)")


def _add(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if len(a) > 1 and len(b) > 1:
        raise DataError("it combines two whole terms; name their coefficients one by one")
    return a + b


def _independent_rows(A: np.ndarray) -> np.ndarray:
    A = A[:, A.any(axis=0)]
    A = A / np.abs(A).max(axis=0)
    triangle, order = linalg.qr(A.T / np.abs(A).max(axis=1), mode="r", pivoting=True)
    return np.sort(order[: np.sum(np.abs(np.diag(triangle)) > 1e-12)])
