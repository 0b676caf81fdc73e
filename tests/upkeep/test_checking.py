import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from drawn import save_photo
from test_cli import modiste

from modiste import Library
from modiste.errors import LibraryError


def execute(library, script):
    with closing(sqlite3.connect(library.path / "library.sqlite")) as db:
        db.executescript(script)


def test_a_sound_library_is_left_alone(learned):
    report = learned.check()
    assert (report.items, report.rebuilt, report.lost) == (72, (), ())


def test_all_that_is_derived_comes_back(learned):
    features = [np.array(array) for array in learned._catalogue.features]
    look = ["top/red0", "bottom/red1", "shoes/red2"]
    percentile, arrays = learned.score(look).percentile, learned.path / "arrays"
    (arrays / "palettes.npy").unlink()
    (arrays / "silhouettes.npy").write_bytes((arrays / "silhouettes.npy").read_bytes()[:9000])
    with (arrays / "vectors.npy").open("r+b") as file:
        file.seek(1000)
        file.write(b"\xff" * 300)
    (learned.path / "learned" / "default.safetensors").write_bytes(b"x")
    execute(
        learned,
        "DELETE FROM codes; UPDATE pictures SET mask = x'00' WHERE photo = 3; DELETE FROM pictures WHERE photo = 5",
    )
    run = modiste("check", "--library", learned.path)
    assert (run.returncode, run.stdout.count("Rebuilt")) == (0, 6), run.stdout + run.stderr
    again = Library(learned.path)
    assert (again._catalogue.features.vectors * features[0]).sum(axis=1).min() > 0.99
    assert np.array_equal(again._catalogue.features.palettes, features[1])
    assert np.array_equal(again._catalogue.features.silhouettes, features[2])
    assert again.score(look).percentile == pytest.approx(percentile, abs=3)
    assert again.search("bag/blue2").results[0].id == "bag/blue2"
    assert again.check().rebuilt == ()


def test_what_cannot_come_back_is_named(swatches, mill, tmp_path):
    swatches.tune(mill / "descriptions.csv")
    next(swatches.path.glob("tuned/*/wording.safetensors")).write_bytes(b"")
    swatches.add(photo := save_photo(tmp_path / "lone.jpg"))
    photo.unlink()
    execute(swatches, "UPDATE pictures SET working = x'00' WHERE photo = 40")
    assert [line.partition(":")[0] for line in swatches.check().lost] == ["the picture of lone", "a tuning"]
    assert swatches.search("red").results


def test_a_damaged_database_is_said_to_be(stocked):
    execute(stocked, "DELETE FROM photos WHERE row = 3")
    with pytest.raises(LibraryError, match="Restore library"):
        stocked.check()


def test_the_old_model_serves_until_the_new_one_is_complete(learned, tiny_clip, tmp_path):
    learned.edit("top/red0", title="Mine")
    other, before = Library(learned.path), learned.search("blue")

    def interrupt(stage, done, total):
        if stage == "Rebuilding":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learned.check(model=tiny_clip, progress=interrupt)
    assert other.search("blue") == before
    assert learned.check(model=tiny_clip).model == str(tiny_clip)
    assert (other._catalogue.features.vectors.shape, other.search("blue") != before) == ((72, 16), True)
    assert [len(other.compose("top/red0", method=method, count=1)) for method in ("default", "paper")] == [1, 1]
    assert (other.add(save_photo(tmp_path / "new.jpg", colour=(1, 2, 99))).added, other.items("top/red0")[0].title) == (
        1,
        "Mine",
    )
    assert len(list(learned.path.glob("arrays/vectors*"))) == 1


def test_a_library_of_format_1_opens_whole(stocked, tmp_path):
    """Its tables are made by format 1's own script, and filled as that format filled them."""
    from importlib.resources import files

    stocked.edit("top/red0", title="Aberdeen")
    stocked.approve(["top/red0", "bottom/red0"])
    old = shutil.copytree(stocked.path, tmp_path / "old", ignore=shutil.ignore_patterns("library.sqlite"))
    with closing(sqlite3.connect(old / "library.sqlite")) as db:
        db.executescript(files("modiste.store").joinpath("formats/1.sql").read_text(encoding="utf-8"))
        db.execute("ATTACH ? AS new", [str(stocked.path / "library.sqlite")])
        db.execute(
            "INSERT INTO photos SELECT row, digest, region = 'swatch', category, guesses, colours FROM new.photos"
        )
        for table in ("settings", "pictures", "files", "items", "item_photos", "batches", "outfits"):
            db.execute(f"INSERT INTO main.{table} SELECT * FROM new.{table}")
        db.execute("DELETE FROM main.settings WHERE name IN ('vectors', 'snapshot')")
        db.executescript(f"PRAGMA user_version = 1; PRAGMA application_id = {int.from_bytes(b'MDST')}")
    opened = Library(old)
    assert [(i.id, i.title, i.colours) for i in opened.items()] == [(i.id, i.title, i.colours) for i in stocked.items()]
    assert (opened.batches(), opened.search("aberdeen"), opened.check().rebuilt) == (
        stocked.batches(),
        stocked.search("aberdeen"),
        (),
    )
