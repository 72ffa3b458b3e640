"""Notice text that was probably never meant as categories: the marks of a badly read file.

Each check takes a column's name and its distinct values, and returns a message or None.
Nothing here converts a value: "1,200" could be either of two numbers, so its owner must choose.
"""

import datetime
import re
from typing import Any
from unicodedata import normalize

import pandas as pd

from linreg_lib.design.checks import quote

FEW = 12  # labels that look like amounts are a category if they recur and are no more than this

_MISSING = re.compile(
    r"[-–—?.*_]+|n[./]?a\.?|n\.d\.|nan|<na>|null|\\n|missing|#n/?a|#[a-z/0]+[!?]", re.I
)
# A number, perhaps with a sign, a currency or a unit: not a range, and not an ordinal.
_AMOUNT = re.compile(
    r"(?:[-+−–(<>~\s$£¥₠-₿]|[A-Z]{1,2}\$|USD|EUR|GBP|CHF|CAD|AUD|INR|JPY|CNY|Rs\.?|kr\.?)*"
    r"(\.?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?)(?!st|nd|rd|th)"
    r"(?:\D{0,12}|[a-z ]{13,20})(?:(?<=m)[23]|/100?\D*)?"
)
_WITH_POINT = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?")
_WITH_COMMA = re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t?\w*ber)?\.?"
QUARTER = re.compile(r"[12]\d{3}[- ]?q[1-4]", re.I)
DATE = re.compile(
    rf"(?:[a-z]{{3,9}},? )?(?:\d{{1,4}}([-/.]) ?\d\d?\1 ?\d{{1,4}}(?![\d,.])"
    rf"|(?:\d\d?(?:st|nd|rd|th|\.)?[- /]?)?{_MONTH}[- /]?\d|\d{{4}}[- /]{_MONTH}|\d{{4}}年"
    rf"|[12]\d{{3}}[-/](?:0\d|1[012])$|\d\d?/[12]\d{{3}}$|{QUARTER.pattern}$|\d\d?:\d\d(?!\d))",
    re.I,
)
_INVISIBLE = re.compile(r"[\x00\u00ad\u200b-\u200f\u2060\ufeff]")


def spelling(level: Any) -> str:
    """A level without its capitals, extra spaces, final stop and invisible characters."""
    plain = _INVISIBLE.sub("", normalize("NFKC", str(level))).casefold().rstrip(".,;")
    return " ".join(plain.split())


def slips(name: str, levels: list[Any]) -> str | None:
    """A level such as "?" that probably stands for a gap, or two with the same `spelling`."""
    seen: dict[str, Any] = {}
    for level in levels:
        if _MISSING.fullmatch(str(level)):
            return (
                f"Column {quote(name)} has the cell {quote(level)}. If that means missing, use "
                f"pd.read_csv(..., na_values=[{level!r}], skipinitialspace=True)."
            )
        if (first := seen.setdefault(spelling(level), level)) is not level:
            return (
                f"Column {quote(name)} has both {quote(first)} and {quote(level)}. If they are "
                f"the same, use one spelling: data[{name!r}].replace({level!r}, {first!r})."
            )
    return None


def dates(name: str, levels: list[Any]) -> str | None:
    """Dates, times or durations, as such or as text."""
    column, first = f"data[{name!r}]", levels[len(levels) // 2]
    if isinstance(first, datetime.timedelta):
        return f"Column {quote(name)} holds durations. Use {column} / pd.Timedelta(days=1)."
    found = [v for v in levels if isinstance(v, pd.Period) or DATE.match(str(v))]
    if 2 * len(found) < len(levels):
        return None
    parse = f"pd.to_datetime({column}{', format=...' * isinstance(found[0], str)})"
    parse = f"{column}.dt.to_timestamp()" if isinstance(first, pd.Period) else parse
    return (
        f"Column {quote(name)} holds dates or times, such as {quote(found[0])}. Use elapsed time "
        f'instead: t = {parse}; start = t.min(); data["days"] = (t - start) / pd.Timedelta(days=1)'
        ", with the same start for new data."
    )


def numbers(name: str, levels: list[Any], rows: int) -> str | None:
    """Mostly different amounts, or plain numbers with stray marks. A few recurring labels pass."""
    cells = [str(level) for level in levels]
    marks = [cell for cell in cells if _MISSING.fullmatch(cell) or cell.strip() in ("", name)]
    amounts = {match[1] for match in map(_AMOUNT.fullmatch, cells) if match}
    words = [cell for cell in cells if cell in marks or not re.search(r"\d", cell)]
    digits = sorted(set(cells).difference(words))
    point, comma = (all(map(style.fullmatch, digits)) for style in (_WITH_POINT, _WITH_COMMA))
    odd = [cell for cell in digits if "," in cell or not _WITH_POINT.fullmatch(cell)]
    stray = (point or comma) and (marks or odd)
    recurring = len(cells) <= FEW and rows > 2 * len(cells)
    if 2 * len(amounts) <= len(cells) - len(marks) or (recurring and not stray):
        return None
    options = [f"na_values={words[:5]!r}"] * bool(words)
    if odd and point:
        options.insert(0, 'thousands=","')
    elif odd and comma:
        options.insert(0, 'decimal=","' + ', thousands="."' * any("." in cell for cell in digits))
    cure = f"Read the file with pd.read_csv(..., {', '.join(options)})."
    if name in words:
        cure = "The header is repeated among the rows: drop it, then use pd.to_numeric."
    elif not (options and (point or comma)):
        cure = f"Make each cell a plain number, in one unit; then pd.to_numeric(data[{name!r}])."
    elif odd and point and comma:
        cure += ' If the comma is a decimal mark, use decimal="," instead.'
    elif not odd:
        cure += f' Or use pd.to_numeric(data[{name!r}], errors="coerce").'
    cell = [*odd, *words, *cells][0]
    return f"Column {quote(name)} holds numbers as text: see the cell {quote(cell)}. {cure}"
