"""The plot of what rose and fell in a period."""

from typing import TYPE_CHECKING

from PIL import Image

from modiste.records import Trend
from modiste.reports.figures import figure
from modiste.reports.style import PART_COLOURS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def shift_plot(trend: Trend) -> Image.Image:
    """For each kind, an arrow per shift from its earlier share of outfits to its share now."""
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    def plot(sheet: "Figure") -> None:
        for axes, kind in zip(sheet.subplots(1, 3), ("colour", "shape", "pairing"), strict=True):
            shifts = sorted(
                (s for s in (*trend.rising, *trend.falling) if s.kind == kind), key=lambda s: s.after - s.before
            )
            for row, shift in enumerate(shifts):
                rose = shift.after > shift.before
                colour = PART_COLOURS["texture" if rose else "colour"]
                axes.plot([shift.before, shift.after], [row, row], color=colour, linewidth=2)
                axes.plot(shift.after, row, ">" if rose else "<", color=colour, markersize=6)
            axes.set_yticks(range(len(shifts)), [shift.name[:30] for shift in shifts])
            axes.set(title=f"{kind.capitalize()}s", xlabel="share of outfits", xlim=(0, None))
            axes.xaxis.set(major_locator=MaxNLocator(4), major_formatter=PercentFormatter(1, decimals=0))
            axes.grid(axis="x")

    return figure((9.2, 3.1), plot)
