"""Taking colour out of the image model's vector, so that what remains can be called texture."""

from typing import NamedTuple

import numpy as np

from modiste.arrays import Floats, Integers

TOLERANCE = 0.8
"""A direction is halved when recolouring moves items along it by this share of its whole variance."""


class Recoloured(NamedTuple):
    rows: Integers
    """(copies,) the item that each is a copy of."""
    vectors: Floats


def colour_eraser(vectors: Floats, recoloured: Recoloured) -> Floats:
    """A (width, width) map that shrinks each direction by how much of it is colour."""
    from scipy.linalg import eigh

    shifts = (recoloured.vectors - vectors[recoloured.rows]).astype(float)
    spread = np.cov(np.vstack([vectors, recoloured.vectors]).T)
    spread += (1e-3 * np.trace(spread) / len(spread) + 1e-12) * np.eye(len(spread))
    ratios, directions = eigh(shifts.T @ shifts / len(shifts), spread)
    return ((directions / (1 + (ratios / TOLERANCE) ** 2)) @ directions.T @ spread).astype(np.float32)
