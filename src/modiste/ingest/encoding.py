"""Encoding photos into the library, a batch to a transaction."""

from collections.abc import Callable, Iterator, Mapping
from sqlite3 import Connection

from modiste.encoders.encoder import Encoder
from modiste.errors import PhotoError
from modiste.ingest.contents import Content
from modiste.progress import Progress
from modiste.store.folder import Folder
from modiste.store.photos import Analysis, Treatment, store_photos

Outcomes = dict[Treatment, int | PhotoError]
"""Each photo's row, or why it has none."""


def encode(
    folder: Folder,
    encoder: Callable[[], Encoder],
    jobs: Mapping[Treatment, Content],
    progress: Progress,
    settle: Callable[[Connection, Outcomes], None] | None = None,
    cluster: str | None = None,
) -> Outcomes:
    """`settle` runs in the transaction that stores each batch. `cluster` is a Dask scheduler's address."""
    if not jobs:
        return {}
    outcomes = Outcomes()
    progress("Encoding photos", 0, len(jobs))
    for batch in _analysed(encoder(), jobs, cluster):
        analysed = {treatment: found for treatment, found in batch.items() if isinstance(found, Analysis)}
        done: Outcomes = {treatment: found for treatment, found in batch.items() if isinstance(found, PhotoError)}
        with folder.writing() as db:
            done |= dict(zip(analysed, store_photos(folder, db, analysed.values()), strict=True))
            if settle:
                settle(db, done)
        outcomes |= done
        progress("Encoding photos", len(outcomes), len(jobs))
    return outcomes


def _analysed(
    encoder: Encoder, jobs: Mapping[Treatment, Content], cluster: str | None
) -> Iterator[Mapping[Treatment, Analysis | PhotoError]]:
    from modiste.ingest.analysis import Analyser
    from modiste.ingest.batches import analyse_all

    if cluster is not None:
        from modiste.ingest.cluster import analyse_on

        return analyse_on(cluster, encoder.spec.checkpoint, jobs.items())
    encoder.prepare(len(jobs))
    return analyse_all(Analyser(encoder), jobs.items(), encoder.threads)


def encoded(outcomes: Outcomes) -> int:
    return sum(isinstance(outcome, int) for outcome in outcomes.values())
