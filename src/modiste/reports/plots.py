"""The plot of what rose and fell in a period."""

from PIL import Image

from modiste.records import Trend
from modiste.reports.style import INK, MUTED, PAPER, PART_COLOURS, RULE


def shift_plot(trend: Trend) -> Image.Image:
    """For each kind, an arrow per shift from its earlier share of outfits to its share now."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    theme = {"text.parse_math": False, "font.size": 8, "text.color": INK, "xtick.color": MUTED, "axes.facecolor": PAPER}
    with rc_context(theme):  # type: ignore[arg-type]
        canvas = FigureCanvasAgg(Figure((9.2, 3.1), dpi=120, facecolor=PAPER, layout="constrained"))
        for axes, kind in zip(canvas.figure.subplots(1, 3), ("colour", "shape", "pairing"), strict=True):
            shifts = sorted(
                (s for s in (*trend.rising, *trend.falling) if s.kind == kind), key=lambda s: s.after - s.before
            )
            for row, shift in enumerate(shifts):
                rose = shift.after > shift.before
                colour = PART_COLOURS["texture" if rose else "colour"]
                axes.plot([shift.before, shift.after], [row, row], color=colour, linewidth=2)
                axes.plot(shift.after, row, ">" if rose else "<", color=colour, markersize=6)
            axes.set_yticks(range(len(shifts)), [shift.name[:30] for shift in shifts])
            axes.set_title(f"{kind.capitalize()}s", loc="left", fontsize=10)
            axes.set(xlabel="share of outfits", xlim=(0, None))
            axes.xaxis.set(major_locator=MaxNLocator(4), major_formatter=PercentFormatter(1, decimals=0))
            axes.tick_params(length=0)
            axes.grid(axis="x", color=RULE)
            axes.spines[:].set_visible(False)
        canvas.draw()
    return Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")
