"""What every request passes before a route sees it: its host, its origin, its caller's role, its rate and its size."""

import math
import re
import time

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modiste.web.access import Access, Role, same
from modiste.web.failures import refusal

MOST_BYTES = 2**20
"""Of a body, unless its route raises `request.state.most_bytes`."""
PER_MINUTE = {Role.OWNER: 120_000, Role.STOREFRONT: 12_000, Role.STRANGER: 3_000}
"""From one address. Participants count as strangers, and a classroom of them may share an address."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
SHARED = {"Access-Control-Allow-Origin": "*", "Cross-Origin-Resource-Policy": "cross-origin"}
"""For the read-only token, which a shop's own pages use. No browser sends cookies under a wildcard."""
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "7200",
}
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access, self._rates = app, access, FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, received = Request(scope), 0
        request.state.role, request.state.most_bytes = (role := self._role(request)), MOST_BYTES

        async def limited() -> Message:
            nonlocal received
            declared = request.headers.get("content-length", "")
            self._check_size(request, int(declared) if declared.isdecimal() else 0)
            message = await receive()
            self._check_size(request, received := received + len(message.get("body", b"")))
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (HEADERS | SHARED if role is Role.STOREFRONT else HEADERS).items():
                    headers.setdefault(name, value)
            await send(message)

        return await (self._turned_away(request, role) or self._app)(scope, limited, marked)

    def _role(self, request: Request) -> Role:
        """A caller who shows a token has its rights and no others."""
        access, (scheme, _, token) = self._access, request.headers.get("authorization", "").partition(" ")
        if scheme.casefold() == "bearer":
            return access.role_of(token.strip())
        if (
            "token" in request.query_params
        ):  # For pictures in a shop's pages. Addresses get logged, so never the owner's.
            is_reader = access.role_of(request.query_params["token"]) is Role.STOREFRONT
            return Role.STOREFRONT if is_reader else Role.STRANGER
        if access.token is None:
            return Role.STRANGER if any(name in request.headers for name in _PROXIED) else Role.OWNER
        name, proof = access.cookie
        return Role.OWNER if same(request.cookies.get(name, ""), proof) else Role.STRANGER

    def _turned_away(self, request: Request, role: Role) -> Response | None:
        host = request.headers.get("host", "").casefold()
        if not (match := _HOST.fullmatch(host)) or not self._access.answers_to(match[1] or match[2]):
            return refusal(
                403, "This server does not answer to that name. Its owner can add one with --allow-host.", "Host"
            )
        if request.method == "OPTIONS" and self._access.read_token and "origin" in request.headers:
            return Response(status_code=204, headers=SHARED | PREFLIGHT)
        if role is not Role.STOREFRONT and _is_foreign(request, host):
            return refusal(403, "Another site's page may call this server only with the read-only token.", "Origin")
        rate, caller = RateLimitItemPerMinute(PER_MINUTE[role]), request.client.host if request.client else ""
        if not self._rates.hit(rate, role, caller):
            wait = math.ceil(self._rates.get_window_stats(rate, role, caller).reset_time - time.time())
            return refusal(
                429, f"More than {rate.amount:,} requests in a minute.", headers={"Retry-After": str(max(wait, 1))}
            )
        return None

    @staticmethod
    def _check_size(request: Request, size: int) -> None:
        if size > request.state.most_bytes:
            raise HTTPException(413, f"This request may carry up to {request.state.most_bytes / 2**20:,.0f} MiB.")


def _is_foreign(request: Request, host: str) -> bool:
    """A link from elsewhere may open a page, which holds no data, and nothing else."""
    origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site", "none")
    if origin is not None and site != "same-origin" and origin.casefold() not in (f"http://{host}", f"https://{host}"):
        return True
    return site not in ("none", "same-origin") and request.scope["path"].startswith("/api/")
