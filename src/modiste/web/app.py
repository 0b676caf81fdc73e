"""The application: its routes, who may call each, and what it holds while it runs."""

import asyncio
import shutil
import tempfile
import threading
import uuid
from collections.abc import AsyncIterator, Collection
from contextlib import ExitStack, asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI

from modiste.errors import ModisteError
from modiste.library import Library
from modiste.web.access import Access
from modiste.web.context import BEARER, Studio, for_readers, for_the_owner
from modiste.web.failures import DOCUMENTED, handle_failures
from modiste.web.gate import Gate
from modiste.web.jobs import Jobs
from modiste.web.routes import corrections, entrance, items, jobs, looks, pictures, search, studies, tasks, verdicts
from modiste.web.uploads import Uploads

FOR_READERS = (items, pictures, search, looks)
FOR_THE_OWNER = (corrections, verdicts, jobs, studies)


def create_app(library: Library, access: Access, public_columns: Collection[str] = ()) -> FastAPI:
    scratch = Path(tempfile.gettempdir(), f"modiste-{uuid.uuid4().hex}")
    studio = Studio(library, library.storefront(public_columns), access, Jobs(library, scratch), Uploads(scratch))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        scratch.mkdir(mode=0o700)
        stopping = threading.Event()
        keeper = threading.Thread(target=_keep_open, args=(library, stopping))
        keeper.start()
        try:
            yield
        finally:
            studio.jobs.close()
            stopping.set()
            await asyncio.to_thread(keeper.join)
            shutil.rmtree(scratch, ignore_errors=True)

    app = FastAPI(
        title="Modiste",
        version=version("modiste"),
        summary="Compose outfits from garment photos, see why they work, and search cloth in plain words.",
        lifespan=lifespan,
        responses=DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        docs_url=None,  # Both of FastAPI's viewers load their code from other hosts.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.studio, api = studio, APIRouter(prefix="/api")
    for modules, guard in ((FOR_READERS, for_readers), (FOR_THE_OWNER, for_the_owner)):
        for module in modules:
            api.include_router(module.router, dependencies=[BEARER, Depends(guard)])
    api.include_router(tasks.router)
    app.include_router(api)
    app.include_router(entrance.router)
    app.mount("/static", entrance.Assets(directory=entrance.STATIC))
    app.add_middleware(Gate, access=access)
    handle_failures(app)
    return app


def _keep_open(library: Library, stopping: threading.Event) -> None:
    """From when there is a library, which may be after the first upload."""
    with ExitStack() as stack:
        while True:
            with suppress(ModisteError):
                stack.enter_context(library.crowded())
                stopping.wait()
            if stopping.wait(0.25):
                return
