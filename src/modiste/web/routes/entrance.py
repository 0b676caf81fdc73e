"""What needs no token: the pages, which hold no data, the health check, and signing in."""

import mimetypes
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.types import Scope

from modiste.web.access import Role
from modiste.web.context import Caller, Here
from modiste.web.schemas import Body, Text

router = APIRouter(tags=["Server"])
STATIC = Path(__file__).parent.parent / "static"
SESSION_SECONDS = 30 * 86400
mimetypes.add_type("text/javascript", ".js")  # Windows may have it registered as plain text.


class Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Session(BaseModel):
    role: Role
    shared: bool
    """Whether the owner needs a token, so that participants can be let in safely."""


class SignIn(Body):
    token: Text


@router.get("/", include_in_schema=False)
async def studio_page() -> Response:
    return FileResponse(STATIC / "studio.html")


@router.get("/task/{token}", include_in_schema=False)
async def task_page() -> Response:
    return FileResponse(STATIC / "task.html")


@router.get("/health")
async def health() -> Health:
    return Health()


@router.get("/api/session")
async def session(studio: Here, role: Caller) -> Session:
    return Session(role=role, shared=studio.access.token is not None)


@router.post("/api/session")
async def sign_in(studio: Here, request: Request, response: Response, given: SignIn) -> Session:
    """Trade the owner's token for a cookie, which the studio's pictures need."""
    if studio.access.role_of(given.token.strip()) is not Role.OWNER:
        raise HTTPException(401, "That is not the owner's token.", {"WWW-Authenticate": "Bearer"})
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(*studio.access.cookie, SESSION_SECONDS, httponly=True, samesite="strict", secure=secure)
    return Session(role=Role.OWNER, shared=True)
