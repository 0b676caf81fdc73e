"""Commands that give results back and keep a library whole: export and check."""

from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import JsonOption, LibraryOption, open_library
from modiste.cli.output import count, finish, note, plain, print_json
from modiste.cli.progress_bar import progress_bar
from modiste.errors import InputError


def export(
    context: typer.Context,
    out: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A .csv, .tsv, .xlsx, .jsonl or .html file.")
    ] = None,
    items: Annotated[bool, typer.Option("--items", help="Write the items, not looks.")] = False,
    shopify: Annotated[
        bool, typer.Option("--shopify", help="Write complementary products for Shopify's import.")
    ] = False,
    looks: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Just these looks, as `compose --json` gives them.")
    ] = None,
    approved: Annotated[bool, typer.Option("--approved", help="Just the approved looks.")] = False,
    number: Annotated[int, typer.Option("--count", metavar="N", help="Looks to compose around each item.")] = 1,
    top: Annotated[int | None, typer.Option(min=1, metavar="K", help="Keep the first so many; 48 on a page.")] = None,
    field: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A field of the items to show. May be repeated.")
    ] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The page's heading.")] = "Lookbook",
    everything: Annotated[bool, typer.Option("--all", help="For Shopify, write every list afresh.")] = False,
    taste: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the learned taste, for `learn --taste`.")
    ] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a table, a lookbook page or a file for Shopify."""
    if items and shopify:
        raise InputError("Choose --items or --shopify.")
    with progress_bar() as progress:
        report = open_library(context, library).export(
            out,
            what="items" if items else "shopify" if shopify else "looks",
            looks=looks,
            approved=approved,
            count=number,
            top=top,
            fields=field or (),
            title=title,
            everything=everything,
            taste=taste,
            progress=progress,
        )
    if as_json:
        print_json([report])
    else:
        print(plain(f"Wrote {count(report.count, report.kind.removesuffix('s'))} to {report.path}."))
    if shopify:
        note("Try it on one product first." if report.count else "No product has changed. --all writes them anyway.")
    finish(report.skipped)


def check(
    context: typer.Context,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Switch the library to this SigLIP or CLIP checkpoint.")
    ] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Verify and repair a library, or change its model."""
    with progress_bar() as progress:
        report = open_library(context, library).check(model=model, progress=progress)
    if as_json:
        print_json([report])
    else:
        state = "sound" if not report.lost else "usable"
        print(plain(f"{count(report.items, 'item')} and {count(report.photos, 'photo')}, by {report.model}: {state}."))
        for line in [*(f"Rebuilt {what}." for what in report.rebuilt), *(f"Lost {what}." for what in report.lost)]:
            print(plain(line))
    if report.lost:
        raise typer.Exit(1)
