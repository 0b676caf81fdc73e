"""What speed costs: Modiste's vectors beside stock's, which are float32 on the whole photo, under the same methods."""

import csv
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from harness import Bench, main

from modiste import Library
from modiste.ingest.guessing import Guesser
from modiste.store.growing_array import write_rows
from modiste.store.photos import array_path
from modiste.vision import masks
from modiste.vision.photos import decode


def categories(bench: Bench) -> None:
    """The category from the photo alone, on up to 1,000 photos of each set. Mango files hats under accessories."""
    guesser = Guesser(encoder := bench.library("textures")._encoder)
    for name, table in (("mango", "catalogue.csv"), ("phone", "labels.csv"), ("textures", "catalogue.csv")):
        exact = _stock(bench, name, rows := bench.rows(f"{name}/{table}")[:1000])

        def judged(row, name=name, exact=exact):
            seen = encoder.see(photo := decode(bench.data / name / "images" / f"{row['id']}.jpg").image)
            evenness = masks.evenness(np.asarray(photo), seen.regions)
            guesses = (next(iter(guesser.guess(own, evenness))) for own in (seen.vector, exact[row["id"]]))
            return [row["category"] == ("accessory" if name == "mango" and own == "hat" else own) for own in guesses]

        with ThreadPoolExecutor(encoder.threads) as pool:
            right = list(pool.map(judged, rows))
        print(name, "ours, float32:", (100 * np.mean(right, axis=0)).round(1), flush=True)


def textures(bench: Bench) -> None:
    """Untuned recall, and captions."""
    ours = bench.library("textures")
    for name, library in (("ours", ours), ("float32", _with_stock_vectors(bench, ours, "textures"))):
        for row in library.evaluate(
            bench.data / "textures" / "queries.csv", tasks=["recall", "captions"], methods="untuned"
        ):
            print(name, {key: round(100 * own.value, 1) for key, own in row.measures.items()}, flush=True)


def outfits(bench: Bench) -> None:
    """The default method on Mango, over three seeds. For float32, stock encodes `learn`'s recoloured photos too."""
    ours, stock = bench.taught(), bench.stock()
    exact = _with_stock_vectors(bench, ours, "mango")
    encoder = exact._encoder
    see = encoder.see

    def see_exactly(photo):
        return see(photo)._replace(
            vector=stock.embed(
                [photo], stock.model.vision_model, lambda own: stock.processor(images=own, return_tensors="pt")
            )[0]
        )

    encoder.see = see_exactly
    for name, library in (("ours", ours), ("float32", exact)):
        figures = []
        for seed in (2, 1, 0):
            library.learn(seed=seed)
            measures = library.evaluate(bench.data / "mango", methods="default")[0].measures
            figures.append([measures[key].value for key in ("complete", "new", "auc")])
        print(name, "complete, new, AUC:", (100 * np.mean(figures, axis=0)).round(2), flush=True)


def _stock(bench: Bench, name: str, rows=()) -> dict[str, np.ndarray]:
    if not (bench.data / name / "catalogue.csv").exists() and not (path := bench.work / f"stock-{name}.npz").exists():
        with (table := bench.work / "listed.csv").open("w", newline="") as file:
            csv.writer(file).writerows(
                [("id", "image"), *((row["id"], bench.data / name / "images" / f"{row['id']}.jpg") for row in rows)]
            )
        bench.peer("stock_siglip.py", "index", table, path)
    with np.load(bench.stock_vectors(name)) as stored:
        return dict(zip(stored["ids"].tolist(), stored["vectors"], strict=True))


def _with_stock_vectors(bench: Bench, source: Library, name: str) -> Library:
    shutil.rmtree(path := bench.work / f"{name}-float32", ignore_errors=True)
    library = Library(shutil.copytree(source.path, path, ignore=shutil.ignore_patterns("learned")))
    catalogue, exact = library._catalogue, _stock(bench, name)
    vectors = np.array(catalogue.features.vectors)
    vectors[catalogue.photos] = [exact[id] for id in catalogue.ids]
    with library._folder.reading() as db:
        write_rows(array_path(library._folder, db, "vectors"), 0, vectors)
    return Library(path)


if __name__ == "__main__":
    main(__doc__, categories, textures, outfits)
