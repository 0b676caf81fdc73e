"""Draped views of a library's swatches, and a way to compare photos that overlooks drape and light."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from PIL import Image

from modiste.arrays import Floats, Integers, Pixels
from modiste.encoders.encoder import Encoder, cores
from modiste.progress import Progress
from modiste.search.adapters import Metric
from modiste.store.folder import Folder
from modiste.store.photos import read_picture
from modiste.swatches.drapes import Staging, drape
from modiste.vision.photos import decode

TOLERANCE = 4.0
"""A direction's square is halved where views move along it this many times as much as along the mean one."""
MOST_DIRECTIONS = 128


class View(NamedTuple):
    photo: int
    """A row of the library's photos."""
    staging: Staging | None
    """None for the photo as it is."""


def spread_over(photos: Integers, stagings: Sequence[Staging], count: int) -> list[View]:
    """Up to `count` different views, as evenly as may be over both photos and stagings."""
    turns = range(min(count, len(photos) * len(stagings)))
    rounds = (divmod(turn, len(photos)) for turn in turns)
    return [View(int(photos[place]), stagings[(place + lap) % len(stagings)]) for lap, place in rounds]


def picture_of(folder: Folder, view: View, size: int) -> Pixels:
    with folder.reading() as db:
        pixels = np.asarray(decode(read_picture(db, view.photo, "working"), 2 * size).image)
    return drape(pixels, view.staging, size) if view.staging else pixels


def encode_views(folder: Folder, encoder: Encoder, views: Sequence[View], progress: Progress) -> Floats:
    def encode(view: View) -> Floats:
        return encoder.see(Image.fromarray(picture_of(folder, view, encoder.spec.image_size))).vector

    vectors = np.empty((len(views), encoder.spec.width), np.float32)
    encoder.prepare(len(views))
    with ThreadPoolExecutor(cores()) as pool:
        for place, vector in enumerate(pool.map(encode, views)):
            vectors[place] = vector
            progress("Draping swatches", place + 1, len(views))
    return vectors


def steady_metric(shifts: Floats, centre: Floats) -> Metric:
    """Whitens the ways in which views of one swatch differ from it (within-class covariance normalisation)."""
    _, lengths, directions = np.linalg.svd(shifts, full_matrices=False)
    spreads, count = np.square(lengths), min(MOST_DIRECTIONS, shifts.shape[1] // 2)
    removed = spreads / (spreads + TOLERANCE * spreads.sum() / shifts.shape[1] + 1e-12)
    return Metric(centre, directions[:count], removed[:count])
