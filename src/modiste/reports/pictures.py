"""Outfit boards and contact sheets as images."""

import textwrap
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageOps

from modiste.phrasing import heading, signed, standing
from modiste.records import Look, Ranking, Trend
from modiste.reports.bars import bars
from modiste.reports.cards import Card, Cards
from modiste.reports.flat_lay import flat_lay
from modiste.reports.plots import shift_plot
from modiste.reports.style import MUTED, PANEL, PAPER, RULE, write

MARGIN, BOARD, LINE, SMALL_LINE = 24, 520, 24, 19
TILE = (168, 210)


def boards(looks: Sequence[Look], cards: Cards) -> Image.Image:
    height = BOARD + 60 + max((5 + len(look.items)) * LINE + SMALL_LINE * len(_lines(look)) for look in looks)
    return grid([_board(look, looks, cards, height) for look in looks], across=2 if len(looks) == 4 else 3)


def contact_sheet(rankings: Sequence[Ranking], cards: Cards) -> Image.Image:
    """For each query, a heading over its results."""
    across = max(3, min(10, max(len(ranking.results) for ranking in rankings)))
    sections = [
        titled(
            heading(ranking),
            [tile(cards(match.id), "weak" if match.weak else f"{match.score:.2f}") for match in ranking.results],
            across,
        )
        for ranking in rankings
    ]
    return stacked(sections)


def trend_sheet(trends: Sequence[Trend], cards: Cards) -> Image.Image:
    """For each period, its top looks and the plot of what changed."""
    sections = []
    for trend in trends:
        lays = [flat_lay([cards(id) for id in look.items], 346) for look in trend.top_looks]
        sections.append(titled(f"{trend.period}: {trend.outfits:,} outfits", lays, across=3))
        sections += [shift_plot(trend)] if trend.rising or trend.falling else []
    return stacked(sections)


def tile(card: Card, note: str = "") -> Image.Image:
    """An item's photo over its palette and name."""
    width, height = TILE
    image = Image.new("RGB", (width, height + 56), PANEL)
    image.paste(ImageOps.pad(card.photo(), TILE, color=PANEL))
    draw, left = ImageDraw.Draw(image), 0.0
    for colour in card.colours:
        draw.rectangle((left, height, width, height + 6), colour.hex)
        left += colour.share * width
    write(draw, (8, height + 22), card.label, 12, width=width - 16)
    write(draw, (8, height + 41), card.id, 11, MUTED, width=width - 20 - 7 * len(note), keep_end="/" in card.id)
    write(draw, (width - 8, height + 41), note, 11, MUTED, anchor="rm")
    return image


def titled(title: str, tiles: Sequence[Image.Image], across: int) -> Image.Image:
    body = grid(tiles, across, gap=10) if tiles else Image.new("RGB", (1, MARGIN), PAPER)
    section = Image.new("RGB", (max(body.width, 3 * TILE[0]), body.height + 28), PAPER)
    section.paste(body, (0, 28))
    write(ImageDraw.Draw(section), (MARGIN, 30), title, 20, width=section.width - 2 * MARGIN, serif=True)
    return section


def stacked(sections: Sequence[Image.Image]) -> Image.Image:
    sheet, top = Image.new("RGB", (max(s.width for s in sections), sum(s.height for s in sections)), PAPER), 0
    for section in sections:
        sheet.paste(section, (0, top))
        top += section.height
    return sheet


def grid(cells: Sequence[Image.Image], across: int, gap: int = MARGIN) -> Image.Image:
    """Cells of one size, row by row."""
    width, height = cells[0].width + gap, cells[0].height + gap
    columns, rows = min(across, len(cells)), -(-len(cells) // across)
    sheet = Image.new("RGB", (columns * width - gap + 2 * MARGIN, rows * height - gap + 2 * MARGIN), PAPER)
    for number, cell in enumerate(cells):
        sheet.paste(cell, (MARGIN + number % across * width, MARGIN + number // across * height))
    return sheet


def _board(look: Look, beside: Sequence[Look], cards: Cards, height: int) -> Image.Image:
    pieces = [cards(id) for id in look.items]
    board = Image.new("RGB", (BOARD, height), PANEL)
    board.paste(flat_lay(pieces, BOARD))
    draw, right, y = ImageDraw.Draw(board), BOARD - MARGIN, BOARD + 30
    draw.line((MARGIN, BOARD, right, BOARD), RULE)
    write(draw, (MARGIN, y), signed(look.score), 26, serif=True)
    write(draw, (right, y), ("partial: " if look.partial else "") + standing(look), 14, MUTED, anchor="rm")
    y += 10
    for bar in bars(look, beside):
        y += LINE
        track, start = right - 60 - (MARGIN + 70), MARGIN + 70
        write(draw, (MARGIN, y), bar.name, 14, MUTED)
        draw.rectangle((start, y - 4, start + track, y + 4), PAPER)
        draw.rectangle((start + bar.start * track, y - 4, start + (bar.start + bar.length) * track, y + 4), bar.colour)
        write(draw, (right, y), signed(bar.value), anchor="rm")
    y += 12
    for piece in pieces:
        y += LINE
        draw.ellipse((MARGIN, y - 6, MARGIN + 12, y + 6), piece.colours[0].hex, RULE)
        write(draw, (MARGIN + 22, y), piece.label, width=250)
        write(draw, (right, y), piece.id, 12, MUTED, width=190, anchor="rm")
    for number, line in enumerate(_lines(look)):
        write(draw, (MARGIN, y + 30 + number * SMALL_LINE), line, 12, MUTED, width=right - MARGIN)
    return board


def _lines(look: Look) -> list[str]:
    return textwrap.wrap(look.explanation.sentence, 72, max_lines=9) if look.explanation else []
