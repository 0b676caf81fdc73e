"""The child process that does one job. It reads a line that says which, and writes a line for each thing to report."""

import json
import logging
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from modiste.errors import ModisteError
from modiste.library import Library
from modiste.web.work import Work

REPORTS_A_SECOND = 10
NICENESS = 10
"""Queries come first."""


def main() -> None:
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever a library prints stays out of the reports.
    order, last = json.loads(sys.stdin.readline()), 0.0
    threading.Thread(target=_leave_with_the_server, args=[os.dup(sys.stdin.fileno())], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())  # On Windows, a read that waits on it stalls imports.
    if hasattr(os, "nice"):
        os.nice(NICENESS)

    def report(**news: Any) -> None:
        """The folder of uploads means nothing to the user."""
        line, folder = json.dumps(news, default=vars), json.dumps(order["folder"])[1:-1]
        reports.write(line.replace(folder + json.dumps(os.sep)[1:-1], "").replace(folder, "The upload") + "\n")

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal last
        if done == total or time.monotonic() - last > 1 / REPORTS_A_SECOND:
            last = time.monotonic()
            report(stage=stage, done=done, total=total)

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            report(**{"note" if record.levelno >= logging.WARNING else "stage": record.getMessage()})

    logging.getLogger("modiste").addHandler(Notes())
    logging.getLogger("modiste").setLevel(logging.INFO)
    work: Work = TypeAdapter(Work).validate_python(order["work"])
    try:
        report(result=work.run(Library(order["library"], order["model"]), Path(order["folder"]), progress))
    except (ModisteError, OSError) as error:
        report(error={"message": str(error), "field": getattr(error, "field", None)})


def _leave_with_the_server(pipe: int) -> None:
    """Every job survives a kill."""
    os.read(pipe, 1)
    os._exit(1)


if __name__ == "__main__":
    main()
