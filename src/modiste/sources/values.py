"""Cells as people type them. What one cell leaves open, such as 1.234 or 01/02/2024, its column settles."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache

from modiste.errors import InputError
from modiste.records import Audience

_BLANKS = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "#n/a", "na", "nan", "null", "none", "unknown", "?"}
_YES = {"yes", "y", "true", "1", "in stock", "instock", "in_stock", "available", "x"}
_YES |= {"backorder", "preorder", "pre order", "limited availability", "limited_availability", "available for order"}
_NO = {"no", "n", "false", "0", "out of stock", "outofstock", "out_of_stock", "sold out", "unavailable", "discontinued"}
_AUDIENCES = {
    Audience.CHILDREN: r"child|children|kid|boy|girl|baby|babies",
    Audience.UNISEX: r"unisex",
    Audience.WOMEN: r"women|woman|womenswear|female|lady|ladies|f|w",
    Audience.MEN: r"men|man|menswear|male|m",
}
_UNIT = r"(?:[A-Za-z]{2,5}\.?|[A-Z](?=\$))?[$€£¥₹]?"
_NUMBER = re.compile(rf"{_UNIT}\s*([-+\N{{MINUS SIGN}}]?)[$€£¥₹]?(\d[\d.,]*|[.,]\d+)\s*{_UNIT}")
_GROUPING = re.compile(r"(?<=\d)[\s'\N{RIGHT SINGLE QUOTATION MARK}](?=\d{3})")
_NUMERIC_DATE = re.compile(r"(\d{1,2})[-./ ](\d{1,2})[-./ ]\d{2}")


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANKS


def number_reader(column: Iterable[str], whole: bool = False) -> Callable[[str], float]:
    """A parser for this column's cells. In a column of `whole` numbers, 1.234 and 1,234 are thousands."""
    marks = {next(iter(ways)) for cell in set(column) if len(ways := _readings(cell)) == 1}

    def read(cell: str) -> float:
        ways = _readings(cell)
        if len(set(ways.values())) > 1 and len(marks) == 1:
            ways = {mark: ways[mark] for mark in marks}
        values = {value for value in ways.values() if not whole or value.is_integer()}
        if len(values) == 1 or (whole and values):
            return max(values, key=abs)
        if values:
            raise InputError(f"{cell!r} could be {min(values):g} or {max(values):g}; write it with two decimals")
        raise InputError(f"{cell!r} is not a {'whole ' if whole else ''}number")

    return read


def count_reader(column: Iterable[str]) -> Callable[[str], int]:
    read = number_reader(column, whole=True)
    return lambda cell: int(read(cell))


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes sense of it."""
    if re.fullmatch(r"-?\d([.,]\d+)?E[-+]\d\d", cell):  # As a spreadsheet writes it.
        return {"," if "," in cell else ".": float(cell.replace(",", "."))}
    match = _NUMBER.fullmatch(_GROUPING.sub("", unicodedata.normalize("NFKC", cell)))
    if match is None or len(match[2]) > 24:
        return {}
    sign = 1 if match[1] in "+" else -1
    return {
        mark: sign * float(match[2].replace(group, "").replace(mark, "."))
        for mark, group in (".,", ",.")
        if re.fullmatch(rf"(\d*|[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}})([{mark}]\d*)?", match[2])
    }


def read_fraction(cell: str) -> float:
    """A share or a percentage, which is too small to group thousands. NaN for a blank."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if is_blank(text) or text == "*":
        return float("nan")
    if not (ways := _readings(text.removesuffix("%").strip())):
        raise InputError(f"{cell!r} is not a number")
    return min(ways.values(), key=abs) / (100 if text.endswith("%") else 1)


def read_flag(cell: str) -> bool:
    if (word := unicodedata.normalize("NFKC", cell).casefold().replace("-", " ").rstrip(".")) not in _YES | _NO:
        raise InputError(f"{cell!r} is neither yes nor no")
    return word in _YES


def read_audience(cell: str) -> Audience | None:
    cell = unicodedata.normalize("NFKC", cell)
    found = [who for who, words in _AUDIENCES.items() if re.search(rf"\b({words})'?s?\b", cell, re.IGNORECASE)]
    return Audience.UNISEX if found == [Audience.WOMEN, Audience.MEN] else next(iter(found), None)


def date_reader(column: Iterable[str]) -> Callable[[str], str]:
    """A parser for this column's cells, to ISO dates that are as precise as the cell and no more."""
    numeric = [(int(m[1]), int(m[2])) for cell in set(column) if (m := _NUMERIC_DATE.match(cell))]
    day_first, month_first = (any(pair[place] > 12 for pair in numeric) for place in (0, 1))

    @cache
    def read(cell: str) -> str:
        match = _NUMERIC_DATE.match(cell)
        if (
            match
            and day_first == month_first
            and 12 >= max(int(match[1]), int(match[2])) != min(int(match[1]), int(match[2]))
        ):
            raise InputError(f"{cell!r} could have its day or its month first; write dates as 2024-01-31")
        return _iso(cell, day_first=bool(match) and day_first)

    return read


def _iso(cell: str, day_first: bool) -> str:
    from dateutil.parser import parse

    cell = re.sub(r"^(\d{4})[.,]0+$", r"\1", cell)  # A year that has been through a column of numbers.
    if re.fullmatch(r"[2-5]\d{4}(\.\d+)?", cell):  # A spreadsheet's count of days.
        return (datetime(1899, 12, 30) + timedelta(float(cell))).date().isoformat()
    with suppress(ValueError, OverflowError):
        # Whatever comes out the same under two different defaults was in the cell.
        a, b = (
            parse(cell, default=datetime(2000 + 4 * n, n, 2 * n - 1), dayfirst=day_first, ignoretz=True) for n in (1, 3)
        )
        if a.year == b.year:
            return a.date().isoformat()[: 4 if a.month != b.month else 7 if a.day != b.day else 10]
    raise InputError(f"{cell!r} is not a date; write it as 2024, 2024-01 or 2024-01-31")
