"""Shopify's product and inventory exports, with the older and the newer column names."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from modiste.errors import InputError
from modiste.records import Skipped
from modiste.sources import values
from modiste.sources.folders import PhotoFinder
from modiste.sources.listings import Listing, Source
from modiste.sources.shops.colourways import (
    COLOUR_OPTION,
    Product,
    Variant,
    audience_in,
    by_age,
    cell,
    colourway_id,
    first,
    grouped,
    shop_source,
)
from modiste.sources.tables import Row, TableFile, parts_of

NAME = "Shopify"
COMPLEMENTS_KEY = "product.metafields.shopify--discovery--product_recommendation.complementary_products"
"""The label before it is translated in some shops."""
OPTIONS = {f"option{n} {part}": (f"option{n} {part}",) for n in (1, 2, 3) for part in ("name", "value")}
PRODUCTS = OPTIONS | {
    "handle": ("url handle", "handle"),
    "title": ("title",),
    "vendor": ("vendor",),
    "type": ("type", "product type", "custom product type"),
    "taxonomy": ("product category", "standardized product type", "google shopping google product category"),
    "tags": ("tags",),
    "published": ("published", "published on online store"),
    "status": ("status",),
    "gift card": ("gift card",),
    "sku": ("variant sku", "sku"),
    "price": ("variant price", "price"),
    "tracker": ("variant inventory tracker", "inventory tracker"),
    "quantity": ("variant inventory qty", "inventory quantity"),
    "policy": ("variant inventory policy", "continue selling when out of stock"),
    "image": ("image src", "product image url"),
    "position": ("image position",),
    "variant image": ("variant image", "variant image url"),
    "gender": ("google shopping gender",),
    "age": ("google shopping age group",),
}
INVENTORY = OPTIONS | {
    **{name: (name,) for name in ("title", "sku", "hs code", "coo", "location", "bin name")},
    "handle": ("handle", "url handle"),
    "available": ("available", "available not editable"),
    "on hand": ("on hand", "on hand current"),
}


def is_products(file: TableFile) -> bool:
    return file.has(PRODUCTS, "handle", "title", "image") or file.has(PRODUCTS, "handle", "option1 value", "price")


def is_inventory(file: TableFile) -> bool:
    return any(file.has(INVENTORY, "handle", "option1 value", sign) for sign in ("location", "coo", "available"))


def read_products(file: TableFile, finder: PhotoFinder) -> Source:
    table = file.table(PRODUCTS, ["handle", "title"])
    price = values.number_reader(row["price"] for row in table.rows)
    count = values.count_reader(row["quantity"] for row in table.rows)

    def variant(row: Row, colour: str) -> Variant:
        # A shop with several locations exports no quantity, and an untracked variant's means nothing.
        tracked = "tracker" not in table.fields or not values.is_blank(row["tracker"])
        quantity = cell(row, "quantity", count) if tracked else None
        backorder = not tracked or bool(cell(row, "policy", _continues))
        in_stock = backorder or (None if quantity is None else quantity > 0)
        return Variant(
            row.where,
            colour,
            row["sku"],
            cell(row, "price", price),
            quantity,
            in_stock,
            backorder,
            row["variant image"],
        )

    def product(handle: str, rows: list[Row]) -> Product:
        if not (top := next((row for row in rows if row["title"]), None)):
            raise InputError(f"none of the rows of {handle!r} has its title")
        sold = [row for row in rows if row["option1 value"] or row["price"] or row["sku"]] or [top]
        colour = _option(rows, COLOUR_OPTION.search)
        material = _option(rows, lambda name: name.casefold() == "material")
        gallery = sorted(
            (row for row in rows if row["image"]), key=lambda row: row["position"].zfill(4) if row["position"] else "z"
        )
        return Product(
            key=handle,
            title=top["title"],
            variants=[variant(row, row[colour]) for row in sold],
            type=top["type"],
            taxonomy=top["taxonomy"],
            audience=by_age(top["age"]) or audience_in(top["type"], top["tags"]) or values.read_audience(top["gender"]),
            published=cell(top, "published", values.read_flag) is not False
            and top["status"].casefold().rstrip(".") in ("", "active")
            and not cell(top, "gift card", values.read_flag),
            images=[row["image"] for row in gallery],
            columns={"Vendor": top["vendor"], "Tags": top["tags"], "Material": first(rows, material)},
            handle=handle,
        )

    products = grouped(table.rows, lambda row: row["handle"])
    heading = next((name for row in table.rows[:1] for name in row.others if COMPLEMENTS_KEY in name.casefold()), None)
    complements = {
        handle: tuple(part for row in rows for part in parts_of(row.others[heading]))
        for handle, rows in products.items()
        if heading
    }
    return replace(shop_source(NAME, products.items(), product, finder, table.skipped), complements=complements)


def read_inventory(file: TableFile) -> Source:
    """With a row for each location, or a column for each. A colourway's sizes and locations add up."""
    table = file.table(INVENTORY, ["handle"])
    column = next((name for name in ("available", "on hand") if name in table.fields), None)
    cells = {row.where: [row[column]] if column else list(row.others.values()) for row in table.rows}
    count = values.count_reader(text for own in cells.values() for text in own)
    listings, skipped = [], table.skipped
    for handle, rows in grouped(table.rows, lambda row: row["handle"]).items():
        colour = _option(rows, COLOUR_OPTION.search)
        for id, own in grouped(rows, lambda row: colourway_id(handle, row[colour])).items():  # noqa: B023
            by_size = Counter[tuple[str, ...]]()
            try:
                for row in own:
                    for text in (text for text in cells[row.where] if not values.is_blank(text)):
                        size = tuple(row[f"option{n} value"] for n in (1, 2, 3))
                        by_size[size] += 0 if text.casefold() == "not stocked" else count(text)
            except InputError as error:
                skipped.append(Skipped(row.where, f"quantity {error}"))
                continue
            stock = sum(max(quantity, 0) for quantity in by_size.values())
            listings.append(Listing(id, own[0].where, None, {"stock": stock} if by_size else {}))
    return Source(f"{NAME} inventory", listings, skipped)


def _option(rows: list[Row], matches: Callable[[str], object]) -> str:
    """The field that holds the values of the option with such a name, or ''."""
    return next((f"option{n} value" for n in (1, 2, 3) if matches(first(rows, f"option{n} name"))), "")


def _continues(policy: str) -> bool:
    word = policy.casefold().rstrip(".")
    return word == "continue" if word in ("continue", "deny") else values.read_flag(policy)
