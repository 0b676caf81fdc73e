"""What the benchmarks share: their arguments, libraries that are kept between runs, and timed processes."""

import argparse
import csv
import importlib
import json
import os
import random
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import httpx
import psutil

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

    def taught(self) -> Library:
        (library := self.library("mango")).learn(self.data / "mango" / "outfits.csv")
        return library

    def stock(self):
        """The stock script as a module, with its model warm."""
        sys.dont_write_bytecode = True
        sys.path.insert(0, str(self.peers))
        (module := importlib.import_module("stock_siglip")).embed_texts(["cloth"])
        return module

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


@contextmanager
def served(library: Library):
    """A client of `modiste serve` on this library, and the server's process."""
    command = [sys.executable, "-m", "modiste", "serve", "--port", "0", "--json", "--library", str(library.path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            hooks = {"response": [httpx.Response.raise_for_status]}
            with httpx.Client(
                base_url=json.loads(process.stdout.readline())["url"], timeout=600, event_hooks=hooks
            ) as client:
                yield client, psutil.Process(process.pid)
        finally:
            process.terminate()


def job(client: httpx.Client, files=(), **work) -> dict:
    """The result of a job, with any files uploaded to it."""
    if files:
        work["upload"] = client.post("/api/uploads").json()["upload"]
        for file in files:
            client.put(f"/api/uploads/{work['upload']}/{file.name}", content=file.read_bytes())
    id = client.post("/api/jobs", json=work).json()["id"]
    while (own := client.get(f"/api/jobs/{id}").json())["state"] in ("waiting", "running"):
        time.sleep(0.02)
    if own["error"]:
        raise SystemExit(own["error"]["message"])
    return own["result"]


def timed(call, *arguments) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def in_turn(calls: dict, numbers) -> dict[str, float]:
    """Each call's median seconds. They take turns, so that a busy spell of the machine falls on all alike."""
    times = {name: [] for name in calls}
    for start in range(0, len(numbers), 5):
        for name, call in calls.items():
            time.sleep(0.05)  # For the last one's idle threads to stop spinning.
            times[name] += [timed(call, number) for number in numbers[start : start + 5]]
    return {name: statistics.median(own) for name, own in times.items()}


def queries(count: int) -> list[str]:
    """All different, so that no cache answers one."""
    colours = ("red", "navy", "black", "white", "beige", "green", "pink", "brown", "grey", "yellow")
    cloths = ("striped", "floral", "plain", "leather", "knitted", "denim", "satin", "checked", "quilted", "linen")
    things = ("shirt", "dress", "jacket", "skirt", "trousers", "boots", "bag", "sweater", "coat", "sandals")
    forms = ("{0} {1} {2}", "a {1} {2} in {0}", "{1} {2}, not {0}", "{0} {2} for work, {1}")
    return random.Random(0).sample(
        [form.format(*own) for own in product(colours, cloths, things) for form in forms], count
    )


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
