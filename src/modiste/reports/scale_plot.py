"""The plot of a pairwise study: each method's score with its interval, and the percentage matrix."""

from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from modiste.records import Scale
from modiste.reports.figures import figure
from modiste.reports.style import MUTED, PANEL, PART_COLOURS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LABELLED = 14
"""A larger matrix has no room for its numbers."""


def scale_plot(scale: Scale) -> Image.Image:
    from matplotlib.colors import LinearSegmentedColormap

    ranked = sorted(scale.scores, key=lambda own: -own.score)
    names, rows = [own.method[:28] for own in ranked], range(len(ranked))
    shares = np.array([[column.preferred_to.get(row.method, np.nan) for column in ranked] for row in ranked])

    def plot(sheet: "Figure") -> None:
        scores, matrix = sheet.subplots(1, 2, width_ratios=(1.15, 1))
        scores.axvline(0, color=MUTED, linewidth=0.6)
        scores.hlines(rows, [own.low for own in ranked], [own.high for own in ranked], PART_COLOURS["graph"], lw=2.5)
        scores.plot([own.score for own in ranked], rows, "o", color=PART_COLOURS["colour"], markersize=5)
        scores.set_yticks(rows, names)
        scores.set(title="Thurstone scores, with 95% intervals", ylim=(len(ranked) - 0.5, -0.5))
        scores.set_xlabel(f"slope {scale.slope:.4g}; at least {scale.observations:,} observations a pair")
        scores.grid(axis="x")

        inks = LinearSegmentedColormap.from_list("preference", ["#d99a88", PANEL, "#9bb397"])
        matrix.imshow(shares, cmap=inks, vmin=0, vmax=1, aspect="auto")
        matrix.set_xticks(rows, names, rotation=30, ha="right")
        matrix.set_yticks(rows, names)
        matrix.set_title("Column preferred to row")
        for row, column in zip(*np.nonzero(~np.isnan(shares) & (len(ranked) <= LABELLED)), strict=True):
            matrix.text(column, row, f"{shares[row, column]:.0%}", ha="center", va="center")

    return figure((9.6, 1.9 + 0.3 * len(ranked)), plot, dpi=150)
