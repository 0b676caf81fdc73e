"""A look as one picture, for the studio."""

import math
from collections.abc import Sequence

from PIL import Image, ImageOps

from modiste.outfits.slots import wearing_place
from modiste.reports.cards import Card, as_jpeg
from modiste.reports.flat_lay import flat_lay
from modiste.reports.style import PANEL

SIZE = 840
GAP = 8


def board_file(cards: Sequence[Card], whole: bool) -> bytes:
    """Cut out and laid flat, or as `whole` photos, which no fault in a mask can spoil."""
    return as_jpeg(_mosaic(cards) if whole else flat_lay(cards, SIZE))


def _mosaic(cards: Sequence[Card]) -> Image.Image:
    """In wearing order, in as many columns as show them largest."""
    photos = [card.photo().convert("RGB") for card in sorted(cards, key=lambda card: wearing_place(card.category))]
    aspect = sorted(photo.width / photo.height for photo in photos)[len(photos) // 2]

    def width_in(columns: int) -> float:
        return min(SIZE / columns, aspect * SIZE / math.ceil(len(photos) / columns))

    columns = max(range(1, len(photos) + 1), key=width_in)
    width, height, rows = width_in(columns), width_in(columns) / aspect, math.ceil(len(photos) / columns)
    sheet = Image.new("RGB", (SIZE, SIZE), PANEL)
    for number, photo in enumerate(photos):
        row, column = divmod(number, columns)
        in_row = min(columns, len(photos) - row * columns)
        tile = ImageOps.contain(photo, (max(1, int(width) - GAP), max(1, int(height) - GAP)))
        x, y = SIZE / 2 + (column + 0.5 - in_row / 2) * width, SIZE / 2 + (row + 0.5 - rows / 2) * height
        sheet.paste(tile, (round(x - tile.width / 2), round(y - tile.height / 2)))
    return sheet
