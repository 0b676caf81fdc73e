"""Commands that teach the library: learn and batches."""

from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import (
    ColumnsOption,
    JsonOption,
    LibraryOption,
    MethodOption,
    SeedOption,
    columns_of,
    open_library,
)
from modiste.cli.output import count, finish, note, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.records import Method


def learn(
    context: typer.Context,
    outfits: Annotated[
        Path | None, typer.Argument(help="A table of outfits, or a folder with a folder for each.")
    ] = None,
    method: MethodOption = Method.DEFAULT,
    update: Annotated[bool, typer.Option("--update", help="These outfits are a new period; older ones fade.")] = False,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="All the training that the paper's networks get: 10.")
    ] = None,
    taste: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take up another library's exported taste.")
    ] = None,
    column: ColumnsOption = None,
    seed: SeedOption = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Store outfits, and learn from all that are stored."""
    with progress_bar() as progress:
        report = open_library(context, library).learn(
            outfits,
            method=method,
            update=update,
            columns=columns_of(column),
            minutes=minutes,
            taste=taste,
            seed=seed,
            progress=progress,
        )
    if as_json:
        print_json([report])
    else:
        basis = f"{count(report.outfits, 'outfit')} ({report.added:,} new) of {count(report.items, 'item')}"
        print(f"Learned from {basis}." if report.trained else f"Nothing new to learn from {basis}.")
        if report.losses:
            names = list(next(iter(report.losses.values())))
            rows = [(category, *(f"{own[name]:.4g}" for name in names)) for category, own in report.losses.items()]
            print_table([("network", *names), *rows])
    finish(report.skipped)


def batches(
    context: typer.Context,
    remove: Annotated[
        int | None, typer.Option(metavar="ID", help="Delete this batch, and learn from the rest.")
    ] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the imports of outfits, or remove one."""
    with progress_bar() as progress:
        found = open_library(context, library).batches(remove=remove, progress=progress)
    if as_json:
        print_json(found)
    elif found:
        rows = [(str(batch.id), f"{batch.outfits:,}", str(batch.period), batch.added, batch.source) for batch in found]
        print_table([("id", "outfits", "period", "added (UTC)", "source"), *rows])
    else:
        note("No batches.")
