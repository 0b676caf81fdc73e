"""Modiste at 10,000, 100,000 and a million synthetic items, with half a million outfits, and on a cluster."""

import shutil
from collections import deque
from contextlib import ExitStack
from functools import partial

import numpy as np
import synthetic
from harness import Bench, in_turn, main, modiste, queries, served, timed

from modiste import Library
from modiste.outfits.briefs import Brief
from modiste.search.ranking import Searcher

SIZES = (10_000, 100_000, 1_000_000)
FILTERS = {
    "none": {},
    "a category": {"category": "top"},
    "stock and price": {"where": ["in_stock=yes", "price<80"]},
    "one item in 50": {"category": "shoes", "where": "price<70"},
}


def answering(bench: Bench) -> None:
    """Opening, and warm answers over HTTP, with the server's peak memory; and stock with a NumPy scan of 100,000."""
    libraries, texts, stock = [synthetic.library(bench, size) for size in SIZES], queries(300), bench.stock()
    tops = [item.id for item in bench.taught().items(category="top")]
    vectors = np.array(libraries[1]._catalogue.features.vectors)
    for file in (
        file for own in libraries for file in own.path.rglob("*.*")
    ):  # Warm means that the system has read it.
        with file.open("rb") as content:
            deque(iter(partial(content.read, 2**24), b""), maxlen=0)
    opening = {own.path.name: lambda n, own=own: Library(own.path).browse(limit=1) for own in libraries}
    _show("open and read an item", in_turn(opening, range(10)))
    processes = {
        own.path.name: lambda n, own=own: modiste("search", texts[n], "--library", own.path) for own in libraries
    }
    _show("search, as a process", in_turn(processes, range(3)))

    def scan(n: int) -> None:
        np.argpartition(-(vectors @ stock.embed_texts([texts[n]])[0]), 10)

    with ExitStack() as stack:
        servers = {own.path.name: stack.enter_context(served(own)) for own in libraries}
        cases = {
            "search": lambda client, n: client.get("/api/search", params={"text": texts[n]}),
            "search, filtered": lambda client, n: client.get(
                "/api/search", params={"text": texts[100 + n], "where": "price<80"}
            ),
            "search by an item": lambda client, n: client.get("/api/search", params={"like": tops[n]}),
            "compose, 3 looks": lambda client, n: client.post("/api/compose", json={"pinned": [tops[n]]}),
            "compose, 10 looks": lambda client, n: client.post(
                "/api/compose", json={"pinned": [tops[100 + n]], "count": 10}
            ),
            "a page of the grid": lambda client, n: client.get(
                "/api/items", params={"offset": 97 * n, "limit": 120, "order": "cheapest"}
            ),
            "an edit, then a page": lambda client, n: (
                client.patch(f"/api/items/{tops[0]}", json={"stock": n + 1}),
                client.get("/api/items"),
            ),
        }
        for name, case in cases.items():
            calls = {size: lambda n, own=own, case=case: case(own, n) for size, (own, _) in servers.items()}
            in_turn(calls, range(90, 100))
            _show(name, in_turn(calls | ({"stock": scan} if name == "search" else {}), range(40)))
        for size, (client, server) in servers.items():
            memory = [server.memory_info().rss for n in range(300) if cases["compose, 3 looks"](client, 200 + n)]
            print(f"{size}: at most {max(memory) / 2**30:.2f} GB, over 300 more looks")


def recall(bench: Bench) -> None:
    """The share of the exact top ten that the index finds, over 40 queries for each filter."""
    for size in SIZES[1:]:
        library, texts = synthetic.library(bench, size), queries(4000)[-40:]
        for name, filters in FILTERS.items():
            pool = library._chosen(library._catalogue, filters.get("category", ()), filters.get("where", ()))
            exact, found = Searcher(library._tuned).by_words(texts, pool, 10), library.search_many(texts, **filters)
            shared = [
                len({m.id for m in a.results} & {m.id for m in b.results}) for a, b in zip(exact, found, strict=True)
            ]
            print(f"{size:,} items, filter {name}: {np.mean(shared) / 10:.3f}", flush=True)


def shortlists(bench: Bench) -> None:
    """The best look around 20 items of 100,000: from a shortlist, and from all."""
    library, scores = synthetic.library(bench, SIZES[1]), []
    with library._atelier("default") as atelier:
        whole = atelier._for(np.arange(len(atelier.catalogue)))
    for item in bench.taught().items(category="top")[:20]:
        looks = library.compose(item.id, count=1)[0], whole.compose([item.id], 1, Brief())[0]
        scores.append([(look.score, look.percentile) for look in looks])
    print("mean score and percentile:", *np.mean(scores, axis=0).round(2))


def learning(bench: Bench) -> None:
    """`learn` as a process, among 100,000 items."""
    for count in (5_000, 50_000, 500_000):
        shutil.rmtree(path := bench.work / "learning", ignore_errors=True)
        library = Library(shutil.copytree(synthetic.library(bench, SIZES[1]).path, path))
        with library._folder.writing(revise=False) as db:
            db.execute("DELETE FROM batches")
        run = modiste("learn", synthetic.outfits(bench, count, copies=12), "--library", path)
        print(f"{run.output.strip()} {run.seconds:.0f} s, {run.megabytes:.0f} MB", flush=True)


def cluster(bench: Bench) -> None:
    """`add` on two single-threaded Dask workers on this computer, beside the local path."""
    from distributed import LocalCluster

    local, remote = (Library(bench.work / name) for name in ("local", "remote"))
    for library in (local, remote):
        shutil.rmtree(library.path, ignore_errors=True)
    photos, options = bench.data / "myntra" / "images", {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **options
    ) as own:
        seconds = timed(lambda: remote.add(photos, cluster=own.scheduler_address)), timed(local.add, photos)
    ours, theirs = (library._catalogue.features.vectors[library._catalogue.photos] for library in (local, remote))
    least = (ours * theirs).sum(axis=1).min()
    print(f"{len(ours) / seconds[0]:.1f}/s against {len(ours) / seconds[1]:.1f}/s; least cosine {least:.5f}")


def _show(name: str, times: dict[str, float]) -> None:
    print(f"{name}:", ", ".join(f"{size} {1000 * seconds:.1f} ms" for size, seconds in times.items()), flush=True)


if __name__ == "__main__":
    main(__doc__, answering, recall, shortlists, learning, cluster)
