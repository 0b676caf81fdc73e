"""How alike two photos look: to the image model, with or without their colour, or in outline."""

from functools import lru_cache

import numpy as np

from modiste.arrays import Floats, Integers, Pixels, chunks
from modiste.encoders.encoder import Encoder
from modiste.search.adapters import Metric
from modiste.store.growing_array import gather

COLOURED = ("{} fabric", "{} stripes", "{}", "a {} dress", "white and {} pattern")
COLOUR_DIRECTIONS = 24


def cosines(queries: Floats, vectors: Floats, metric: Metric | None) -> Floats:
    return metric.cosines(queries, vectors) if metric else queries @ vectors.T


@lru_cache(maxsize=2)
def colour_blind(encoder: Encoder) -> Metric:
    """Drops the directions in which phrases move when only their colour word changes."""
    from modiste.vision.colour_names import shade_names

    names, width = shade_names(), encoder.spec.width
    phrases = encoder.read_prompts([frame.format(name) for frame in COLOURED for name in names])
    grouped = phrases.reshape(len(COLOURED), len(names), width)
    shifts = (grouped - grouped.mean(axis=1, keepdims=True)).reshape(-1, width)
    directions = np.linalg.svd(shifts, full_matrices=False)[2][: min(COLOUR_DIRECTIONS, width // 4)]
    return Metric(np.zeros(width, np.float32), directions, np.ones(len(directions), np.float32))


def outline_likeness(outline: Pixels, silhouettes: Pixels, rows: Integers) -> Floats:
    """For each of these rows, the share of the area of both outlines that lies in each, facing either way."""

    def overlap(some: Pixels, facing: Pixels) -> Floats:
        return np.minimum(some, facing).sum((1, 2), np.int32) / np.maximum(some, facing).sum((1, 2), np.int32).clip(1)

    parts = (gather(silhouettes, some) for some in chunks(rows, 8192))
    return np.concatenate([np.maximum(overlap(some, outline), overlap(some, outline[:, ::-1])) for some in parts])
