"""The garment in a photo of a person: not their skin, hair or other clothes.

Where the garment must be, and where it cannot, follow from the figure's outline and the garment's category.
The colours of those two zones then decide the rest.
"""

import cv2
import numpy as np

from modiste.arrays import Flags, Floats, Pixels
from modiste.vision import blobs
from modiste.vision.photos import shrunk

SIZE = 160
LEAST_SKIN = 0.004
"""Of the figure. With less, there is nobody in the clothes."""
LEAST_GARMENT = 0.12
"""Of the figure. A smaller part is more likely a mistake, and the whole figure serves better."""
WITH_A_HEAD = {"upper": (0.25, 1.45, 2.5), "body": (0.4, 2.6, 9.0), "lower": (2.7, 4.0, 9.0), "feet": (5.8, 9.0, 9.0)}
"""In heads below the shoulders: from where to where the garment surely is, and where it has surely ended."""
WITHOUT = {"upper": (0.2, 0.6, 0.92), "body": (0.2, 0.65, 0.94), "lower": (0.33, 0.62, 0.92), "feet": (0.85, 1.0, 1.0)}
"""The same for a figure that the frame cuts off below the head, in shares of its height."""


def garment_on(pixels: Pixels, figure: Flags, region: str) -> Flags | None:
    """`region` is `upper`, `lower`, `body` or `feet`. None if no skin shows, or no garment is found."""
    small = shrunk(pixels, SIZE)
    body = blobs.resize(figure, small.shape)
    if (skin := _skin_coloured(small) & body).sum() <= LEAST_SKIN * body.sum():
        return None
    filled = np.flatnonzero(body.any(axis=1))
    top, height = filled[0], filled[-1] + 1 - filled[0]
    down = np.arange(len(body))[:, None] - top
    head = _head_height(body[top:], skin[top:], height)
    if region == "lower" and height < 5 * head:  # No legs would fit below it, so that is a waist with hands beside it.
        head = 0
    elif (
        region == "upper"
        and head
        and skin[(rows := slice(top + int(head), top + int(2 * head)))].sum() > 0.4 * body[rows].sum()
    ):
        head = max(head, 0.26 * height)  # The face is still to come: those were raised arms, not shoulders.
    start, stop, end = (head * (1 + n) for n in WITH_A_HEAD[region]) if head else (height * n for n in WITHOUT[region])
    if start > 0.85 * height:  # The frame ends above where it would be.
        start, stop = 0.85 * height, height
    begins = {"lower": start - (0.9 * head or 0.25 * height), "feet": start - 0.05 * height}.get(region, 0.85 * head)
    if region == "upper" and head and height > 3 * head:  # A top is framed with a little of what is below it.
        end = min(end, 0.92 * height)
    possible = body & (down >= begins) & (down < end)
    sure = blobs.shrink(body, 1) & (down >= start) & (down < stop)
    if region in ("upper", "body"):
        sure &= _trunk(body)
    # Bare arms and legs lie in the sure zone too, but a garment may be the colour of skin.
    bare = skin & _like(small, skin & ~possible)
    # So does the backdrop that shows between an arm and the body, but a garment may be as white.
    gaps = np.abs(small - np.median(small[~body], axis=0)).max(axis=2) <= 4 if not body.all() else ~body
    for suspect, most in ((bare, 0.7), (gaps, 0.3)):
        if (sure & suspect).sum() < most * sure.sum():
            sure &= ~suspect
    if not (sure & gaps).any():
        possible &= ~gaps
    if not sure.any():
        return None
    odds = np.log(_density(small, sure) / _density(small, (body & ~possible) | (bare & ~sure)))
    chosen = possible & ((cv2.GaussianBlur(odds.clip(-3, 3), (0, 0), 1) > 0.3) | sure)
    whole = blobs.pieces_touching(chosen, sure)
    whole |= possible & ~blobs.pieces_touching(~whole, blobs.frame(whole.shape), 4)  # A print is not a hole.
    mask = blobs.resize(whole, figure.shape) & figure
    return mask if mask.sum() > (region != "feet") * LEAST_GARMENT * figure.sum() else None


def _head_height(body: Flags, skin: Flags, height: int) -> float:
    """0 if the top of the figure is no head: narrower than what comes below, and with a face in it."""
    widths = body.sum(axis=1)
    broad = np.percentile(widths[: max(1, int(0.6 * height))], 85)
    shoulders = int(np.argmax(widths > 0.72 * broad))
    if not 0.08 * height < shoulders < 0.6 * height:  # Raised arms and big hair hide the neck.
        shoulders = int(0.25 * height) if skin[: height // 4].sum() > 0.3 * body[: height // 4].sum() else 0
    return float(min(shoulders, 0.85 * broad)) if skin[:shoulders].sum() > 0.1 * body[:shoulders].sum() else 0.0


def _trunk(body: Flags) -> Flags:
    """The middle half of each row."""
    along = body.cumsum(axis=1) / np.maximum(body.sum(axis=1, keepdims=True), 1)
    return (along > 0.22) & (along < 0.78)


def _skin_coloured(pixels: Pixels) -> Flags:
    """Skin of any depth has nearly one hue."""
    lab = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    hue, chroma = np.degrees(np.arctan2(lab[..., 2], lab[..., 1])), np.hypot(lab[..., 1], lab[..., 2])
    return (hue > 32) & (hue < 78) & (chroma > 10) & (chroma < 52) & (lab[..., 0] > 18) & (lab[..., 0] < 92)


def _like(pixels: Pixels, sample: Flags) -> Flags:
    return _density(pixels, sample) > 2e-3 if sample.any() else sample


def _density(pixels: Pixels, zone: Flags) -> Floats:
    """For each pixel, the share of a zone that has about its colour."""
    from scipy.ndimage import gaussian_filter

    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab).astype(np.intp)
    cells = (lab[..., 0] // 16 * 43 + lab[..., 1] // 6) * 43 + lab[..., 2] // 6
    counts = np.bincount(cells[zone], minlength=16 * 43 * 43).reshape(16, 43, 43).astype(np.float32)
    return gaussian_filter(counts, (0.9, 0.55, 0.55), mode="constant").ravel()[cells] / max(zone.sum(), 1) + 2e-4
