"""The search command."""

from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import (
    CategoriesOption,
    JsonOption,
    LibraryOption,
    OutOption,
    WhereOption,
    check_out,
    draw_out,
    open_library,
)
from modiste.cli.output import plain, print_json, print_table
from modiste.errors import InputError
from modiste.phrasing import heading


def search(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="What to look for, in plain words.")] = None,
    like: Annotated[str | None, typer.Option(metavar="ID_OR_PHOTO", help="Find items that look like this.")] = None,
    by: Annotated[
        str | None, typer.Option(metavar="WHAT", help="With --like, match on colour, shape, pattern or both.")
    ] = None,
    queries: Annotated[Path | None, typer.Option(metavar="FILE", help="A text file with a query on each line.")] = None,
    top: Annotated[int, typer.Option(metavar="K", help="How many results.")] = 10,
    category: CategoriesOption = None,
    where: WhereOption = None,
    out: OutOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find items by words, or by an item or a photo."""
    check_out(out)
    opened = open_library(context, library)
    if queries is None:
        rankings = [
            opened.search(
                " ".join(words) if words else None,
                like=like,
                by=by,
                top=top,
                category=category or (),
                where=where or (),
            )
        ]
    elif words or like or by:
        raise InputError("--queries takes its texts from the file. Leave out TEXT, --like and --by.")
    else:
        rankings = opened.search_many(queries, top=top, category=category or (), where=where or ())
    draw_out(opened, rankings, out)
    if as_json:
        print_json(rankings)
        return
    for ranking in rankings:
        print(plain(heading(ranking)) if ranking.results else "No items.")
        found = zip(ranking.results, opened.items([match.id for match in ranking.results]), strict=True)
        rows = [(f"{m.score:.3f}", item.id, item.category, item.label + " (weak)" * m.weak) for m, item in found]
        print_table(rows, indent="  ")
