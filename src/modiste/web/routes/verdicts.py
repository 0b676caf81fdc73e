"""Verdicts on looks, and the review queue."""

from typing import Annotated

from fastapi import APIRouter, Query

from modiste.records import Judged, Method, Ruling
from modiste.web.access import Role
from modiste.web.context import Owned, turn
from modiste.web.routes.corrections import Ids
from modiste.web.routes.looks import MOST_LOOKS, Looks
from modiste.web.schemas import Body, Categories, Limit, Offset, Paged, Pieces, Where, paged, shown_by_id

router = APIRouter(tags=["Verdicts"])


class Judgement(Body):
    items: Pieces
    verdict: Ruling | None
    """A hidden look is never composed again, and teaches nothing. Null takes a verdict back."""


class ReviewStep(Looks):
    total: int
    done: int
    passed: int
    item: str | None
    error: str | None


@router.get("/verdicts")
def verdicts(library: Owned, verdict: Ruling | None = None, offset: Offset = 0, limit: Limit = 100) -> Paged[Judged]:
    """The latest first."""
    return Paged(**paged([look for look in library.verdicts()[::-1] if verdict in (None, look.verdict)], offset, limit))


@router.post("/verdicts")
def judge(library: Owned, judgement: Judgement) -> Judged:
    """Approve, reject or hide a look. The next `learn` job takes it in."""
    return library.judge(judgement.items, judgement.verdict)


@router.get("/review", dependencies=[turn("styling")])
def review(
    library: Owned,
    category: Categories,
    where: Where,
    count: Annotated[int, Query(ge=1, le=MOST_LOOKS)] = 3,
    method: Method = Method.DEFAULT,
) -> ReviewStep:
    """Looks around the next item that is in no approved look and has not been passed over."""
    step = library.review(category=category, where=where, count=count, method=method)
    ids = [*filter(None, [step.item]), *(id for look in step.looks for id in look.items)]
    return ReviewStep(**vars(step), items=shown_by_id(library, ids, Role.OWNER))


@router.post("/review/passed", status_code=204)
def pass_over(library: Owned, passed: Ids) -> None:
    library.pass_over(passed.items)


@router.delete("/review/passed", status_code=204)
def restart_review(library: Owned) -> None:
    """Put the items that were passed over back in the queue."""
    library.restart_review()
