"""Shapes that several routes share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field

from modiste.errors import UnknownItemError
from modiste.library import Library
from modiste.outfits.importing import MAX_PIECES
from modiste.records import Audience, Category, Colour, Item
from modiste.web.access import Role

T = TypeVar("T")
MOST_IN_A_PAGE = 200

Id = Annotated[str, Field(min_length=1, max_length=2000)]
Text = Annotated[str, Field(max_length=10_000)]
Texts = Annotated[list[Text], Field(max_length=20)]
Name = Annotated[str, Field(min_length=1, max_length=80, examples=["spring"])]
Pieces = Annotated[list[Id], Field(min_length=2, max_length=MAX_PIECES)]
Offset = Annotated[int, Query(ge=0, le=10**8, description="How many to pass over.")]
Limit = Annotated[int, Query(ge=1, le=MOST_IN_A_PAGE)]
Categories = Annotated[list[Text], Query(default_factory=list, max_length=20, description="Keep to any of these.")]
Where = Annotated[
    list[Text], Query(default_factory=list, max_length=20, description="Such as `price<80` or `palette=navy`.")
]


class Body(BaseModel):
    """A misspelt key is an error, not a wish ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class PublicItem(BaseModel):
    """All that the read-only token sees of an item."""

    model_config = ConfigDict(from_attributes=True)

    id: str
    label: str
    category: Category
    type: str
    title: str | None
    caption: str | None
    colours: Sequence[Colour]
    in_stock: bool
    price: float | None
    audience: Audience | None
    product: str | None
    style: str | None
    photos: Sequence[str]
    columns: Mapping[str, str]


class OwnItem(PublicItem):
    published: bool
    retired: bool
    borrowed_photo: bool
    stock: int | None
    source: str
    confidence: float | None
    corrected: Sequence[str]


ShownItem = OwnItem | PublicItem


class Paged(BaseModel, Generic[T]):
    total: int
    offset: int
    items: Sequence[T]


def paged(every: Sequence[T], offset: int, limit: int) -> dict[str, Any]:
    return {"total": len(every), "offset": offset, "items": every[offset : offset + limit]}


def shown(item: Item, role: Role) -> ShownItem:
    return (OwnItem if role is Role.OWNER else PublicItem).model_validate(item)


def shown_by_id(library: Library, ids: Iterable[str], role: Role) -> dict[str, ShownItem]:
    """Without any that have been removed."""
    distinct = list(dict.fromkeys(ids))
    try:
        items = library.items(distinct)
    except UnknownItemError:
        items = library.items(list(filter(library.has, distinct)))
    return {item.id: shown(item, role) for item in items}


def binary(*types: str) -> dict[str, Any]:
    """The options of a route that answers with a file."""
    return {"response_class": Response, "responses": {200: {"content": {name: {} for name in types}}}}


def raw_body(description: str) -> dict[str, Any]:
    content = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    return {"requestBody": {"required": True, "description": description, "content": content}}


FILES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "html": "text/html",
}
