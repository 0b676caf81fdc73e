"""Modiste's speed beside the stock way, through the command line, Python and HTTP."""

import csv
import itertools
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import numpy as np
from harness import Bench, in_turn, job, main, modiste, queries, served, timed
from PIL import Image

from modiste import Library, Outfit, lexicon

STOCK_PHOTOS = 96
RACED = ("search", "compose, 3 looks")
"""Stock's process is timed beside these. The others are set against its latest time."""


def adding(bench: Bench) -> None:
    """`add` as a whole process, beside stock's own rate, which leaves its start-up out."""
    sets = {
        "product photos": (sorted((bench.data / "mango" / "images").iterdir()), 1500),
        "phone photos": (sorted((bench.data / "phone" / "images").iterdir()), 341),
        "swatches": (sorted((bench.data / "textures" / "images").iterdir()), 500),
        "12-megapixel JPEGs": (_camera_photos(bench), 200),
    }
    Library(bench.work / "warm").add(sets["swatches"][0][0])  # The export is made once, and is not timed.
    for name, (photos, count) in sets.items():
        table, library = bench.work / "sample.csv", bench.work / "sample"
        with table.open("w", newline="") as file:
            sample = random.Random(0).sample(photos, count)
            csv.writer(file).writerows([("id", "image"), *((photo.stem, photo.resolve()) for photo in sample)])
        shutil.rmtree(library, ignore_errors=True)
        first, again = (modiste("add", table, "--library", library) for _ in range(2))
        stock = float(
            bench.peer("stock_siglip.py", "index", table, bench.work / "sample.npz", STOCK_PHOTOS).output.split()[0]
        )
        rate = count / first.seconds
        print(
            f"{name}, {count}: {rate:.1f}/s against {stock}/s, {rate / stock:.1f} times; {first.megabytes:.0f} MB; ",
            end="",
        )
        print(f"unchanged, {first.seconds / again.seconds:.0f} times quicker", flush=True)


def runtimes(bench: Bench) -> None:
    """The best ready-made runtimes, on the image tower alone."""
    print(bench.peer("fast_runtimes.py", bench.work).output, end="")


def answering(bench: Bench) -> None:
    """Each answer as a process, warm in Python and warm over HTTP, on 300 items and on Mango, beside a stock search."""
    stock, texts, photos = bench.stock(), queries(40), sorted((bench.data / "phone" / "images").iterdir())
    for library in (_small(bench), bench.taught()):
        tops = [item.id for item in library.items(category="top")]
        rest = [id for id in library.compose(tops[0])[0].items if id != tops[0]]
        stored, catalogue = bench.work / "scanned.npz", library._catalogue  # Whose vectors they are changes no time.
        np.savez(stored, ids=list(catalogue.ids), vectors=catalogue.features.vectors[catalogue.photos])
        with served(library) as (client, _):
            print(f"{library.overview().items:,} items; each time is followed by stock's over it", flush=True)
            cold = {}
            for name, (arguments, in_python, over_http) in _features(
                library, client, tops, rest, texts, photos
            ).items():
                processes = {"ours": lambda n, own=arguments: modiste(*own(n), "--json", "--library", library.path)}  # noqa: B023
                if name in RACED:
                    processes["stock"] = lambda n: bench.peer("stock_siglip.py", "search", stored, texts[n])  # noqa: B023
                cold |= in_turn(processes, range(3))
                in_turn({"py": in_python, "http": over_http}, [39])
                warm = in_turn(
                    {"py": in_python, "http": over_http, "stock": lambda n: stock.embed_texts([texts[n]])}, range(20)
                )
                shown = (f"{1000 * warm[way]:.1f} ms ({warm['stock'] / warm[way]:.1f})" for way in ("py", "http"))
                print(
                    f"  {name:22}{cold['ours']:.2f} s ({cold['stock'] / cold['ours']:.1f})",
                    *shown,
                    sep="   ",
                    flush=True,
                )


def jobs(bench: Bench) -> None:
    """Long work through the command line, Python and HTTP, on a small and a large input. `learn` is in outfits.py."""
    photos, corpus = sorted((bench.data / "mango" / "images").iterdir()), bench.rows("textures/corpus.csv")
    for count in (20, 300):
        shutil.rmtree(folder := bench.work / "jobs", ignore_errors=True)
        (folder / "photos").mkdir(parents=True)
        files = [Path(shutil.copy(photo, folder / "photos")) for photo in photos[-count:]]
        with (table := folder / "corpus.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([corpus[0], *(row.values() for row in corpus[: 40 * count])])
        with served(Library(folder / "http")) as (client, _):
            _three(
                f"add, {count} photos",
                ["add", folder / "photos", "--library", folder / "command"],
                partial(Library(folder / "python").add, folder / "photos"),
                partial(job, client, files, kind="add"),
            )
            _three(
                f"lexicon, {40 * count:,}",
                ["lexicon", table, "--out", folder / "words"],
                partial(lexicon, table),
                partial(job, client, [table], kind="lexicon"),
            )
    for library in (_small(bench), bench.taught()):
        size, own, out = library.overview().items, ["--library", library.path], bench.work / "jobs" / "items.csv"
        with served(library) as (client, _):
            _three(f"trends, {size:,} items", ["trends", *own], library.trends, partial(job, client, kind="trends"))
            _three(
                f"export, {size:,} items",
                ["export", out, "--items", *own],
                partial(library.export, out, what="items"),
                partial(job, client, kind="export", what="items"),
            )


def crowd(bench: Bench) -> None:
    """Sixteen clients search and compose for a minute, while another process adds photos to the same library."""
    shutil.rmtree(bench.work / "crowded", ignore_errors=True)
    library, texts = Library(shutil.copytree(bench.taught().path, bench.work / "crowded")), queries(4000)
    tops, times, errors = [item.id for item in library.items(category="top")], [], []
    for name in ("myntra", "phone", "textures"):
        (library.path / "incoming").mkdir(exist_ok=True)
        (library.path / "incoming" / name).symlink_to(bench.data / name / "images")
    adding = [sys.executable, "-m", "modiste", "add", library.path / "incoming", "--library", library.path]
    with served(library) as (client, server), subprocess.Popen(adding, stderr=subprocess.DEVNULL) as process:
        end, numbers, memory = time.monotonic() + 60, itertools.count(), []

        def ask() -> None:
            while time.monotonic() < end:
                try:
                    if (n := next(numbers)) % 2:
                        times.append(timed(partial(client.get, "/api/search", params={"text": texts[n % len(texts)]})))
                    else:
                        times.append(
                            timed(partial(client.post, "/api/compose", json={"pinned": [tops[n % len(tops)]]}))
                        )
                except httpx.HTTPError as error:
                    errors.append(error)

        with ThreadPoolExecutor(16) as pool:
            asking = [pool.submit(ask) for _ in range(16)]
            for _ in range(6):
                time.sleep(10)
                memory.append(round(server.memory_info().rss / 2**20))
        print(
            f"{len(times):,} answers and {len(errors) + sum(bool(own.exception()) for own in asking)} errors",
            *errors[:3],
        )
        print(f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s; MB every 10 s: {memory}")
        print(f"still adding: {process.poll() is None}; {client.get('/api/overview').json()['items']:,} items")
        process.terminate()


def _features(
    library: Library, client: httpx.Client, tops: list[str], rest: list[str], texts: list[str], photos: list[Path]
) -> dict:
    """For each, from a number to a command's arguments, to a call in Python, and to a request."""

    def get(path, **params):
        return client.get(f"/api/{path}", params=params)

    def post(path, **body):
        return client.post(f"/api/{path}", json=body)

    return {
        "search": (
            lambda n: ["search", texts[n]],
            lambda n: library.search(texts[n]),
            lambda n: get("search", text=texts[n]),
        ),
        "search --like": (
            lambda n: ["search", "--like", tops[n]],
            lambda n: library.search(like=tops[n]),
            lambda n: get("search", like=tops[n]),
        ),
        "search by photo": (
            lambda n: ["search", "--like", photos[n]],
            lambda n: library.search(like=photos[n]),
            lambda n: client.post("/api/search/photo", content=photos[n].read_bytes()),
        ),
        "compose, 3 looks": (
            lambda n: ["compose", "--with", tops[n]],
            lambda n: library.compose(tops[n]),
            lambda n: post("compose", pinned=[tops[n]]),
        ),
        "compose, 10 looks": (
            lambda n: ["compose", "--with", tops[40 + n], "--count", 10],
            lambda n: library.compose(tops[40 + n], count=10),
            lambda n: post("compose", pinned=[tops[40 + n]], count=10),
        ),
        "compose with a wish": (
            lambda n: ["compose", "--with", tops[n], "--want", f"shoes: suede {n}"],
            lambda n: library.compose(tops[n], want=f"shoes: suede {n}"),
            lambda n: post("compose", pinned=[tops[n]], want=[f"shoes: suede {n}"]),
        ),
        "score": (
            lambda n: ["score", tops[n], *rest],
            lambda n: library.score([tops[n], *rest]),
            lambda n: post("score", items=[tops[n], *rest]),
        ),
        "swap": (
            lambda n: ["swap", tops[n], *rest, "--piece", rest[0]],
            lambda n: library.swap([tops[n], *rest], rest[0]),
            lambda n: post("swap", items=[tops[n], *rest], piece=rest[0]),
        ),
        "review": (lambda n: ["review"], lambda n: library.review(), lambda n: get("review")),
        "describe": (
            lambda n: ["describe", tops[n]],
            lambda n: library.describe(tops[n]),
            lambda n: get("describe", id=tops[n]),
        ),
        "100 items": (
            lambda n: ["items", "--top", 100],
            lambda n: library.browse(offset=n),
            lambda n: get("items", offset=n),
        ),
        "drape": (
            lambda n: [
                "drape",
                tops[n],
                "--geometry",
                "drape",
                "--light",
                "studio",
                "--out",
                library.path / "drape.jpg",
            ],
            lambda n: library.drape(tops[n], geometry="drape", light="studio"),
            lambda n: get(f"drapes/{tops[n]}"),
        ),
        "duplicates": (lambda n: ["duplicates"], lambda n: library.duplicates(), lambda n: get("duplicates")),
    }


def _three(name: str, arguments: list, in_python, over_http) -> None:
    print(
        f"{name}: {modiste(*arguments).seconds:.1f} s, {timed(in_python):.1f} s, {timed(over_http):.1f} s", flush=True
    )


def _small(bench: Bench) -> Library:
    """The items of Mango's last outfits, with those learned."""
    outfits, rows = defaultdict(list), {row["id"]: row for row in bench.rows("mango/catalogue.csv")}
    for row in bench.rows("mango/outfits.csv")[-400:]:
        outfits[row["outfit"]].append(row["item"])
    tops = [id for id, row in rows.items() if row["category"] == "top"][:80]
    ids = list(dict.fromkeys([*tops, *(id for outfit in outfits.values() for id in outfit)]))[:300]
    with (table := bench.work / "small.csv").open("w", newline="") as file:
        own = ((id, bench.data / "mango" / rows[id]["image"], rows[id]["category"]) for id in ids)
        csv.writer(file).writerows([("id", "image", "category"), *own])
    (library := Library(bench.work / "small")).add(table)
    library.learn(Outfit(tuple(outfit), date="2023") for outfit in outfits.values())
    return library


def _camera_photos(bench: Bench) -> list[Path]:
    """Phone photos enlarged to 3,000 by 4,000, with grain so that they take a camera's bytes to decode."""
    folder = bench.work / "camera"
    if not folder.exists():
        folder.mkdir()
        grain = Image.effect_noise((3000, 4000), 60).convert("RGB")
        for photo in sorted((bench.data / "phone" / "images").iterdir())[:200]:
            large = Image.open(photo).resize(grain.size, Image.Resampling.BILINEAR)
            Image.blend(large, grain, 0.06).save(folder / photo.name, quality=92)
    return sorted(folder.iterdir())


if __name__ == "__main__":
    main(__doc__, adding, runtimes, answering, jobs, crowd)
