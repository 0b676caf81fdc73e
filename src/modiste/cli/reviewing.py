"""Commands for verdicts on looks: approve, reject, hide, verdicts and review."""

from typing import Annotated

import typer

from modiste.cli.options import CategoriesOption, JsonOption, LibraryOption, MethodOption, WhereOption, open_library
from modiste.cli.output import count, note, print_json, print_table
from modiste.cli.styling import show_looks
from modiste.records import Judged, Method, Ruling

Look = Annotated[list[str], typer.Argument(metavar="ID", help="The look's items.")]


def approve(context: typer.Context, ids: Look, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Keep a look to learn from."""
    _confirm(open_library(context, library).approve(ids), as_json)


def reject(context: typer.Context, ids: Look, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Never compose a look again, and learn against it."""
    _confirm(open_library(context, library).reject(ids), as_json)


def hide(context: typer.Context, ids: Look, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Never compose a look again, and learn nothing from it."""
    _confirm(open_library(context, library).hide(ids), as_json)


def verdicts(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID", help="Only looks that hold these.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the verdict on the look of these ids.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the verdicts on looks, or take one back."""
    opened = open_library(context, library)
    if undo:
        _confirm(opened.judge(ids or (), None), as_json)
        return
    found = [look for look in opened.verdicts() if set(ids or ()) <= set(look.items)]
    if as_json:
        print_json(found)
    elif found:
        print_table([(str(look.verdict), " ".join(look.items)) for look in found])
    else:
        note("No verdicts.")


def review(
    context: typer.Context,
    skip: Annotated[list[str] | None, typer.Option(metavar="ID", help="Pass over this item. May be repeated.")] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Bring back the items passed over.")] = False,
    category: CategoriesOption = None,
    where: WhereOption = None,
    number: Annotated[int, typer.Option("--count", metavar="N", help="How many looks to offer.")] = 3,
    method: MethodOption = Method.DEFAULT,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Offer looks for the next item that is in no approved look."""
    opened = open_library(context, library)
    if restart:
        opened.restart_review()
    opened.pass_over(skip or ())
    step = opened.review(category=category or (), where=where or (), count=number, method=method)
    if as_json:
        print_json([step])
        return
    show_looks(opened, step.looks, None, as_json=False, pairs=False)
    done = f"{step.done:,} of {count(step.total, 'item')} done."
    if step.item is None:
        note(f"{done} `modiste export --approved` writes the result.")
    else:
        note(f"{done} {step.error or 'Approve a look.'} To go on without one, add --skip {step.item}")


def _confirm(look: Judged, as_json: bool) -> None:
    if as_json:
        print_json([look])
    else:
        done = f"Look {look.verdict}." if look.verdict else "Verdict taken back."
        print(done if look.verdict is Ruling.HIDDEN else f"{done} The next `modiste learn` takes it in.")
