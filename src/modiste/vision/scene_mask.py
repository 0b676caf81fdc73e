"""The item in a photo of a floor, a bed or a room.

Edges say nothing there, but the image tower's patch features part the middle of the photo from its
rim. That coarse map teaches a colour model, and a watershed snaps the result to real outlines.
"""

import cv2
import numpy as np

from modiste.arrays import Flags, Floats, Pixels, unit
from modiste.vision import blobs
from modiste.vision.photos import shrunk

SIZE = 160


def scene_mask(pixels: Pixels, regions: Floats) -> Flags:
    """`regions` is the tower's (grid, grid, features) view of the same photo."""
    small = shrunk(pixels, SIZE)
    prior = cv2.resize(_coarse(regions), small.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    belief = _with_colour(small, np.asarray(prior, np.float32))
    mask = blobs.large_pieces(belief > 0.5, 0.25)
    # A print may match the floor in colour; a true gap matches it in the tower's eyes too.
    holes, areas = blobs.label(~blobs.pieces_touching(~mask, blobs.frame(mask.shape), 4) & ~mask, 4)
    garment_like = np.bincount(holes.ravel(), prior.ravel()) > 0.3 * areas
    mask |= (holes > 0) & (garment_like | (areas < 0.01 * mask.size))[holes]
    return _snap(pixels, blobs.resize(mask, pixels.shape))


def centre_contrast(regions: Floats) -> float:
    """How unlike its rim the middle of the photo is: about 0.25 for a swatch and 0.5 for an item on a floor."""
    features = unit(regions.reshape(len(regions) ** 2, -1))
    centre, rim = (unit(features[zone].mean(axis=0)) for zone in _zones(len(regions), reach=0.32))
    return float(1 - centre @ rim)


def _zones(grid: int, reach: float) -> tuple[Flags, Flags]:
    """The patches within `reach` of the centre, as a share of the side, and those on the rim."""
    distances = np.hypot(*(np.indices((grid, grid)).reshape(2, -1) - (grid - 1) / 2))
    return distances <= max(reach * grid, distances.min()), blobs.frame((grid, grid)).ravel()


def _coarse(regions: Floats) -> Floats:
    """Per patch, about 1 on the item and 0 off it: two-means from the centre and the rim."""
    grid = len(regions)
    features = unit(regions.reshape(grid * grid, -1))
    features = unit(features - features.mean(axis=0))
    item, rim = _zones(grid, reach=0.25)
    rest, likeness = rim, item.astype(np.float32)
    for _ in range(4):
        if not (item.any() and rest.any()):
            break
        origin = features[rest].mean(axis=0)
        axis = features[item].mean(axis=0) - origin
        likeness = (features - origin) @ axis / max(axis @ axis, 1e-9)
        item, rest = (likeness > 0.5) & ~rim, likeness < 0.5
    return likeness.reshape(grid, grid).astype(np.float32)


def _with_colour(pixels: Pixels, prior: Floats) -> Floats:
    """Per pixel, the chance that it is the item, from the coarse map and the colours on each side of it."""
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab).astype(np.intp)
    cells = (lab[..., 0] // 14 * 64 + lab[..., 1] // 4) * 64 + lab[..., 2] // 4
    cells = np.unique(cells, return_inverse=True)[1].reshape(cells.shape)
    evidence = 5 * (prior.clip(0, 1) - 0.55) - 1.5 * blobs.frame(prior.shape, 3)
    belief = _sigmoid(2 * evidence)
    for _ in range(3):
        on, off = (np.bincount(cells.ravel(), side.ravel()) + 1 for side in (belief, 1 - belief))
        by_colour = np.log(on / on.sum() / (off / off.sum())).clip(-3.5, 3.5).astype(np.float32)[cells]
        neighbours = cv2.GaussianBlur(belief, (0, 0), 2) - 0.5
        belief = _sigmoid(cv2.GaussianBlur(evidence + by_colour + 3 * neighbours, (0, 0), 0.8))
    return belief


def _snap(pixels: Pixels, mask: Flags) -> Flags:
    markers = np.zeros(mask.shape, np.int32)
    markers[blobs.shrink(~mask, 3)], markers[blobs.shrink(mask, 3)] = 1, 2
    flooded = cv2.watershed(pixels, markers)
    return np.where(flooded > 0, flooded == 2, mask)


def _sigmoid(logits: Floats) -> Floats:
    return (1 / (1 + np.exp(-logits))).astype(np.float32)
