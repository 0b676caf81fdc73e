"""The drape command."""

from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import CategoriesOption, JsonOption, LibraryOption, open_library
from modiste.cli.output import count, note, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.errors import InputError


def drape(
    context: typer.Context,
    swatch: Annotated[str | None, typer.Argument(metavar="ID_OR_PHOTO", help="A photo needs no library.")] = None,
    geometry: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="drape, plane, draped-plane, sphere or draped-sphere.")
    ] = None,
    light: Annotated[list[str] | None, typer.Option(metavar="NAME", help="interior, outdoor or studio.")] = None,
    size: Annotated[int, typer.Option(metavar="PIXELS", help="The width of each view.")] = 512,
    sheen: Annotated[float, typer.Option(metavar="S", help="From 0 for matte to 1; about 0.3 for satin.")] = 0.0,
    statistics: Annotated[
        bool, typer.Option("--statistics", "--stats", help="Measure the library's photos instead.")
    ] = False,
    category: CategoriesOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A .png or .jpg sheet, or a folder; default modiste-drapes.png.")
    ] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Render a swatch draped and lit, or measure a library's photos."""
    opened = open_library(context, library)
    if statistics == (swatch is not None):
        raise InputError("Give a swatch to drape, or --statistics alone.")
    if swatch is not None:
        out = out or Path("modiste-drapes.png")
        views = opened.drape(swatch, geometry=geometry or (), light=light or (), size=size, sheen=sheen, out=out)
        if as_json:
            print_json(views)
        note(f"Drew {count(len(views), 'view')} in {out}.")
        return
    with progress_bar() as progress:
        found = opened.statistics(category=category or (), out=out, progress=progress)
    if as_json:
        print_json([found])
    else:
        print(f"Means over {count(found.photos, 'photo')}:")
        means = {"luminance": found.luminance, "gradient": found.gradients, "GLCM entropy, in bits": found.entropy}
        print_table([(name, f"{histogram.mean:.3f}") for name, histogram in means.items()], indent="  ")
    if out:
        note(f"Drew {out}.")
