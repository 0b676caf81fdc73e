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
_HELD = {"id": "ids", "category": "categories", "type": "types", "price": "prices", "audience": "audiences"}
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
    if "headings" not in catalogue.worked_out:
        with folder.reading() as db:
            catalogue.worked_out["headings"] = sorted(key for (key,) in db.execute(f"SELECT DISTINCT key {_CELLS}"))
    return catalogue.worked_out["headings"]


def fields(catalogue: Catalogue) -> tuple[str, ...]:
    return FIELDS if catalogue.public is None else PUBLIC_FIELDS


def read_column(folder: Folder, catalogue: Catalogue, name: str) -> Column:
    """`name` may be in any letter case."""
    if (key := ("column", name.casefold())) not in catalogue.worked_out:
        numbers: dict[Any, int] = {}
        places = [numbers.setdefault(value, len(numbers)) for value in _values(folder, catalogue, name)]
        catalogue.worked_out[key] = Column(list(map(_text, numbers)), np.array(places, np.intp))
    return catalogue.worked_out[key]


def _values(folder: Folder, catalogue: Catalogue, name: str) -> Iterable[Any]:
    field = name.casefold()
    if field in _HELD:
        return (None if value != value else value for value in getattr(catalogue, _HELD[field]).tolist())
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
