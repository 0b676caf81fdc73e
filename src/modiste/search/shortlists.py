"""Searching a large library: the index names a few items, and those are ranked as any small library is."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Floats, Integers, best_first, places_in
from modiste.language.queries import Query, parse_query
from modiste.records import Aspect, Ranking
from modiste.search import index as indexing
from modiste.search.facts import Facts
from modiste.search.palettes import hex_gaps
from modiste.search.ranking import Example, Searcher, Setting
from modiste.search.tuned import Tuned

LEAST, ONE_IN = 400, 400
"""The shortlist has this many photos, or one in so many of the pool if that is more, beside those asked for."""
FAIR_SAMPLE = 50

Scoring = Callable[[Searcher, Integers], Floats]

_samples = WeakKeyDictionary[indexing.Index, Tuned]()


class Shortlister:
    """Answers as a `Searcher` does."""

    def __init__(self, tuned: Tuned) -> None:
        self._tuned, self._catalogue, photos = tuned, tuned.catalogue, len(tuned.catalogue.features.vectors)
        index = tuned.index_file.read() if photos >= indexing.INDEXED_FROM else None
        # One that is ahead of this view serves it too, unless its sample is.
        self._index = index if index and index.sample.max() < photos else None

    def by_words(self, texts: Sequence[str], pool: Integers, top: int) -> list[Ranking]:
        if not self._is_large(pool):
            return Searcher(self._tuned).by_words(texts, pool, top)
        rankings = []
        for text in texts:
            searcher, _ = self._narrowed(text, pool, top, lambda own, some: next(own.scored([text], some)).scores)  # noqa: B023
            rankings += searcher.by_words([text], np.arange(len(searcher.catalogue)), top)
        return rankings

    def by_photo(self, example: Example, text: str | None, pool: Integers, top: int) -> Ranking:
        # Palettes and outlines are small enough to scan, and vectors say little of them.
        if not self._is_large(pool) or (not text and example.by in (Aspect.COLOUR, Aspect.SHAPE)):
            return Searcher(self._tuned).by_photo(example, text, pool, top)
        outsider = example._replace(item=None, is_cloth=Searcher(self._tuned).is_cloth(example, pool))
        searcher, items = self._narrowed(
            text or "", pool, top + 1, lambda own, some: own.photo_scores(outsider, text, some)
        )
        return searcher.by_photo(outsider, text, np.flatnonzero(items != example.item), top)

    def _is_large(self, pool: Integers) -> bool:
        return self._index is not None and len(pool) > 0

    def _narrowed(self, text: str, pool: Integers, top: int, scoring: Scoring) -> tuple[Searcher, Integers]:
        tuned, catalogue, index = self._tuned, self._catalogue, self._index
        assert index is not None
        size = max(LEAST, len(pool) // ONE_IN) + 3 * max(top, 0)
        if len(pool) <= 2 * size:
            return Searcher(tuned.narrowed(pool)), pool
        # Pools are kept with the catalogue, so the same one comes again. Holding it here keeps its id its own.
        _, allowed, present = catalogue.kept(
            "pool", id(pool), lambda: (pool, self._rows_of(pool), set(catalogue.tally("categories", pool))), 16
        )
        setting, query = Setting(present), parse_query(text, tuned.vocabulary) if text else Query("")
        if index not in _samples:
            _samples[index] = tuned.on_photos(index.sample)
        sampled = np.flatnonzero(_bits(allowed, index.sample))
        scores = scoring(
            Searcher(_samples[index], use_facts=False, setting=setting),
            sampled if len(sampled) >= FAIR_SAMPLE else np.arange(len(index.sample)),
        )
        rows, items = [index.best(scores, size, allowed), np.arange(index.count, len(tuned.photos.vectors))], []
        for leads in Facts(tuned).leads(text, query):
            if len(leads := leads[places_in(pool, leads)[1]]) > size:
                rows.append(index.best(scores, size, self._rows_of(leads)))
            else:
                items.append(leads)
        gaps = (hex_gaps(tuned.photos.palettes[catalogue.photos[pool]], code) for code in query.hexes)
        items += [pool[best_first(-own, 4 * size)] for own in gaps]
        shown = catalogue.showing(np.concatenate(rows))
        found = np.unique(np.concatenate([*items, shown[places_in(pool, shown)[1]]]))
        return Searcher(tuned.narrowed(found), setting=setting), found

    def _rows_of(self, items: Integers) -> NDArray[np.uint8]:
        """A bit for each photo of the library."""
        further, rows = self._catalogue.further, np.zeros(len(self._tuned.photos.vectors), np.bool_)
        rows[self._catalogue.photos[items]] = rows[further[places_in(items, further[:, 0])[1], 1]] = True
        return np.packbits(rows, bitorder="little")


def _bits(packed: NDArray[np.uint8], places: Integers) -> NDArray[np.bool_]:
    return (packed[places // 8] >> (places % 8) & 1).astype(np.bool_)
