"""What `tune` learns on top of the stored vectors.

Each is a function of a photo's vector and palette alone, so it treats described and undescribed items alike.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modiste.arrays import Floats, unit


@dataclass(frozen=True)
class Wording:
    """How these describers would put a photo into words: as a text's vector, and lemma by lemma."""

    frame: str
    """Every text is read as `frame.format(text)`."""
    categories: str
    """Those of the items that were described, a line each."""
    words: str
    """A line for each lemma: the lemma, and the form in which it was most often written."""
    photo_mean: Floats
    text_mean: Floats
    whitening: Floats
    """(width, width), for centred texts."""
    to_text: Floats
    """(width, width), from a centred photo to its whitened descriptions' mean."""
    to_lemmas: Floats
    """(width, lemmas), from a centred photo to how much more than usual each lemma is used, in its own spread."""
    directions: Floats
    """(lemmas, width), for the untrained evidence of lemmas that are no terms."""
    usual_odds: Floats
    """(lemmas,) the mean untrained log-odds."""
    rates: Floats
    """(lemmas,) the share of descriptions that use each."""
    by_one: Floats
    by_any: Floats
    """Weights on `clues` that give the log-odds that one description, or any of an item's, uses a lemma."""
    weights: Floats
    """Of the channels that `Lens` adds up to a score."""
    sizes: Floats
    """(photos, 2), as far as the library went when this was made: what `Lens` would take long to work out."""

    @cached_property
    def forms(self) -> dict[str, str]:
        return dict(line.split() for line in self.words.splitlines())

    @cached_property
    def columns(self) -> dict[str, int]:
        return {lemma: column for column, lemma in enumerate(self.forms)}

    def covers(self, categories: Iterable[str]) -> bool:
        """What was learned of swatches says nothing about shoes."""
        return not set(self.categories.split()).isdisjoint(categories)

    def unsized(self) -> "Wording":
        """For photos other than the library's rows."""
        return replace(self, sizes=self.sizes[:0])

    def whitened(self, texts: Floats) -> Floats:
        return unit(unit(texts - self.text_mean) @ self.whitening)


def clues(learned: Floats, untrained: Floats, rates: Floats) -> list[Floats]:
    """The terms of a lemma's log-odds. Those with the prior let a rare lemma lean on the untrained evidence."""
    prior, tamed = np.log(rates / (1 - rates)), np.arcsinh(2 * learned)
    return [tamed, untrained, prior, tamed * prior, untrained * prior, np.ones_like(prior)]


@dataclass(frozen=True)
class Metric:
    """A way to compare photos that plays some directions down."""

    centre: Floats
    directions: Floats
    """(count, width), orthonormal."""
    removed: Floats
    """(count,) the share of each direction's square that is taken out."""

    def cosines(self, queries: Floats, vectors: Floats) -> Floats:
        """(queries, vectors), without making a copy of `vectors`."""
        centred = queries - self.centre
        bent = centred - (centred @ self.directions.T * self.removed) @ self.directions
        products = bent @ vectors.T - (bent @ self.centre)[:, None]
        return products / self._lengths(queries)[:, None] / self._lengths(vectors)

    def _lengths(self, vectors: Floats) -> Floats:
        whole = np.einsum("nw,nw->n", vectors, vectors) - 2 * vectors @ self.centre + self.centre @ self.centre
        along = vectors @ self.directions.T - self.directions @ self.centre
        return np.sqrt(np.maximum(whole - np.square(along) @ self.removed, 1e-9))
