"""Simple product photos whose true masks and colours are known."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

SIZE = (180, 240)
OUTLINES = {
    "top": [
        (60, 50),
        (120, 50),
        (160, 85),
        (143, 103),
        (127, 92),
        (127, 185),
        (53, 185),
        (53, 92),
        (37, 103),
        (20, 85),
    ],
    "bottom": [(58, 30), (122, 30), (140, 215), (104, 215), (90, 95), (76, 215), (40, 215)],
    "one-piece": [(70, 25), (110, 25), (108, 90), (145, 215), (35, 215), (72, 90)],
    "outerwear": [(55, 30), (125, 30), (158, 150), (135, 155), (135, 210), (45, 210), (45, 155), (22, 150)],
    "shoes": [(35, 110), (80, 110), (90, 140), (150, 160), (150, 180), (35, 180)],
    "bag": [(40, 100), (140, 100), (150, 185), (30, 185)],
}
DYES = {"red": (200, 30, 40), "blue": (40, 90, 200), "green": (35, 140, 70), "black": (22, 22, 24)}


def outline(category):
    mask = Image.new("L", SIZE)
    ImageDraw.Draw(mask).polygon(OUTLINES[category], 255)
    return mask


def product_photo(category, colour, backdrop=(236, 234, 230), mask=None):
    """On a graded backdrop, with a soft shadow."""
    mask = mask or outline(category)
    shadow = np.roll(np.asarray(mask.filter(ImageFilter.GaussianBlur(4))) / 255, 3, axis=0)
    light = np.linspace(1.02, 0.96, SIZE[1])[:, None] - 0.05 * shadow
    photo = Image.fromarray((light[..., None] * backdrop).clip(0, 255).astype(np.uint8))
    photo.paste(colour, mask=mask)
    return photo


def save_photo(path, category="top", colour=DYES["red"]):
    path.parent.mkdir(parents=True, exist_ok=True)
    product_photo(category, colour).save(path, quality=92)
    return path


def overlap(a, b):
    a, b = np.asarray(a) > 0, np.asarray(b) > 0
    return (a & b).sum() / (a | b).sum()


CLOTHS = {"striped": "breton", "checked": "gingham", "dotted": "dots", "knitted": "cable"}
SWATCH_DYES = {"red": "#c81e28", "blue": "#285ac8", "green": "#238c46", "yellow": "#f0d232", "black": "#161618"}


def save_swatch(path, pattern, dye, pitch=3.0):
    from modiste.swatches.weaves import cloth

    path.parent.mkdir(parents=True, exist_ok=True)
    ground = [dye, "#f4f4f0"]
    Image.fromarray((cloth(CLOTHS[pattern], ground, 160, pitch).clip(0, 1) * 255).astype(np.uint8)).save(path)
    return path
