"""Commands that judge and make looks: score, compose and swap."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from modiste.cli.options import (
    JsonOption,
    LibraryOption,
    MethodOption,
    OutOption,
    WhereOption,
    check_out,
    draw_out,
    open_library,
)
from modiste.cli.output import count, finish, note, plain, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.errors import InputError
from modiste.phrasing import signed, standing
from modiste.records import Look, Method, Skipped, Unscored

if TYPE_CHECKING:
    from modiste.library import Library

ExplainOption = Annotated[
    bool, typer.Option("--explain", help="Explain each of many looks, and print every pair's share.")
]


def _repeatable(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help} May be repeated.")


WantOption = Annotated[list[str] | None, _repeatable("--want", "WISH", '"shoes: red suede", or "cold day, office".')]
WithoutOption = Annotated[list[str] | None, _repeatable("--without", "WHAT", "An id, colour, category or type.")]
BudgetOption = Annotated[float | None, typer.Option(metavar="AMOUNT", help="The most that a look may cost.")]


def score(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID", help="Two or more ids or photo paths.")] = None,
    outfits: Annotated[Path | None, typer.Option(metavar="FILE", help='JSON Lines, each with "items".')] = None,
    method: MethodOption = Method.DEFAULT,
    explain: ExplainOption = False,
    out: OutOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score outfits, with the part that each attribute plays."""
    if bool(ids) == bool(outfits):
        raise InputError("Give the ids of one look, or --outfits with a file of looks.")
    check_out(out)
    opened = open_library(context, library)
    answers = (
        opened.score_many(outfits, method=method, explain=explain)
        if outfits
        else [opened.score(ids or (), method=method)]
    )
    show_looks(opened, answers, out, as_json, pairs=explain or not outfits)
    finish([Skipped(f"look {n}", answer.error) for n, answer in enumerate(answers, 1) if isinstance(answer, Unscored)])


def compose(
    context: typer.Context,
    pinned: Annotated[list[str] | None, _repeatable("--with", "ID", "Pin an item.")] = None,
    want: WantOption = None,
    without: WithoutOption = None,
    where: WhereOption = None,
    slots: Annotated[
        list[str] | None, _repeatable("--slots", "LIST", "Exactly these, such as top,bottom,boots.")
    ] = None,
    budget: BudgetOption = None,
    layer: Annotated[bool, typer.Option("--layer", help="Allow two pieces in one slot.")] = False,
    number: Annotated[
        int | None, typer.Option("--count", metavar="N", help="How many looks: 3, or 1 with --all.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Style every item, spreading the choices.")] = False,
    method: MethodOption = Method.DEFAULT,
    explain: ExplainOption = False,
    out: OutOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compose the best distinct looks, around any pinned items."""
    if everything and pinned:
        raise InputError("--all pins each item in turn. Leave out --with.")
    check_out(out)
    opened, number = open_library(context, library), (1 if everything else 3) if number is None else number
    asked: dict[str, Any] = {"want": want or (), "without": without or (), "where": where or (), "slots": slots or ()}
    asked |= {"budget": budget, "layer": layer, "count": number, "method": method}
    answers: Sequence[Look | Unscored]
    if everything:
        with progress_bar() as progress:
            answers = opened.compose_all(explain=explain, progress=progress, **asked)
    else:
        answers = opened.compose(pinned or (), **asked)
    show_looks(opened, [answer for answer in answers if isinstance(answer, Look)], out, as_json, pairs=explain)
    if not everything and len(answers) < number:
        note(f"Only {count(len(answers), 'distinct look')} can be made.")
    finish([Skipped(answer.items[0], answer.error) for answer in answers if isinstance(answer, Unscored)])


def swap(
    context: typer.Context,
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="The look's items.")],
    piece: Annotated[str, typer.Option(metavar="ID", help="The one to replace.")],
    want: WantOption = None,
    without: WithoutOption = None,
    where: WhereOption = None,
    budget: BudgetOption = None,
    number: Annotated[int, typer.Option("--count", metavar="N", help="How many alternatives.")] = 10,
    method: MethodOption = Method.DEFAULT,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank what could take the place of one piece of a look."""
    opened = open_library(context, library)
    found = opened.swap(
        ids,
        piece,
        count=number,
        method=method,
        want=want or (),
        without=without or (),
        where=where or (),
        budget=budget,
    )
    if as_json:
        print_json(found)
    elif found:
        items = opened.items([own.item for own in found])
        print_table([(signed(own.score), item.id, item.label) for own, item in zip(found, items, strict=True)])
    else:
        note("Nothing can take its place.")


def show_looks(
    library: "Library", answers: Sequence[Look | Unscored], out: Path | None, as_json: bool, pairs: bool
) -> None:
    draw_out(library, answers, out)
    if as_json:
        print_json(answers)
        return
    named = {id for answer in answers if isinstance(answer, Look) for id in answer.items}
    known = {item.id: item for item in library.items()} if len(named) > 100 else {}
    pieces = (known.get(name) or library.card(name) for name in named)  # A card may be of a photo outside the library.
    rows = {piece.id: (piece.id, piece.category, piece.label) for piece in pieces}
    for number, look in enumerate(answers, 1):
        if isinstance(look, Unscored):
            print(plain(f"Look {number}: not scored. {look.error}"))
            continue
        title = f"Look {number}{f' around {look.around}' if look.around else ''}{' (partial)' if look.partial else ''}"
        print(plain(f"{title}: {signed(look.score)}, {standing(look)}"))
        print("  " + "   ".join(f"{name} {signed(value)}" for name, value in look.parts.as_dict().items()))
        print_table([rows[id] for id in look.items], indent="    ")
        if pairs:
            ranked = sorted(look.pairs, key=lambda pair: -pair.score)
            shares = [(" + ".join(p.items), *map(signed, (p.score, *p.parts.as_dict().values()))) for p in ranked]
            print_table([("pair", "share", *look.parts.as_dict()), *shares], indent="  ")
        if look.explanation:
            print(plain(f"  {look.explanation.sentence}"))
            if backing := [outfit.name or " + ".join(outfit.items) for outfit in look.explanation.backing]:
                print(plain(f"  Backed by the outfits {', '.join(backing)}."))
