"""What may make up a composed look. These rules bind the composer only: real outfits break them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from modiste.arrays import Flags, Floats, Integers
from modiste.errors import NoLookError
from modiste.language.garments import GarmentType, general_type, recognise
from modiste.outfits.conditions import Condition
from modiste.outfits.wishes import Granter, Wish, of_type
from modiste.partition.attributes import CATEGORIES
from modiste.records import Audience, Category
from modiste.store.catalogue import Catalogue

BODIES = ((Category.TOP, Category.BOTTOM), (Category.ONE_PIECE,))
EXTRAS = (Category.OUTERWEAR, Category.BAG, Category.HAT, Category.JEWELLERY, Category.ACCESSORY)
WEARING_ORDER = (Category.OUTERWEAR, Category.TOP, Category.ONE_PIECE, Category.BOTTOM, Category.SHOES, *EXTRAS[1:])
BY_TYPE = (Category.JEWELLERY, Category.ACCESSORY)
"""Earrings and a necklace are two slots."""
OUT_OF_SIGHT = ("wallet", "pouch", "purse")
"""As accessories, they are carried in a bag, so a look has one only if it is asked for."""
USUAL, OCCASIONAL = 0.6, 0.05
"""An extra in this share of the learned outfits is always added; in that share, where it raises the score."""
WEARS = {
    Audience.WOMEN: ("", Audience.WOMEN, Audience.UNISEX),
    Audience.MEN: ("", Audience.MEN, Audience.UNISEX),
    Audience.CHILDREN: ("", Audience.CHILDREN),
}


@dataclass(frozen=True, eq=False)
class Plan:
    """One way to complete a look: for each open slot, the items that may fill it."""

    needed: Sequence[Integers]
    usual: Sequence[Integers]
    occasional: Sequence[Integers]


@dataclass
class Planner:
    catalogue: Catalogue
    habits: Floats
    granter: Granter
    conditions: Sequence[Condition] = ()
    wishes: Sequence[Wish] = ()
    slots: Sequence[GarmentType] | None = None
    layer: bool = False
    _plans: dict[object, list[Plan]] = field(default_factory=dict)
    _pools: dict[object, Integers] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.wearable = wearable(self.catalogue)
        standing = [
            Condition(self.wearable, "is underwear or the like"),
            Condition(self.catalogue.in_stock, "is out of stock"),
            Condition(self.catalogue.published, "is not published"),
        ]
        self.conditions = [*standing, *self.conditions]
        self.available: Flags = np.logical_and.reduce([condition.met for condition in self.conditions])

    def plans(self, pinned: list[int]) -> list[Plan]:
        """Every way to a look around the pinned items. If there is none, the error says which condition failed."""
        self._check_pins(pinned)
        key = tuple(
            (self.catalogue.types[i], self.catalogue.categories[i], self.catalogue.audiences[i]) for i in pinned
        )
        if key not in self._plans:
            found, failures = [], []
            for wearer in self.wearers(pinned):
                for slots in self._open_slots(pinned):
                    try:
                        found.append(self._plan(pinned, slots, wearer))
                    except NoLookError as error:
                        failures.append(str(error))
            if not found:
                raise NoLookError(f"No look fits: {', and '.join(dict.fromkeys(failures))}.")
            self._plans[key] = found
        return self._plans[key]

    def wearers(self, items: Sequence[int]) -> list[Condition]:
        """For each kind of wearer that these items suit, the condition of suiting that wearer."""
        audiences = self.catalogue.audiences
        present, own = self.catalogue.tally("audiences").keys(), set(audiences[list(items)].tolist())
        known = [who for who, wears in WEARS.items() if present & set(wears[1:])]
        if known and not any(own <= set(WEARS[who]) for who in known):
            named = [f"{self.catalogue.ids[item]} is for {audiences[item]}" for item in items if audiences[item]]
            raise NoLookError(f"The pinned items are for different people: {', and '.join(named)}.")
        suited = [
            Condition(self.catalogue.having("audiences", WEARS[who]), f"is not for {who}")
            for who in known
            if own <= set(WEARS[who])
        ]
        return suited or [Condition(np.ones(len(audiences), np.bool_), "")]

    def pool(self, slot: GarmentType, wearer: Condition) -> Integers:
        if (key := (slot, wearer.failure)) not in self._pools:
            self._pools[key] = self._pool(slot, wearer)
        return self._pools[key]

    def _pool(self, slot: GarmentType, wearer: Condition) -> Integers:
        name = f"under {slot.name}" if slot.is_general else f"of the type {slot.name}"
        left, reasons = of_type(self.catalogue, slot) & self.catalogue.having("categories", [slot.category]), []
        if not left.any():
            raise NoLookError(f"the library has nothing {name}")
        for condition in (wearer, *self.conditions):
            reasons += [condition.failure] if (left & ~condition.met).any() else []
            left = left & condition.met
        if not left.any():
            raise NoLookError(f"everything {name} {' or '.join(reasons)}")
        pool: Integers = np.flatnonzero(left)
        own = [wish for wish in self.wishes if wish.slot and _fills(slot, wish.slot) and wish.words]
        for wish in own:
            if not len(pool := self.granter.for_slot(pool, wish)):
                raise NoLookError(f"nothing available {name} is {wish.words!r}")
        if self._occasion and not len(pool := self.granter.for_look(pool, self._occasion)):
            raise NoLookError(f"nothing available {name} is {self._occasion!r}")
        return pool

    def slot_of(self, item: int) -> GarmentType:
        """Its type where that agrees with its category, and else its category."""
        kind, category = recognise(self.catalogue.types[item]), Category(self.catalogue.categories[item])
        return kind if kind and kind.category is category else general_type(category)

    @property
    def _occasion(self) -> str:
        return "; ".join(wish.words for wish in self.wishes if wish.slot is None)

    def _plan(self, pinned: list[int], slots: list[GarmentType], wearer: Condition) -> Plan:
        needed = [self.pool(slot, wearer) for slot in slots]
        usual, occasional = list[Integers](), list[Integers]()
        taken = {*self.catalogue.categories[pinned], *(slot.category for slot in slots)}
        for category in (extra for extra in EXTRAS if extra not in taken and self.slots is None):
            habit = self.habits[CATEGORIES.index(category)]
            if (
                category is Category.OUTERWEAR
                and self._occasion
                and abs(warmth := self.granter.warmth(self._occasion)) > 0.5
            ):
                habit = warmth > 0
            if (
                habit >= OCCASIONAL
                and (self.catalogue.having("categories", [category]) & self.available & wearer.met).any()
            ):
                with suppress(NoLookError):  # An extra that the occasion rules out is left off.
                    if len(pool := self._in_sight(self.pool(general_type(category), wearer))):
                        (usual if habit >= USUAL else occasional).append(pool)
        if len(pinned) + len(needed) + len(usual) < 2:
            raise NoLookError("a look needs at least two pieces")
        return Plan(needed, usual, occasional)

    def _in_sight(self, pool: Integers) -> Integers:
        def is_hidden(word: str) -> bool:
            return (kind.name if (kind := recognise(word)) else word.casefold()) in OUT_OF_SIGHT

        hidden = self.catalogue.mapped("types", is_hidden) & self.catalogue.having("categories", [Category.ACCESSORY])
        return pool[~hidden[pool]]

    def _open_slots(self, pinned: list[int]) -> list[list[GarmentType]]:
        """For each way of clothing the body, the slots that the pinned items leave to fill."""
        worn = [self.slot_of(item) for item in pinned]
        wished = list(dict.fromkeys(w.slot for w in self.wishes if w.slot))
        for slot in [*wished, *(self.slots or ())]:
            if slot.category not in WEARING_ORDER:
                raise NoLookError(f"A look has no slot for {slot.name}.")
        body = {slot.category for slot in (*worn, *wished, *(self.slots or ()))} - {Category.SHOES, *EXTRAS}
        bodies = [list(categories) for categories in BODIES if body <= set(categories)]
        if not bodies and not self.layer:
            raise NoLookError("A look has a one-piece, or a top and a bottom, but not both. Allow both with --layer.")
        shoes = [Category.SHOES] if self.catalogue.having("categories", [Category.SHOES]).any() else []
        layouts = (
            [list(self.slots)] if self.slots else [[general_type(c) for c in (*b, *shoes)] for b in bodies or [[]]]
        )
        for slots in layouts:
            for kind in worn:
                if filled := sorted((slot for slot in slots if _fills(kind, slot)), key=lambda slot: slot.is_general):
                    slots.remove(filled[0])
            for slot in wished:
                self._make_room(slots, slot, worn)
        return layouts

    def _make_room(self, slots: list[GarmentType], wished: GarmentType, worn: list[GarmentType]) -> None:
        if any(_fills(slot, wished) for slot in slots):
            return
        if (general := general_type(wished.category)) in slots:
            slots[slots.index(general)] = wished
        elif not self.layer and any(_slot_name(kind) == _slot_name(wished) for kind in (*worn, *slots)):
            raise NoLookError(f"The {_slot_name(wished)} slot is already filled, so the wish for it cannot be met.")
        else:
            slots.append(wished)

    def _check_pins(self, pinned: list[int]) -> None:
        room, filled = Counter(map(_slot_name, self.slots or ())), dict[str, list[str]]()
        for item in pinned:
            id = self.catalogue.ids[item]
            if not self.wearable[item]:
                raise NoLookError(
                    f"{id} has no place in a look: it is {self.catalogue.types[item]}. See `modiste edit`."
                )
            if not self.catalogue.in_stock[item]:
                raise NoLookError(f"{id} is out of stock. If it is back, say so with `modiste edit --in-stock`.")
            slot = _slot_name(self.slot_of(item))
            filled.setdefault(slot, []).append(id)
            if len(filled[slot]) > max(1, room[slot]) and not self.layer:
                raise NoLookError(
                    f"{' and '.join(filled[slot][-2:])} both fill the {slot} slot. Pin one, or use --layer."
                )


def wearable(catalogue: Catalogue) -> Flags:
    """Not cloth, and not underwear or the like, whatever its category."""

    def work_out() -> Flags:
        hidden = catalogue.mapped(
            "types", lambda word: (kind := recognise(word)) is not None and kind.category is Category.OTHER
        )
        return catalogue.having("categories", WEARING_ORDER) & ~hidden

    return catalogue.kept("wearable", None, work_out)


def wearing_place(category: str) -> int:
    return WEARING_ORDER.index(Category(category)) if category in WEARING_ORDER else len(WEARING_ORDER)


def is_whole(categories: set[str]) -> bool:
    return Category.SHOES in categories and any(categories >= set(body) for body in BODIES)


def _fills(kind: GarmentType, slot: GarmentType) -> bool:
    return kind == slot or (slot.is_general and slot.category is kind.category)


def _slot_name(kind: GarmentType) -> str:
    return kind.name if kind.category in BY_TYPE else kind.category
