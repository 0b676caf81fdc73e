"""Long work, in child processes: the server never loads torch, and gets its memory back when a job ends."""

import json
import secrets
import shutil
import subprocess
import sys
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException

from modiste.errors import NotFoundError
from modiste.library import Library
from modiste.web.failures import Failure
from modiste.web.work import Work

MOST_UNFINISHED, KEPT = 20, 50


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Job(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    id: str
    kind: str
    state: State = State.WAITING
    stage: str = ""
    done: int = 0
    total: int = 0
    """Steps of the stage; 0 while that is unknown."""
    notes: list[str] = []
    result: dict[str, Any] | None = None
    """As the command of the same name prints with `--json`."""
    error: Failure | None = None

    @property
    def is_over(self) -> bool:
        return self.state not in (State.WAITING, State.RUNNING)


class Jobs:
    """Jobs of one kind run in turn. The latest are remembered until the server stops."""

    def __init__(self, library: Library, folder: Path) -> None:
        self._library, self._folder, self._lock = library, folder, threading.RLock()
        self._jobs, self._children = dict[str, Job](), dict[str, subprocess.Popen[str]]()
        self._lanes = defaultdict[str, ThreadPoolExecutor](lambda: ThreadPoolExecutor(1))

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def find(self, id: str) -> Job:
        if (job := self._jobs.get(id)) is None:
            raise NotFoundError(f"There is no such job. The last {KEPT} are kept, until the server stops.", "id")
        return job

    def file(self, id: str) -> Path:
        if self.find(id).state is not State.DONE or not (files := list((self._folder / id).glob("*"))):
            raise NotFoundError("This job has written no file.", "id")
        return files[0]

    def check_room(self) -> None:
        if sum(not job.is_over for job in self.all()) >= MOST_UNFINISHED:
            raise HTTPException(429, f"{MOST_UNFINISHED} jobs are waiting or running already.")

    def start(self, work: Work, upload: Path | None) -> Job:
        job = Job(id=secrets.token_hex(8), kind=work.kind)
        with self._lock:
            for old in [own for own in self.all() if own.is_over][:-KEPT]:
                shutil.rmtree(self._folder / self._jobs.pop(old.id).id, ignore_errors=True)
            self._jobs[job.id] = job
            self._lanes[work.kind].submit(self._run, job, work, upload)
        return job

    def cancel(self, id: str) -> Job:
        with self._lock:
            if not (job := self.find(id)).is_over:
                job.state = State.CANCELLED
                if child := self._children.get(id):
                    child.kill()
        return job

    def close(self) -> None:
        for job in self.all():
            self.cancel(job.id)
        for lane in self._lanes.values():
            lane.shutdown()

    def _run(self, job: Job, work: Work, upload: Path | None) -> None:
        folder, news = (upload or self._folder / job.id).resolve(), dict[str, Any]()
        order = {"library": str(self._library.path), "model": self._library.model, "folder": str(folder)}
        try:
            with self._lock:
                if job.is_over:
                    return
                command = [sys.executable, "-P", "-m", "modiste.web.worker"]
                child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
                self._children[job.id], job.state = child, State.RUNNING
            assert child.stdin is not None
            assert child.stdout is not None
            with suppress(BrokenPipeError), child:
                print(json.dumps(order | {"work": work.model_dump()}), file=child.stdin, flush=True)
                for line in child.stdout:
                    news = json.loads(line) if line.endswith("\n") else {}
                    if "note" in news:
                        job.notes.append(news["note"])
                    elif "stage" in news:
                        job.stage, job.done, job.total = news["stage"], news.get("done", 0), news.get("total", 0)
                    else:
                        break
        except OSError as error:
            news = {"error": {"message": f"The job could not start: {error}."}}
        finally:
            if upload:
                shutil.rmtree(upload.parent, ignore_errors=True)
            self._finish(job, news)

    def _finish(self, job: Job, news: dict[str, Any]) -> None:
        with self._lock:
            self._children.pop(job.id, None)
            if "result" in news:
                job.result, job.state = news["result"], State.DONE
            elif not job.is_over:
                stopped = {"message": "The job stopped early, perhaps for lack of memory. Run it again to carry on."}
                job.error, job.state = Failure(**news.get("error", stopped)), State.FAILED
