from dataclasses import replace

import numpy as np
import pytest
from test_cli import lines, modiste
from tiny_models import save_generator

from modiste import Category, Colour
from modiste.captions.fibres import stated_fibre
from modiste.captions.generated import finished
from modiste.captions.measured import Subject, write
from modiste.errors import ModelError
from modiste.language.vocabulary import shipped
from modiste.search.findings import Finding

NAVY = Subject(Category.FABRIC, "swatch", [Colour("#1a2140", "navy", 1.0)], None)
PALETTE = np.array([[15.0, 5, -15, 1]])
FOUND = [
    Finding("soft", "touch", "soft", 0.9),
    Finding("wool", "fabric type", "wool", 0.8),
    Finding("stripe", "pattern", "stripes", 0.7),
    Finding("blue", "colour", "blue", 0.6),
]


def test_a_caption_goes_from_colour_to_lightness_to_pattern_and_hedges_its_fibre():
    assert write(NAVY, FOUND, PALETTE, shipped()) == (
        "This fabric is blue (navy). It is dark in tone. It has stripes. It looks like wool. The surface looks soft.",
        ("soft", "wool", "stripe", "blue", "dark", "navy"),
    )


def test_a_stated_fibre_wins():
    caption, keywords = write(
        NAVY._replace(category=Category.BOTTOM, type="Jeans", fibre="98% cotton"), FOUND, PALETTE, shipped()
    )
    assert caption.startswith("These jeans are blue")
    assert "They are made of 98% cotton." in caption
    assert ("wool" in caption, "wool" in keywords, "cotton" in keywords) == (False, False, True)


@pytest.mark.parametrize(
    ("title", "columns", "fibre"),
    [
        ("Linen shirt", {}, "linen"),
        ("Linen shirt", {"Fiber content": "80% WO 20% PA."}, "80% WO 20% PA"),
        ("Wool and silk twill", {"Fabric": "TRICOT"}, "wool and silk"),
        ("Faux fur coat", {}, "faux fur"),
        ("Linen-look shirt", {}, None),
        ("Cotton Candy stripe", {}, None),
        ("Leather-free boots", {}, None),
        ("Stone trousers", {"Care": "like wool"}, None),
    ],
)
def test_what_the_catalogue_says_of_fibre(swatches_original, title, columns, fibre):
    assert stated_fibre(replace(swatches_original.items("s00")[0], title=title, columns=columns), shipped()) == fibre


@pytest.mark.parametrize(
    ("text", "fibre", "caption"),
    [
        ("It is made of 100% cotton. It is used for", None, "It is made of cotton-like material."),
        ("soft, pure Silk, wool", "wool", "Soft, Silk-like, wool. It is made of wool."),
        ("a silky, leather-like cloth.", None, "A silky, leather-like cloth."),
    ],
)
def test_a_generated_caption_invents_no_fibre(text, fibre, caption):
    assert finished(text, fibre, shipped()) == caption


def test_every_colour_named_is_in_the_palette(swatches):
    dyes = ("red", "blue", "green", "yellow", "black")
    for number, caption in enumerate(swatches.describe()):
        assert set(caption.keywords) & set(dyes) <= {dyes[number % 5]}
    assert [caption.keywords.count("blue") for caption in swatches.describe(["s16", "s36"])] == [1, 1]


def test_an_edit_survives_everything(swatches, mill):
    swatches.edit("s00", caption="My own words: ticking, not shiny.")
    swatches.add(mill / "fabrics", replace=True)
    swatches.tune(mill / "descriptions.csv")
    swatches.remove("s00")
    swatches.remove("s00", undo=True)
    (caption,) = swatches.describe("s00")
    assert (caption.caption, caption.source) == ("My own words: ticking, not shiny.", "edited")
    assert caption.keywords == ("word", "ticking")


def test_a_photo_outside_is_described_as_its_twin_inside(swatches, mill):
    inside, outside = swatches.describe(["s16", mill / "fabrics" / "s16.png"])
    assert "blue" in set(inside.keywords) & set(outside.keywords)


@pytest.mark.parametrize("family", ["idefics3", "blip"])
def test_a_generative_model_writes_and_learns(swatches, mill, tmp_path, family):
    model = save_generator(tmp_path / family, family)
    swatches.edit("s01", caption="Mine.")
    before, mine = swatches.describe(["s00", "s01"], model=model)
    assert (before.source, mine.caption) == (str(model), "Mine.")
    report = swatches.tune(mill / "descriptions.csv", model=model, minutes=1)
    assert report.improved == ("captioner",)
    assert report.after["loss"] < report.before["loss"]
    again = swatches.tune(mill / "descriptions.csv", model=model, minutes=1)
    assert (again.improved, again.before["loss"]) == ((), pytest.approx(report.after["loss"], abs=0.01))
    assert swatches.describe("s00", model=model)[0].source == str(model)
    swatches.undo_tune()
    assert swatches.describe("s00", model=model) == [before]


def test_a_model_that_cannot_write_is_named(swatches, tiny_siglip):
    with pytest.raises(ModelError, match="cannot be loaded as a model that writes"):
        swatches.describe("s00", model=tiny_siglip)


def test_the_command(swatches):
    assert modiste("edit", "s01", "--caption", "Mine.", "--library", swatches.path).returncode == 0
    first, second = lines(modiste("describe", "s15", "s01", "--json", "--library", swatches.path))
    assert (first["id"], "red" in first["keywords"], second["caption"]) == ("s15", True, "Mine.")
