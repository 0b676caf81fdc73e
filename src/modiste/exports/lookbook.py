"""A page for the public. It holds pictures and the chosen fields, and nothing else of an item.

Its photos are whole, since a cut-out is only as good as its mask.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from modiste.errors import InputError
from modiste.exports.tables import item_row
from modiste.records import Item, Look
from modiste.reports import pages
from modiste.reports.cards import Cards

FIELDS = ("title", "price")
MOST_LOOKS = 500
PRIVATE = re.compile(r"cost|margin|wholesale|purchase|einkauf|co[uû]t|cogs", re.IGNORECASE)


def lookbook(
    looks: Sequence[Look], items: Mapping[str, Item], fields: Sequence[str], title: str, cards: Cards
) -> bytes:
    if private := [name for name in fields if PRIVATE.search(name)]:
        raise InputError(f"A lookbook is for the public, and never shows {private[0]!r}.")
    if len(looks) > MOST_LOOKS:
        raise InputError(f"A lookbook holds up to {MOST_LOOKS} looks, not {len(looks):,}. Ask for fewer with --top.")

    def shown(id: str) -> list[str]:
        row = item_row(items[id]) | {"title": items[id].title or items[id].type.capitalize()}
        return [
            f"{row[name]:.2f}" if name == "price" else str(row[name]) for name in fields if row.get(name) is not None
        ]

    return pages.render("public.html", cache(cards), looks=[look.items for look in looks], shown=shown, title=title)


def varied(looks: Sequence[Look], beside: Sequence[Look]) -> list[Look]:
    """In order, without those that repeat more than one piece of those before them."""
    kept, used = [], {id for look in beside for id in look.items}
    for look in looks:
        if len(used.intersection(look.items)) <= 1:
            kept.append(look)
            used.update(look.items)
    return kept
