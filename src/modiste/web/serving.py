"""Running the application."""

import os
import socket
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from urllib.parse import quote

import uvicorn
from threadpoolctl import threadpool_limits

from modiste.errors import InputError, ModisteError
from modiste.library import Library
from modiste.web.access import Access
from modiste.web.app import create_app

MOST_CONNECTIONS = 900
"""Under the usual limit of 1,024 open files."""


def serve(
    library: Library | None = None,
    *,
    host: str = "127.0.0.1",
    port: int = 8765,
    token: str | None = None,
    read_token: str | None = None,
    allow_hosts: Collection[str] = (),
    public_columns: Collection[str] = (),
    ready: Callable[[str], object] = print,
) -> None:
    """Serve the studio and the API until interrupted. `ready` is given the owner's link.

    The tokens default to `$MODISTE_TOKEN` and `$MODISTE_READ_TOKEN`. If others could reach the server and the owner
    has no token, one is made up and put in the link. The read-only token sees the `public_columns` of the sources.
    """
    library, own = library or Library(), token or os.environ.get("MODISTE_TOKEN")
    access = Access.of(host, own, read_token or os.environ.get("MODISTE_READ_TOKEN"), allow_hosts)
    library.overview()  # A damaged library, or one from a later version, is refused now.
    config = uvicorn.Config(
        create_app(library, access, public_columns),
        log_level="warning",
        access_log=False,  # Addresses hold participants' links and customers' searches.
        proxy_headers=False,
        server_header=False,
        limit_concurrency=MOST_CONNECTIONS,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=5,
        ws="none",
    )
    with _listening(host, port) as listener:
        name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        key = f"#token={quote(access.token, safe='')}" if access.token and not own else ""
        ready(f"http://{name}:{listener.getsockname()[1]}/{key}")
        threading.Thread(target=_warm_up, args=[library], daemon=True).start()
        # Requests fill the cores. A product shared among threads would wait on whichever of them had no core.
        with suppress(KeyboardInterrupt), threadpool_limits(1, "blas"):
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InputError("--host needs an address, such as 127.0.0.1.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}. Choose another --port or --host. {error}.") from error
    listener.setsockopt(
        socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
    )  # Or every answer waits 40 ms for an acknowledgement.
    return listener


def _warm_up(library: Library) -> None:
    """So that the first visitor does not wait for the model."""
    with suppress(ModisteError):
        library.search("a blue shirt", top=1)
        library.compose(count=1)
