"""The look that all plots share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PIL import Image

from modiste.reports.style import INK, MUTED, PAPER, RULE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

THEME = {
    "text.parse_math": False,
    "font.size": 8,
    "text.color": INK,
    "axes.facecolor": PAPER,
    "axes.labelcolor": MUTED,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "xtick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
}


def figure(inches: tuple[float, float], plot: Callable[["Figure"], None], dpi: int = 120) -> Image.Image:
    from matplotlib import rc_context
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    with rc_context(THEME):  # type: ignore[arg-type]
        canvas = FigureCanvasAgg(Figure(inches, dpi=dpi, facecolor=PAPER, layout="constrained"))
        plot(canvas.figure)
        canvas.draw()
    return Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")
