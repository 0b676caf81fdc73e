"""Commands about outfits: learn, score, compose and demo."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from modiste.cli.options import JsonOption, LibraryOption, ModelOption, OutOption, check_out, open_library
from modiste.cli.output import count, finish, note, plain, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.errors import InputError
from modiste.records import Look, Skipped, Unscored
from modiste.reports.wording import signed, standing

if TYPE_CHECKING:
    from modiste.library import Library

MethodOption = Annotated[Literal["default"], typer.Option(help="The scoring method.")]


def learn(
    context: typer.Context,
    outfits: Annotated[Path | None, typer.Argument(help="A CSV with outfit and item columns, or JSON Lines.")] = None,
    method: MethodOption = "default",
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The seed for training.")] = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Store outfits, and learn from all that are stored."""
    with progress_bar() as progress:
        report = open_library(context, library).learn(outfits, seed=seed, progress=progress)
    if as_json:
        print_json([report])
    else:
        basis = f"{count(report.outfits, 'outfit')} ({report.added:,} new) of {count(report.items, 'item')}"
        print(f"Learned from {basis}." if report.trained else f"Nothing new to learn from {basis}.")
    finish(report.skipped)


def score(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Two or more ids or photo paths.")] = None,
    outfits: Annotated[Path | None, typer.Option(metavar="FILE", help='JSON Lines, each with "items".')] = None,
    method: MethodOption = "default",
    out: OutOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score outfits, with the part that each attribute plays."""
    if bool(ids) == bool(outfits):
        raise InputError("Give the ids of one look, or --outfits with a file of looks.")
    check_out(out)
    opened = open_library(context, library)
    answers = opened.score_many(outfits) if outfits else [opened.score(ids or ())]
    _show(opened, answers, out, as_json)
    finish([Skipped(f"look {n}", answer.error) for n, answer in enumerate(answers, 1) if isinstance(answer, Unscored)])


def compose(
    context: typer.Context,
    pinned: Annotated[
        list[str] | None, typer.Option("--with", metavar="ID", help="Pin an item. May be repeated.")
    ] = None,
    number: Annotated[int, typer.Option("--count", metavar="N", help="How many looks.")] = 3,
    method: MethodOption = "default",
    out: OutOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compose the best distinct looks, around any pinned items."""
    check_out(out)
    opened = open_library(context, library)
    looks = opened.compose(pinned or (), count=number)
    _show(opened, looks, out, as_json)
    if len(looks) < number:
        note(f"Only {count(len(looks), 'distinct look')} can be made.")


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put it.")] = Path("modiste-demo"),
    model: ModelOption = None,
    library: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: library, in the --out folder.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Draw a sample wardrobe, learn from it, and write a lookbook."""
    from modiste.demo.lookbook import run_demo

    with progress_bar() as progress:
        page = run_demo(out, library=library, model=model, progress=progress)
    library = library or out / "library"
    if as_json:
        print(json.dumps({"lookbook": str(page.absolute()), "library": str(library.absolute())}))
    else:
        print(f"Open {page} in a browser. Then try:\n  modiste compose --library {library} --with tan-boots")


def _show(library: "Library", answers: Sequence[Look | Unscored], out: Path | None, as_json: bool) -> None:
    if out:
        library.draw([answer for answer in answers if isinstance(answer, Look)], out)
        note(f"Drew {out}.")
    if as_json:
        print_json(answers)
        return
    for number, look in enumerate(answers, 1):
        if isinstance(look, Unscored):
            print(plain(f"Look {number}: not scored. {look.error}"))
            continue
        print(f"Look {number}: {signed(look.score)}, {standing(look)}")
        print("  " + "   ".join(f"{name} {signed(value)}" for name, value in look.parts.as_dict().items()))
        print_table([(card.id, card.category, card.label) for card in map(library.card, look.items)], indent="    ")
