"""Errors as the API gives them: a message, and the field at fault."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from modiste import errors
from modiste.web.access import Role


class Failure(BaseModel):
    message: str
    field: str | None = None
    """The parameter, the header or the key of the body that is at fault, as in `want` or `items.2`."""


STATUSES: dict[type[Exception], int] = {
    errors.NotFoundError: 404,
    errors.InputError: 422,
    errors.NoLibraryError: 409,
    errors.LibraryError: 503,
    errors.ModelError: 503,
    errors.ModisteError: 409,
    OSError: 503,
}
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": meaning}
    for status, meaning in {
        400: "The body cannot be read.",
        401: "A token is needed.",
        403: "The token, the host or the origin does not allow this.",
        404: "There is no such thing.",
        409: "The library cannot answer this as it stands: no look fits, say, or nothing is learned.",
        413: "The body is too large.",
        422: "A field cannot be used as given.",
        429: "Too many requests or jobs.",
        503: "The library or the model cannot be used.",
    }.items()
}


def refusal(
    status: int, message: str, field: str | None = None, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    text, name = (part and part.encode(errors="replace").decode() for part in (message, field))
    return JSONResponse({"message": text, "field": name}, status, headers)


def handle_failures(app: FastAPI) -> None:
    async def own(request: Request, error: Exception) -> JSONResponse:
        status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
        # The other errors name files on the server.
        is_open = isinstance(error, errors.InputError | errors.NoLookError | errors.OutOfTurnError)
        message = str(error) if is_open or request.state.role is Role.OWNER else "The library is not ready for this."
        return refusal(status, message, getattr(error, "field", None))

    for kind in (errors.ModisteError, OSError):
        app.add_exception_handler(kind, own)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        place = () if first["type"] == "json_invalid" else first["loc"][1:]
        if isinstance(error.body, dict) and place[:1] == (error.body.get("kind"),):
            place = place[1:]  # The kind of job, which is no field.
        field = ".".join(map(str, place))[:200] or first["loc"][0]
        return refusal(422, f"{field}: {first['msg']}.", field)

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        return refusal(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, error: ClientDisconnect) -> JSONResponse:
        return refusal(400, "The body was cut short.")
