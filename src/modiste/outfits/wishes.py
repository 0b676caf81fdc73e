"""What a user asks of a look's pieces: a colour, a shape, or anything in words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiste.arrays import Floats, Integers, best_first
from modiste.encoders.encoder import Encoder
from modiste.errors import InputError
from modiste.language.colours import Named, find_colour
from modiste.language.garments import GarmentType, recognise
from modiste.outfits.instinct import mood_directions
from modiste.records import Item
from modiste.search.ranking import text_queries
from modiste.store.catalogue import Catalogue

MAIN_SHARE = 0.35
"""An item is of a colour if that is its first, or covers this much of it."""
NEAR_HEX, FAR_HEX = 5.0, 16.0
"""Items within the first of the nearest match a hex colour; none beyond the second does."""
MARGIN = 0.025
"""Items whose likeness to the words is within this of the best's match them."""
_HEX = re.compile(r"#([0-9a-f]{6}|[0-9a-f]{3})\b", re.IGNORECASE)
_SHAPE = re.compile(r"(?:the\s+)?(?:shape|shaped)(?:\s+(?:of|like)\s+|\s*[=:]\s*|\s+)(.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Wish:
    words: str
    slot: GarmentType | None
    """None for a wish about the whole look."""

    @classmethod
    def parse(cls, text: str) -> "Wish":
        """`shoes: red suede`, `bag: #aa3344`, `top: shape of ID`, or with no slot, `cold day, office`."""
        head, colon, words = text.partition(":")
        if not colon:
            return cls(text.strip(), None)
        if (slot := recognise(head)) is None:
            raise InputError(
                f"{head.strip()!r} in {text!r} is not a slot. Name a category or a type, as in 'shoes: red'."
            )
        return cls(words.strip(), slot)


class Granter:
    """Narrows a pool of items to those that meet a wish. The score then chooses among them, unbent."""

    def __init__(
        self,
        catalogue: Catalogue,
        items: Callable[[], Sequence[Item]],
        encoder: Callable[[], Encoder],
        find: Callable[[str], int],
    ) -> None:
        self._catalogue, self._items, self._encoder, self._find = catalogue, items, encoder, find
        self._queries: dict[str, Floats] = {}

    def for_slot(self, pool: Integers, wish: Wish) -> Integers:
        assert wish.slot is not None
        if shape := _SHAPE.fullmatch(wish.words):
            return self._shaped_like(pool, self._find(shape[1].strip()))
        words = wish.words
        if code := _HEX.search(words):
            pool, words = self._near_hex(pool, code[1]), _HEX.sub("", words)
        elif named := find_colour(words):
            pool, words = self.of_colour(pool, named), words if named.rest else ""
        if not len(pool) or not any(map(str.isalnum, words)):
            return pool
        likeness = self._vectors(pool) @ self._query(f"{words} {wish.slot.name}")
        best = best_first(likeness, 1 + int(len(pool) ** 0.5))
        return np.sort(pool[best[likeness[best] >= likeness.max() - MARGIN]])

    def for_look(self, pool: Integers, words: str) -> Integers:
        """The part of the pool that suits the occasion best: by the words themselves, and by the moods they imply."""
        vectors = self._vectors(pool)
        moods = _standard(vectors @ self._moods) @ self._leaning(words)
        fit = _standard(vectors @ self._query(f"clothes for: {words}")) + _standard(moods)
        return np.sort(pool[best_first(fit, max(2, int(1.2 * len(pool) ** 0.5)))])

    def warmth(self, words: str) -> float:
        """Above 0 if the words speak of cold weather, and below if of hot; beyond 1, clearly."""
        return float(-self._leaning(words)[0])

    def of_colour(self, pool: Integers, named: Named, nearly: bool = True) -> Integers:
        """With `nearly`, the colour's relatives stand in only when the colour itself is absent."""
        items = self._items()
        for names in (named.exact, named.family) if nearly else (named.family,):
            main = [
                [c.name for n, c in enumerate(items[item].colours) if n == 0 or c.share >= MAIN_SHARE] for item in pool
            ]
            if len(found := pool[np.array([not names.isdisjoint(own) for own in main], np.bool_)]):
                break
        return found

    def _near_hex(self, pool: Integers, digits: str) -> Integers:
        from modiste.vision.colour_space import from_hex, perceptual

        wanted = perceptual(from_hex(digits if len(digits) == 6 else "".join(2 * digit for digit in digits)))
        palettes = self._catalogue.features.palettes[self._catalogue.photos[pool]]
        gaps = np.linalg.norm((palettes[..., :3] - wanted) * (0.5, 1, 1), axis=2)
        gaps[:, 1:][palettes[:, 1:, 3] < MAIN_SHARE] = np.inf
        return pool[gaps.min(axis=1) <= min(gaps.min() + NEAR_HEX, FAR_HEX)]

    def _shaped_like(self, pool: Integers, model: int) -> Integers:
        outlines = self._catalogue.features.silhouettes[self._catalogue.photos[[model, *pool]]].astype(np.float32)
        facings = (outlines[0], outlines[0, :, ::-1])
        overlap = np.max(
            [np.minimum(outlines[1:], f).sum((1, 2)) / np.maximum(outlines[1:], f).sum((1, 2)) for f in facings], 0
        )
        best = best_first(overlap, 1 + int(len(pool) ** 0.5))
        return np.sort(pool[best[overlap[best] >= overlap[best[min(1, len(best) - 1)]] - 0.08]])

    def _leaning(self, words: str) -> Floats:
        """Where the words lie on each mood: about 2 at its `towards` end, and -2 at the other."""
        shift = self._query(f"clothes for: {words}") - self._query("clothes for: any day")
        return 4 * shift @ self._moods / np.square(self._moods).sum(axis=0)

    @cached_property
    def _moods(self) -> Floats:
        """(width, moods), with the season first."""
        moods = mood_directions(self._encoder())
        return np.column_stack([moods.pop("season"), *moods.values()])

    def _query(self, text: str) -> Floats:
        if text not in self._queries:
            self._queries[text] = text_queries(self._encoder(), [text])[0]
        return self._queries[text]

    def _vectors(self, pool: Integers) -> Floats:
        return self._catalogue.features.vectors[self._catalogue.photos[pool]]


def _standard(values: Floats) -> Floats:
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)
