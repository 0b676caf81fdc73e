"""WooCommerce's product export: a row for each product, and one for each of its variations."""

import re

from modiste.errors import InputError
from modiste.sources import values
from modiste.sources.folders import PhotoFinder
from modiste.sources.listings import Source
from modiste.sources.shops.colourways import COLOUR_OPTION, Product, Variant, audience_in, cell, grouped, shop_source
from modiste.sources.tables import Row, TableFile, parts_of

ATTRIBUTES = range(1, 11)
NAMES = {
    name: (name,)
    for name in (
        *("id", "type", "sku", "name", "published", "visibility in catalog", "in stock", "stock", "backorders allowed"),
        *("sale price", "regular price", "categories", "tags", "images", "parent", "brands"),
        *(f"attribute {n} {part}" for n in ATTRIBUTES for part in ("name", "values")),
    )
}


def is_export(file: TableFile) -> bool:
    return file.has(NAMES, "type", "regular price")


def read_export(file: TableFile, finder: PhotoFinder) -> Source:
    """A product is known by its SKU, or else its ID. Grouped products are only lists of others."""
    table = file.table(NAMES, ["type", "name"])
    price = values.number_reader(row[name] for row in table.rows for name in ("regular price", "sale price"))
    count = values.count_reader(row["stock"] for row in table.rows)
    keys = {f"id:{row['id']}": row["sku"] or row["id"] for row in table.rows}

    def key_of(row: Row) -> str:
        return keys.get(row["parent"], row["parent"]) if _is(row, "variation") else row["sku"] or row["id"]

    def variant(row: Row, parent: Row) -> Variant:
        quantity = None if row["stock"] == "parent" else cell(row, "stock", count)
        in_stock = cell(row, "in stock", values.read_flag)
        return Variant(
            where=row.where,
            colour="" if row is parent else _attribute(row, COLOUR_OPTION),
            sku=row["sku"],
            price=cell(row, "sale price", price) or cell(row, "regular price", price),
            quantity=quantity,
            in_stock=quantity > 0 if in_stock is None and quantity is not None else in_stock,
            backorder=row["backorders allowed"] in ("1", "notify"),
            image=next(iter(parts_of(row["images"], ",")), ""),
        )

    def product(key: str, rows: list[Row]) -> Product:
        parents, variations = ([row for row in rows if _is(row, "variation") == flag] for flag in (False, True))
        if len(parents) != 1:
            raise InputError(
                f"{key!r} is the id of {len(parents)} products" if parents else f"its parent {key!r} is not in the file"
            )
        (top,), enabled = parents, [row for row in variations if _is_published(row)]
        paths = sorted(parts_of(top["categories"].replace("\\,", " "), ","), key=lambda path: -path.count(">"))
        return Product(
            key=key,
            title=top["name"],
            variants=[variant(row, top) for row in enabled or variations or parents],
            type=paths[0].rpartition(">")[2] if paths else "",
            taxonomy=" > ".join(reversed(paths)),
            audience=audience_in(top["categories"], top["tags"]),
            published=_is_published(top)
            and bool(enabled or not variations)
            and top["visibility in catalog"].casefold() != "hidden"
            and not _is(top, "virtual"),
            images=parts_of(top["images"], ","),
            columns={
                "Vendor": top["brands"],
                "Tags": top["tags"],
                "Material": _attribute(top, re.compile("(?i)material|fabric")),
            },
        )

    products = grouped((row for row in table.rows if not _is(row, "grouped")), key_of)
    return shop_source("WooCommerce", products.items(), product, finder, table.skipped)


def _is(row: Row, type: str) -> bool:
    return type in parts_of(row["type"].casefold())


def _is_published(row: Row) -> bool:
    """0 is private, and -1 a draft."""
    return row["published"].casefold() in ("", "1", "true", "yes")


def _attribute(row: Row, name: re.Pattern[str]) -> str:
    return next((row[f"attribute {n} values"] for n in ATTRIBUTES if name.search(row[f"attribute {n} name"])), "")
