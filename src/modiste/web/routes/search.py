"""Searching by words, by an item or by a photo."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import anyio
from fastapi import APIRouter, Depends, HTTPException, Query, Request
from pydantic import BaseModel

from modiste.errors import about
from modiste.library import Library
from modiste.web.access import Role
from modiste.web.context import Caller, Here, Seen, turn
from modiste.web.schemas import Categories, Id, Limit, ShownItem, Text, Where, raw_body, shown_by_id

router = APIRouter(tags=["Search"])
DEEPEST = 10_000
MOST_PHOTO_BYTES, PHOTO_SECONDS = 32 * 2**20, 120


class Result(BaseModel):
    id: str
    score: float
    weak: bool
    item: ShownItem


class Results(BaseModel):
    query: str
    without: Sequence[str]
    weak: bool
    offset: int
    more: bool
    results: list[Result]


@dataclass
class Asked:
    category: list[str]
    where: list[str]
    text: str | None
    by: str | None
    offset: int
    limit: int

    def answer(self, library: Library, role: Role, like: str | bytes | None) -> Results:
        end = self.offset + self.limit
        ranking = library.search(
            self.text, like=like, by=self.by, top=end + 1, category=self.category, where=self.where
        )
        items = shown_by_id(library, (match.id for match in ranking.results[self.offset : end]), role)
        return Results(
            query=ranking.query,
            without=ranking.without,
            weak=ranking.weak,
            offset=self.offset,
            more=len(ranking.results) > end,
            results=[Result(**vars(match), item=items[match.id]) for match in ranking.results if match.id in items],
        )


async def _asked(
    category: Categories,
    where: Where,
    text: Annotated[Text | None, Query(description="Plain words, which may rule things out.")] = None,
    by: Literal["colour", "color", "shape", "texture", "pattern", "both"] | None = None,
    offset: Annotated[int, Query(ge=0, le=DEEPEST)] = 0,
    limit: Limit = 10,
) -> Asked:
    return Asked(category, where, text, by, offset, limit)


async def _photo(request: Request, studio: Here) -> AsyncIterator[bytes]:
    """Only a few are held at once, and none for long."""
    request.state.most_bytes = MOST_PHOTO_BYTES
    async with studio.lanes["photos"]:
        try:
            with anyio.fail_after(PHOTO_SECONDS):
                content = await request.body()
        except TimeoutError:
            raise HTTPException(400, f"A photo must arrive within {PHOTO_SECONDS} seconds.") from None
        yield content


@router.get("/search", dependencies=[turn("search")])
def search(
    library: Seen,
    role: Caller,
    asked: Annotated[Asked, Depends(_asked)],
    like: Annotated[Id | None, Query(description="An item's id.")] = None,
) -> Results:
    """Rank items by words, by likeness to an item, or by both."""
    if like is not None:
        with about("like"):
            library.items([like])
    return asked.answer(library, role, like)


@router.post("/search/photo", openapi_extra=raw_body("The photo's file, up to 32 MiB."))
def search_by_photo(
    library: Seen,
    role: Caller,
    asked: Annotated[Asked, Depends(_asked)],
    photo: Annotated[bytes, Depends(_photo, scope="function")],
    _: Annotated[None, turn("search")],
) -> Results:
    """Rank items by likeness to a photo, which is not kept."""
    return asked.answer(library, role, photo)
