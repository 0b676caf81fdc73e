"""The evaluate command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from modiste.cli.options import JsonOption, LibraryOption, SeedOption, open_library
from modiste.cli.output import count, plain, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.records import Estimate, Evaluation

NOT_SHARES = ("auc", "within", "between")


def evaluate(
    context: typer.Context,
    questions: Annotated[
        list[Path] | None, typer.Argument(help="Outfit questions in JSON Lines, or tables of descriptions.")
    ] = None,
    tasks: Annotated[
        list[str] | None,
        typer.Option(
            "--task", metavar="NAME", help="outfits, recall, negation, captions or invariance. May be repeated."
        ),
    ] = None,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="NAME", help="Only this. May be repeated.")
    ] = None,
    holdout: Annotated[float, typer.Option(metavar="SHARE", help="With no questions, the outfits to ask from.")] = 0.2,
    seed: SeedOption = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure scoring, search or captions beside their rivals."""
    with progress_bar() as progress:
        results = open_library(context, library).evaluate(
            questions or (), tasks=tasks or (), methods=methods or (), holdout=holdout, seed=seed, progress=progress
        )
    if as_json:
        print_json(results)
        return
    for task in dict.fromkeys(result.task for result in results):
        _show(task, [result for result in results if result.task == task])
    if results[0].subset:
        print("These figures are on a subset of the questions, and cannot be compared with published ones.")
    first, overlap = results[0], max(result.overlap for result in results)
    learned = "from outfits that were learned" if first.task == "outfits" else "about items that were tuned on"
    print(
        f"{count(first.questions, 'question')}: {first.unanswered:,} unanswered and left out, {overlap:,} {learned}. "
        f"95% intervals; seed {first.seed}; {plain(first.model)}."
    )


def _show(task: str, results: Sequence[Evaluation]) -> None:
    names = list(dict.fromkeys(name for result in results for name in result.measures))
    rows = [(r.method, *(_shown(name, r.measures[name]) for name in names)) for r in results if r.measures]
    print_table([("method" if task == "outfits" else task, *names), *rows])
    for result in results:
        if result.note:
            print(plain(f"{result.method}: not measured. {result.note}"))
    print()


def _shown(name: str, estimate: Estimate) -> str:
    value, low, high = (f"{n:.3f}" if name in NOT_SHARES else f"{100 * n:.1f}" for n in estimate.as_dict().values())
    return f"{value} ({low}-{high})"
