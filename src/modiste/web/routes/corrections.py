"""Putting the catalogue right."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from modiste.errors import about
from modiste.records import Audience, Guess
from modiste.web.access import Role
from modiste.web.context import Owned, turn
from modiste.web.schemas import Body, Id, Limit, Offset, OwnItem, Paged, ShownItem, Text, Texts, shown_by_id

router = APIRouter(tags=["Corrections"])


class Correction(Body):
    """Only the fields that are given change. Null makes one unknown."""

    category: Text | None = None
    type: Text | None = None
    title: Text | None = None
    caption: Text | None = None
    price: Annotated[float, Field(ge=0)] | None = None
    stock: Annotated[int, Field(ge=-(10**12), le=10**12)] | None = None
    in_stock: bool | None = None
    published: bool | None = None
    audience: Audience | None = None
    product: Text | None = None
    style: Text | None = None
    reset: Texts = []
    """Fields that go back to their imported values."""


class Ids(Body):
    items: Annotated[list[Id], Field(min_length=1, max_length=1000)]


class Twins(BaseModel):
    items: list[ShownItem]
    likeness: float


@router.patch("/items/{id:id}")
@about("id")
def edit(library: Owned, id: str, correction: Correction) -> OwnItem:
    """Correct an item. Corrections outlast new imports."""
    return OwnItem.model_validate(library.edit([id], **correction.model_dump(exclude_unset=True))[0])


@router.delete("/items/{id:id}", status_code=204)
@about("id")
def remove(library: Owned, id: str) -> None:
    library.remove([id])


@router.post("/restorations", status_code=204)
@about("items")
def restore(library: Owned, removed: Ids) -> None:
    """Bring removed items back."""
    library.remove(removed.items, undo=True)


@router.get("/guesses/{id:id}")
@about("id")
def guesses(library: Owned, id: str) -> list[Guess]:
    """What an item's photo shows, the likeliest first."""
    return library.guesses(id)


@router.get("/duplicates", dependencies=[turn("search")])
def duplicates(library: Owned, offset: Offset = 0, limit: Limit = 20) -> Paged[Twins]:
    """Pairs of items that seem to show the same thing, the likeliest first."""
    pairs = (every := library.duplicates())[offset : offset + limit]
    items = shown_by_id(library, (id for pair in pairs for id in pair.items), Role.OWNER)
    twins = [Twins(items=[items[id] for id in pair.items if id in items], likeness=pair.likeness) for pair in pairs]
    return Paged(total=len(every), offset=offset, items=twins)


@router.post("/duplicates/kept", status_code=204)
@about("items")
def keep_apart(library: Owned, pair: Ids) -> None:
    """Say that two items are not duplicates."""
    library.keep_apart(pair.items)
