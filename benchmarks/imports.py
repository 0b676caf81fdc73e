"""Shops' and researchers' files, very large scans, and kills."""

import csv
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import numpy as np
from harness import Bench, main, modiste
from PIL import Image

from modiste import Library
from modiste.sources.recognition import read_source

FAMILIES = {
    "grey": ("charcoal", "light grey"),
    "white": ("cream",),
    "brown": ("taupe", "camel", "beige"),
    "orange": ("rust",),
    "pink": ("peach", "coral", "fuchsia"),
    "red": ("burgundy",),
    "purple": ("lilac",),
    "blue": ("navy", "light blue", "teal", "turquoise"),
    "green": ("mint", "dark green", "sage", "olive", "lime"),
    "yellow": ("mustard", "gold"),
}


def shopify(bench: Bench) -> None:
    """The two sample exports, with Mango's photos standing in for the linked ones."""
    spare = iter(sorted((bench.data / "mango" / "images").iterdir()))
    for name in ("apparel", "fashion"):
        export, images = bench.data / "formats" / "shopify" / f"{name}.csv", _emptied(bench, f"{name}-images")
        for link in dict.fromkeys(listing.photo for listing in read_source(export).listings if listing.photo):
            shutil.copy(next(spare), images / link.name)
        library = Library(_emptied(bench, name))
        report, items = library.add(export, images=images), library.items()
        print(f"{name}: {report.added} added, and skipped: {[entry.reason for entry in report.skipped]}")
        counts = Counter(mark for item in items for mark in ("borrowed_photo", "confidence") if getattr(item, mark))
        print(f"  {sum(not item.in_stock for item in items)} sold out; {dict(counts)}")
        started = time.perf_counter()
        again = library.add(export, images=images)
        print(f"  again: {again.unchanged} unchanged, {again.encoded} encoded, {time.perf_counter() - started:.2f} s")
        written = modiste("export", bench.work / f"{name}-shopify.csv", "--shopify", "--library", library.path)
        print(f"  export: {written.seconds:.1f} s")


def myntra(bench: Bench) -> None:
    """The first colour against the shop's colour family, on Apparel rows."""
    library = Library(_emptied(bench, "myntra"))
    report = library.add(bench.data / "myntra" / "styles.csv", images=bench.data / "myntra" / "images")
    theirs = {row["baseColour"]: row["family"] for row in bench.rows("myntra/colour_families.csv")}
    ours = {name: family for family, names in FAMILIES.items() for name in names}
    rows = [row for row in bench.rows("myntra/styles.csv") if row["masterCategory"] == "Apparel"]
    first = {item.id: item.colours[0].name for item in library.items()}
    print(f"{report.added} added, {len(report.skipped)} skipped")
    wanted = {row["id"]: theirs[row["baseColour"]] for row in rows if row["baseColour"] in theirs}
    print(
        f"{np.mean([ours.get(first[id], first[id]) == family for id, family in wanted.items()]):.1%} of {len(wanted)}"
    )


def twins(bench: Bench) -> None:
    """Twenty product photos saved in other ways, each against its plain twin among all of Mango."""
    import pillow_heif
    import pyvips

    library, folder = bench.library("mango"), _emptied(bench, "twins")
    upright = Image.Exif()
    upright[0x0112] = 6

    def converted(profile):
        return lambda source, path: (
            pyvips.Image.new_from_file(source).icc_transform(profile, input_profile="srgb").write_to_file(path)
        )

    def cut_out(source, path):
        (picture := Image.open(source).convert("RGBA")).putalpha(
            library.picture(source.stem, "mask").convert("L").resize(picture.size)
        )
        Image.composite(picture, Image.new("RGBA", picture.size), picture.getchannel("A")).save(path)

    ways = {
        "rotated.jpg": lambda source, path: (
            Image.open(source).rotate(90, expand=True).save(path, exif=upright, quality=95)
        ),
        "cmyk.tif": converted("cmyk"),
        "p3.png": converted("p3"),
        "photo.heic": lambda source, path: pillow_heif.from_pillow(Image.open(source)).save(path, quality=90),
        "photo.webp": lambda source, path: Image.open(source).save(path, quality=90),
        "transparent.png": cut_out,
        "bare": shutil.copy,
    }
    for name, save in ways.items():
        found = []
        for item in library.items()[::384]:
            save(bench.data / "mango" / "images" / f"{item.id}.jpg", folder / name)
            same_colour = library.card(str(folder / name)).colours[0].name == item.colours[0].name
            found.append((same_colour, library.search(like=folder / name, top=1).results[0].id == item.id))
        print(name, "same first colour, nearest is its twin:", np.sum(found, axis=0), "of", len(found))


def scans(bench: Bench) -> None:
    """A texture enlarged to 200 megapixels, in each format."""
    script = "import pyvips, sys; large = pyvips.Image.thumbnail(sys.argv[1], 16320, height=12240, size='force')\n"
    script += "large.write_to_file(sys.argv[2])"
    texture = min((bench.data / "textures" / "images").iterdir())
    for suffix in ("jpg", "png[compression=1]", "tif"):
        folder = _emptied(bench, "scans")
        subprocess.run([sys.executable, "-c", script, texture, folder / f"scan.{suffix}"], check=True)
        run = modiste("add", folder, "--category", "fabric", "--library", folder / "library")
        print(
            f"{suffix[:3]}: {run.seconds:.1f} s, {run.megabytes:.0f} MB",
            [c.name for c in Library(folder / "library").items()[0].colours],
        )
    shutil.rmtree(folder)


def kills(bench: Bench) -> None:
    """Fifty kills of `add`, `learn` and `tune` at random moments, with an edit acknowledged before each."""
    chance, library, photos = random.Random(0), Library(_emptied(bench, "kills")), _emptied(bench, "kills-photos")
    outfits = bench.rows("mango/outfits.csv")[:600]
    descriptions = bench.rows("textures/descriptions.csv")[:300]
    for folder, ids in (
        ("mango", {row["item"] for row in outfits}),
        ("textures", {row["item"] for row in descriptions}),
    ):
        for id in ids:
            (photos / ("fabric" if folder == "textures" else "")).mkdir(exist_ok=True)
            shutil.copy(
                bench.data / folder / "images" / f"{id}.jpg", photos / ("fabric" if folder == "textures" else "")
            )
    tables = {"learn": (outfits, ""), "tune": (descriptions, "fabric/")}
    for name, (rows, prefix) in tables.items():
        with (bench.work / f"kills-{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0], *((row | {"item": prefix + row["item"]}).values() for row in rows)])
    jobs = {"add": (photos, 20, 2.0), **{name: (bench.work / f"kills-{name}.csv", 15, 4.0) for name in tables}}
    landed, known, prices = Counter(), set(), {}
    for command, (source, count, within) in jobs.items():
        while landed[command] < count:
            if known:
                prices[id := chance.choice(sorted(known))] = float(landed.total())
                library.edit(id, price=prices[id])
            seed = [] if command == "add" else ["--seed", str(chance.randrange(1000))]
            arguments = [sys.executable, "-m", "modiste", command, source, *seed, "--library", library.path]
            with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(chance.uniform(0, within))
                landed[command] += process.poll() is None
                process.kill()
            if (library.path / "library.sqlite").exists():
                items, report = {item.id: item.price for item in library.items()}, library.check()
                assert known <= items.keys(), "items were lost"
                assert prices.items() <= items.items(), "an edit was lost"
                assert report.rebuilt + report.lost == (), report
                known = set(items)
        finished = modiste(command, source, "--library", library.path)
        print(f"{command}: {count} kills, and then {finished.output.splitlines()[0]}", flush=True)
    print(f"Nothing was lost. {len(library.compose())} looks; {len(library.search('red').results)} results.")


def _emptied(bench: Bench, name: str):
    shutil.rmtree(bench.work / name, ignore_errors=True)
    (bench.work / name).mkdir()
    return bench.work / name


if __name__ == "__main__":
    main(__doc__, shopify, myntra, twins, scans, kills)
