"""Made-up photos and texts that show the exporter how large each activation runs."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

TEXTS = (
    "a photo of a red dress",
    "stripes",
    "black leather ankle boots with a block heel",
    "soft, fuzzy, pale blue knitted wool",
    "a shiny gold necklace on a white background",
    "woven pattern of green and yellow squares crossed by thin dark lines, rough to the touch",
    "denim",
    "a product photo of wide linen trousers",
    "small pink flowers printed on cream cotton",
    "cracked, porous, grey, uneven",
    "a warm coat for a cold day at the office",
    "the surface has many round dots of different sizes and colours that are scattered over a plain ground",
)


def photos(count: int = 12, seed: int = 0) -> Iterator[Image.Image]:
    """Heaps of shapes, whose statistics are close to photographs'. Every other one lies on a plain backdrop."""
    random = np.random.default_rng(seed)
    for number in range(count):
        on_backdrop = number % 2 == 0
        photo = Image.new("RGB", (256, 256), (int(random.integers(215, 256)),) * 3)
        draw, base = ImageDraw.Draw(photo), random.uniform(20, 235, 3)
        for _ in range(int(random.integers(30, 900))):
            centre = random.normal(128, (22, 36)) if on_backdrop else random.uniform(0, 256, 2)
            reach = np.minimum(2 + 6 * random.pareto(1.3, 2), 30 if on_backdrop else 120)
            colour = np.clip(base + random.normal(0, 45) + random.normal(0, 4 * number, 3), 0, 255)
            shape = draw.ellipse if random.random() < 0.5 else draw.rectangle
            shape([*(centre - reach), *(centre + reach)], fill=tuple(colour.astype(int)))
        yield photo.rotate(random.uniform(-40, 40) * (not on_backdrop), Image.Resampling.BICUBIC).filter(
            ImageFilter.GaussianBlur(random.uniform(0.2, 1))
        )
