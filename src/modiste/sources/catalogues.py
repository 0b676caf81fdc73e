"""A table with a row per item."""

import re
from collections.abc import Callable
from typing import Any

from modiste.errors import InputError, PhotoError
from modiste.records import Skipped
from modiste.sources import values
from modiste.sources.folders import PhotoFinder, readable
from modiste.sources.grids import LIST_MARK
from modiste.sources.listings import Listing, PhotoFile, Source
from modiste.sources.tables import Row, Table, TableFile, parts_of

NAMES = {
    "id": ("id", "item id", "sku", "item", "product id", "handle", "code", "item code", "article number", "ref"),
    "image": (
        *("image", "photo", "picture", "file", "filename", "image path", "image file", "image link", "image url"),
        *("photo url", "image src", "image 1", "photo 1"),
    ),
    "category": ("category",),
    "type": ("type", "product type", "article type"),
    "title": ("title", "name", "product name", "product display name"),
    "price": ("price", "price usd", "price eur", "price gbp"),
    "stock": ("stock", "quantity", "qty", "inventory"),
    "in_stock": ("in stock", "available", "availability"),
    "published": ("published",),
    "audience": ("audience", "gender"),
    "product": ("product", "product id", "handle"),
    "style": ("style", "style id", "style group"),
}
_FURTHER = re.compile(
    r"(image|photo|picture)[ _-]?([2-9]|\d\d)"
    r"|(additional|further|more|other)[ _-]?(image|photo|picture)s?([ _-]?links?)?( \(\d+\))?",
    re.IGNORECASE,
)
"""The headings of columns with an item's other photos: one in a numbered column, and any number in the rest."""


def read_catalogue_table(file: TableFile, finder: PhotoFinder) -> Source:
    table = file.table(NAMES, required=["id"])
    readers, listings, skipped = _readers(table), [], list(table.skipped)
    for row in table.rows:
        try:
            fields = _fields(row, readers)
        except InputError as error:
            skipped.append(Skipped(row.where, str(error)))
            continue
        try:
            photo, no_photo = finder.find(row["image"].partition(LIST_MARK)[0], row["id"]), None
        except PhotoError as error:
            photo, no_photo = None, str(error)
        further, missing = _further_photos(row, finder)
        skipped += [Skipped(row.where, reason) for reason in missing]
        listings.append(Listing(row["id"], row.where, photo, fields, no_photo=no_photo, further=further))
    return Source(readable(file.path.resolve()), listings, skipped)


def _readers(table: Table) -> dict[str, Callable[[str], Any]]:
    price = values.number_reader(row["price"] for row in table.rows)
    count = values.count_reader(row["stock"] for row in table.rows)

    def stock(cell: str) -> int | bool:
        """A column headed "stock" or "available" may hold either a count or a word."""
        return count(cell) if any(map(str.isdigit, cell)) else values.read_flag(cell)

    return {
        "price": price,
        "stock": stock,
        "in_stock": stock,
        "audience": values.read_audience,
        "published": values.read_flag,
    }


def _fields(row: Row, readers: dict[str, Callable[[str], Any]]) -> dict[str, Any]:
    if not row["id"]:
        raise InputError("no id")
    if re.fullmatch(r"\d[.,]\d+E\+\d\d", row["id"]):
        raise InputError(f"a spreadsheet has rounded the id to {row['id']}; format that column as text")
    fields: dict[str, Any] = {}
    for name, cell in row.fields.items():
        if name not in ("id", "image"):
            try:
                fields[name] = None if values.is_blank(cell) else readers.get(name, str)(cell)
            except InputError as error:
                raise InputError(f"{name} {error}") from None
    if (fields.get("price") or 0) < 0:
        raise InputError(f"price {row['price']!r} is negative")
    if "stock" in fields or "in_stock" in fields:
        said = [fields[name] for name in ("in_stock", "stock") if fields.get(name) is not None]
        fields["in_stock"] = said[0] > 0 if said else None
        if isinstance(fields.get("stock", False), bool):
            fields["stock"] = None
    columns = {
        name: cell.replace(LIST_MARK, ", ") or None for name, cell in row.others.items() if not _FURTHER.fullmatch(name)
    }
    return fields | {"columns": columns}


def _further_photos(row: Row, finder: PhotoFinder) -> tuple[tuple[PhotoFile, ...] | None, list[str]]:
    """Those found, and why any other was not. If none of them is, the item keeps those that it has."""
    cells = {heading: cell for heading, cell in row.others.items() if _FURTHER.fullmatch(heading)}
    names = [name for heading, cell in cells.items() for name in ([cell] if heading[-1].isdigit() else parts_of(cell))]
    found, missing = [], []
    for name in (name for name in names if not values.is_blank(name)):
        try:
            found.append(finder.find(name))
        except PhotoError as error:
            missing.append(f"a further photo is left out: {error}")
    return (tuple(filter(None, found)) if cells and (found or not missing) else None), missing
