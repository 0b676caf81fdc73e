"""Ranking a library's items for a query: its words, its photo, its negations and the known facts, added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from modiste.arrays import Flags, Floats, Integers, best_first, log_chance
from modiste.errors import InputError
from modiste.language.garments import recognise
from modiste.language.lemmas import words_of
from modiste.language.queries import WHOLE_ATTRIBUTES, Query, named_terms, parse_query
from modiste.records import Aspect, Category, Match, Ranking
from modiste.search.evidence import EXCLUSIVE
from modiste.search.facts import Facts, Known
from modiste.search.findings import findings
from modiste.search.lens import Lens
from modiste.search.likeness import colour_blind, cosines, outline_likeness
from modiste.search.palettes import SAME_COLOUR, hex_gaps, palette_likeness
from modiste.search.tuned import Tuned
from modiste.store.photos import Features

AGAINST = 1.8
"""What each unit of log-odds of an unwanted thing costs."""
ABSENT = 0.15
"""The share of items least like an unwanted thing all count as free of it: more absence earns nothing."""
PHOTO = 25.0
"""The weight of a photo's likeness beside words."""
MUST_MEET = 2.0
"""The weight of a term that is asked for beside a photo."""
PER_GAP = 0.5
"""The cost of each unit of distance from a hex colour."""
LEADERS = 3
"""If this many of the best are all weak, whatever scores below them is too."""
PAIRS_AT_ONCE = 2_000_000


class Example(NamedTuple):
    """A photo to search by."""

    photo: Features
    item: int | None
    """Its position, if it is the library's own: it is left out of the results."""
    by: Aspect | None
    is_cloth: bool | None = None
    """None if the item, or else the pool, is to say."""


@dataclass(frozen=True)
class Setting:
    """What a query's scores take from the pool as a whole. A shortlist must use its pool's, not its own."""

    categories: set[str]
    floors: dict[str, float] = field(default_factory=dict)
    """For each unwanted thing, the log-odds under which it counts as absent."""


class Read(NamedTuple):
    vector: Floats
    scores: Floats
    """(photos,)"""


class Scored(NamedTuple):
    text: str
    query: Query
    lens: Lens
    vector: Floats | None
    by_photos: Floats
    """(items,), as are the rest: how well the photos answer the wanted words."""
    adjustments: Floats
    """For hex colours, negations and known facts."""
    unmet: Flags
    """Far from a hex colour, or showing something that was ruled out."""
    answered: Flags
    """By the known facts."""

    @property
    def scores(self) -> Floats:
        return self.by_photos + self.adjustments


class Searcher:
    def __init__(self, tuned: Tuned, use_facts: bool = True, setting: Setting | None = None) -> None:
        """Without facts it goes by the photos alone."""
        self._tuned, self.catalogue, self._setting = tuned, tuned.catalogue, setting
        self.facts = Facts(tuned) if use_facts else None

    def by_words(self, texts: Sequence[str], pool: Integers, top: int) -> list[Ranking]:
        _check(top)
        if not len(pool):
            return [Ranking(text, (), parse_query(text, self._tuned.vocabulary).unwanted) for text in texts]
        return [self._ranked(scored, pool, top) for scored in self.scored(texts, pool)]

    def by_photo(self, example: Example, text: str | None, pool: Integers, top: int) -> Ranking:
        """Words replace what they speak of, and the photo gives the rest: "like this, but navy" keeps its pattern."""
        _check(top)
        if not len(pool := pool[pool != example.item]):
            return Ranking("", ())
        if not text:
            alike = self._likeness(example, example.by or Aspect.BOTH, pool)
            best = pool[best_first(alike[pool], top)]
            return Ranking(
                "", tuple(map(Match, self.catalogue.ids_at(best), alike[best].astype(float).round(5).tolist()))
            )
        return self._ranked(self._with_words(example, text, pool), pool, top)

    def photo_scores(self, example: Example, text: str | None, pool: Integers) -> Floats:
        """(items,) as `by_photo` ranks them."""
        return (
            self._with_words(example, text, pool).scores
            if text
            else self._likeness(example, example.by or Aspect.BOTH, pool)
        )

    def is_cloth(self, example: Example, pool: Integers) -> bool:
        if example.is_cloth is not None:
            return example.is_cloth
        return Category.FABRIC in self.catalogue.tally(
            "categories", pool if example.item is None else np.array([example.item])
        )

    def _with_words(self, example: Example, text: str, pool: Integers) -> Scored:
        scored = next(self.scored([text], pool))
        query, lens = scored.query, scored.lens.untuned
        names, others = named_terms(query.wanted, self._tuned.vocabulary)
        mentioned, rest = named_terms("; ".join((query.wanted, *query.unwanted)), self._tuned.vocabulary)
        changed = {lens.probes.terms[name].attribute for name in mentioned} | {"colour" for _ in query.hexes}
        changed |= {WHOLE_ATTRIBUTES[word] for word in rest if word in WHOLE_ATTRIBUTES and word not in others}
        by = example.by or (Aspect.PATTERN if "colour" in changed else Aspect.BOTH)
        own = next(findings(Lens(lens.probes, example.photo))) if by in (Aspect.PATTERN, Aspect.BOTH) else []
        kept = [found.lemma for found in own if found.attribute in EXCLUSIVE and found.attribute not in changed]
        # A term is met or it is not. Were more of it always better, plain navy would beat navy flowers.
        in_terms = bool(names) and not others
        met = log_chance(lens.odds(kept)).sum(axis=1) + MUST_MEET * in_terms * log_chance(lens.odds(names)).sum(axis=1)
        scores = PHOTO * self._likeness(example, by, pool) + self.catalogue.by_item(met)
        return scored._replace(by_photos=scores + (not in_terms) * scored.by_photos)

    def scored(self, texts: Sequence[str], pool: Integers) -> Iterator[Scored]:
        queries = [parse_query(text, self._tuned.vocabulary) for text in texts]
        step = max(1, min(256, PAIRS_AT_ONCE // max(len(self._tuned.photos.vectors), 1)))
        setting = self._setting or Setting(set(self.catalogue.tally("categories", pool)))
        for start in range(0, len(texts), step):
            batch = queries[start : start + step]
            asked = [(self._lens_for(query, setting.categories), query.wanted) for query in batch]
            read = _read(asked)
            for text, query, key in zip(texts[start : start + step], batch, asked, strict=True):
                yield self._combined(text, query, key[0], read.get(key), pool, setting)

    def _combined(
        self, text: str, query: Query, lens: Lens, read: Read | None, pool: Integers, setting: Setting
    ) -> Scored:
        catalogue = self.catalogue
        known = self.facts.of(text, query) if self.facts else Known.nothing(len(catalogue))
        scores, unmet = known.scores, known.ruled_out
        for code in query.hexes:
            gaps = -catalogue.by_item(-hex_gaps(lens.photos.palettes, code))
            scores, unmet = scores - PER_GAP * gaps, unmet | (gaps > SAME_COLOUR)
        for phrase in query.unwanted:
            odds = catalogue.by_item(lens.odds_of(phrase))
            floor = setting.floors.setdefault(
                f"{lens.wording is None} {phrase}", min(np.quantile(odds[pool], ABSENT), 0)
            )
            scores, unmet = scores - AGAINST * np.logaddexp(0, odds - floor), unmet | (odds > 0)
        by_photos = catalogue.by_item(read.scores) if read else 0 * scores
        return Scored(text, query, lens, read and read.vector, by_photos, scores, unmet & ~known.named, known.answered)

    def _ranked(self, scored: Scored, pool: Integers, top: int) -> Ranking:
        best = pool[best_first(scored.scores[pool], top)]
        weak = scored.unmet[best]
        if scored.vector is not None:
            weak = weak | ~(scored.answered[best] | self._shown(scored, best))
        weak = weak | weak[:LEADERS].all()
        matches = map(
            Match, self.catalogue.ids_at(best), scored.scores[best].astype(float).round(3).tolist(), weak.tolist()
        )
        return Ranking(scored.text, tuple(matches), scored.query.unwanted, weak=bool(weak.all()))

    def _shown(self, scored: Scored, items: Integers) -> Flags:
        assert scored.vector is not None
        further = self.catalogue.further
        rows = np.r_[self.catalogue.photos[items], further[np.isin(further[:, 0], items), 1]]
        shown = np.zeros(len(scored.lens.photos.vectors), np.bool_)
        shown[rows] = scored.lens.on(rows).answers(scored.query.wanted, scored.vector)
        return self.catalogue.by_item(shown)[items]

    def _lens_for(self, query: Query, present: set[str]) -> Lens:
        if self._tuned.lens.wording is None:
            return self._tuned.lens
        named = {kind.category for word in words_of(query.wanted) if (kind := recognise(word))} & present
        return self._tuned.lens if self._tuned.lens.wording.covers(named or present) else self._tuned.lens.untuned

    def _likeness(self, example: Example, by: Aspect, pool: Integers) -> Floats:
        """(items,) at most 1."""
        tuned = self._tuned
        if by is Aspect.COLOUR:
            return self.catalogue.by_item(palette_likeness(example.photo.palettes, tuned.photos.palettes))
        if by is Aspect.SHAPE:
            alike = np.zeros(len(self.catalogue))
            pool = np.arange(len(alike)) if self._setting else pool  # The index fits its line to a whole sample.
            alike[pool] = outline_likeness(example.photo.silhouettes[0], tuned.outlines(), self.catalogue.photos[pool])
            return alike
        steady = tuned.steady if tuned.steady and self.is_cloth(example, pool) else None
        metric = colour_blind(tuned.encoder) if by is Aspect.PATTERN else steady
        return self.catalogue.by_item(cosines(example.photo.vectors, tuned.photos.vectors, metric)[0])


def _read(asked: Sequence[tuple[Lens, str]]) -> dict[tuple[Lens, str], Read]:
    """Each lens takes its texts together."""
    read: dict[tuple[Lens, str], Read] = {}
    for lens in {lens for lens, text in asked if text}:
        texts = list(dict.fromkeys(text for own, text in asked if own is lens and text))
        scores = lens.scores(texts, vectors := lens.read(texts))
        read |= {(lens, text): Read(vectors[n], scores[:, n]) for n, text in enumerate(texts)}
    return read


def _check(top: int) -> None:
    if top < 1:
        raise InputError(f"Ask for at least 1 result, not {top}.", "top")
