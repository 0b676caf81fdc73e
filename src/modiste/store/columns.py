"""Any one field or column of every item, as text to filter by."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from modiste.arrays import Integers
from modiste.errors import InputError
from modiste.store.catalogue import Catalogue
from modiste.store.folder import Folder

PUBLIC_FIELDS = ("id", "category", "type", "title", "price", "in_stock", "palette", "audience", "product", "style")
FIELDS = (*PUBLIC_FIELDS, "stock", "published", "source")
_WORDS = {"category": "categories", "type": "types", "audience": "audiences"}
_CELLS = "FROM items, json_each(imported, '$.columns') WHERE NOT removed"


class Column(NamedTuple):
    cells: list[str]
    """Each once; '' for a blank."""
    places: Integers
    """(items,) in `cells`."""


def headings(folder: Folder, catalogue: Catalogue) -> list[str]:
    """Of the sources' own columns, as far as this view may see them."""
    if catalogue.public is not None:
        return list(catalogue.public)

    def read() -> list[str]:
        with folder.reading() as db:
            return sorted(key for (key,) in db.execute(f"SELECT DISTINCT key {_CELLS}"))

    return catalogue.kept("headings", None, read)


def fields(catalogue: Catalogue) -> tuple[str, ...]:
    return FIELDS if catalogue.public is None else PUBLIC_FIELDS


def read_column(folder: Folder, catalogue: Catalogue, name: str) -> Column:
    """`name` may be in any letter case."""
    if (field := name.casefold()) in _WORDS:
        used = catalogue.kept("used", field, lambda: catalogue.tally(_WORDS[field]))  # Others may be private items'.
        cells = [word if word in used else "" for word in catalogue.names[_WORDS[field]]]
        return Column(cells, catalogue.columns[_WORDS[field]])

    def read() -> Column:
        if field == "price":
            prices, own = np.unique(catalogue.prices, return_inverse=True)
            return Column(["" if np.isnan(price) else _text(price) for price in prices], own)
        numbers: dict[Any, int] = {}
        places = [numbers.setdefault(value, len(numbers)) for value in _values(folder, catalogue, name)]
        return Column(list(map(_text, numbers)), np.array(places, np.int32))

    return catalogue.kept("column", field, read, 16)


def _values(folder: Folder, catalogue: Catalogue, name: str) -> Iterable[Any]:
    if (field := name.casefold()) == "id":
        return catalogue.ids
    if field in fields(catalogue):
        value = "source" if field == "source" else f"json_extract(json_patch(imported, corrected), '$.{field}')"
        query = f"SELECT id, {value} FROM items"
    elif field in map(str.casefold, known := headings(folder, catalogue)):
        query = f"SELECT items.id, value {_CELLS} AND is_wanted(key)"
    else:
        raise InputError(f"No item has a column named {name!r}. There are: {', '.join([*fields(catalogue), *known])}.")
    with folder.reading() as db:
        db.create_function("is_wanted", 1, lambda heading: heading.casefold() == field)
        return map(dict(db.execute(query).fetchall()).get, catalogue.ids)


def _text(value: Any) -> str:
    return "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)
