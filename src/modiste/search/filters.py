"""Filters on any field or column, such as `season=2024` or `price<80`."""

import operator
import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from modiste.arrays import Flags, Integers
from modiste.errors import InputError, about
from modiste.language.colours import find_colour
from modiste.language.garments import parse_category
from modiste.sources.values import number_reader, read_flag
from modiste.store.catalogue import Catalogue
from modiste.store.columns import fields, read_column
from modiste.store.folder import Folder

_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_FILTER = re.compile(r"([^<>=!~]+)(<=|>=|!=|==|[<>=~])(.*)", re.DOTALL)
MAX_CHOICES = 1000


def chosen(folder: Folder, catalogue: Catalogue, categories: Collection[str], where: Sequence[str]) -> Integers:
    """The positions of the items that are in any of the categories and pass every filter."""

    def work_out() -> Integers:
        with about("category"):
            wanted = list(map(parse_category, categories))
        met = catalogue.having("categories", wanted) if wanted else np.ones(len(catalogue), np.bool_)
        return np.flatnonzero(np.logical_and.reduce([met, *(passing(folder, catalogue, text) for text in where)]))

    return catalogue.kept("chosen", (tuple(categories), tuple(where)), work_out, 16)


@about("where")
def passing(folder: Folder, catalogue: Catalogue, text: str) -> Flags:
    """`COLUMN=A|B`, `!=`, `~` for "contains", or `<`, `<=`, `>`, `>=`. Case does not matter."""
    met = catalogue.whole.kept("passing", text, lambda: _passing(folder, catalogue.whole, text))
    return met if catalogue.within is None else met[catalogue.within]


def _passing(folder: Folder, catalogue: Catalogue, text: str) -> Flags:
    if (match := _FILTER.fullmatch(text)) is None:
        raise InputError(f"{text!r} is not a filter. Write it like season=2024, brand!=acme, title~linen or price<80.")
    name, sign, wanted = match[1].strip(), match[2], match[3].strip()
    if len(choices := {choice.strip().casefold() for choice in wanted.split("|")}) > MAX_CHOICES:
        raise InputError(f"A filter may offer up to {MAX_CHOICES:,} choices.")
    is_measured = name.casefold() in {"palette", "in_stock", "published"}.intersection(fields(catalogue))
    column = None if is_measured else read_column(folder, catalogue, name)
    try:
        if column is None:
            return _measured(catalogue, name.casefold(), sign, choices) != (sign == "!=")
        if sign in _ORDERS:
            read, limit = number_reader(column.cells), number_reader([wanted])(wanted)
            met = [bool(cell) and _ORDERS[sign](read(cell), limit) for cell in column.cells]
        elif sign == "~":
            met = [any(choice in cell for choice in choices) for cell in map(str.casefold, column.cells)]
        else:
            met = [choices.isdisjoint(_spellings(cell.casefold())) == (sign == "!=") for cell in column.cells]
    except InputError as error:
        raise InputError(f"Cannot apply {text!r}: {error}.") from None
    return np.array(met, np.bool_).take(column.places)


def _measured(catalogue: Catalogue, field: str, sign: str, choices: Collection[str]) -> Flags:
    if sign not in ("=", "==", "!="):
        raise InputError(f"{field} takes = or !=")
    if field != "palette":
        return np.isin(getattr(catalogue, field), list(map(read_flag, choices)))
    colours = {choice: find_colour(choice) for choice in choices}
    if unknown := [choice for choice, colour in colours.items() if colour is None or colour.rest]:
        raise InputError(f"{unknown[0]!r} is not a colour")
    return catalogue.of_colour([colour.name for colour in colours.values() if colour])


def _spellings(cell: str) -> list[str]:
    """`price=45` is true of 45.00, but `id=7` is not true of 007."""
    if "." not in cell or not cell.endswith("0"):
        return [cell]
    bare = cell.rstrip("0")
    return [bare.removesuffix("."), *(cell[:end] for end in range(len(bare), min(len(cell), len(bare) + 8))), cell]
