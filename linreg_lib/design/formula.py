"""Parse a formula, ``y ~ x + offset(t) + [w ~ z] | a + b``. Nothing here looks at a cell."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser

from linreg_lib.design.checks import DataError, in_formula, quote
from linreg_lib.design.expressions import Expression, alias, restore
from linreg_lib.design.operators import ONE, Expander
from linreg_lib.design.tables import find_column

Term = tuple[Expression, ...]  # a product of factors

_PARSER = DefaultFormulaParser(feature_flags=DefaultFormulaParser.FeatureFlags.ALL)
_STRING_OR_BACKTICKS = re.compile(r"""("[^"]*"|'[^']*')|`([^`]+)`""")
_Q = re.compile(r"""(?<![\w.`])Q\(\s*(["'])([^`]+?)\1\s*\)""")  # patsy's spelling of backticks
_DOT = re.compile(r"(?<![\w.)\]])\.(?![\w.])")


@dataclass(frozen=True)
class Formula:
    """The parts of a formula. Terms are in order of degree, and then as written."""

    response: Expression
    terms: list[Term]
    intercept: bool = True
    offset: list[Term] = field(default_factory=list)
    endogenous: list[Term] = field(default_factory=list)
    instruments: list[Term] = field(default_factory=list)
    absorbed: list[Term] = field(default_factory=list)
    nestings: list[list[Term]] = field(default_factory=list)  # each a/b, perhaps meant as a ratio


def parse_formula(text: str, frame: pd.DataFrame) -> Formula:
    """Parse ``text``, in which a dot stands for the table's other columns."""
    text = _Q.sub(r"`\2`", text).replace("as.factor(", "factor(")  # which Python can parse
    plain = _STRING_OR_BACKTICKS.sub(lambda match: match[1] or alias(match[2]), text)
    bare = _STRING_OR_BACKTICKS.sub(" ", text)
    odd = [name for name in frame.columns if name.strip() and in_formula(name) != name]
    odd = [n for n in odd if n in bare and re.search(rf"(?<!\w){re.escape(n)}(?!\w)", bare)]
    try:
        if any(re.search(r"\w-\w", name) for name in odd):
            raise DataError("A minus sign removes a term; to do that, put spaces round it.")
        if plain.rstrip().endswith(("~", "|")):
            raise SyntaxError("it stops short")
        return _interpret(_PARSER.get_ast(plain), frame, bool(_DOT.search(plain)))
    except DataError as error:
        message = restore(str(error))
    except (RecursionError, MemoryError):
        message = "A term is past Python's limit on nesting. Compute it as a new column first."
    except (FormulaicError, SyntaxError, TypeError, AttributeError) as error:
        # formulaic follows its first line with a copy of the formula in terminal colours.
        cause = restore(getattr(error, "msg", str(error)).splitlines()[0].rstrip(".?"))
        message = f"Cannot read the formula {quote(text)}: {cause}. Write it like 'y ~ x + log(z)'."
    for name in sorted(odd, key=len)[-1:]:
        message += f" Write the column {quote(name)} in backticks: `{name}`."
    raise DataError(message)


def _interpret(tree: Any, frame: pd.DataFrame, has_dot: bool) -> Formula:
    @cache
    def factor(source: str) -> Expression:
        expression = Expression(source)
        for name in set(expression.variables) - set(expression.shifts):
            find_column(frame, name)
        return expression

    def terms(found: Any) -> list[Term]:
        factors = (tuple(factor(f.expr) for f in t.factors if f.expr != "1") for t in found)
        return sorted(filter(None, dict.fromkeys(factors)), key=len)

    if _symbol(tree) != "~" or len(tree.args) != 2:
        raise DataError("A formula needs a response, a ~ and predictors, as in 'y ~ x + z'.")
    left, right = tree.args
    if _symbol(left) or left.token == "1":
        raise DataError("The response must be one column. Put arithmetic in I(), as in I(y - z).")
    right, after = right.args if _symbol(right) == "|" else (right, None)
    if "|" in (_symbol(right), _symbol(after)):
        raise DataError("A formula has one |. Add fixed effects after it, as in 'y ~ x | a + b'.")
    ((response,),) = terms(Expander([]).expand(left))
    absorbed = terms(Expander([]).expand(after)) if after else []
    taken = {name for term in [(response,), *absorbed] for f in term for name in f.variables}
    expander = Expander([name for name in frame.columns if has_dot and name not in taken])
    found = expander.expand(right)
    offsets = [t for t in found if len(t.factors) == 1 and t.factors[0].expr.startswith("offset(")]
    formula = Formula(
        response,
        intercept=ONE in found,
        terms=terms(t for t in found if t not in offsets),
        offset=[(factor("I" + t.factors[0].expr.removeprefix("offset")),) for t in offsets],
        endogenous=terms(expander.endogenous),
        instruments=terms(expander.instruments),
        absorbed=absorbed,
        nestings=[terms([a]) + terms([b]) for a, b in expander.nestings if b != ONE],
    )
    for stray in set(terms(expander.strays)) - {(response,)}:
        raise DataError(
            f"A minus sign removes a term, but {label_of(stray)} is not among those before it. "
            "To subtract one column from another, use I(), as in I(x - z)."
        )
    controls = {term[0].column for term in formula.terms if len(term) == 1}
    for term in formula.endogenous + formula.instruments if has_dot else []:
        if controls >= {name for f in term for name in f.variables}:
            raise DataError("The dot makes controls of columns in brackets. Name the controls.")
    _check_roles(formula)
    return formula


def _check_roles(formula: Formula) -> None:
    """Refuse a term with two roles, and a part that is not what its place calls for."""
    seen = {frozenset([formula.response])}
    for term in formula.terms + formula.endogenous + formula.instruments:
        if frozenset(term) in seen:
            raise DataError(f"{quote(label_of(term))} is on both sides of a ~ or [ ]. Keep one.")
        seen.add(frozenset(term))
    for term, suspect in product(formula.terms, formula.endogenous):
        inputs, suspects = ({v for f in t for v in f.variables} for t in (term, suspect))
        if suspects <= inputs and label_of(term) not in inputs:
            raise DataError(
                f"{label_of(term)} is made from {label_of(suspect)}, so it is endogenous too. Put "
                "it in the brackets with an instrument of its own, as in [x + x:g ~ z + z:g]."
            )
    if bool(formula.endogenous) != bool(formula.instruments):
        raise DataError("Name a predictor and its instruments in the brackets, as in [x ~ z].")
    if any(factor.column is None for term in formula.absorbed for factor in term):
        raise DataError("After | name the columns whose levels are absorbed, as in | firm + year.")


def _symbol(node: Any) -> str | None:
    return node.operator.symbol if hasattr(node, "operator") else None


def label_of(term: Term) -> str:
    """A term as a formula writes it."""
    return ":".join(factor.label for factor in term)
