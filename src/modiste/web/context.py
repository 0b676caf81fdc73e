"""What a route is given: the library as its caller may see it, and a turn to work."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Annotated, Any

from anyio import Semaphore
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer

from modiste.encoders.encoder import cores
from modiste.library import Library
from modiste.web.access import Access, Role
from modiste.web.jobs import Jobs
from modiste.web.uploads import Uploads

BEARER = Depends(HTTPBearer(auto_error=False, description="The owner's token, or the read-only one."))
"""For the OpenAPI document. The gate has read the token already."""


def _lanes() -> dict[str, Semaphore]:
    sizes = {"search": cores(), "styling": 1, "drawing": cores(), "plotting": 1, "photos": 8}
    return {name: Semaphore(size) for name, size in sizes.items()}


@dataclass(frozen=True)
class Studio:
    library: Library
    storefront: Library
    access: Access
    jobs: Jobs
    uploads: Uploads
    lanes: dict[str, Semaphore] = field(default_factory=_lanes)


async def _studio(request: Request) -> Studio:
    return request.app.state.studio


async def _role(request: Request) -> Role:
    return request.state.role


Here = Annotated[Studio, Depends(_studio)]
Caller = Annotated[Role, Depends(_role)]


async def for_readers(request: Request) -> Library:
    if request.state.role is Role.STRANGER:
        raise HTTPException(401, "This needs a token: `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})
    studio: Studio = request.app.state.studio
    return studio.library if request.state.role is Role.OWNER else studio.storefront


async def for_the_owner(request: Request) -> Library:
    if request.state.role is Role.STOREFRONT:
        raise HTTPException(403, "The read-only token does not allow this.")
    return await for_readers(request)


Seen = Annotated[Library, Depends(for_readers)]
Owned = Annotated[Library, Depends(for_the_owner)]


def turn(lane: str) -> Any:
    """Callers queue here, holding no thread and no memory, so that a crowd costs no more than the cores can work on."""

    async def wait(request: Request) -> AsyncIterator[None]:
        async with request.app.state.studio.lanes[lane]:
            yield

    return Depends(wait, scope="function")


_notes = ContextVar[dict[str, None] | None]("notes", default=None)


class NoteTaker(logging.Filter):
    """Hands the warnings of one call to its caller, and keeps them out of the server's log."""

    def filter(self, record: logging.LogRecord) -> bool:
        if (notes := _notes.get()) is not None:
            notes[record.getMessage()] = None
        return notes is None


logging.getLogger("modiste.outfits.wishes").addFilter(NoteTaker())


@contextmanager
def taking_notes() -> Iterator[dict[str, None]]:
    reset = _notes.set(notes := dict[str, None]())
    try:
        yield notes
    finally:
        _notes.reset(reset)
