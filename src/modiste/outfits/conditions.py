"""Conditions on which items may be used at all: exclusions, and filters on any column."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from modiste.arrays import Flags
from modiste.errors import InputError
from modiste.outfits.wishes import Granter
from modiste.records import Item
from modiste.sources.values import number_reader
from modiste.store.catalogue import Catalogue

FIELDS = ("id", "category", "type", "title", "price", "stock", "audience", "product", "style", "source")
_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_FILTER = re.compile(r"([^<>=!~]+)(<=|>=|!=|==|[<>=~])(.*)", re.DOTALL)


class Condition(NamedTuple):
    met: Flags
    failure: str
    """What is wrong with an item that fails it, to follow "everything under shoes"."""


def exclusion(word: str, catalogue: Catalogue, granter: Granter) -> Condition:
    """An id, a colour, a category or type, or a fabric word, as in `black boots` or `stripes`."""
    met = np.ones(len(catalogue), np.bool_)
    if word in catalogue.positions:
        met[catalogue.positions[word]] = False
    elif granter.knows(word):
        met[granter.showing(np.arange(len(catalogue)), word)] = False
    else:
        raise InputError(f"Cannot exclude {word!r}: it is not an item's id, a colour, a type or a fabric word.")
    return Condition(met, f"is excluded ({word})")


def column_filter(text: str, items: Sequence[Item]) -> Condition:
    """`COLUMN=A|B`, `!=`, `~` for "contains", or `<`, `<=`, `>`, `>=`. Case does not matter."""
    if (match := _FILTER.fullmatch(text)) is None:
        raise InputError(f"{text!r} is not a filter. Write it like season=2024, brand!=acme, title~linen or price<80.")
    name, sign, wanted = match[1].strip(), match[2], match[3].strip()
    cells = _column(name, items)
    if sign in _ORDERS:
        read = number_reader(cells)
        try:
            limit = number_reader([wanted])(wanted)
            met = [bool(cell) and _ORDERS[sign](read(cell), limit) for cell in cells]
        except InputError as error:
            raise InputError(f"Cannot apply {text!r}: {error}.") from None
    else:
        choices = [choice.strip().casefold() for choice in wanted.split("|")]
        same = operator.contains if sign == "~" else _equal
        met = [any(same(cell.casefold(), choice) for choice in choices) != (sign == "!=") for cell in cells]
    return Condition(np.array(met, np.bool_), f"fails {text}")


def _column(name: str, items: Sequence[Item]) -> list[str]:
    if name.casefold() in FIELDS:
        return [_cell(getattr(item, name.casefold())) for item in items]
    headings = {heading for item in items for heading in item.columns}
    if not (found := [heading for heading in headings if heading.casefold() == name.casefold()]):
        raise InputError(f"No item has a column named {name!r}. There are: {', '.join([*FIELDS, *sorted(headings)])}.")
    return [next((item.columns[heading] for heading in found if heading in item.columns), "") for item in items]


def _cell(value: Any) -> str:
    return "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)


def _equal(cell: str, choice: str) -> bool:
    """`price=45` is true of 45.00, but `id=7` is not true of 007."""
    return cell == choice or (
        "." in cell and re.fullmatch(rf"{re.escape(choice)}{'' if '.' in choice else '[.]'}0*", cell) is not None
    )
