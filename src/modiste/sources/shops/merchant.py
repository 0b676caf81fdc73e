"""Google Merchant feeds, as a table or as RSS or Atom."""

from itertools import takewhile
from pathlib import Path
from xml.etree.ElementTree import ParseError

from modiste.errors import InputError
from modiste.sources import values
from modiste.sources.folders import PhotoFinder
from modiste.sources.grids import Grid, keyed_grid
from modiste.sources.listings import Source
from modiste.sources.shops.colourways import Product, Variant, audience_in, by_age, cell, grouped, shop_source
from modiste.sources.tables import Row, TableFile, parts_of
from modiste.sources.text import check_size, opening

NAMES = {
    name: (name,)
    for name in (
        *("id", "title", "image link", "availability", "price", "sale price", "item group id", "colour", "size"),
        *("gender", "age group", "product type", "google product category", "brand", "material", "condition"),
    )
} | {"quantity": ("quantity", "quantity to sell on facebook")}
MAX_DEPTH = 20


def is_feed(file: TableFile) -> bool:
    return any(
        file.has(NAMES, "id", "image link", sign) for sign in ("item group id", "google product category", "condition")
    )


def is_xml(path: Path) -> bool:
    return opening(path).startswith((b"<?xml", b"<rss", b"<feed"))


def xml_grid(path: Path) -> Grid:
    """Entities are refused, so a feed can neither swell nor read another file."""
    from defusedxml.ElementTree import iterparse

    check_size(path, path.stat().st_size)
    records, depth = list[tuple[str, dict[str, str]]](), 0
    try:
        for event, element in iterparse(path, events=("start", "end")):
            if (depth := depth + (1 if event == "start" else -1)) > MAX_DEPTH:
                raise InputError(f"{path} nests more than {MAX_DEPTH} deep, so it is not a product feed.")
            if event == "end" and element.tag.rpartition("}")[2] in ("item", "entry"):
                # The first of each name wins, and Google's names win over the feed's own.
                children = sorted(element, key=lambda child: "base.google.com" not in child.tag)
                fields = {child.tag.rpartition("}")[2]: child.text or "" for child in reversed(children)}
                records.append((f"{path.name}, item {len(records) + 1}", fields))
                element.clear()
    except (ParseError, ValueError, LookupError) as error:
        cause = error if isinstance(error, ParseError) else "it declares entities, or an unknown encoding"
        raise InputError(f"{path} cannot be read as a product feed: {cause}.") from error
    if not records:
        raise InputError(f"{path} is XML with no <item> or <entry>, so it is not a product feed.")
    return keyed_grid(records)


def read_feed(file: TableFile, finder: PhotoFinder) -> Source:
    """Offers that share an `item_group_id` are one product. Any other keeps its own id."""
    table = file.table(NAMES, ["id"])
    price = values.number_reader(row[name] for row in table.rows for name in ("price", "sale price"))
    count = values.count_reader(row["quantity"] for row in table.rows)

    def variant(row: Row) -> Variant:
        sale, quantity = cell(row, "sale price", price), cell(row, "quantity", count)
        in_stock = cell(row, "availability", values.read_flag)
        return Variant(
            where=row.where,
            colour=row["colour"] if row["item group id"] else "",
            sku=row["id"],
            price=sale or cell(row, "price", price),
            quantity=quantity,
            in_stock=quantity > 0 if in_stock is None and quantity is not None else in_stock,
            image=row["image link"],
        )

    def product(key: str, rows: list[Row]) -> Product:
        top, titles = rows[0], [row["title"].split() for row in rows]
        shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*titles, strict=False))]
        return Product(
            key=key,
            title=" ".join(shared).rstrip(" ,-\u2013|/(") or top["title"],  # Without each offer's size and colour.
            variants=list(map(variant, rows)),
            type=next(iter(parts_of(top["product type"], ",")), "").rpartition(">")[2],
            taxonomy=top["google product category"],
            audience=by_age(top["age group"])
            or values.read_audience(top["gender"])
            or audience_in(top["product type"]),
            images=[row["image link"] for row in rows],
            columns={"Vendor": top["brand"], "Material": top["material"]},
        )

    products = grouped(table.rows, lambda row: row["item group id"] or row["id"])
    return shop_source("Google Merchant", products.items(), product, finder, table.skipped)
