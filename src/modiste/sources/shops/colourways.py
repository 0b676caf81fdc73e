"""Merging a product's variants into colourways: sizes merge, and colours do not."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from modiste.errors import InputError, PhotoError
from modiste.records import Audience, Skipped
from modiste.sources import values
from modiste.sources.folders import PhotoFinder
from modiste.sources.listings import Listing, PhotoFile, Source
from modiste.sources.tables import Row

T = TypeVar("T")
COLOUR_OPTION = re.compile(
    r"\b(pa_)?(colou?r(way)?s?|shade|farbe|couleur|colore|cor|kleur|färg|farve|kolor)\b", re.IGNORECASE
)
_WEARERS = re.compile(
    r"\b(wom[ae]n|m[ae]n|ladies|unisex|kid|boy|girl|children)(['\u2019]?s)?\b['\u2019]?", re.IGNORECASE
)
_IN_A_COLOUR = re.compile(r"(.+?)\s+(?:in|[-\u2013|/])\s+([^-\u2013|]+)")


class _CellError(InputError):
    def __init__(self, where: str, reason: str) -> None:
        super().__init__(reason)
        self.where = where


@dataclass(frozen=True)
class Variant:
    where: str
    colour: str = ""
    sku: str = ""
    price: float | None = None
    quantity: int | None = None
    in_stock: bool | None = None
    """As the shop says, or as its quantity implies."""
    backorder: bool = False
    """It sells whatever its quantity is."""
    image: str = ""


@dataclass(frozen=True)
class Product:
    key: str
    title: str
    variants: Sequence[Variant]
    type: str = ""
    taxonomy: str = ""
    """Such as `Apparel & Accessories > Clothing > Dresses`."""
    audience: Audience | None = None
    published: bool = True
    images: Sequence[str] = ()
    columns: dict[str, str] = field(default_factory=dict)
    handle: str | None = None
    """Shopify's."""


def shop_source(
    name: str,
    groups: Iterable[tuple[str, list[Row]]],
    read: Callable[[str, list[Row]], Product],
    finder: PhotoFinder,
    skipped: list[Skipped],
) -> Source:
    """A product with a cell that cannot be read is left out whole, since its stock would be wrong."""
    listings: list[Listing] = []
    for key, rows in groups:
        try:
            if not key:
                raise InputError("no handle or id")
            listings += _listings(read(key, rows), finder)
        except InputError as error:
            skipped.append(Skipped(error.where if isinstance(error, _CellError) else rows[0].where, str(error)))
    return Source(name, listings, skipped, is_shop=True)


def grouped(rows: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def cell(row: Row, name: str, read: Callable[[str], T]) -> T | None:
    """None if it is blank."""
    try:
        return None if values.is_blank(row[name]) else read(row[name])
    except InputError as error:
        raise _CellError(row.where, f"{name} {error}") from None


def first(rows: Iterable[Row], name: str) -> str:
    return next((row[name] for row in rows if row[name]), "")


def colourway_id(key: str, colour: str) -> str:
    return f"{key}/{slug(colour)}" if slug(colour) else key


def slug(text: str) -> str:
    letters = re.sub("[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", letters)).strip("-")


def audience_in(*texts: str) -> Audience | None:
    """Of the first text that names one in whole words. "Boy Shirt" and "Baby blue" are not for children."""
    found = (values.read_audience(" ".join(match[0] for match in _WEARERS.finditer(text))) for text in texts)
    return next(filter(None, found), None)


def by_age(age_group: str) -> Audience | None:
    """From Google's names for it."""
    return Audience.CHILDREN if age_group.casefold() in ("kids", "toddler", "infant", "newborn") else None


def _listings(product: Product, finder: PhotoFinder) -> Iterator[Listing]:
    colourways = grouped(product.variants, lambda variant: colourway_id(product.key, variant.colour))
    own_images = {id: next((v.image for v in variants if v.image), "") for id, variants in colourways.items()}
    uses, type = Counter(own_images.values()), " ".join(_WEARERS.sub("", product.type).split()).strip("-> ")
    named = _IN_A_COLOUR.fullmatch(product.title)
    for id, variants in colourways.items():
        colour, image = variants[0].colour, own_images[id]
        # Shopify gives a variant a photo only if the shop chose it. A feed repeats one for want of another.
        own = image if product.handle or uses[image] == 1 else ""
        photo, no_photo, is_own = _photo(finder, id, own, [image, *product.images], product.key)
        price = min(
            filter(None, prices := [v.price for v in variants if v.price is not None]), default=0 if prices else None
        )
        skus = "; ".join(dict.fromkeys(v.sku.lstrip("'") for v in variants if v.sku))
        fields: dict[str, Any] = {
            "category": None,
            "type": type or None,
            "title": product.title or None,
            "price": price,
            "audience": product.audience,
            "product": product.key,
            # "Lio Shirt in Grey" and "Lio Shirt in Navy" are recolours of one design.
            "style": slug(f"{product.columns.get('Vendor', '')} {named[1]}") if named else None,
            "published": product.published and price != 0,
            "borrowed_photo": (not is_own and len(colourways) > 1) or None,
            "colour": colour or None,
            "handle": product.handle,
            "columns": {
                name: text or None for name, text in (product.columns | {"Colour": colour, "SKU": skus}).items()
            },
        }
        hints = (named[1] if named else product.title, product.title, product.taxonomy)
        yield Listing(id, variants[0].where, photo, fields | _stock(variants), hints, no_photo)


def _stock(variants: Sequence[Variant]) -> dict[str, Any]:
    """Sold out only if every size is. Where nothing is said, an inventory file's word stands."""
    said: dict[str, Any] = {"backorder": any(variant.backorder for variant in variants) or None}
    if any(variant.in_stock is not None for variant in variants):
        quantities = [max(variant.quantity, 0) for variant in variants if variant.quantity is not None]
        said["stock"] = sum(quantities) if len(quantities) == len(variants) else None
        said["in_stock"] = any(variant.in_stock is not False for variant in variants)
    return said


def _photo(
    finder: PhotoFinder, id: str, own: str, shared: Sequence[str], key: str
) -> tuple[PhotoFile | None, str | None, bool]:
    """The photo or why there is none, and whether it is the colourway's own."""
    if own or finder.images:
        with suppress(PhotoError):
            return finder.find(own, id), None, True
    reason = None
    for name in [*filter(None, shared), *[""] * bool(finder.images)]:
        try:
            return finder.find(name, key), None, False
        except PhotoError as error:
            reason = reason or (str(error) if name else None)
    return None, reason or f"{id} has no photo in the shop", False
