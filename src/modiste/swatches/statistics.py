"""What a library's photos are like as pictures (Deschaintre et al., section S2.1)."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from modiste.arrays import Floats, Integers, Pixels, chunks
from modiste.encoders.encoder import cores
from modiste.errors import InputError
from modiste.progress import Progress
from modiste.records import Histogram, ImageStatistics
from modiste.store.folder import Folder
from modiste.store.photos import read_picture
from modiste.vision.photos import decode

SIZE = 256
"""Photos are compared at no more than this many pixels a side, since gradients and entropy depend on scale."""
LEVELS = 256
BINS = 32


def statistics(folder: Folder, rows: Integers, progress: Progress) -> ImageStatistics:
    if not len(rows):
        raise InputError("There are no items to measure.")
    levels, steps, entropies = np.zeros(LEVELS), np.zeros(LEVELS), list[float]()
    with ThreadPoolExecutor(cores()) as pool:
        for some in chunks(rows, 64):
            with folder.reading() as db:
                pictures = [read_picture(db, row, "working") for row in some.tolist()]
            for own_levels, own_steps, entropy in pool.map(_measure, pictures):
                levels, steps = levels + own_levels, steps + own_steps
                entropies.append(entropy)
            progress("Measuring photos", len(entropies), len(rows))
    scale = np.arange(LEVELS) / (LEVELS - 1)
    return ImageStatistics(
        len(rows), _histogram(scale, levels, 1), _histogram(scale, steps, 1), _histogram(np.array(entropies), None, 16)
    )


def glcm_entropy(grey: Pixels) -> float:
    """In bits, of the symmetric co-occurrence matrix of pixels with their right and lower neighbours."""
    first, second = _neighbours(grey)
    counts = np.bincount(first * LEVELS + second, minlength=LEVELS**2).reshape(LEVELS, LEVELS)
    shares = (both := counts + counts.T)[both > 0] / both.sum()
    return float(shares @ np.log2(1 / shares))


def _measure(picture: bytes) -> tuple[Floats, Floats, float]:
    grey = np.asarray(decode(picture, SIZE).image.convert("L"))
    steps = np.abs(np.subtract(*_neighbours(grey)))
    return (
        np.bincount(grey.ravel(), minlength=LEVELS) / grey.size,
        np.bincount(steps, minlength=LEVELS) / steps.size,
        glcm_entropy(grey),
    )


def _neighbours(grey: Pixels) -> tuple[Integers, Integers]:
    wide = grey.astype(np.int32)
    return np.r_[wide[:, :-1].ravel(), wide[:-1].ravel()], np.r_[wide[:, 1:].ravel(), wide[1:].ravel()]


def _histogram(values: Floats, weights: Floats | None, top: float) -> Histogram:
    counts, edges = np.histogram(values, BINS, (0, top), weights=weights)
    mean = round(float(np.average(values, weights=weights)), 4)
    return Histogram(mean, tuple(edges.tolist()), tuple((counts / counts.sum()).round(6).tolist()))
