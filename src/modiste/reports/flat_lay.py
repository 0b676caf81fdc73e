"""A look's pieces, laid out as a stylist would lay them on a table."""

from collections.abc import Sequence

from PIL import Image, ImageFilter, ImageOps

from modiste.records import Category
from modiste.reports.cards import Card
from modiste.reports.style import PANEL

Box = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the table."""

TALLEST = {
    Category.ONE_PIECE: 0.86,
    Category.OUTERWEAR: 0.62,
    Category.BOTTOM: 0.58,
    Category.TOP: 0.38,
    Category.BAG: 0.28,
    Category.HAT: 0.15,
    Category.JEWELLERY: 0.12,
}
"""The most of the table's height that a piece may take, where that is not `SMALL`."""
SMALL = 0.22
BODY = (Category.TOP, Category.ONE_PIECE, Category.BOTTOM)
SIDE_ORDER = (Category.HAT, Category.OUTERWEAR, Category.JEWELLERY, Category.ACCESSORY, Category.BAG, Category.SHOES)


def flat_lay(cards: Sequence[Card], size: int) -> Image.Image:
    table = Image.new("RGBA", (size, size), PANEL)
    for card, (left, top, width, height) in _arrange(cards):
        piece = ImageOps.contain(card.cutout, (max(1, round(width * size)), max(1, round(height * size))))
        corner = round((left + width / 2) * size - piece.width / 2), round((top + height / 2) * size - piece.height / 2)
        shade = Image.new("L", table.size)
        shade.paste(70, (corner[0] + 1, corner[1] + size // 160), piece.getchannel("A"))
        table.paste("#4a4030", mask=shade.filter(ImageFilter.BoxBlur(size / 200)))
        table.alpha_composite(piece, corner)
    return table.convert("RGB")


def _arrange(cards: Sequence[Card]) -> list[tuple[Card, Box]]:
    """The body's garments in one column, as they are worn; a coat to their left and small things to their right."""
    body = sorted((card for card in cards if card.category in BODY), key=lambda card: BODY.index(card.category))
    rest = [card for card in cards if card.category not in BODY]
    rest.sort(key=lambda card: SIDE_ORDER.index(card.category) if card.category in SIDE_ORDER else 0)
    if len(body) > 3 or len(rest) > 6:
        across = int(len(cards) ** 0.5 + 0.999)
        columns = [(list(cards[start::across]), 1.0) for start in range(across)]
    else:
        coats = [card for card in rest if card.category is Category.OUTERWEAR] if len(rest) > 2 else []
        small = [card for card in rest if card not in coats]
        has_coat = any(card.category is Category.OUTERWEAR for card in small)
        columns = [(coats, 1.3), (body, 1.05 if len(body) > 1 else 0.9), (small, 1.1 if has_coat else 0.62)]
    columns = [(column, width) for column, width in columns if column]

    gap = 0.035
    scale = min(0.46, (0.92 - gap * (len(columns) - 1)) / sum(width for _, width in columns))
    left = (1 - scale * sum(width for _, width in columns) - gap * (len(columns) - 1)) / 2
    placed = []
    for column, width in columns:
        placed += _stack(column, left, scale * width)
        left += scale * width + gap
    return placed


def _stack(column: Sequence[Card], left: float, width: float) -> list[tuple[Card, Box]]:
    """Each piece as tall as its shape allows at this width, up to its category's share, and centred together."""
    wanted = [min(width * card.cutout.height / card.cutout.width, TALLEST.get(card.category, SMALL)) for card in column]
    gap = min(0.012 if column[0].category in BODY else 0.05, 0.3 / len(column))
    shrink = min(1, (0.9 - gap * (len(column) - 1)) / sum(wanted))
    top = (1 - shrink * sum(wanted) - gap * (len(column) - 1)) / 2
    placed = []
    for card, height in zip(column, wanted, strict=True):
        placed.append((card, (left, top, width, shrink * height)))
        top += shrink * height + gap
    return placed
