"""A table with a row per item."""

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
    "image": ("image", "photo", "picture", "file", "filename", "image path", "image file", "image link", "image url"),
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
            photo = _find_photo(row, index) if images else _named_photo(row, path.parent, index)
        except PhotoError as error:
            no_photo = str(error)
        listings.append(Listing(row.fields["id"], row.where, photo, fields, no_photo=no_photo))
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
    return fields | {"columns": {name: cell or None for name, cell in row.others.items()}}


def _find_photo(row: Row, index: PhotoIndex) -> Path:
    name = row.fields.get("image", "")
    return index.find(unquote(name.partition("?")[0]) if "://" in name else name, row.fields["id"])


def _named_photo(row: Row, folder: Path, index: PhotoIndex) -> Path | None:
    name = row.fields.get("image", "")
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
