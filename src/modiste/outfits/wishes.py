"""What a user asks of a look's pieces: a colour, a shape, or anything in words."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modiste.arrays import Flags, Floats, Integers, best_first, unit
from modiste.errors import InputError, about
from modiste.language.colours import Named, find_colour
from modiste.language.garments import GarmentType, recognise
from modiste.language.lemmas import lemma_among
from modiste.language.queries import HEX, WHOLE_ATTRIBUTES, Query, named_terms, parse_query
from modiste.outfits.instinct import mood_directions
from modiste.search.facts import Facts
from modiste.search.lens import distinctive
from modiste.search.likeness import outline_likeness
from modiste.search.long_texts import read_whole
from modiste.search.palettes import hex_gaps
from modiste.search.tuned import Tuned
from modiste.store.catalogue import Catalogue
from modiste.store.growing_array import gather

NEAR_HEX, FAR_HEX = 5.0, 16.0
"""Items within the first of the nearest match a hex colour; none beyond the second does."""
MARGIN = 1.2
"""Items whose score for the words is within this of the best's match them."""
SHOWS = -1.0
"""The log-odds from which an item is taken to show something that is ruled out."""
_SHAPE = re.compile(r"(?:the\s+)?(?:shape|shaped)(?:\s+(?:of|like)\s+|\s*[=:]\s*|\s+)(.+)", re.IGNORECASE)
REMEMBERED = 256

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Wish:
    words: str
    slot: GarmentType | None
    """None for a wish about the whole look."""

    @classmethod
    @about("want")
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

    @property
    def model(self) -> str | None:
        """The id of the item whose shape is wished for."""
        return shape[1].strip() if self.slot and (shape := _SHAPE.fullmatch(self.words)) else None


class Granter:
    """Narrows a pool of items to those that meet a wish. The score then chooses among them, unbent."""

    def __init__(self, tuned: Tuned, find: Callable[[str], int]) -> None:
        self._tuned, self._catalogue, self._find = tuned, tuned.catalogue, find
        self._queries: dict[str, Floats] = {}
        self._granted: dict[tuple[bytes, Wish], tuple[Integers, bool]] = {}

    @about("want")
    def for_slot(self, pool: Integers, wish: Wish) -> Integers:
        if (key := (pool.tobytes(), wish)) not in self._granted:
            if len(self._granted) > REMEMBERED:
                self._granted.clear()
            self._granted[key] = self._meeting(pool, wish)
        meeting, is_clear = self._granted[key]
        if not is_clear and wish.slot:
            log.warning("Nothing under %s is clearly %r, so the nearest are used.", wish.slot.name, wish.words)
        return meeting

    @about("want")
    def for_look(self, pool: Integers, words: str) -> Integers:
        """The part of the pool that suits the occasion best: by the words themselves, and by the moods they imply."""
        query = parse_query(words, self._tuned.vocabulary)
        pool = self._free_of(pool, query.unwanted)
        if not len(pool) or not (query.wanted or query.hexes):
            return pool
        if query.wanted and abs(warmth := self.warmth(words)) > 1 and len(pool) > 2:  # The weather comes first.
            suited = np.sign(-warmth) * self._vectors(pool) @ self._moods[:, 0]
            pool = np.sort(pool[best_first(suited, max(2, len(pool) // 2))])
        vectors, fit = self._vectors(pool), -sum(_standard(self._gaps(pool, code)) for code in query.hexes)
        if query.wanted:
            moods = _standard(vectors @ self._moods) @ self._leaning(words)
            fit += _standard(vectors @ self._query(f"clothes for: {query.wanted}")) + _standard(moods)
        return np.sort(pool[best_first(np.asarray(fit), max(2, int(1.2 * len(pool) ** 0.5)))])

    def showing(self, pool: Integers, phrase: str) -> Integers:
        """Those that have what a phrase names: by palette, by type, or by their photos and their titles."""
        colour = find_colour(phrase)
        rest = colour.rest if colour else phrase
        if colour:
            pool = self.of_colour(pool, colour, nearly=False)
        if not rest or not len(pool):
            return pool
        if kind := recognise(rest, whole=True):
            return pool[of_type(self._catalogue, kind)[pool]]
        return pool[(self._tuned.lens_on(pool).odds_of(rest) > SHOWS) | (Facts(self._tuned).stance(rest)[pool] > 0)]

    def knows(self, phrase: str) -> bool:
        """Whether each of its words is a colour, a type or a term."""
        colour = find_colour(phrase)
        rest = colour.rest if colour else phrase
        names, others = named_terms(rest, self._tuned.vocabulary)
        if recognise(rest, whole=True) or HEX.fullmatch(rest):
            return True
        return bool(colour or names or others) and all(lemma_among(word, WHOLE_ATTRIBUTES) for word in others)

    def warmth(self, words: str) -> float:
        """Above 0 if the words speak of cold weather, and below if of hot; beyond 1, clearly."""
        return float(-self._leaning(words)[0])

    def of_colour(self, pool: Integers, named: Named, nearly: bool = True) -> Integers:
        """With `nearly`, the colour's relatives stand in only when the colour itself is absent."""
        for names in ({named.name}, named.family) if nearly else (named.family,):
            if len(found := pool[self._catalogue.of_colour(list(names))[pool]]):
                break
        return found

    def _meeting(self, pool: Integers, wish: Wish) -> tuple[Integers, bool]:
        """And False if they are only the nearest things."""
        assert wish.slot is not None
        if wish.model:
            return self._shaped_like(pool, self._find(wish.model)), True
        query = parse_query(wish.words, self._tuned.vocabulary)
        pool, words = self._free_of(pool, query.unwanted), query.wanted
        for code in query.hexes:
            gaps = self._gaps(pool, code)
            pool = pool[gaps <= min(gaps.min(initial=np.inf) + NEAR_HEX, FAR_HEX)]
        if not query.hexes and (named := find_colour(words)):
            pool, words = self.of_colour(pool, named), words if named.rest else ""
        if not len(pool) or not words:
            return pool, True
        lens, text = self._tuned.lens_on(pool), f"{words} {wish.slot.name}"
        vectors, known = lens.read([text]), Facts(self._tuned).of(words, Query(words))
        scores = lens.scores([text], vectors)[:, 0] + known.scores[pool]
        best = best_first(scores, 1 + int(len(pool) ** 0.5))
        best = best[scores[best] >= scores.max() - MARGIN]
        fitting = (lens.answers(text, vectors[0]) | known.answered[pool])[best]
        return np.sort(pool[best[fitting] if fitting.any() else best]), bool(fitting.any())

    def _free_of(self, pool: Integers, phrases: Sequence[str]) -> Integers:
        for phrase in phrases:
            pool = np.setdiff1d(pool, self.showing(pool, phrase))
        return pool

    def _gaps(self, pool: Integers, code: str) -> Floats:
        return hex_gaps(self._catalogue.features.palettes[self._catalogue.photos[pool]], code)

    def _shaped_like(self, pool: Integers, model: int) -> Integers:
        silhouettes, photos = self._catalogue.features.silhouettes, self._catalogue.photos
        overlap = outline_likeness(silhouettes[photos[model]], silhouettes, photos[pool])
        best = best_first(overlap, 1 + int(len(pool) ** 0.5))
        return np.sort(pool[best[overlap[best] >= overlap[best[min(1, len(best) - 1)]] - 0.08]])

    def _leaning(self, words: str) -> Floats:
        """Where the words lie on each mood: about 2 at its `towards` end, and -2 at the other."""
        wanted = parse_query(words, self._tuned.vocabulary).wanted or "any day"
        shift = self._query(f"clothes for: {wanted}") - self._query("clothes for: any day")
        return 4 * shift @ self._moods / np.square(self._moods).sum(axis=0)

    @cached_property
    def _moods(self) -> Floats:
        """(width, moods), with the season first."""
        moods = mood_directions(self._tuned.base())
        return np.column_stack([moods.pop("season"), *moods.values()])

    def _query(self, text: str) -> Floats:
        if text not in self._queries:
            if len(self._queries) > REMEMBERED:
                self._queries.clear()
            encoder = self._tuned.base()
            self._queries[text] = unit(distinctive(encoder, read_whole(encoder, [text], self._tuned.vocabulary)))[0]
        return self._queries[text]

    def _vectors(self, pool: Integers) -> Floats:
        return gather(self._catalogue.features.vectors, self._catalogue.photos[pool])


def of_type(catalogue: Catalogue, kind: GarmentType) -> Flags:
    if kind.is_general:
        return catalogue.having("categories", [kind.category])
    return catalogue.mapped("types", lambda word: recognise(word) == kind)


def _standard(values: Floats) -> Floats:
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9)
