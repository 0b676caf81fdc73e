"""How a source's words and a user's corrections become an item's fields."""

import math
import re
from collections.abc import Mapping
from typing import Any

from modiste.errors import InputError, about
from modiste.language.colours import find_colour
from modiste.language.garments import GarmentType, parse_category, recognise
from modiste.records import Audience, Category
from modiste.sources.listings import Listing
from modiste.sources.values import read_audience
from modiste.store.items import Stored
from modiste.store.photos import REGIONS, Treatment

EDITABLE = (
    "category",
    "type",
    "title",
    "caption",
    "price",
    "stock",
    "in_stock",
    "published",
    "audience",
    "product",
    "style",
)
LINKED = (("category", "type"), ("stock", "in_stock"))
"""A correction to one of a pair may imply the other, so the two are reset together."""
FOLLOW_THE_SOURCE = (("price",), ("stock", "in_stock"), ("published",))
"""A correction to one of these groups lasts until the source says something new about it."""


def imported_fields(earlier: Mapping[str, Any], listing: Listing, category: str | None) -> dict[str, Any]:
    """`earlier`, updated with what the listing speaks of. `category` stands in where it names none."""
    said = dict(listing.fields)
    word = said.get("category")
    hint, kind = _kind(listing, category)
    if kind or "category" in said:
        said["category"] = kind and kind.category
    if kind and not word and _contradicts(said.get("type"), kind.category):
        said["type"] = None
    if not said.get("type") and (kind or word):
        if word and hint != word:
            said["type"] = word  # The shop's own, though Modiste does not know it.
        elif kind and not kind.is_general:
            said["type"] = word or kind.name
        elif _contradicts(earlier.get("type"), said["category"]):
            said["type"] = None
    said["columns"] = _present({**earlier.get("columns", {}), **said.get("columns", {})}) or None
    if "stock" in said and "in_stock" not in said:  # An inventory gives counts, and the product says if they bind.
        said["in_stock"] = said["stock"] > 0 or earlier.get("backorder", False)
    return _present({**earlier, **said} | ({"retired": None} if listing.photo else {}))


def surviving_corrections(
    corrected: Mapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]
) -> dict[str, Any]:
    if not corrected:
        return {}
    outdated = {
        name for group in FOLLOW_THE_SOURCE for name in group if any(before.get(n) != after.get(n) for n in group)
    }
    return {name: value for name, value in corrected.items() if name not in outdated}


def corrections(current: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes`, checked, with the changes that they imply to an item whose fields are `current`."""
    check_editable(*changes)
    fixed = {name: None if value is None else _checked(name, value) for name, value in changes.items()}
    if fixed.get("category"):
        kind = recognise(changes["category"])
        if kind and not kind.is_general:
            fixed.setdefault("type", changes["category"])
        elif _contradicts(current.get("type"), fixed["category"]):
            fixed.setdefault("type", None)
    elif "category" not in fixed and (kind := recognise(fixed.get("type") or "")):
        fixed["category"] = kind.category
    if "stock" in fixed:
        fixed.setdefault("in_stock", fixed["stock"] is None or fixed["stock"] > 0)
    elif "in_stock" in fixed and "stock" in current and fixed["in_stock"] != ((current["stock"] or 0) > 0):
        fixed["stock"] = None
    return fixed


def check_editable(*names: str) -> None:
    for name in names:
        if name not in EDITABLE:
            raise InputError(f"{name!r} is not a field that can be edited. Choose from {', '.join(EDITABLE)}.", "reset")


def treatment(item: Stored) -> Treatment:
    """A colourway that is shown by another's photo takes its colours from its name."""
    known = {**item.imported, **item.corrected}
    dyes, name = [], known.get("colour", "") if known.get("borrowed_photo") else ""
    for part in re.split(r"[/&,+]| and ", name) if name else ():
        dyes += [found.name] if (found := find_colour(part)) else []
    return Treatment(
        item.digest, known.get("category") and REGIONS[known["category"]], ",".join(list(dict.fromkeys(dyes))[:3])
    )


def differences(before: Stored, after: Stored) -> str:
    old, new = ({**item.imported.get("columns", {}), **item.imported, "columns": None} for item in (before, after))
    changed = [
        f"{name} {old.get(name, 'blank')} to {new.get(name, 'blank')}"
        for name in {**old, **new}
        if old.get(name) != new.get(name)
    ]
    return "; ".join(changed + ["another photo"] * (before.digest != after.digest))


def _kind(listing: Listing, category: str | None) -> tuple[str | None, GarmentType | None]:
    """The first word that names a kind. A shop's "Accessories" gives way to a title that says "cap"."""
    others = (name for name in listing.hints if name.casefold() not in ("other", "others"))  # A pile, not a verdict.
    hints = filter(None, (listing.fields.get("category"), listing.fields.get("type"), category, *others))
    found = [(hint, kind) for hint in hints if (kind := recognise(hint))]
    is_vague = "published" in listing.fields and len(found) > 1 and found[0][1].name == Category.ACCESSORY
    return found[is_vague] if found else (None, None)


def _checked(name: str, value: Any) -> Any:
    match name, value:
        case "category", str():
            with about(name):
                return parse_category(value)
        case "audience", str() if audience := read_audience(value):
            return audience
        case "price", int() | float() if 0 <= value < math.inf:
            return float(value)
        case ("stock", int()) | ("in_stock" | "published", bool()):
            return value
        case "type" | "title" | "caption" | "product" | "style", str():
            return value.strip() or None
    wanted = {"audience": f"one of {', '.join(Audience)}", "price": "a number, 0 or more", "stock": "a whole number"}
    wanted |= dict.fromkeys(("in_stock", "published"), "true or false")
    raise InputError(f"The {name} must be {wanted.get(name, 'text')}, not {value!r}.", name)


def _contradicts(type: str | None, category: Category | None) -> bool:
    kind = recognise(type or "")
    return kind is not None and kind.category != category


def _present(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
