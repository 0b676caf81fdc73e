"""Studies, as their owner runs them. A pairwise study is started as a job."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import BaseModel, Field

from modiste.library.study import Study
from modiste.records import AuditVerdict, CloseUp, Entry, Participant, Scale, StudySummary
from modiste.reports.cards import as_jpeg
from modiste.reports.scale_plot import scale_plot
from modiste.web.context import Owned, turn
from modiste.web.routes.pictures import jpeg
from modiste.web.schemas import FILES, Body, Limit, Name, Offset, Paged, Texts, binary, paged
from modiste.web.work import Seed

router = APIRouter(prefix="/studies", tags=["Studies"])


def _study(library: Owned, name: str) -> Study:
    return library.study(name)


Opened = Annotated[Study, Depends(_study)]
Number = Annotated[int, Path(ge=1, lt=2**53)]
Slope = Annotated[float | None, Query(gt=0, le=100, description="Fitted, unless it is given.")]


class DescriptionStudy(Body):
    name: Name
    category: Texts = []
    where: Texts = []
    per_item: Annotated[int, Field(ge=1, le=100)] = 5
    qualification: Annotated[int, Field(ge=0, le=100)] = 10
    seed: Seed = 0


class Opening(Body):
    open: bool


class Invitation(Body):
    names: Annotated[list[Name], Field(min_length=1, max_length=200)]


class Qualification(Body):
    passed: bool | None
    """Null leaves it to the audits."""


class Audit(Body):
    verdict: AuditVerdict
    rating: Annotated[int, Field(ge=1, le=5)]


class ToAudit(BaseModel):
    """Without its describer, so that the audit is blind."""

    id: int
    description: str
    qualifying: bool
    close_ups: Sequence[CloseUp]


@router.get("")
def studies(library: Owned) -> list[StudySummary]:
    return library.studies()


@router.post("", status_code=201)
def start_description_study(library: Owned, study: DescriptionStudy) -> StudySummary:
    return library.start_description_study(**study.model_dump()).summary()


@router.get("/{name}")
def summary(study: Opened) -> StudySummary:
    return study.summary()


@router.patch("/{name}")
def open_or_close(study: Opened, opening: Opening) -> StudySummary:
    study.close(undo=opening.open)
    return study.summary()


@router.delete("/{name}", status_code=204)
def delete(study: Opened, answers: Annotated[bool, Query(description="Even if it has answers.")] = False) -> None:
    study.delete(answers=answers)


@router.get("/{name}/participants")
def participants(study: Opened) -> list[Participant]:
    return study.participants()


@router.post("/{name}/participants")
def invite(study: Opened, invitation: Invitation) -> list[Participant]:
    """A private link for each. Someone who has one already keeps it."""
    return study.invite(invitation.names)


@router.delete("/{name}/participants/{participant}/link", status_code=204)
def revoke(study: Opened, participant: str) -> None:
    study.revoke(participant)


@router.put("/{name}/participants/{participant}/qualification", status_code=204)
def qualify(study: Opened, participant: str, qualification: Qualification) -> None:
    study.qualify(participant, qualification.passed)


@router.get("/{name}/scale")
def scale(study: Opened, slope: Slope = None) -> Scale:
    """The percentage matrix, and Thurstone scores with their intervals."""
    return study.scale(slope=slope)


@router.get("/{name}/plot", dependencies=[turn("plotting")], **binary("image/jpeg"))
def plot(study: Opened, slope: Slope = None) -> Response:
    return jpeg(as_jpeg(scale_plot(study.scale(slope=slope))))


@router.get("/{name}/descriptions")
def descriptions(study: Opened, offset: Offset = 0, limit: Limit = 100) -> Paged[Entry]:
    """The latest first."""
    return Paged(**paged(study.entries()[::-1], offset, limit))


@router.post("/{name}/draws")
def next_audit(study: Opened, participant: Name | None = None) -> ToAudit | None:
    """A description picked at random from those who need auditing. It stays the pick until it is audited."""
    if (entry := study.next_audit(participant)) is None:
        return None
    return ToAudit(**vars(entry), close_ups=study.fabric(entry.id)[1])


@router.put("/{name}/descriptions/{id}/audit")
def audit(study: Opened, id: Number, audit: Audit) -> Entry:
    return study.audit(id, audit.verdict, audit.rating)


@router.get("/{name}/descriptions/{id}/picture", **binary("image/jpeg"))
def fabric(study: Opened, id: Number) -> Response:
    return jpeg(study.fabric(id)[0], kept=True)


@router.get("/{name}/file", **binary(*FILES.values()))
def export(study: Opened, format: Literal["csv", "xlsx", "jsonl"] = "csv", everything: bool = False) -> Response:
    """The votes, or the accepted descriptions, or `everything` that was written."""
    headers = {"Content-Disposition": f'attachment; filename="modiste-{study.kind}.{format}"'}
    return Response(study.table(f".{format}", everything=everything)[0], media_type=FILES[format], headers=headers)
