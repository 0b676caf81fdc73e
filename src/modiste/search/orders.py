"""Sorting and counting a catalogue's items."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from modiste.arrays import Integers
from modiste.records import Order
from modiste.store.catalogue import Catalogue


def ordered(catalogue: Catalogue, items: Integers, order: Order) -> Integers:
    """Ties stay in order of id, and unknown prices come last."""
    if order is Order.ID:
        return items
    if order not in catalogue.worked_out:
        keys: NDArray[Any] = {
            Order.NEWEST: -catalogue.photos,
            Order.CHEAPEST: catalogue.prices,
            Order.DEAREST: -catalogue.prices,
            Order.DOUBTFUL: catalogue.confidences,
        }[order]
        ranked = np.argsort(keys, kind="stable")
        catalogue.worked_out[order] = ranked[~np.isnan(keys[ranked])] if order is Order.DOUBTFUL else ranked
    ranked = catalogue.worked_out[order]
    return ranked[np.isin(ranked, items, kind="table")]


def tally(names: NDArray[np.str_]) -> dict[str, int]:
    """The commonest first."""
    distinct, counts = np.unique(names, return_counts=True)
    return {str(distinct[n]): int(counts[n]) for n in np.argsort(-counts, kind="stable")}
