"""Progress on standard error: a live bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from modiste.progress import Progress

QUIET_SECONDS = 0.3
"""A stage that is over sooner than this is not shown."""
LOG_SECONDS = 10.0


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from rich.console import Console
    from rich.progress import BarColumn
    from rich.progress import Progress as Bars

    bars = Bars("{task.description}", BarColumn(), "{task.fields[pace]}", console=Console(stderr=True), transient=True)
    task = bars.add_task("", pace="")
    live = sys.stderr.isatty()
    started: dict[str, tuple[float, int]] = {}
    shown = 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal shown
        now = time.monotonic()
        start, first = started.setdefault(stage, (now, done))
        if done == total:
            del started[stage]  # It may come round again.
            if live:
                bars.stop()
        elif now - start > QUIET_SECONDS and done > first and now - shown > (0.1 if live else LOG_SECONDS):
            shown, rate = now, (done - first) / (now - start)
            pace = f"{done:,}/{total:,}, {rate:.1f} a second, {timedelta(seconds=round((total - done) / rate))} left"
            if live:
                bars.update(task, description=stage, completed=done, total=total, pace=pace)
                bars.start()
            else:
                print(f"{stage}: {pace}", file=sys.stderr)

    try:
        yield report
    finally:
        if live:
            bars.stop()
