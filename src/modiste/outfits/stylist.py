"""A library's learned taste, at work on its present items."""

from collections.abc import Callable, Sequence

import numpy as np

from modiste.errors import InputError
from modiste.outfits.attributes import category_codes
from modiste.outfits.composer import Composer
from modiste.outfits.judging import Judge
from modiste.outfits.learning import MAX_PIECES
from modiste.outfits.slots import plans
from modiste.outfits.taste import Taste
from modiste.records import Look, Unscored
from modiste.store.catalogue import Catalogue
from modiste.store.photos import Analysis, Features

MAX_LOOKS = 1000

Finder = Callable[[str], int | Analysis]
"""From what a user calls an item to its position in the catalogue, or to the analysis of a photo outside it."""


class Stylist:
    def __init__(self, taste: Taste, catalogue: Catalogue) -> None:
        self._taste, self._catalogue = taste, catalogue
        self._judge = Judge(taste.scorer, taste.pieces_of(catalogue), catalogue.ids.tolist())

    def score(self, outfits: Sequence[Sequence[str] | InputError], find: Finder) -> list[Look | Unscored]:
        """An answer for each outfit, in order."""
        rows: dict[str, int] = {}
        guests: dict[str, Analysis] = {}

        def resolve(names: Sequence[str]) -> list[int]:
            if not 2 <= len(set(names)) == len(names) <= MAX_PIECES:
                raise InputError(f"A look holds 2 to {MAX_PIECES} items, each named once.")
            for name in names:
                if name not in rows:
                    found = find(name)
                    rows[name] = found if isinstance(found, int) else len(self._catalogue) + len(guests)
                    if not isinstance(found, int):
                        guests[name] = found
            return [rows[name] for name in names]

        resolved: list[list[int] | Unscored] = []
        for outfit in outfits:
            try:
                resolved.append(Unscored((), str(outfit)) if isinstance(outfit, InputError) else resolve(outfit))
            except InputError as error:
                assert not isinstance(outfit, InputError)
                resolved.append(Unscored(tuple(outfit), str(error)))
        looks = iter(self._judge_with(guests).looks([entry for entry in resolved if isinstance(entry, list)]))
        return [next(looks) if isinstance(entry, list) else entry for entry in resolved]

    def compose(self, pinned: Sequence[int], count: int) -> list[Look]:
        if not 1 <= count <= MAX_LOOKS:
            raise InputError(f"Ask for 1 to {MAX_LOOKS} looks, not {count}.")
        pins = list(dict.fromkeys(pinned))
        composer = Composer(self._taste.scorer, self._judge.pieces, self._catalogue, pins)
        outfits = composer.compose(plans(self._catalogue, pins, self._taste.habits), count)
        return sorted(self._judge.looks(outfits), key=lambda look: -look.score)

    def _judge_with(self, guests: dict[str, Analysis]) -> Judge:
        if not guests:
            return self._judge
        features = Features.join([guest.features for guest in guests.values()])
        categories = category_codes(np.array([guest.category for guest in guests.values()]))
        return self._judge.with_guests(self._taste.scorer.pieces(features, categories), list(guests))
