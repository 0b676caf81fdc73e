"""Modiste's speed beside the stock way, through the command line and Python."""

import csv
import random
import shutil
import statistics
import time
from pathlib import Path

from harness import Bench, main, modiste
from PIL import Image

from modiste import Library

STOCK_PHOTOS = 96
QUERY = "a striped linen shirt"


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
    """One answer on Mango: the median of five whole processes, and of twenty warm calls."""
    library = bench.library("mango")
    library.learn(bench.data / "mango" / "outfits.csv")
    tops = [item.id for item in library.items(category="top")]
    look = library.compose(tops[0])[0].items
    stock = statistics.median(
        bench.peer("stock_siglip.py", "search", bench.stock_vectors("mango"), QUERY).seconds for _ in range(3)
    )
    print(f"stock search: {stock:.2f} s")
    cases = {
        "search": (["search", QUERY], lambda n: library.search(f"{QUERY} {n}")),
        "search --like": (["search", "--like", tops[0]], lambda n: library.search(like=tops[n])),
        "score": (["score", *look], lambda n: library.score([tops[n + 1], *look[-2:]])),
        "compose": (["compose", "--with", tops[0]], lambda n: library.compose(tops[n])),
        "compose --count 10": (
            ["compose", "--with", tops[0], "--count", 10],
            lambda n: library.compose(tops[n], count=10),
        ),
    }
    for name, (arguments, call) in cases.items():
        whole = statistics.median(modiste(*arguments, "--library", library.path).seconds for _ in range(5))
        warm = statistics.median(_timed(call, number) for number in range(20))
        print(f"{name}: {whole:.2f} s, {stock / whole:.1f} times; warm {1000 * warm:.0f} ms", flush=True)


def _timed(call, *arguments) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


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
    main(__doc__, adding, runtimes, answering)
