"""Composing, scoring and swapping."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from modiste.errors import about
from modiste.library import Library
from modiste.records import Look, Method, Swap
from modiste.web.access import Role
from modiste.web.context import Caller, Seen, taking_notes, turn
from modiste.web.schemas import Body, Id, Pieces, ShownItem, Texts, shown_by_id

router = APIRouter(tags=["Looks"], dependencies=[turn("styling")])
MOST_LOOKS = 50


class Scoring(Body):
    items: Pieces
    method: Method = Method.DEFAULT


class Conditions(Body):
    want: Texts = []
    """Such as `shoes: red suede`, or for the whole look, `cold day, office`."""
    without: Texts = []
    """Ids, colours, categories, types or fabric words."""
    where: Texts = []
    slots: Texts = []
    budget: Annotated[float, Field(ge=0)] | None = None
    layer: bool = False
    method: Method = Method.DEFAULT


class Brief(Conditions):
    pinned: Annotated[list[Id], Field(max_length=12)] = []
    count: Annotated[int, Field(ge=1, le=MOST_LOOKS)] = 3


class Swapping(Conditions):
    items: Pieces
    piece: Id
    count: Annotated[int, Field(ge=1, le=MOST_LOOKS)] = 10


class Looks(BaseModel):
    looks: Sequence[Look]
    items: dict[str, ShownItem]
    """Every piece of them, by id."""
    notes: Sequence[str] = ()


class Swaps(BaseModel):
    swaps: Sequence[Swap]
    items: dict[str, ShownItem]


def with_pieces(library: Library, role: Role, looks: Sequence[Look], notes: Iterable[str] = ()) -> Looks:
    return Looks(
        looks=looks, items=shown_by_id(library, (id for look in looks for id in look.items), role), notes=list(notes)
    )


@router.post("/compose")
def compose(library: Seen, role: Caller, brief: Brief) -> Looks:
    """The best distinct looks around any pinned items, best first and explained."""
    with taking_notes() as notes:
        return with_pieces(library, role, library.compose(**brief.model_dump()), notes)


@router.post("/score")
@about("items")
def score(library: Seen, role: Caller, look: Scoring) -> Looks:
    """Score and explain one look."""
    return with_pieces(
        library, role, [library.score([item.id for item in library.items(look.items)], method=look.method)]
    )


@router.post("/swap")
def swap(library: Seen, role: Caller, asked: Swapping) -> Swaps:
    """What could take the place of one piece, best first, each with the score that it gives the look."""
    with taking_notes():
        found = library.swap(**asked.model_dump())
    return Swaps(swaps=found, items=shown_by_id(library, (own.item for own in found), role))
