"""Drapes as pictures, and the plot of a library's image statistics."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from modiste.records import Drape, ImageStatistics
from modiste.reports.drawing import save, save_picture
from modiste.reports.figures import figure
from modiste.reports.pictures import titled
from modiste.reports.style import MUTED, PAPER, PART_COLOURS, write

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_drapes(views: Sequence[Drape], out: Path) -> list[Drape]:
    """One sheet if `out` has a picture's name, and else a folder with a file for each."""
    if out.suffix and not out.is_dir():
        across = len({view.geometry for view in views})
        save_picture(
            titled(views[0].id, [_labelled(view) for view in views], across if across > 1 else len(views)), out
        )
        return [replace(view, path=str(out)) for view in views]
    stem = re.sub(r"[^\w-]+", "-", re.sub(r"\.\w+$", "", views[0].id)[-80:]).strip("-")
    paths = [out / f"{stem}-{view.geometry}-{view.light}.png" for view in views]
    for view, path in zip(views, paths, strict=True):
        save(view.image, path)
    return [replace(view, path=str(path)) for view, path in zip(views, paths, strict=True)]


def draw_statistics(found: ImageStatistics, out: Path) -> None:
    def plot(sheet: "Figure") -> None:
        panels = {"Luminance": found.luminance, "Gradients": found.gradients, "GLCM entropy, in bits": found.entropy}
        for axes, (title, histogram) in zip(sheet.subplots(1, 3), panels.items(), strict=True):
            axes.stairs(histogram.shares, histogram.edges, fill=True, color=PART_COLOURS["graph"])
            axes.set(title=f"{title}: mean {histogram.mean:.3g}", yscale="log" if title == "Gradients" else "linear")
            axes.set_ylabel("share of photos" if histogram is found.entropy else "share of pixels")
            axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.2g}%" if share < 1 else "100%")
            axes.minorticks_off()
            axes.grid(axis="y")

    save_picture(figure((10.5, 3), plot), out)


def _labelled(view: Drape) -> Image.Image:
    tile = Image.new("RGB", (view.image.width, view.image.height + 28), PAPER)
    tile.paste(view.image)
    write(ImageDraw.Draw(tile), (0, tile.height - 14), f"{view.geometry}, {view.light}", 14, MUTED, width=tile.width)
    return tile
