"""Sheets of items grouped by one part (Feng et al., Figure 7), and the shape decoder's grid (Figure 3)."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from modiste.arrays import Pixels
from modiste.records import Category, Cluster
from modiste.reports.cards import Cards
from modiste.reports.drawing import save
from modiste.reports.pictures import stacked, titled
from modiste.reports.style import INK, PANEL

SHOWN, CELL = 12, 104


def draw_clusters(clusters: Sequence[Cluster], grids: Mapping[Category, Pixels], cards: Cards, folder: Path) -> None:
    """`CATEGORY-ATTRIBUTE.png`, with a row per cluster, and `CATEGORY-decoder.png`."""
    for (category, attribute), group in groupby(clusters, lambda cluster: (cluster.category, cluster.attribute)):
        rows = []
        for number, cluster in enumerate(group, 1):
            # From the most typical out to the edge, so that the sheet does not flatter the cluster.
            shown = cluster.items[:: max(1, len(cluster.items) // SHOWN)][:SHOWN]
            title = f"{attribute.capitalize()} {number}: {len(cluster.items):,} under {category}"
            rows.append(titled(title, [_cell(cards(id).cutout) for id in shown], SHOWN))
        save(stacked(rows), folder / f"{category}-{attribute}.png")
    for category, grid in grids.items():
        masks = Image.fromarray(np.vstack([np.hstack(list(row)) for row in grid]))
        save(
            titled(f"Decoded shapes: {category}", [ImageOps.colorize(masks, PANEL, INK)], 1),
            folder / f"{category}-decoder.png",
        )


def _cell(cutout: Image.Image) -> Image.Image:
    cell, piece = Image.new("RGB", (CELL, CELL), "#e6e1d6"), ImageOps.contain(cutout, (CELL - 8, CELL - 8))
    cell.paste(piece, ((CELL - piece.width) // 2, (CELL - piece.height) // 2), piece)
    return cell
