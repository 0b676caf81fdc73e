"""The search command."""

from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import (
    CategoriesOption,
    JsonOption,
    LibraryOption,
    OutOption,
    check_out,
    draw_out,
    open_library,
)
from modiste.cli.output import plain, print_json, print_table
from modiste.errors import InputError


def search(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]", help="What to look for, in plain words.")
    ] = None,
    like: Annotated[str | None, typer.Option(metavar="ID_OR_PHOTO", help="Find items that look like this.")] = None,
    queries: Annotated[Path | None, typer.Option(metavar="FILE", help="A text file with a query on each line.")] = None,
    top: Annotated[int, typer.Option(metavar="K", help="How many results.")] = 10,
    category: CategoriesOption = None,
    out: OutOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find items by words, or by an item or a photo."""
    check_out(out)
    opened = open_library(context, library)
    if queries is None:
        rankings = [opened.search(" ".join(words) if words else None, like=like, top=top, category=category or ())]
    elif words or like:
        raise InputError("--queries takes its texts from the file. Leave out TEXT and --like.")
    else:
        rankings = opened.search_many(queries, top=top, category=category or ())
    draw_out(opened, rankings, out)
    if as_json:
        print_json(rankings)
        return
    for ranking in rankings:
        print(plain(ranking.query) if ranking.results else "No items.")
        found = zip(ranking.results, opened.items([match.id for match in ranking.results]), strict=True)
        print_table([(f"{match.score:.3f}", item.id, item.category, item.label) for match, item in found], indent="  ")
