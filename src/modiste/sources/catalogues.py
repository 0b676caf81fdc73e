"""A table with a row per item."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from modiste.errors import InputError, PhotoError
from modiste.records import Skipped
from modiste.sources import values
from modiste.sources.folders import PhotoIndex, readable
from modiste.sources.listings import Listing, Source
from modiste.sources.tables import Row, Table, read_table

NAMES = {
    "id": ("id", "item id", "sku", "item", "product id"),
    "image": (
        "image",
        "photo",
        "picture",
        "file",
        "filename",
        "image path",
        "image file",
        "image link",
        "image url",
        "image 1",
        "photo 1",
    ),
    "category": ("category",),
    "type": ("type", "product type", "article type"),
    "title": ("title", "name", "product name", "product display name"),
    "price": ("price", "price usd", "price eur", "price gbp"),
    "stock": ("stock", "quantity", "qty", "inventory"),
    "in_stock": ("in stock", "available", "availability"),
    "audience": ("audience", "gender"),
    "product": ("product", "product id"),
    "style": ("style", "style id", "style group"),
}
_FURTHER = re.compile(
    r"(image|photo|picture)[ _-]?([2-9]|\d\d)"
    r"|(additional|further|more|other)[ _-]?(image|photo|picture)s?([ _-]?links?)?",
    re.IGNORECASE,
)
"""The headings of columns with an item's other photos: one in a numbered column, and any number in the rest."""


def read_catalogue_table(path: Path, images: Path | None) -> Source:
    table = read_table(path, NAMES, required=["id"])
    readers, index = _readers(table), PhotoIndex(images or path.parent)
    listings, skipped = [], list(table.skipped)
    for row in table.rows:
        try:
            fields = _fields(row, readers)
        except InputError as error:
            skipped.append(Skipped(row.where, str(error)))
            continue
        photo, no_photo = None, None
        try:
            name = row.fields.get("image", "")
            photo = _find_photo(name, index, row.fields["id"]) if images else _named_photo(name, path.parent, index)
        except PhotoError as error:
            no_photo = str(error)
        further, missing = _further_photos(row, None if images else path.parent, index)
        skipped += [Skipped(row.where, reason) for reason in missing]
        listings.append(Listing(row.fields["id"], row.where, photo, fields, no_photo=no_photo, further=further))
    return Source(readable(path.resolve()), listings, skipped)


def _readers(table: Table) -> dict[str, Callable[[str], Any]]:
    price = values.number_reader(row.fields.get("price", "") for row in table.rows)
    count = values.number_reader((row.fields.get("stock", "") for row in table.rows), whole=True)

    def stock(cell: str) -> int | bool:
        """A column headed "stock" or "available" may hold either a count or a word."""
        return int(count(cell)) if any(map(str.isdigit, cell)) else values.read_flag(cell)

    return {"price": price, "stock": stock, "in_stock": stock, "audience": values.read_audience}


def _fields(row: Row, readers: dict[str, Callable[[str], Any]]) -> dict[str, Any]:
    if not row.fields["id"]:
        raise InputError("no id")
    fields: dict[str, Any] = {}
    for name, cell in row.fields.items():
        if name not in ("id", "image"):
            try:
                fields[name] = None if values.is_blank(cell) else readers.get(name, str)(cell)
            except InputError as error:
                raise InputError(f"{name} {error}") from None
    if (fields.get("price") or 0) < 0:
        raise InputError(f"price {row.fields['price']!r} is negative")
    if "stock" in fields or "in_stock" in fields:
        said = [fields[name] for name in ("in_stock", "stock") if fields.get(name) is not None]
        fields["in_stock"] = said[0] > 0 if said else None
        if isinstance(fields.get("stock", False), bool):
            fields["stock"] = None
    return fields | {
        "columns": {name: cell or None for name, cell in row.others.items() if not _FURTHER.fullmatch(name)}
    }


def _further_photos(row: Row, folder: Path | None, index: PhotoIndex) -> tuple[tuple[Path, ...] | None, list[str]]:
    """Those found, and why any other was not. If none of them is, the item keeps those that it has."""
    cells = {heading: cell for heading, cell in row.others.items() if _FURTHER.fullmatch(heading)}
    names = [
        name
        for heading, cell in cells.items()
        for name in (re.split("[,;|]", cell) if not heading[-1].isdigit() else [cell])
    ]
    found, missing = [], []
    for name in (name.strip() for name in names if not values.is_blank(name.strip())):
        try:
            found.append(_named_photo(name, folder, index) if folder else _find_photo(name, index))
        except PhotoError as error:
            missing.append(f"a further photo is left out: {error}")
    return (tuple(filter(None, found)) if cells and (found or not missing) else None), missing


def _find_photo(name: str, index: PhotoIndex, id: str = "") -> Path:
    return index.find(unquote(name.partition("?")[0]) if "://" in name else name, id)


def _named_photo(name: str, folder: Path, index: PhotoIndex) -> Path | None:
    if values.is_blank(name):
        return None
    if "://" in name:
        raise PhotoError("its photo is a link, and links are not downloaded; give the photos with --images")
    path = folder / name.replace("\\", "/")
    if path.is_file():
        return path
    try:  # A table made on Windows or macOS may spell the name in another case.
        found = index.find(name)
    except PhotoError:
        found = None
    if found is None or readable(found).casefold() != readable(path).casefold():
        raise PhotoError(f"{path} does not exist")
    return found
