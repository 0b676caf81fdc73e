"""A real scheduler and two worker processes, on this computer."""

import socket

import numpy as np
import pytest
from drawn import save_photo

from modiste import Library
from modiste.errors import InputError

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster") / "tops"
    for number in range(300):
        save_photo(folder / f"{number:03}.jpg", colour=(number % 200, number // 200 * 40, 90))
    (folder / "cut.jpg").write_bytes((folder / "000.jpg").read_bytes()[:900])
    return folder


def test_a_cluster_gives_the_local_result_even_when_a_worker_is_killed(empty, photos, tmp_path, tiny_siglip):
    local, killed = empty.add(photos), []
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster:

        def progress(stage, done, total):
            if stage == "Encoding photos" and done and not killed:
                killed.append(nanny := cluster.workers[0])
                nanny.process.process._process.kill()

        remote = Library(tmp_path / "remote", tiny_siglip)
        report = remote.add(photos, cluster=cluster.scheduler_address, progress=progress)
    assert (report, len(killed), report.added, len(report.skipped)) == (local, 1, 300, 1)
    assert remote.items() == empty.items()
    ours, theirs = (own._catalogue.features.vectors[own._catalogue.photos] for own in (empty, remote))
    assert np.einsum("nw,nw->n", ours, theirs).min() > 0.999


def test_a_scheduler_that_is_not_there_is_named(empty, photos, monkeypatch):
    monkeypatch.setattr("modiste.ingest.cluster.CONNECTING_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            empty.add(photos, cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
