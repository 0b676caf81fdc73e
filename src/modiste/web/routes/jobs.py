"""Uploads, and the long work that is done on them."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, TypeAdapter

from modiste.records import Lexicon
from modiste.web.context import Here
from modiste.web.jobs import Job
from modiste.web.schemas import FILES, binary, raw_body
from modiste.web.uploads import MOST_FILE_BYTES
from modiste.web.work import LEXICON, Work

router = APIRouter(tags=["Jobs"])


class Started(BaseModel):
    upload: str


@router.post("/uploads", status_code=201)
async def start_upload(studio: Here) -> Started:
    """Open an upload, put files in it, and name it in a job."""
    return Started(upload=studio.uploads.start())


@router.put("/uploads/{upload}/{name:path}", status_code=204, openapi_extra=raw_body("The file, up to 2 GiB."))
async def put_file(studio: Here, request: Request, upload: str, name: str) -> None:
    """A photo's `name`, without its extension, is its id, and its folders may name its category."""
    request.state.most_bytes = MOST_FILE_BYTES
    await studio.uploads.receive(upload, name, request.stream())


@router.delete("/uploads/{upload}", status_code=204)
async def drop_upload(studio: Here, upload: str) -> None:
    studio.uploads.drop(upload)


@router.post("/jobs", status_code=202)
async def start_job(studio: Here, work: Work) -> Job:
    """Start long work, and then ask after it. Queries keep answering meanwhile."""
    studio.jobs.check_room()
    upload = getattr(work, "upload", None)
    return studio.jobs.start(work, None if upload is None else studio.uploads.take(upload))


@router.get("/jobs")
async def jobs(studio: Here) -> list[Job]:
    """The oldest first, without their results."""
    return [job.model_copy(update={"result": None}) for job in studio.jobs.all()]


@router.get("/jobs/{id}")
async def job(studio: Here, id: str) -> Job:
    return studio.jobs.find(id)


@router.delete("/jobs/{id}")
async def cancel_job(studio: Here, id: str) -> Job:
    """What it has done so far is kept."""
    return studio.jobs.cancel(id)


@router.get("/jobs/{id}/file", **binary(*FILES.values()))
def job_file(studio: Here, id: str) -> Response:
    path = studio.jobs.file(id)
    return FileResponse(path, media_type=FILES[path.suffix[1:]], filename=f"modiste-{path.name}")


@router.get("/lexicon")
def lexicon(studio: Here) -> Lexicon | None:
    """The last one that a job made, if any."""
    path = studio.library.path / LEXICON
    return TypeAdapter(Lexicon).validate_json(path.read_bytes()) if path.exists() else None
