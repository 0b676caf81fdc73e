"""An item with its pictures: what boards, sheets and pages are made of."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from PIL import Image, ImageFilter, ImageOps

from modiste.records import Category, Colour, Item
from modiste.store.photos import Analysis


def opened(content: bytes) -> Image.Image:
    return Image.open(io.BytesIO(content))


def as_jpeg(image: Image.Image, size: int | None = None) -> bytes:
    """At most `size` pixels a side."""
    content = io.BytesIO()
    if size and max(image.size) > size:
        image = ImageOps.contain(image, (size, size))
    image.save(content, "JPEG", quality=86)
    return content.getvalue()


@dataclass(frozen=True)
class Card:
    id: str
    label: str
    category: Category
    colours: tuple[Colour, ...]
    working: bytes
    mask: bytes

    @classmethod
    def of_item(cls, item: Item, working: bytes, mask: bytes) -> Self:
        return cls(item.id, item.label, item.category, item.colours, working, mask)

    @classmethod
    def of_photo(cls, path: str, photo: Analysis) -> Self:
        return cls(
            path, Path(path).name, photo.category, photo.colours, photo.pictures["working"], photo.pictures["mask"]
        )

    def photo(self) -> Image.Image:
        return opened(self.working)

    @cached_property
    def cutout(self) -> Image.Image:
        """The item alone, cropped, with a soft edge."""
        image, mask = self.photo().convert("RGBA"), opened(self.mask).convert("L")
        image.putalpha(mask.filter(ImageFilter.GaussianBlur(0.8)).point(lambda level: 2 * level - 170))
        return image.crop(mask.getbbox())


Cards = Callable[[str], Card]
"""From an id, or a photo's path, to its card."""
