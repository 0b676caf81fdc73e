"""The paper's method: counts between clusters of a pixel embedding (Feng et al., Eq. 5 to 8)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from modiste.arrays import Floats, Integers, chunks
from modiste.outfits.edges import Precedents, Sparse, count_periods, wearing
from modiste.outfits.history import History
from modiste.outfits.scorer import Offer, Pieces
from modiste.partition.attributes import ATTRIBUTES, CATEGORIES
from modiste.partition.clusters import Clusters, assign_nested, fit_nested
from modiste.partition.pixel_encoders import UNITS, PixelEncoder, framed
from modiste.partition.shots import Shots

GRAPH_SCALE = 0.8
"""Colour clusters per root of a category's size: the paper's 1,000, for 1.5 million items a category."""
MAP_SCALE = 8.0
"""The matching map's flat clusters, per root of a category's size."""
PARTS = ("graph", *ATTRIBUTES)

Encoders = Mapping[str, Mapping[str, PixelEncoder]]
"""By category, then attribute."""


def embed(encoders: Encoders, shots: Shots) -> Pieces:
    """Each attribute's (items, UNITS) embedding; zeros for a category that has no network."""
    codes = {name: np.zeros((len(shots), UNITS), np.float32) for name in ATTRIBUTES}
    for code, category in enumerate(CATEGORIES):
        for rows in chunks(np.flatnonzero(shots.categories == code), 256) if category in encoders else ():
            pictures = np.stack([framed(shots, row) for row in rows])
            for name in ATTRIBUTES:
                codes[name][rows] = encoders[category][name].encode(pictures)
    return {"categories": shots.categories, **codes}


@dataclass(frozen=True)
class PaperTaste:
    encoders: Encoders
    nested: Mapping[str, Clusters]
    """The graph's: by colour, then shape within each, then the rest."""
    flat: Mapping[str, Clusters]
    """The matching map's, per attribute."""
    counts: Mapping[str, Sparse]
    """By part, between its clusters. One more, empty, stands last for items that are in no cluster."""
    precedents: Precedents

    @classmethod
    def fit(cls, encoders: Encoders, embedded: Pieces, keys: Integers, history: History, seed: int) -> Self:
        """`embedded` has a row for each of the sorted `keys`, which include those of `history`."""
        known = np.isin(
            embedded["categories"], [CATEGORIES.index(category) for category in CATEGORIES if category in encoders]
        )
        categories, points = embedded["categories"][known], [embedded[name][known] for name in ATTRIBUTES]
        nested = dict(zip(ATTRIBUTES, fit_nested(points, categories, GRAPH_SCALE, seed), strict=True))
        flat = {name: Clusters.fit(embedded[name][known], categories, MAP_SCALE, seed) for name in ATTRIBUTES}
        rows, counts, worn = np.searchsorted(keys, history.keys), {}, {}
        for part, (nodes, size) in _place(nested, flat, embedded).items():
            worn[part] = wearing(
                [nodes[rows[outfit]][nodes[rows[outfit]] < size] for outfit in history.outfits], size + 1
            )
            counts[part] = Sparse.of(count_periods(worn[part], history.weights, history.periods, part == "graph")[0])
        return cls(encoders, nested, flat, counts, Precedents.of(worn["graph"], history.ids))

    def prepare(self, shots: Shots) -> Pieces:
        return self.placed(embed(self.encoders, shots))

    def placed(self, embedded: Pieces) -> Pieces:
        nodes = [nodes for nodes, _ in _place(self.nested, self.flat, embedded).values()]
        return {**embedded, "nodes": np.column_stack(nodes)}

    def terms(self, pieces: Pieces, first: Integers, second: Integers) -> Floats:
        ends = zip(PARTS, pieces["nodes"][first].T, pieces["nodes"][second].T, strict=True)
        return np.column_stack([self.counts[part].matrix[a, b] if len(a) else a for part, a, b in ends])

    def offer(self, pieces: Pieces, columns: Integers) -> Offer:
        parts = list(zip((self.counts[part].matrix for part in PARTS), pieces["nodes"].T, strict=True))
        return lambda rows: [counts[nodes[rows]].toarray()[:, nodes[columns]] for counts, nodes in parts]

    def backing(self, pieces: Pieces, items: Integers) -> list[int]:
        places = np.arange(len(items)), pieces["nodes"][items, 0]
        return self.precedents.closest(
            csr_array((np.ones(len(items)), places), (len(items), self.counts["graph"].width))
        )


def _place(
    nested: Mapping[str, Clusters], flat: Mapping[str, Clusters], embedded: Pieces
) -> dict[str, tuple[Integers, int]]:
    """For each part, every item's cluster and the number of clusters, which is the place of an item in none."""
    categories, levels = embedded["categories"], [nested[name] for name in ATTRIBUTES]
    found = {"graph": (assign_nested(levels, [embedded[name] for name in ATTRIBUTES], categories), levels[-1])}
    found |= {name: (flat[name].assign(embedded[name], categories), flat[name]) for name in ATTRIBUTES}
    return {part: (nodes % (len(own.centres) + 1), len(own.centres)) for part, (nodes, own) in found.items()}
