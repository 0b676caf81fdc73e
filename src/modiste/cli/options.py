"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from modiste.cli.output import note
from modiste.errors import InputError
from modiste.records import Method

if TYPE_CHECKING:
    from modiste.library import Library
    from modiste.reports.drawing import Drawable

LibraryOption = Annotated[
    Path | None,
    typer.Option("--library", metavar="DIR", help="The library folder; else $MODISTE_LIBRARY, else ./modiste-library."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines, and nothing else, on standard output.")]
OutOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the result as a .png, .jpg or .html file.")]
CategoriesOption = Annotated[
    list[str] | None, typer.Option("--category", metavar="C", help="Keep to this category. May be repeated.")
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="FILTER", help='Such as "season=2024" or "price<80". May be repeated.'),
]
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=HEADING", help="Your own heading for a field. May be repeated."),
]
MethodOption = Annotated[Method, typer.Option(help="The scoring method.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The seed of every random step.")]
ModelOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A SigLIP or CLIP checkpoint for a new library, by hub name or folder."),
]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"modiste {version('modiste')}")
        raise typer.Exit


def remember_library(
    context: typer.Context,
    library: LibraryOption = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    context.obj = library


def open_library(context: typer.Context, path: Path | None, model: str | None = None) -> "Library":
    """`--library` may stand before or after the command's name."""
    from modiste.library import Library

    return Library(path or context.obj, model)


def columns_of(given: list[str] | None) -> dict[str, str]:
    if wrong := [text for text in given or () if not all(map(str.strip, text.partition("=")))]:
        raise InputError(f"--column takes a field and its heading, as in id=Artikelnummer, not {wrong[0]!r}.")
    return {field.strip(): heading for field, _, heading in (text.partition("=") for text in given or ())}


def check_out(out: Path | None) -> None:
    """Refuse a name that cannot be drawn to, before any work is done."""
    if out:
        from modiste.reports.drawing import check_name

        check_name(out)


def draw_out(library: "Library", results: "Drawable", out: Path | None) -> None:
    if out:
        library.draw(results, out)
        note(f"Drew {out}.")
