"""Commands that keep the catalogue: add, items, edit, remove and duplicates."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from modiste.cli.options import (
    CategoriesOption,
    ColumnsOption,
    JsonOption,
    LibraryOption,
    ModelOption,
    WhereOption,
    columns_of,
    open_library,
)
from modiste.cli.output import count, finish, note, print_json, print_table
from modiste.cli.progress_bar import progress_bar
from modiste.errors import InputError
from modiste.records import Item, Order, Removal

Ids = Annotated[list[str], typer.Argument(metavar="ID")]


def add(
    context: typer.Context,
    source: Annotated[Path, typer.Argument(help="A photo, a folder or zip of photos, a table, or a shop's export.")],
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Find a table's photos here, and download none.")
    ] = None,
    category: Annotated[str | None, typer.Option(metavar="C", help="For every item that a table gives none.")] = None,
    prefix: Annotated[str, typer.Option(metavar="TEXT", help="Put this before every id.")] = "",
    replace: Annotated[bool, typer.Option("--replace", help="Take over ids that another source has.")] = False,
    to: Annotated[str | None, typer.Option(metavar="ID", help="Add the photos as more photos of this item.")] = None,
    column: ColumnsOption = None,
    retire: Annotated[bool, typer.Option("--retire", help="Take this source's unlisted items to be gone.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would change, and change nothing.")] = False,
    allow_private: Annotated[
        bool, typer.Option("--allow-private", help="Follow links to your own network too.")
    ] = False,
    refresh: Annotated[bool, typer.Option("--refresh", help="Download known links again.")] = False,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Encode on this Dask scheduler's workers.")
    ] = None,
    model: ModelOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add or update items. Only new or changed photos are encoded."""
    with progress_bar() as progress:
        report = open_library(context, library, model).add(
            source,
            images=images,
            category=category,
            prefix=prefix,
            replace=replace,
            to=to,
            columns=columns_of(column),
            retire=retire,
            dry_run=dry_run,
            allow_private=allow_private,
            refresh=refresh,
            cluster=cluster,
            progress=progress,
        )
    if as_json:
        print_json([report])
    else:
        print_table([(change.action, change.id, change.detail) for change in report.changes])
        turnover = "".join(
            f"{n:,} {what}, " for n, what in ((report.renamed, "renamed"), (report.retired, "retired")) if n
        )
        print(
            f"{count(report.added, 'item')} added, {report.updated:,} updated, {report.unchanged:,} unchanged, "
            f"{turnover}{len(report.skipped):,} skipped; "
            + ("a dry run, so nothing was done." if dry_run else f"{count(report.encoded, 'photo')} encoded.")
        )
    if report.still_removed:
        note(f"Left out {count(report.still_removed, 'item')} that you removed; see `modiste remove --undo`.")
    finish(report.skipped)


def items(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID", help="Default: every item.")] = None,
    category: CategoriesOption = None,
    where: WhereOption = None,
    order: Annotated[
        Order, typer.Option(help="doubtful lists guessed categories, the least certain first.")
    ] = Order.ID,
    top: Annotated[int | None, typer.Option(min=1, metavar="K", help="Keep the first so many.")] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List items with their categories and colours."""
    opened = open_library(context, library)
    if ids and order is not Order.ID:
        raise InputError("Items that you name are listed in your order. Leave out --order.")
    if ids or (order is Order.ID and top is None):
        _show(opened.items(ids or None, category=category or (), where=where or ())[:top], as_json)
    else:
        _show(
            opened.browse(category=category or (), where=where or (), order=order, limit=top or sys.maxsize).items,
            as_json,
        )


def edit(
    context: typer.Context,
    ids: Ids,
    category: Annotated[
        str | None, typer.Option(metavar="C", help="A category, or a type that belongs to one.")
    ] = None,
    type: Annotated[str | None, typer.Option(metavar="WORD", help="Your own word for it, such as kaftan.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Its name.")] = None,
    caption: Annotated[str | None, typer.Option(metavar="TEXT", help="Your own, in place of any made for it.")] = None,
    price: Annotated[float | None, typer.Option(metavar="AMOUNT", help="In any one currency.")] = None,
    stock: Annotated[int | None, typer.Option(metavar="N", help="How many there are.")] = None,
    in_stock: Annotated[
        bool | None,
        typer.Option("--in-stock/--sold-out", help="A sold-out item is never suggested.", show_default=False),
    ] = None,
    published: Annotated[
        bool | None, typer.Option("--published/--hidden", help="Nor is a hidden one.", show_default=False)
    ] = None,
    photo: Annotated[
        str | None, typer.Option(metavar="N_OR_FILE", help="The main photo: one of its own, or a file.")
    ] = None,
    mask: Annotated[Path | None, typer.Option(metavar="FILE", help="White or opaque where the item is.")] = None,
    audience: Annotated[str | None, typer.Option(metavar="WHO", help="women, men, children or unisex.")] = None,
    product: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The product that this is a colourway of.")
    ] = None,
    style: Annotated[str | None, typer.Option(metavar="TEXT", help="Shared by recolours of one design.")] = None,
    reset: Annotated[list[str] | None, typer.Option(metavar="FIELD", help="Go back to the imported value.")] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Correct items. Corrections are kept when their source is added again."""
    given: dict[str, Any] = {"category": category, "type": type, "title": title, "price": price, "stock": stock}
    given |= {"in_stock": in_stock, "audience": audience, "product": product, "style": style, "caption": caption}
    given |= {"published": published, "mask": mask, "photo": int(photo) if photo and photo.isdecimal() else photo}
    changes = {name: value for name, value in given.items() if value is not None}
    forgotten = [name.replace("-", "_") for name in reset or ()]
    _show(open_library(context, library).edit(ids, reset=forgotten, **changes), as_json)


def remove(
    context: typer.Context,
    ids: Ids,
    undo: Annotated[bool, typer.Option("--undo", help="Bring removed items back.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take items out. They stay out when their source is added again."""
    changed = open_library(context, library).remove(ids, undo=undo)
    if as_json:
        print_json(Removal(id, removed=not undo) for id in ids)
    else:
        print(f"{count(changed, 'item')} {'brought back' if undo else 'removed'}.")


def duplicates(
    context: typer.Context,
    keep: Annotated[
        tuple[str, str] | None, typer.Option(metavar="ID ID", help="These two are different: do not list them again.")
    ] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List pairs of items that seem to show the same thing."""
    opened = open_library(context, library)
    if keep:
        opened.keep_apart(keep)
    if as_json:
        print_json(opened.duplicates())
    elif found := opened.duplicates():
        print_table([(f"{pair.likeness:.3f}", *pair.items) for pair in found])
    else:
        note("No likely duplicates.")


def _show(found: Sequence[Item], as_json: bool) -> None:
    if as_json:
        print_json(found)
    elif not found:
        note("No items.")
    else:
        print_table([("id", "category", "type", "colours", "price", "stock", "title", "note"), *map(_row, found)])


def _row(item: Item) -> tuple[str, ...]:
    return (
        item.id,
        item.category + ("" if item.confidence is None else f" ({item.confidence:.0%} sure)"),
        item.type,
        ", ".join(f"{colour.name} {colour.share:.0%}" for colour in item.colours if colour.share >= 0.005),
        "" if item.price is None else f"{item.price:.2f}",
        "retired"
        if item.retired
        else "sold out"
        if not item.in_stock
        else ""
        if item.stock is None
        else str(item.stock),
        item.title or "",
        ", ".join(["not published"] * (not item.published) + ["another colourway's photo"] * item.borrowed_photo),
    )
