"""What the outfit methods are set beside."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from modiste.arrays import Floats, Integers
from modiste.evaluation.protocol import Completer
from modiste.outfits.edges import count_periods, wearing
from modiste.outfits.history import History
from modiste.outfits.lessons import Shelf
from modiste.partition.clusters import Clusters
from modiste.partition.pixel_encoders import framed

AUTOENCODER_SCALE = 8.0
"""Clusters per root of a category's size."""


def at_random(shelf: Shelf, history: History | None, seed: int) -> Completer:
    random = np.random.default_rng(seed)
    return lambda given, candidates: random.random(len(candidates))


def by_cosine(shelf: Shelf, history: History | None, seed: int) -> Completer:
    """The mean cosine between the image model's vectors."""
    vectors = shelf.catalogue.features.vectors[shelf.catalogue.photos]

    def complete(given: Sequence[int], candidates: Integers) -> Floats:
        total = vectors[list(given)].sum(axis=0)
        return ((total @ total - len(given)) / 2 + vectors[candidates] @ total) / (len(given) * (len(given) + 1) / 2)

    return complete


def by_popularity(shelf: Shelf, history: History, seed: int) -> Completer:
    """The mean log of how often the pieces were worn."""
    worn = dict(
        zip(history.keys.tolist(), np.log1p(wearing(history.outfits, len(history.keys)).sum(axis=0)), strict=True)
    )
    fame = np.array([worn.get(key, 0.0) for key in shelf.keys.tolist()])
    return lambda given, candidates: (fame[list(given)].sum() + fame[candidates]) / (len(given) + 1)


def by_autoencoder(shelf: Shelf, history: History, seed: int) -> Completer:
    """The paper's graph term, on clusters of one undivided embedding of the pixels."""
    from modiste.evaluation.rival_networks import autoencode

    keys, place = np.unique(shelf.keys, return_inverse=True)
    shots = shelf.shots(keys)
    codes = autoencode(np.stack([framed(shots, row, side=32)[..., :3] for row in range(len(shots))]), seed)
    clusters = Clusters.fit(codes, shots.categories, AUTOENCODER_SCALE, seed)
    nodes = clusters.assign(codes, shots.categories)
    learned = nodes[np.searchsorted(keys, history.keys)]
    worn = wearing([learned[outfit] for outfit in history.outfits], len(clusters.centres))
    counts, nodes = count_periods(worn, history.weights, history.periods, start_at_one=True)[0], nodes[place]

    def complete(given: Sequence[int], candidates: Integers) -> Floats:
        rows = counts[nodes[list(given)]].toarray()
        fixed = [np.full(len(candidates), rows[a, nodes[given[b]]]) for a, b in combinations(range(len(given)), 2)]
        weights = np.vstack([*fixed, rows[:, nodes[candidates]]])
        return weights.mean(axis=0) / (weights.std(axis=0) + 1)

    return complete


def unpartitioned(shelf: Shelf, history: History, seed: int) -> Completer:
    """In the manner of Li et al.: pool the pieces' embeddings, and grade the whole."""
    from modiste.evaluation.rival_networks import train_grader

    keys, place = np.unique(shelf.keys, return_inverse=True)
    grader = train_grader(shelf.shots(keys).features.vectors, np.searchsorted(keys, history.keys), history, seed)
    return lambda given, candidates: grader(place[list(given)], place[candidates])
