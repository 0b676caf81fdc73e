"""What may make up a composed look. These rules bind the composer only: real outfits break them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modiste.arrays import Flags, Floats, Integers
from modiste.errors import NoLookError
from modiste.language.garments import recognise
from modiste.outfits.attributes import CATEGORIES
from modiste.records import Audience, Category
from modiste.store.catalogue import Catalogue

BASES = ((Category.TOP, Category.BOTTOM, Category.SHOES), (Category.ONE_PIECE, Category.SHOES))
EXTRAS = (Category.OUTERWEAR, Category.BAG, Category.HAT, Category.JEWELLERY, Category.ACCESSORY)
WEARING_ORDER = (Category.OUTERWEAR, Category.TOP, Category.ONE_PIECE, Category.BOTTOM, Category.SHOES, *EXTRAS[1:])
USUAL, OCCASIONAL = 0.6, 0.05
"""An extra in this share of the learned outfits is always added; in that share, where it raises the score."""
WEARS = {
    Audience.WOMEN: ("", Audience.WOMEN, Audience.UNISEX),
    Audience.MEN: ("", Audience.MEN, Audience.UNISEX),
    Audience.CHILDREN: ("", Audience.CHILDREN),
}


@dataclass(frozen=True)
class Plan:
    """One way to complete a look: for each open slot, the items that may fill it."""

    base: Sequence[Integers]
    usual: Sequence[Integers]
    occasional: Sequence[Integers]


def plans(catalogue: Catalogue, pinned: list[int], habits: Floats) -> list[Plan]:
    """Every way to a whole look around the pinned items. If there is none, the error says why."""
    _check_pins(catalogue, pinned)
    worn = {Category(category) for category in catalogue.categories[pinned]}
    bases = [base for base in BASES if worn - set(EXTRAS) <= set(base)]
    if not bases:
        raise NoLookError("A look has a one-piece, or a top and a bottom, but not both. Pin one or the other.")
    extras = [(category, habits[CATEGORIES.index(category)]) for category in EXTRAS if category not in worn]

    found, lacking = [], []
    for audience, suits in _audiences(catalogue, pinned):
        pools = {c: np.flatnonzero((catalogue.categories == c) & suits & catalogue.in_stock) for c in WEARING_ORDER}
        usual = [pools[c] for c, habit in extras if habit >= USUAL and len(pools[c])]
        occasional = [pools[c] for c, habit in extras if OCCASIONAL <= habit < USUAL and len(pools[c])]
        for base in bases:
            if empty := [category for category in base if category not in worn and not len(pools[category])]:
                lacking.append(_lack(catalogue, empty[-1], suits, audience))
            else:
                found.append(Plan([pools[category] for category in base if category not in worn], usual, occasional))
    if not found:
        raise NoLookError(
            "A whole look needs shoes, with a one-piece or with a top and a bottom, but "
            f"{', and '.join(dict.fromkeys(lacking))}."
        )
    return found


def _check_pins(catalogue: Catalogue, pinned: list[int]) -> None:
    filled: dict[str, str] = {}
    for item in pinned:
        id, category = catalogue.ids[item], Category(catalogue.categories[item])
        if category not in WEARING_ORDER:
            raise NoLookError(
                f"{id} is filed under {category}, which has no place in a look. `modiste edit` changes that."
            )
        if not catalogue.in_stock[item]:
            raise NoLookError(f"{id} is out of stock. If it is back, say so with `modiste edit --in-stock`.")
        slot = str(category)
        if category in (Category.JEWELLERY, Category.ACCESSORY):
            kind = recognise(catalogue.types[item])
            slot = kind.name if kind else catalogue.types[item].casefold()
        if filled.setdefault(slot, id) != id:
            raise NoLookError(f"{filled[slot]} and {id} both fill the {slot} slot. Pin one of them.")


def _audiences(catalogue: Catalogue, pinned: list[int]) -> list[tuple[Audience | None, Flags]]:
    """Each wearer that the pinned items suit, with the items that suit that wearer."""
    present = set(np.unique(catalogue.audiences).tolist())
    wearers = [who for who, wears in WEARS.items() if present & set(wears[1:])]
    if not wearers:
        return [(None, np.ones(len(catalogue), np.bool_))]
    suited = [(who, np.isin(catalogue.audiences, WEARS[who])) for who in wearers]
    if not any(suits[pinned].all() for _, suits in suited):
        named = [
            f"{catalogue.ids[item]} is for {catalogue.audiences[item]}" for item in pinned if catalogue.audiences[item]
        ]
        raise NoLookError(f"The pinned items are for different people: {', and '.join(named)}.")
    return [(who, suits) for who, suits in suited if suits[pinned].all()]


def _lack(catalogue: Catalogue, category: Category, suits: Flags, audience: Audience | None) -> str:
    of_category = catalogue.categories == category
    if not of_category.any():
        return f"the library has nothing under {category}"
    if not (of_category & suits).any():
        return f"nothing under {category} is for {audience}"
    return f"everything under {category}{f' for {audience}' if audience else ''} is out of stock"
