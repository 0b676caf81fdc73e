import csv
import random
import shutil

import numpy as np
import pytest
from drawn import SWATCH_DYES, save_swatch
from test_cli import lines, modiste

from modiste import Description, Library
from modiste.errors import InputError, LibraryError
from modiste.language.vocabulary import shipped
from modiste.sources.descriptions import read_descriptions
from modiste.swatches.drapes import FOR_TUNING, HELD_OUT
from modiste.tuning.examples import match, split


def scores(library, text):
    return {found.id: found.score for found in library.search(text, top=100).results}


@pytest.fixture(scope="module")
def described(mill):
    return read_descriptions(mill / "descriptions.csv", need_items=True)[0]


@pytest.fixture(scope="module")
def tuned_original(tmp_path_factory, swatches_original, described):
    """On all but s31 to s39."""
    library = Library(shutil.copytree(swatches_original.path, tmp_path_factory.mktemp("tuned") / "library"))
    report = library.tune([description for description in described if description.item < "s31"])
    assert "words" in report.improved
    assert report.after["recall@5"] > report.before["recall@5"]
    return library


@pytest.fixture
def tuned(tmp_path, tuned_original):
    return Library(shutil.copytree(tuned_original.path, tmp_path / "tuned"))


def test_a_made_up_word_reaches_items_that_nobody_described(tuned):
    undescribed = [id for id in scores(tuned, "quillan") if id >= "s31"]
    assert set(undescribed[:2]) == {"s31", "s36"}
    assert "quillan" in tuned.describe("s36")[0].keywords
    assert "s36" not in list(scores(tuned, "not quillan"))[:20]


def test_ranking_does_not_depend_on_being_described(tuned, mill, tmp_path):
    """The twin has the same pixels in another file, and comes after the tuning."""
    from PIL import Image

    Image.open(mill / "fabrics" / "s01.png").save(tmp_path / "twin.png", compress_level=1)
    assert tuned.add(tmp_path / "twin.png", category="fabric").encoded == 1
    for text in ("quillan striped", "red", "dotted, not quillan"):
        assert scores(tuned, text)["twin"] == pytest.approx(scores(tuned, text)["s01"], abs=2e-3)


def test_undo_restores_the_scores_and_clears_the_files(tuned, swatches):
    assert scores(tuned, "zorbic") != scores(swatches, "zorbic")
    assert (tuned.undo_tune(), tuned.undo_tune()) == (True, False)
    assert scores(tuned, "zorbic") == scores(swatches, "zorbic")
    assert not list((tuned.path / "tuned").glob("*/"))


def test_the_same_descriptions_in_any_order_change_nothing(tuned, described):
    before = scores(tuned, "zorbic")
    report = tuned.tune([description for description in reversed(described) if description.item < "s31"])
    assert (report.improved, report.after, scores(tuned, "zorbic")) == ((), report.before, before)


def test_nonsense_does_not_replace_a_good_model(tuned, described):
    texts, before = [description.text for description in described], scores(tuned, "zorbic")
    random.Random(0).shuffle(texts)
    report = tuned.tune([Description(text, old.item) for text, old in zip(texts, described, strict=True)])
    assert "words" not in report.improved
    assert scores(tuned, "zorbic") == before


def test_what_was_learned_of_swatches_leaves_garments_alone(tuned, swatches, shop):
    for library in (tuned, swatches):
        library.add(shop / "photos" / "shoes")
    assert scores(tuned, "red shoes") == scores(swatches, "red shoes")
    assert tuned.describe("red0") == swatches.describe("red0")


def test_the_split_keeps_an_item_and_its_twins_together(swatches, mill, described):
    swatches.add(mill / "fabrics", prefix="again-")
    both = [*described, *(Description(d.text, f"AGAIN-{d.item}.png") for d in described)]
    catalogue = swatches._catalogue
    examples, skipped = match(both, catalogue, shipped())
    training, validation = split(examples, catalogue, seen=set(catalogue.ids[:30]), seed=0)
    assert (len(training.texts), len(validation.texts), skipped) == (128, 32, [])
    assert not set(catalogue.photos[training.items]) & set(catalogue.photos[validation.items])
    assert not set(catalogue.ids[validation.items]) & set(catalogue.ids[:30])


def test_a_negated_word_is_no_example_of_it(swatches):
    examples, _ = match([Description("soft, not shiny", "s00")], swatches._catalogue, shipped())
    assert list(examples.lemmas_by_item().values()) == [{"soft"}]


def test_no_tuning_sees_the_held_out_geometry():
    assert len(FOR_TUNING) == 12
    assert HELD_OUT not in {staging.geometry for staging in FOR_TUNING}


def test_too_little_to_tune_on_is_said(swatches, described):
    with pytest.raises(InputError, match="at least 8 items, and these are of 3"):
        swatches.tune(described[:6])
    with pytest.raises(InputError, match="no item has the id 'x'"):
        swatches.tune([Description("red", "x")])


def test_descriptions_with_no_word_in_common_still_tune(swatches):
    report = swatches.tune([Description(chr(97 + n) * 4, f"s{n:02}") for n in range(10)])
    assert (report.items, report.validation_items) == (10, 3)


def test_a_damaged_tuning_says_how_to_recover(tuned):
    next(tuned.path.glob("tuned/*/wording.safetensors")).write_bytes(b"")
    with pytest.raises(LibraryError, match="tune --undo"):
        tuned.search("red")
    assert tuned.undo_tune()
    assert tuned.search("red").results


def test_deep_tuning_stays_in_the_library_and_covers_later_photos(swatches, mill, tmp_path):
    vectors = np.array(swatches._catalogue.features.vectors)
    assert swatches.tune(mill / "descriptions.csv", deep=True, minutes=1).improved
    moved = Library(shutil.move(swatches.path, tmp_path / "moved"))
    assert not np.allclose(moved._tuned.photos.vectors, vectors, atol=0.01)
    assert np.array_equal(moved._catalogue.features.vectors, vectors)
    moved.add(photo := save_swatch(tmp_path / "new.png", "dotted", SWATCH_DYES["blue"], 5), category="fabric")
    best = moved.search(like=photo).results[0]
    assert (best.id, best.score) == ("new", pytest.approx(1, abs=1e-3))
    run = modiste("search", "quillan", "--library", moved.path, python=["-X", "importtime"])
    assert (run.returncode, "| torch" in run.stderr.replace("  ", "")) == (0, False)


def test_the_command_reports_and_lists_what_it_skipped(swatches, mill, tmp_path):
    shutil.copy(mill / "descriptions.csv", table := tmp_path / "more.csv")
    with table.open("a", newline="") as file:
        csv.writer(file).writerow(["nobody", "red"])
    run = modiste("tune", table, "--json", "--library", swatches.path)
    (report,) = lines(run)
    assert (run.returncode, report["items"], "line 82: no item has the id 'nobody'" in run.stderr) == (1, 40, True)
    assert [modiste("tune", "--undo", "--library", swatches.path).returncode for _ in range(2)] == [0, 2]


def test_evaluation_sets_tuned_beside_untuned(tuned, mill):
    found = {(row.task, row.method): row for row in tuned.evaluate(mill / "descriptions.csv")}
    recall = {method: found["recall", method].measures["recall@10"].value for method in ("cosine", "untuned", "tuned")}
    assert recall["tuned"] > max(recall["cosine"], recall["untuned"])
    assert (found["recall", "tuned"].overlap, found["recall", "tuned"].questions) == (62, 80)
    assert (
        found["negation", "tuned"].measures["unwanted"].value < found["negation", "cosine"].measures["unwanted"].value
    )
    assert (
        found["captions", "tuned"].measures["keyword F1"].value
        > found["captions", "untuned"].measures["keyword F1"].value
    )
    for change in ("geometry", "light"):
        assert set(found[f"invariance to {change}", "tuned"].measures) == {"recall@1", "recall@5", "within", "between"}
