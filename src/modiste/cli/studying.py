"""Commands that look into what was learned: trends, clusters and evaluate."""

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
from modiste.cli.output import count, note, plain, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.phrasing import signed
from modiste.records import Estimate, Method


def trends(
    context: typer.Context,
    by: Annotated[str | None, typer.Option(metavar="PERIOD", help="year, half, month or update.")] = None,
    top: Annotated[int, typer.Option(min=1, max=30, metavar="K", help="Looks for each period.")] = 3,
    method: MethodOption = Method.DEFAULT,
    out: OutOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Each period's top looks, and what rose and fell."""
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


def evaluate(
    context: typer.Context,
    questions: Annotated[list[Path] | None, typer.Argument(help="JSON Lines files, or a folder of them.")] = None,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="NAME", help="Only this. May be repeated.")
    ] = None,
    holdout: Annotated[float, typer.Option(metavar="SHARE", help="With no questions, the outfits to ask from.")] = 0.2,
    seed: SeedOption = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure both methods and their rivals, on given questions or held-out outfits."""
    with progress_bar() as progress:
        opened = open_library(context, library)
        results = opened.evaluate(questions or (), methods=methods or (), holdout=holdout, seed=seed, progress=progress)
    if as_json:
        print_json(results)
        return
    first, names = results[0], list(dict.fromkeys(name for result in results for name in result.measures))
    rows = [
        (result.method, *(_shown(name, result.measures[name]) for name in names))
        for result in results
        if result.measures
    ]
    print_table([("method", *names), *rows])
    for result in results:
        if result.note:
            print(plain(f"{result.method}: not measured. {result.note}"))
    print(
        f"{count(first.questions, 'question')}: {first.unanswered:,} unanswered and left out, {first.overlap:,} from "
        f"outfits that were learned. 95% intervals; seed {first.seed}; {plain(first.model)}."
    )


def _shown(name: str, estimate: Estimate) -> str:
    value, low, high = (f"{n:.3f}" if name == "auc" else f"{100 * n:.1f}" for n in estimate.as_dict().values())
    return f"{value} ({low}-{high})"
