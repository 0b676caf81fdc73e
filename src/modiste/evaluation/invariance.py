"""Whether a swatch stays itself on another shape, in another light, and in its other photos."""

import numpy as np

from modiste.arrays import Floats, Integers, chunks
from modiste.measures.retrieval import Places
from modiste.progress import Progress
from modiste.records import Category
from modiste.search.likeness import cosines
from modiste.search.tuned import Tuned
from modiste.swatches.drapes import HELD_OUT, Staging, stagings
from modiste.tuning.views import View, encode_views, spread_over

MOST_SWATCHES = 200


def invariance(tuned: Tuned, items: Integers, seed: int, progress: Progress) -> dict[str, dict[str, Floats]]:
    """For each kind of change that these items allow, the measures of each view."""
    catalogue, vectors, found = tuned.catalogue, tuned.photos.vectors, {}
    gallery = np.unique(catalogue.photos[catalogue.categories == Category.FABRIC])
    chosen = np.intersect1d(catalogue.photos[items], gallery)
    if len(chosen := np.sort(np.random.default_rng(seed).permutation(chosen)[:MOST_SWATCHES])) > 1:

        def seen(views: list[View]) -> Floats:
            return encode_views(tuned.folder, tuned.encoder, views, progress)

        unseen = seen(spread_over(chosen, stagings([HELD_OUT]), len(chosen)))
        found["geometry"] = _measures(tuned, unseen, vectors[gallery], np.searchsorted(gallery, chosen))
        indoors = seen(spread_over(chosen, [Staging("drape", "interior")], len(chosen)))
        relit = seen(spread_over(chosen, stagings(["drape"], ["outdoor", "studio"]), len(chosen)))
        found["light"] = _measures(tuned, relit, indoors, np.arange(len(chosen)))
    owners, rows = catalogue.further[np.isin(catalogue.further[:, 0], items)].T
    if len(several := np.unique(owners)) > 1:
        found["photos"] = _measures(
            tuned, vectors[rows], vectors[catalogue.photos[several]], np.searchsorted(several, owners)
        )
    return found


def _measures(tuned: Tuned, views: Floats, gallery: Floats, answers: Integers) -> dict[str, Floats]:
    """Likeness to other swatches stands beside likeness to its own: in a collapsed space both are high."""
    parts = []
    for some in chunks(np.arange(len(views)), 256):
        alike = cosines(views[some], gallery, tuned.steady)
        own, places = alike[np.arange(len(some)), answers[some]], Places.of(alike, answers[some])
        parts.append([places.within(1), places.within(5), own, (alike.sum(axis=1) - own) / (len(gallery) - 1)])
    return dict(zip(("recall@1", "recall@5", "within", "between"), np.hstack(parts), strict=True))
