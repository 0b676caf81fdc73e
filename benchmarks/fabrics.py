"""Search, captions and the lexicon on real textures and people's descriptions of them."""

import csv
import shutil
from functools import cache

import numpy as np
from harness import Bench, main, modiste

from modiste import Library
from modiste.encoders.checkpoints import quiet_transformers
from modiste.encoders.spec import DEFAULT_MODEL
from modiste.evaluation.negation import LEMMAS, WORDINGS, commonest, negation_rates
from modiste.language.vocabulary import shipped
from modiste.sources.descriptions import read_descriptions
from modiste.tuning.examples import match


def tuning(bench: Bench) -> None:
    """`tune` on descriptions.csv, and every measure on the 191 other photos that queries.csv describes."""
    library = _fresh_copy(bench, "textures-tuned")
    for attempt in ("first", "again"):
        run = modiste("tune", bench.data / "textures" / "descriptions.csv", "--library", library.path)
        print(f"{attempt}: {run.seconds:.1f} s, {run.megabytes:.0f} MB\n{run.output}")
    print(modiste("evaluate", bench.data / "textures" / "queries.csv", "--library", library.path).output)
    stock = bench.stock_vectors("textures")
    print("stock", bench.peer("stock_siglip.py", "recall", stock, bench.data / "textures" / "queries.csv").output)


def favour(bench: Bench) -> None:
    """Whether being described moves an item: a quarter's share of the top ten, when tuning did and did not see them."""
    written = read_descriptions(bench.data / "textures" / "descriptions.csv", need_items=True)[0]
    quarter, seen = set(sorted({description.item for description in written})[::4]), _tuned(bench)
    unseen = _fresh_copy(bench, "textures-favour", source="textures-tuned")
    unseen.undo_tune()
    unseen.tune([description for description in written if description.item not in quarter])
    texts = [row["description"] for row in bench.rows("textures/corpus.csv") if not seen.has(row["item"])][::10]
    for name, library in (("described", seen), ("not described", unseen)):
        found = [match.id in quarter for ranking in library.search_many(texts) for match in ranking.results]
        print(f"{name}: {np.mean(found):.1%}, over {len(texts)} queries about photos that the library lacks")


def negation(bench: Bench) -> None:
    """Each wording of "Y without X", beside stock. The tuned library is judged only on photos that it has not seen."""
    libraries = {"untuned": bench.library("textures"), "tuned": _tuned(bench)}
    tables = {}
    for name in ("descriptions", "queries"):
        written = read_descriptions(bench.data / "textures" / f"{name}.csv", need_items=True)[0]
        tables[name] = match(written, libraries["untuned"]._catalogue, shipped())[0]
    stored = np.load(bench.stock_vectors("textures"))
    vectors = stored["vectors"][np.argsort(stored["ids"])]

    def report(table, name, lemmas, wordings):
        items = tables[table].items

        def ours(texts):
            rankings = libraries[name].search_many(texts, top=1000)
            return np.array([[m.score for m in sorted(r.results, key=lambda m: m.id)] for r in rankings])[:, items]

        (x, y, plain), (stock_x, *_) = (
            [rates.mean() for rates in negation_rates(scores, tables[table], lemmas, wordings).values()]
            for scores in (ours, lambda texts: _stock_texts(tuple(texts)) @ vectors[items].T)
        )
        print(f"  {wordings[0] if len(wordings) == 1 else 'in turn':22}{table:13}{name:8}", end="")
        print(f"X {x:.1%}, stock {stock_x:.1%}: {x / stock_x:.2f}; Y {y:.1%}, plain {plain:.1%}: {y / plain:.2f}")

    for kind, among in {"terms": shipped().meanings, "all attribute lemmas": shipped()}.items():
        lemmas = commonest(tables["descriptions"], among, LEMMAS)
        print(f"{kind}: {' '.join(lemmas)}", flush=True)
        for wording in WORDINGS if kind == "terms" else ():
            report("descriptions", "untuned", lemmas, [wording])
        for table, name in (("descriptions", "untuned"), ("queries", "untuned"), ("queries", "tuned")):
            report(table, name, lemmas, WORDINGS)


def generative(bench: Bench) -> None:
    """The generative model's captions, untuned and after ten minutes of `tune --model`, and its speed."""
    library, queries = _fresh_copy(bench, "textures-captioner"), bench.data / "textures" / "queries.csv"
    ids = list(dict.fromkeys(row["item"] for row in bench.rows("textures/queries.csv")))[:40]
    default, slow = (modiste("describe", *ids, *more, "--library", library.path).seconds for more in ([], ["--model"]))
    print(f"40 captions as a process: {default:.2f} s against {slow:.1f} s, {slow / default:.0f} times")
    print(modiste("tune", bench.data / "textures" / "descriptions.csv", "--model", "--library", library.path).output)
    methods = ["--method", "generative", "--method", "generative-tuned"]
    print(modiste("evaluate", queries, "--task", "captions", *methods, "--library", library.path).output)


def deep(bench: Bench) -> None:
    """Ten minutes of `tune --deep`."""
    library = _fresh_copy(bench, "textures-deep")
    run = modiste("tune", bench.data / "textures" / "descriptions.csv", "--deep", "--library", library.path)
    print(f"{run.seconds:.0f} s\n{run.output}")
    print(
        modiste(
            "evaluate", bench.data / "textures" / "queries.csv", "--method", "tuned", "--library", library.path
        ).output
    )


def poses(bench: Bench) -> None:
    """KTH-TIPS: each of 3 cloths at 9 scales is an item, sought from its 8 other poses and lights. None is tuned on."""
    firsts = sorted((bench.data / "kth_tips").glob("*/*_view1.jpg"))
    ids = [f"{first.parent.name}-{first.stem.removesuffix('_view1')}" for first in firsts]
    with (table := bench.work / "kth.csv").open("w", newline="") as file:
        csv.writer(file).writerow(["id", "category", "description", *(f"image {n}" for n in range(1, 10))])
        for id, first in zip(ids, firsts, strict=True):
            views = [first.with_name(first.name.replace("view1", f"view{n}")) for n in range(1, 10)]
            csv.writer(file).writerow([id, "fabric", first.parent.name, *views])
    for name in ("textures-tuned", "textures-deep"):
        if (bench.work / name).exists():
            library = _fresh_copy(bench, "kth", source=name)
            library.add(table)
            for row in library.evaluate(table, tasks="invariance"):
                if row.task.endswith("photos"):
                    print(name, row.method, {key: estimate.value for key, estimate in row.measures.items()})


def lexicon(bench: Bench) -> None:
    """A tenth of corpus.csv, all of it, and ten copies of it, each as a whole process."""
    rows = bench.rows("textures/corpus.csv")
    copies = [{**row, "item": f"{row['item']}-{copy}"} for copy in range(10) for row in rows]
    for chosen in (rows[: len(rows) // 10], rows, copies):
        with (table := bench.work / "corpus.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in chosen)])
        run = modiste("lexicon", table, "--out", bench.work / f"lexicon-{len(chosen)}", "--no-tags")
        print(f"{run.seconds:.1f} s. {run.output.splitlines()[0]}")


def _fresh_copy(bench: Bench, name: str, source: str | None = None) -> Library:
    shutil.rmtree(bench.work / name, ignore_errors=True)
    return Library(
        shutil.copytree(bench.work / source if source else bench.library("textures").path, bench.work / name)
    )


@cache
def _tuned(bench: Bench) -> Library:
    library = bench.library("textures-tuned", "textures/catalogue.csv")
    library.tune(bench.data / "textures" / "descriptions.csv")
    return library


@cache
def _stock_texts(texts: tuple[str, ...]) -> np.ndarray:
    import torch

    transformers = quiet_transformers()
    tokens = transformers.AutoTokenizer.from_pretrained(DEFAULT_MODEL)(
        list(texts), padding="max_length", return_tensors="pt"
    )
    with torch.inference_mode():
        return transformers.AutoModel.from_pretrained(DEFAULT_MODEL).text_model(**tokens).pooler_output.numpy()


if __name__ == "__main__":
    main(__doc__, tuning, favour, negation, generative, deep, poses, lexicon)
