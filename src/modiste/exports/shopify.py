"""Complementary products, as a file that Shopify imports.

It has no column but the handle, the title and the list, since any other would overwrite the shop's live values.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from sqlite3 import Connection
from typing import NamedTuple

from modiste.errors import InputError
from modiste.records import Look, Skipped
from modiste.reports.spreadsheets import as_csv, looks_like_a_formula
from modiste.sources.shops.shopify import COMPLEMENTS_KEY
from modiste.store.catalogue import Catalogue
from modiste.store.complements import Basis, Complements, read_basis, read_complements
from modiste.store.items import Stored, stored_items

HEADER = ("Handle", "Title", f"Complementary products ({COMPLEMENTS_KEY})")
MOST = 10

log = logging.getLogger(__name__)


class Styled(NamedTuple):
    approved: Sequence[Look]
    composed: Sequence[Look]
    refused: Sequence[Sequence[str]]
    taste: str
    """Changes whenever composing would give other looks from the same stock."""


class Update(NamedTuple):
    content: bytes
    lists: dict[str, list[str]]
    basis: Basis
    skipped: list[Skipped]


def shopify_update(db: Connection, catalogue: Catalogue, styled: Styled, everything: bool) -> Update:
    """Entries made by hand stay first. Then come partners from approved looks, and then from composed ones.

    A product keeps its earlier suggestions while they hold, so that a week's new stock does not restyle the shop.
    """
    listed, known = _listed(db, catalogue), read_complements(db)
    if not known:
        log.warning("The shop's export had no complementary-products column, so any entered by hand are unknown.")
    handles = {item.id: item.imported["handle"] for item in listed}
    titles = {handles[item.id]: item.imported.get("title", "") for item in listed}  # Never the user's correction.
    on_sale = {handles[id] for id in catalogue.ids[catalogue.in_stock & catalogue.published] if id in handles}
    basis, earlier = Basis(styled.taste, _kinds(catalogue, handles)), read_basis(db)
    same_taste = basis.taste == earlier.taste and not everything
    steady = {handle for handle in on_sale if same_taste and basis.kinds[handle] == earlier.kinds.get(handle)}
    refused = defaultdict[str, list[set[str | None]]](list)
    for look in ({handles.get(id) for id in ids} for ids in styled.refused):
        for handle in filter(None, look):
            refused[handle].append(look)
    first, second = _partners(styled.approved, handles), _partners(styled.composed, handles)

    lists, skipped = {}, []
    for handle, title in sorted(titles.items()):
        now = known.get(handle, Complements())
        suggested, whole = [other for other in now.live if other in now.ours], {handle, *now.live}
        holds = suggested and {handle, *suggested} <= steady and not any(look <= whole for look in refused[handle])
        offered = [*first[handle], *(suggested if holds and styled.composed else second[handle])] or now.live
        ours = [other for other in offered if other in on_sale and other != handle]
        wanted = list(dict.fromkeys([*now.by_hand, *ours]))[: max(MOST, len(now.by_hand))]
        if wanted == list(now.live) and not (everything and wanted):
            continue
        if looks_like_a_formula(title) or looks_like_a_formula(handle):
            reason = "a spreadsheet would run its title as a formula, and escaping it would rename the product"
            skipped.append(Skipped(handle, reason))
        else:
            lists[handle] = wanted
    rows = [dict(zip(HEADER, (handle, titles[handle], "; ".join(own)), strict=True)) for handle, own in lists.items()]
    return Update(as_csv(HEADER, rows).decode("utf-8-sig").encode(), lists, basis, skipped)


def _listed(db: Connection, catalogue: Catalogue) -> list[Stored]:
    items = stored_items(db, catalogue.ids.tolist()).values()
    if not (listed := [item for item in items if item.imported.get("handle") and not item.imported.get("retired")]):
        raise InputError("This library has no Shopify products. Add the shop's product export first.")
    if len(shops := sorted({item.source for item in listed if item.source.startswith("Shopify")})) > 1:
        raise InputError(f"This library holds more than one shop ({', '.join(shops)}). Give each a library of its own.")
    return listed


def _kinds(catalogue: Catalogue, handles: Mapping[str, str]) -> dict[str, str]:
    kinds = defaultdict[str, set[str]](set)
    for id, category, audience in zip(catalogue.ids, catalogue.categories, catalogue.audiences, strict=True):
        if id in handles:
            kinds[handles[id]].add(f"{category} {audience}")
    return {handle: ",".join(sorted(own)) for handle, own in kinds.items()}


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
