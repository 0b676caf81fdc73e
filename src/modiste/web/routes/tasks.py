"""A participant's own task. The token in their link is all the right that they have."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Response

from modiste.library.study import Task
from modiste.records import Choice, Step
from modiste.web.context import Here, turn
from modiste.web.routes.pictures import jpeg
from modiste.web.routes.studies import Number
from modiste.web.schemas import Body, Text, binary

router = APIRouter(prefix="/tasks/{token}", tags=["Participants"])


def _task(studio: Here, token: str) -> Task:
    return studio.library.task(token)


Own = Annotated[Task, Depends(_task)]


class Vote(Body):
    choice: Choice


class Writing(Body):
    text: Text


@router.get("")
def step(task: Own) -> Step:
    """Where the participant left off."""
    return task.step()


@router.post("/beginning")
def begin(task: Own) -> Step:
    """Say that the guidelines have been read."""
    return task.begin()


@router.put("/votes/{number}")
def vote(task: Own, number: Number, vote: Vote) -> Step:
    """On the open question, or the one before it. The vote is on the disk before this answers."""
    return task.vote(number, vote.choice)


@router.put("/descriptions/{number}")
def write(task: Own, number: Number, writing: Writing) -> Step:
    """The description is on the disk before this answers."""
    return task.describe(number, writing.text)


@router.get("/pictures/{number}", dependencies=[turn("drawing")], **binary("image/jpeg"))
def shown(task: Own, number: Number, side: Literal["left", "right"] = "left") -> Response:
    return jpeg(task.picture(number, side), kept=True)
