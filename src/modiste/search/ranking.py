"""Exact search over the stored vectors."""

from collections.abc import Collection, Sequence

import numpy as np

from modiste.arrays import Floats, best_first, unit
from modiste.encoders.encoder import Encoder
from modiste.errors import InputError
from modiste.records import Category, Match
from modiste.store.catalogue import Catalogue

COMMONPLACE = ("a photo", "a texture", "a pattern", "fabric", "clothing", "a product")
DISCOUNT = 0.4
"""Some photos sit close to every text. Taking part of the commonplace out of a query stops them crowding in."""
QUERIES_AT_ONCE = 64
MAX_QUERY_LENGTH = 10_000


def text_queries(encoder: Encoder, texts: Sequence[str]) -> Floats:
    """(texts, width)"""
    for text in texts:
        if not any(map(str.isalnum, text)):
            raise InputError(f"There are no words to search for in {text!r}.")
        if len(text) > MAX_QUERY_LENGTH:
            raise InputError(f"A query may have up to {MAX_QUERY_LENGTH:,} characters, and one has {len(text):,}.")
    return unit(encoder.read(texts) - DISCOUNT * encoder.read_prompts(COMMONPLACE).mean(axis=0))


def refined(photo: Floats, text: Floats) -> Floats:
    """A photo's query, steered by words. Photos are far more alike than photo and text, so words need more weight."""
    return unit(photo + 2 * text)


def rank(
    catalogue: Catalogue, queries: Floats, top: int, categories: Collection[Category], without: int | None = None
) -> list[tuple[Match, ...]]:
    """For each query, the best items by cosine, leaving out the item at position `without`."""
    if top < 1:
        raise InputError(f"Ask for at least 1 result, not {top}.")
    wanted = np.isin(catalogue.categories, list(categories)) if categories else np.ones(len(catalogue), np.bool_)
    if without is not None:
        wanted[without] = False
    ids, photos = catalogue.ids[wanted], catalogue.photos[wanted]
    if not len(ids):
        return [()] * len(queries)
    rankings = []
    for start in range(0, len(queries), QUERIES_AT_ONCE):
        for scores in (queries[start : start + QUERIES_AT_ONCE] @ catalogue.features.vectors.T)[:, photos]:
            best = best_first(scores, top)
            rankings.append(tuple(map(Match, ids[best], scores[best].astype(float).round(5).tolist())))
    return rankings
