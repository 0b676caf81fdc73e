"""Reading the catalogue."""

from typing import Annotated

from fastapi import APIRouter, Query

from modiste.errors import about
from modiste.records import Caption, Order, Overview
from modiste.web.context import Caller, Seen, turn
from modiste.web.schemas import (
    MOST_IN_A_PAGE,
    Categories,
    Id,
    Limit,
    Offset,
    Paged,
    ShownItem,
    Where,
    paged,
    shown,
    shown_by_id,
)

router = APIRouter(tags=["Items"])


@router.get("/overview")
def overview(library: Seen) -> Overview:
    """How many items there are, by category and colour."""
    return library.overview()


@router.get("/columns")
def columns(library: Seen) -> list[str]:
    """What `where` can filter on."""
    return library.columns()


@router.get("/items")
def items(
    library: Seen,
    role: Caller,
    id: Annotated[
        list[Id], Query(default_factory=list, max_length=MOST_IN_A_PAGE, description="Just these, if they are here.")
    ],
    category: Categories,
    where: Where,
    order: Order = Order.ID,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Paged[ShownItem]:
    """A page of the items that pass the filters."""
    if id:
        present = library.items(list(shown_by_id(library, id, role)), category=category, where=where)
        return Paged(**paged([shown(item, role) for item in present], offset, limit))
    page = library.browse(category=category, where=where, order=order, offset=offset, limit=limit)
    return Paged(total=page.total, offset=offset, items=[shown(item, role) for item in page.items])


@router.get("/items/{id:id}")
@about("id")
def item(library: Seen, role: Caller, id: str) -> ShownItem:
    return shown(library.items([id])[0], role)


@router.get("/describe", dependencies=[turn("search")])
@about("id")
def describe(library: Seen, id: Annotated[list[Id], Query(min_length=1, max_length=MOST_IN_A_PAGE)]) -> list[Caption]:
    """A caption for each item, in order."""
    return library.describe([item.id for item in library.items(id)])
