"""Both outfit methods on Mango, from its photos, categories and outfits alone."""

import json
import random
import shutil
import time
from collections import Counter, defaultdict
from itertools import product

import numpy as np
from harness import Bench, main, modiste
from PIL import Image

from modiste import Library, Outfit
from modiste.evaluation.probes import predictability
from modiste.outfits.history import History
from modiste.outfits.learning import fit_default
from modiste.partition.attributes import ATTRIBUTES, CATEGORIES
from modiste.partition.pixel_encoders import framed
from modiste.partition.pixel_network import INDEPENDENCE_WEIGHT
from modiste.partition.pixel_training import Trainee
from modiste.partition.recolouring import turn_hue
from modiste.store.outfits import read_outfits

SEEDS = (0, 1, 2)
HEADLINES = ("complete", "new", "auc")
PAPER_MINUTES = 5
PROBE_SECONDS = 60


def accuracy(bench: Bench) -> None:
    """The default method with three seeds, and the time that `learn` takes, beside the black box."""
    library, results = _copy(bench, "seeds"), []
    for seed in SEEDS:
        learning = modiste("learn", bench.data / "mango" / "outfits.csv", "--seed", seed, "--library", library.path)
        results.append(_headlines(library, bench))
        print(
            f"seed {seed}: {results[-1]}, learned in {learning.seconds:.0f} s, {learning.megabytes:.0f} MB", flush=True
        )
    print(f"mean: {np.mean(results, axis=0).round(4)}")


def black_box(bench: Bench) -> None:
    """The rival, on stock vectors."""
    rival = bench.peer("outfit_mlp.py", bench.stock_vectors("mango"), bench.data / "mango")
    print(f"{rival.output}in {rival.seconds:.0f} s")


def table(bench: Bench) -> None:
    """Every method and rival, as `modiste evaluate` prints them."""
    print(modiste("evaluate", bench.data / "mango", "--library", _taught(bench).path).output, end="")


def few_outfits(bench: Bench) -> None:
    """With no history, and with a random few outfits."""
    for count in (0, 20, 200):
        results = []
        for seed in SEEDS if count else SEEDS[:1]:
            library = _copy(bench, "few")
            if count:
                library.learn(random.Random(seed).sample(_outfits(bench), count), seed=seed)
            results.append(_headlines(library, bench))
        print(f"{count} outfits: {np.mean(results, axis=0).round(4)}", flush=True)


def honesty(bench: Bench) -> None:
    """Where a score moves when 200 colourful items turn their hue by 120 and 240 degrees."""
    library = _copy(bench, "turned", _taught(bench))
    lines = (bench.data / "mango" / "compatibility.jsonl").read_text(encoding="utf-8").splitlines()
    homes = {id: claim["items"] for claim in map(json.loads, lines) if claim["label"] for id in claim["items"]}
    colourful = [
        item for item in library.items(sorted(homes)) if np.ptp(list(bytes.fromhex(item.colours[0].hex[1:]))) > 60
    ]
    before, after, folder = [], [], bench.work / "turned-photos"
    for item, degrees in product(random.Random(0).sample(colourful, 200), (120, 240)):
        name = f"{item.category}/{item.id}-{degrees}"
        photo = Image.open(bench.data / "mango" / "images" / f"{item.id}.jpg")
        (folder / item.category).mkdir(parents=True, exist_ok=True)
        Image.fromarray(turn_hue(np.asarray(photo), degrees)).save(folder / f"{name}.jpg", quality=92)
        before.append(homes[item.id])
        after.append([name if id == item.id else id for id in homes[item.id]])
    library.add(folder)
    for method in ("default", "paper"):
        old, new = (
            [list(look.parts.as_dict().values()) for look in library.score_many(looks, method=method)]
            for looks in (before, after)
        )
        moved = np.abs(np.subtract(new, old)).sum(axis=0)
        print(f"{method}: colour {moved[1] / moved[1:].sum():.1%} of three; graph {moved[0] / moved.sum():.1%} of four")


def independence(bench: Bench) -> None:
    """The share of each part's variance that a fresh probe predicts from the other two."""
    shelf = _taught(bench)._shelf
    with shelf.folder.reading() as db:
        history = History.of(read_outfits(db), shelf.catalogue)
    keys = np.unique(shelf.keys)
    for independent in (True, False):
        pieces = fit_default(shelf, history, 0, independent=independent).pieces_for(keys, shelf.shots)
        print(f"default, {'with' if independent else 'without'} the loss: {predictability(pieces)}", flush=True)
    shots = shelf.shots(keys[keys % len(CATEGORIES) == CATEGORIES.index("bottom")])
    pictures = np.stack([framed(shots, row) for row in range(len(shots))])
    for weight in (INDEPENDENCE_WEIGHT, 0):
        (checkpoint := bench.work / "probe.safetensors").unlink(missing_ok=True)
        trainee = Trainee.open(checkpoint, 0)
        trainee.train(pictures, shots.features.palettes, PROBE_SECONDS, weight)
        pieces = {name: trainee.encoders()[name].encode(pictures) for name in ATTRIBUTES} | {
            "categories": shots.categories
        }
        print(f"paper, bottoms, {'with' if weight else 'without'} the loss: {predictability(pieces)}", flush=True)


def search(bench: Bench) -> None:
    """How often the composer's best look is the one that enumeration finds, over four open slots."""
    library, slots = _taught(bench), ("top", "bottom", "shoes", "bag")
    pools = {slot: [item.id for item in library.items(category=slot)] for slot in (*slots, "outerwear")}
    for method, size in product(("default", "paper"), (30, 45)):
        with library._atelier(method) as atelier:
            stylist, chance, hits = atelier.stylist((), None), random.Random(0), []
        for trial in range(60):
            pins = chance.sample(pools["outerwear"], trial % 2)
            chosen = [chance.sample(pools[slot], size) for slot in slots]
            only = "id=" + "|".join(id for pool in chosen for id in pool)
            (look,) = library.compose(pins, count=1, method=method, slots=slots, where=only)
            rows = [np.array([stylist.position(id) for id in pool]) for pool in (*chosen, *([pins] if pins else []))]
            hits.append(look.score > _best_by_enumeration(stylist.scorer, rows) - 1e-3)
        print(f"{method}, {size} items a slot: {np.mean(hits):.1%} of {len(hits)}", flush=True)


def spread(bench: Bench) -> None:
    """`compose --all`, and the share of looks that hold the most used shoe and bag."""
    library, started = _taught(bench), time.perf_counter()
    looks = library.compose_all()
    print(f"{len(looks)} looks in {time.perf_counter() - started:.0f} s")
    uses = Counter(id for look in looks for id in look.items)
    for category in ("shoes", "bag"):
        counts = [uses[item.id] for item in library.items(category=category)]
        print(f"{category}: the most used is in {max(counts) / len(looks):.2%}")


def _best_by_enumeration(scorer, pools) -> float:
    best = -np.inf
    blocks = {(a, b): scorer.blocks(pools[a], pools[b]) for b in range(len(pools)) for a in range(b)}
    picks = np.indices([len(pool) for pool in pools[1:]]).reshape(len(pools) - 1, -1)
    fixed = [block[:, picks[a - 1], picks[b - 1]] for (a, b), block in blocks.items() if a]
    for first in range(len(pools[0])):
        terms = [*fixed, *(block[:, first, picks[b - 1]] for (a, b), block in blocks.items() if not a)]
        best = max(best, scorer.shares(np.array(terms)).sum(axis=(0, 1)).max())
    return best


def _taught(bench: Bench) -> Library:
    (library := bench.taught()).learn(method="paper", minutes=PAPER_MINUTES)
    return library


def _copy(bench: Bench, name: str, taught: Library | None = None) -> Library:
    """Of a taught library, or else of Mango's items with no outfits and nothing learned."""
    shutil.rmtree(bench.work / name, ignore_errors=True)
    left_out = shutil.ignore_patterns("networks" if taught else "learned")
    library = Library(shutil.copytree((taught or bench.library("mango")).path, bench.work / name, ignore=left_out))
    for batch in [] if taught else library.batches():
        library.batches(remove=batch.id)
    return library


def _outfits(bench: Bench) -> list[Outfit]:
    groups = defaultdict(list)
    for row in bench.rows("mango/outfits.csv"):
        groups[row["outfit"], row["date"]].append(row["item"])
    return [Outfit(tuple(items), name, date) for (name, date), items in groups.items()]


def _headlines(library: Library, bench: Bench) -> list[float]:
    (result,) = library.evaluate(bench.data / "mango", methods="default")
    return [result.measures[name].value for name in HEADLINES]


if __name__ == "__main__":
    main(__doc__, accuracy, black_box, table, few_outfits, honesty, independence, search, spread)
