"""Complementary products, as a file that Shopify imports.

It has no column but the handle, the title and the list, since any other would overwrite the shop's live values.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from modiste.errors import InputError
from modiste.records import Look, Skipped
from modiste.reports.spreadsheets import as_csv, looks_like_a_formula
from modiste.sources.shops.shopify import COMPLEMENTS_KEY
from modiste.store.complements import Complements
from modiste.store.items import Stored

HEADER = ("Handle", "Title", f"Complementary products ({COMPLEMENTS_KEY})")
MOST = 10


class Update(NamedTuple):
    content: bytes
    lists: dict[str, list[str]]
    skipped: list[Skipped]


def shopify_update(
    items: Sequence[Stored],
    available: set[str],
    approved: Sequence[Look],
    composed: Sequence[Look],
    known: Mapping[str, Complements],
    everything: bool,
) -> Update:
    """Entries made by hand stay first. Then come partners from approved looks, and then from composed ones.

    A product with no look keeps those of its earlier suggestions that can still be bought.
    """
    listed = [item for item in items if item.imported.get("handle") and not item.imported.get("retired")]
    if not listed:
        raise InputError("This library has no Shopify products. Add the shop's product export first.")
    if len(shops := sorted({item.source for item in listed if item.source.startswith("Shopify")})) > 1:
        raise InputError(f"This library holds more than one shop ({', '.join(shops)}). Give each a library of its own.")
    handles = {item.id: item.imported["handle"] for item in listed}
    titles = {
        item.imported["handle"]: item.imported.get("title", "") for item in listed
    }  # Never the user's correction.
    on_sale = {handle for id, handle in handles.items() if id in available}
    first, second = _partners(approved, handles), _partners(composed, handles)
    lists, skipped = {}, []
    for handle, title in sorted(titles.items()):
        now = known.get(handle, Complements())
        ours = [
            other for other in [*first[handle], *second[handle]] or now.live if other in on_sale and other != handle
        ]
        wanted = list(dict.fromkeys([*now.by_hand, *ours]))[: max(MOST, len(now.by_hand))]
        if wanted == list(now.live) and not (everything and wanted):
            continue
        if looks_like_a_formula(title) or looks_like_a_formula(handle):
            reason = "a spreadsheet would run its title as a formula, and escaping it would rename the product"
            skipped.append(Skipped(handle, reason))
        else:
            lists[handle] = wanted
    rows = [dict(zip(HEADER, (handle, titles[handle], "; ".join(own)), strict=True)) for handle, own in lists.items()]
    return Update(as_csv(HEADER, rows).decode("utf-8-sig").encode(), lists, skipped)


def _partners(looks: Iterable[Look], handles: Mapping[str, str]) -> defaultdict[str, list[str]]:
    """A product's looks take turns, so that each of its colourways has a say within the ten."""
    own = defaultdict[str, list[list[str]]](list)
    for look in looks:
        others = [handles[id] for id in look.items if id in handles]
        for id in (id for id in ([look.around] if look.around else look.items) if id in handles):
            own[handles[id]].append([other for other in others if other != handles[id]])
    merged = {
        handle: [other for turn in zip_longest(*lists) for other in turn if other] for handle, lists in own.items()
    }
    return defaultdict(list, merged)
