"""Running the pass over many photos, on every core."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import cv2
from threadpoolctl import threadpool_limits

from modiste.errors import PhotoError
from modiste.ingest.analysis import Analyser
from modiste.ingest.contents import Content
from modiste.store.photos import Analysis, Treatment

BATCH_SECONDS = 1.0
"""The most work that a kill can lose."""

Outcomes = dict[Treatment, Analysis | PhotoError]


def analyse_all(analyser: Analyser, jobs: Iterable[tuple[Treatment, Content]], threads: int) -> Iterator[Outcomes]:
    """Batches of outcomes. Each thread takes a photo all the way, so decoding overlaps encoding."""

    def run(treatment: Treatment, content: Content) -> Analysis | PhotoError:
        try:
            return analyser.analyse(content(), treatment)
        except PhotoError as error:
            return PhotoError(str(error))  # Without the traceback, which would keep the pixels alive.

    waiting, running = iter(jobs), deque[tuple[Treatment, Future[Analysis | PhotoError]]]()
    batch: Outcomes = {}
    opened, opencv_threads = time.monotonic(), cv2.getNumThreads()
    pool = ThreadPoolExecutor(threads)
    cv2.setNumThreads(1)  # The pool fills the cores; threads within a step would only fight it.
    try:
        with threadpool_limits(1):
            while True:
                running.extend((job[0], pool.submit(run, *job)) for job in islice(waiting, 8 * threads - len(running)))
                if not running:
                    break
                treatment, future = running.popleft()
                batch[treatment] = future.result()
                if not running or time.monotonic() - opened > BATCH_SECONDS:
                    yield batch
                    batch, opened = {}, time.monotonic()
    finally:
        pool.shutdown(cancel_futures=True)
        cv2.setNumThreads(opencv_threads)
