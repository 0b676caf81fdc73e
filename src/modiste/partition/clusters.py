"""Clusters of items: flat ones for the matching map, and nested ones for the graph (Feng et al., section 3.2)."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from modiste.arrays import Floats, Integers, nearest


@dataclass(frozen=True)
class Clusters:
    """Each centre belongs to a parent: a category, or a cluster of the level above."""

    centres: Floats
    parents: Integers

    @classmethod
    def fit(cls, points: Floats, parents: Integers, scale: float, seed: int) -> Self:
        """Split each parent's n points into `scale` times the square root of n."""
        centres = {
            int(parent): k_means(own := points[parents == parent], round(scale * math.sqrt(len(own))), seed)
            for parent in np.unique(parents)
        }
        return cls(np.vstack(list(centres.values())), np.repeat(list(centres), [len(own) for own in centres.values()]))

    def assign(self, points: Floats, parents: Integers) -> Integers:
        """The nearest centre of each point's own parent, or -1 where the parent has none."""
        found = np.full(len(points), -1)
        for parent in np.intersect1d(parents, self.parents):
            rows, own = parents == parent, np.flatnonzero(self.parents == parent)
            found[rows] = own[nearest(points[rows], self.centres[own])]
        return found


def fit_nested(levels: Sequence[Floats], categories: Integers, first_scale: float, seed: int) -> list[Clusters]:
    """Cluster each category by the first level's points, each of those clusters by the second's, and so on."""
    nested, parents = list[Clusters](), categories
    for points in levels:
        nested.append(Clusters.fit(points, parents, 1 if nested else first_scale, seed))
        parents = nested[-1].assign(points, parents)
    return nested


def assign_nested(nested: Sequence[Clusters], levels: Sequence[Floats], categories: Integers) -> Integers:
    parents = categories
    for clusters, points in zip(nested, levels, strict=True):
        parents = clusters.assign(points, parents)
    return parents


def k_means(points: Floats, count: int, seed: int) -> Floats:
    """Up to `count` centres, none of them empty."""
    from sklearn.cluster import KMeans

    if count <= 1 or len(points) == 1:
        return points.mean(axis=0, keepdims=True)
    with warnings.catch_warnings(action="ignore"):  # Repeated points give fewer clusters than asked for.
        centres = KMeans(min(count, len(points)), random_state=seed).fit(points).cluster_centers_
    return centres[np.unique(nearest(points, centres))]
