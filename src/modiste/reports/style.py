"""The colours and type that pictures and pages share."""

from functools import cache
from pathlib import Path

from PIL import ImageDraw, ImageFont

PAPER, PANEL, RULE, INK, MUTED = "#f4f1ea", "#fdfcf9", "#ddd7ca", "#26231f", "#716a5e"
PART_COLOURS = {"graph": "#33506e", "colour": "#c2543a", "shape": "#c99a2e", "texture": "#5f7f5b"}


@cache
def font(size: int, serif: bool = False) -> ImageFont.FreeTypeFont:
    """DejaVu, which comes with matplotlib and covers Latin, Greek and Cyrillic."""
    from matplotlib import get_data_path

    return ImageFont.truetype(
        Path(get_data_path(), "fonts", "ttf", "DejaVuSerif.ttf" if serif else "DejaVuSans.ttf"), size
    )


def write(
    draw: ImageDraw.ImageDraw,
    place: tuple[float, float],
    text: str,
    size: int = 14,
    colour: str = INK,
    *,
    width: float = 2000,
    anchor: str = "lm",
    serif: bool = False,
    keep_end: bool = False,
) -> None:
    """One line of text, cut short to fit `width`."""
    face, line = font(size, serif), " ".join(text[:400].split())
    while len(line) > 1 and face.getlength(line) > width:
        line = "…" + line[2:] if keep_end else line[:-2] + "…"
    draw.text(place, line, colour, face, anchor)
