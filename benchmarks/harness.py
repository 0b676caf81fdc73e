"""What the benchmarks share: their arguments, libraries that are kept between runs, and timed processes."""

import argparse
import csv
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from modiste import Library

GARMENTS = ("top", "bottom", "one-piece", "outerwear")


@dataclass(frozen=True)
class Bench:
    data: Path
    peers: Path
    work: Path

    def library(self, name: str, source: str | None = None) -> Library:
        """Of `DATA/NAME/catalogue.csv`, or another source under the data folder. Only the first run encodes."""
        library = Library(self.work / name)
        library.add(self.data / (source or f"{name}/catalogue.csv"))
        return library

    def rows(self, name: str) -> list[dict[str, str]]:
        with (self.data / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def peer(self, script: str, *arguments: object) -> "Run":
        return run("-B", self.peers / script, *arguments)

    def stock_vectors(self, name: str) -> Path:
        if not (path := self.work / f"stock-{name}.npz").exists():
            self.peer("stock_siglip.py", "index", self.data / name / "catalogue.csv", path)
        return path


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run(*arguments: object) -> Run:
    """A Python process, with its wall time and its peak memory. The second needs a Unix."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    output = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(map(str, arguments))}")
    return Run(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def modiste(*arguments: object) -> Run:
    return run("-m", "modiste", *arguments)


def main(description: str, *parts) -> None:
    """Run the chosen parts, each a function of a `Bench`."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds mango, textures and phone")
    parser.add_argument("work", type=Path, help="a folder for libraries and pictures, which later runs reuse")
    parser.add_argument("--peers", type=Path, help="the folder of rival scripts; default: peers, beside the data")
    parser.add_argument("--only", nargs="+", choices=by_name, default=list(by_name))
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.data.resolve(), options.peers or options.data.resolve().parent / "peers", options.work)
    for name in options.only:
        print(f"\n== {name}: {by_name[name].__doc__.splitlines()[0]}", flush=True)
        by_name[name](bench)
