"""The pass over many photos, on a Dask cluster. Workers are sent the photos' bytes, and need none of our files."""

import logging
import pickle
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from modiste.encoders.encoder import WORTH_A_GPU, Encoder
from modiste.encoders.spec import Checkpoint
from modiste.errors import InputError, PhotoError
from modiste.ingest.analysis import Analyser
from modiste.ingest.batches import Outcomes, analyse_all
from modiste.ingest.contents import Content
from modiste.store.photos import Treatment

BATCH_PHOTOS, BATCH_BYTES = 32, 8 * 2**20
AHEAD = 2
"""Batches under way for each of the cluster's threads."""
CONNECTING_SECONDS = 10

T = TypeVar("T")
log = logging.getLogger(__name__)


def analyse_on(address: str, checkpoint: Checkpoint, jobs: Iterable[tuple[Treatment, Content]]) -> Iterator[Outcomes]:
    """As `analyse_all`. Dask gives a dead worker's batches to another, and the library is written here alone."""
    try:
        import distributed
    except ImportError:
        raise InputError('--cluster needs Dask. Run: pip install "modiste[cluster]"', "cluster") from None
    try:
        client = distributed.Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}", "cluster") from error
    with client:
        if not client.nthreads():
            log.info("Waiting for a worker to join %s.", address)
        batches = _batches(jobs)
        sent = dict[Any, list[Treatment]]()
        finishing = distributed.as_completed(loop=client.loop)
        while True:
            room = AHEAD * max(1, sum(client.nthreads().values()))
            while len(sent) < room and (batch := next(batches, None)):
                if unread := {key: own for key, own in batch.items() if isinstance(own, PhotoError)}:
                    yield dict(unread)
                photos = [(key, own) for key, own in batch.items() if isinstance(own, bytes)]
                with warnings.catch_warnings(action="ignore"):  # Of its size. The scheduler must hold it to resend it.
                    future = client.submit(analyse_batch, checkpoint, _Parcel.of(photos), pure=False)
                sent[future] = [key for key, _ in photos]
                finishing.add(future)
            if not sent:
                return
            keys = sent.pop(future := next(finishing))
            try:
                yield future.result().opened()
            except distributed.KilledWorker:
                yield dict.fromkeys(
                    keys, PhotoError("its batch stopped several workers; add it again, or without --cluster")
                )
            except distributed.CancelledError as error:
                raise InputError(f"The cluster at {address} was lost. Run the same command to carry on.") from error


@dataclass(frozen=True)
class _Parcel(Generic[T]):
    """Dask takes plain lists and dicts apart, and does not put named tuples together again."""

    packed: bytes

    @classmethod
    def of(cls, content: T) -> "_Parcel[T]":
        return cls(pickle.dumps(content))

    def opened(self) -> T:
        return pickle.loads(self.packed)


def analyse_batch(checkpoint: Checkpoint, parcel: _Parcel[list[tuple[Treatment, bytes]]]) -> _Parcel[Outcomes]:
    """On a worker, which shares its cores or its GPU among the batches that it runs at once."""
    from distributed import get_worker

    analyser, jobs = _analyser(checkpoint), [(key, lambda own=own: own) for key, own in parcel.opened()]
    threads = max(1, analyser.threads // get_worker().state.nthreads)
    return _Parcel.of({key: own for batch in analyse_all(analyser, jobs, threads) for key, own in batch.items()})


@cache
def _analyser(checkpoint: Checkpoint) -> Analyser:
    (encoder := Encoder(checkpoint)).prepare(WORTH_A_GPU)
    return Analyser(encoder)


def _batches(jobs: Iterable[tuple[Treatment, Content]]) -> Iterator[dict[Treatment, bytes | PhotoError]]:
    batch, size = dict[Treatment, bytes | PhotoError](), 0
    for treatment, content in jobs:
        try:
            batch[treatment] = photo = own.read_bytes() if isinstance(own := content(), Path) else own
            size += len(photo)
        except (PhotoError, OSError) as error:
            batch[treatment] = PhotoError(str(error))
        if len(batch) == BATCH_PHOTOS or size >= BATCH_BYTES:
            yield batch
            batch, size = {}, 0
    yield from [batch] if batch else []
