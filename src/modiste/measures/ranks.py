"""How well scores put right answers first. A tie shares its credit, so an answer's place in a list never helps."""

import numpy as np

from modiste.arrays import Floats
from modiste.measures.retrieval import Places


def chance_in_top(scores: Floats, answer: int, top: int) -> float:
    """The chance that `scores[answer]` is among the `top` highest when ties are broken at random."""
    return float(Places.of(scores[None], np.array([answer])).within(top)[0])


def area_under_curve(positive: Floats, negative: Floats) -> float:
    """The chance that a positive outscores a negative."""
    ordered = np.sort(negative)
    below = np.searchsorted(ordered, positive, "left") + np.searchsorted(ordered, positive, "right")
    return float(below.mean() / (2 * len(negative)))
