"""Commands that look into what was learned: trends and clusters."""

from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import (
    CategoriesOption,
    JsonOption,
    LibraryOption,
    MethodOption,
    OutOption,
    SeedOption,
    check_out,
    draw_out,
    open_library,
)
from modiste.cli.output import count, note, print_json, print_table
from modiste.phrasing import signed
from modiste.records import Method


def trends(
    context: typer.Context,
    by: Annotated[str | None, typer.Option(metavar="PERIOD", help="year, half, month or update.")] = None,
    top: Annotated[int, typer.Option(min=1, max=30, metavar="K", help="Looks for each period.")] = 3,
    method: MethodOption = Method.DEFAULT,
    out: OutOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each period's top looks, and what rose and fell."""
    check_out(out)
    opened = open_library(context, library)
    found = opened.trends(by=by, top=top, method=method)
    draw_out(opened, found, out)
    if as_json:
        print_json(found)
        return
    for trend in found:
        print(f"{trend.period}: {count(trend.outfits, 'outfit')}")
        print_table([(signed(look.score), " ".join(look.items)) for look in trend.top_looks], indent="  ")
        shifts = [*(("rising", shift) for shift in trend.rising), *(("falling", shift) for shift in trend.falling)]
        print_table([(way, s.kind, s.name, f"{s.before:.1%} to {s.after:.1%}") for way, s in shifts], indent="  ")


def clusters(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to draw the sheets in.")] = Path(
        "modiste-clusters"
    ),
    method: Annotated[Method | None, typer.Option(help="Default: paper, if that has been learned.")] = None,
    category: CategoriesOption = None,
    number: Annotated[int, typer.Option("--count", metavar="N", help="Clusters for each category and part.")] = 8,
    seed: SeedOption = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw items grouped by colour, by shape and by texture."""
    found = open_library(context, library).clusters(
        method=method, category=category or (), count=number, seed=seed, out=out
    )
    if as_json:
        print_json(found)
    note(f"Drew {count(len(found), 'cluster')} in {out}.")
