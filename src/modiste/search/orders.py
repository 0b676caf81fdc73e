"""Sorting a catalogue's items."""

import numpy as np

from modiste.arrays import Integers
from modiste.records import Order
from modiste.store.catalogue import Catalogue

_KEYS = {
    Order.NEWEST: ("photos", -1),
    Order.CHEAPEST: ("prices", 1),
    Order.DEAREST: ("prices", -1),
    Order.DOUBTFUL: ("confidences", 1),
}


def ordered(catalogue: Catalogue, items: Integers, order: Order) -> Integers:
    """Ties stay in order of id, and unknown prices come last."""
    if order is Order.ID:
        return items

    def rank() -> tuple[Integers, Integers]:
        column, sign = _KEYS[order]
        keys = sign * catalogue.columns[column][items]
        ranked = np.argsort(keys, kind="stable")
        return items, items[ranked[~np.isnan(keys[ranked])] if order is Order.DOUBTFUL else ranked]

    return catalogue.kept("order", (order, id(items)), rank, 8)[1]  # Holding `items` keeps its id its own.
