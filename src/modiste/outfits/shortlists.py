"""Styling in a large library: each request is answered from a few thousand of its items.

A look's score rises only slowly with the number of items to choose from, and its search grows with their square.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from modiste.arrays import Flags, Integers, best_first
from modiste.errors import InputError
from modiste.language.garments import GarmentType, recognise
from modiste.outfits.briefs import Brief
from modiste.outfits.slots import wearable
from modiste.outfits.wishes import Wish, of_type
from modiste.search.filters import passing
from modiste.search.shortlists import Shortlister
from modiste.search.tuned import Tuned
from modiste.store.catalogue import Catalogue

SHORTLISTED_FROM = 30_000
"""Items."""
EACH = 600
"""Of each category, for each audience."""
RUNS = 20
"""They are drawn in so many runs of photos that lie together on the disk."""
WISHED, CHEAPEST = 200, 30
RACK = 8000
"""Items that are styled together, when all are."""


def shortlist(tuned: Tuned, named: Iterable[str], brief: Brief | None, seed: str = "") -> Integers:
    """The items that a request names, those that best meet its wishes, and a draw of the rest that its `seed` fixes.

    With no `brief`, nothing is to be chosen, and just the named ones are given.
    """
    catalogue, wishes = tuned.catalogue, [Wish.parse(text) for text in brief.want if text.strip()] if brief else []
    ids = [*named, *(brief.without if brief else ()), *filter(None, (wish.model for wish in wishes))]
    parts: list[Integers] = [
        np.array([place for id in ids if (place := catalogue.positions.get(id)) is not None], np.intp)
    ]
    if brief is not None:
        random = np.random.default_rng(zlib.crc32(seed.encode(errors="replace")))
        available, groups = catalogue.kept("groups", tuple(brief.where), lambda: _groups(tuned, brief.where), 8)
        parts += [_drawn(group, EACH, random) for group in groups]
        if brief.budget is not None:
            parts += [
                group[best_first(-np.nan_to_num(catalogue.prices[group], nan=np.inf), CHEAPEST)] for group in groups
            ]

        def pool(slot: GarmentType) -> Integers:
            key = slot, *brief.where
            return catalogue.kept("slot", key, lambda: np.flatnonzero(available & of_type(catalogue, slot)), 16)

        slots = [*map(recognise, brief.slot_names), *(wish.slot for wish in wishes)]
        parts += [_drawn(pool(slot), WISHED, random) for slot in slots if slot and not slot.is_general]
        for wish in wishes:
            if wish.slot and wish.words and not wish.model:
                with suppress(InputError):  # The stylist says what is wrong with it.
                    (found,) = Shortlister(tuned).by_words([f"{wish.slot.name}, {wish.words}"], pool(wish.slot), WISHED)
                    parts.append(np.array([catalogue.positions[match.id] for match in found.results], np.intp))
    return np.unique(np.concatenate(parts))


def racks(catalogue: Catalogue, usable: Flags) -> Iterator[Integers]:
    """All of the usable items, dealt out so that each rack has its share of every category."""
    items = np.flatnonzero(usable)
    items = items[np.lexsort([catalogue.columns[name][items] for name in ("audiences", "categories")])]
    count = max(1, len(items) // RACK)
    return (np.sort(items[start::count]) for start in range(count))


def availability(tuned: Tuned, where: Sequence[str]) -> Flags:
    catalogue = tuned.catalogue
    filters = (passing(tuned.folder, catalogue, text) for text in where)
    return np.logical_and.reduce([wearable(catalogue), catalogue.in_stock, catalogue.published, *filters])


def _groups(tuned: Tuned, where: Sequence[str]) -> tuple[Flags, list[Integers]]:
    """Which items are available, and those of each category and audience in the order of their photos.

    A category with nothing available keeps one item, so that the stylist can say what is wrong with it.
    """
    catalogue, available = tuned.catalogue, availability(tuned, where)
    kinds = catalogue.columns["categories"] * len(catalogue.names["audiences"]) + catalogue.columns["audiences"]
    groups = list[Integers]()
    for kind in np.flatnonzero(np.bincount(kinds)):
        if not len(own := np.flatnonzero((kinds == kind) & available)):
            own = np.array([(kinds == kind).argmax()])
        groups.append(own[np.argsort(catalogue.photos[own], kind="stable")])
    return available, groups


def _drawn(group: Integers, count: int, random: np.random.Generator) -> Integers:
    if len(group) <= count:
        return group
    return group[(random.integers(len(group), size=(RUNS, 1)) + np.arange(count // RUNS)).ravel() % len(group)]
