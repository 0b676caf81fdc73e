"""The default checkpoint, on the demo's wardrobe."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from test_cli import modiste

from modiste import Library
from modiste.demo.designs import designs
from modiste.demo.lookbook import run_demo
from modiste.encoders import checkpoints
from modiste.encoders.encoder import Encoder
from modiste.encoders.spec import DEFAULT_MODEL, Checkpoint
from modiste.errors import InputError

pytestmark = pytest.mark.real_model
ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return run_demo(tmp_path_factory.mktemp("home") / "modiste-demo").parent


def test_the_lookbook_says_that_it_is_synthetic(demo):
    page = (demo / "lookbook.html").read_text(encoding="utf-8")
    assert "synthetic" in page
    assert page.count('class="board"') == 12


def test_the_demo_leaves_a_real_library_alone(stocked, tmp_path):
    with pytest.raises(InputError, match="not from the demo"):
        run_demo(tmp_path / "demo", library=stocked.path)


@pytest.mark.parametrize("word", ["tartan", "gingham", "houndstooth", "cable", "pleated"])
def test_search_finds_cloth_by_name(demo, word):
    query = "cable knit" if word == "cable" else word
    assert [word in match.id for match in Library(demo / "library").search(query, top=3).results] == [True] * 3


def test_wishes_and_exclusions_speak_the_same_language(demo, caplog):
    library, cloth = Library(demo / "library"), {design.id: design.weave for design in designs()}
    for look in library.compose(want="top: no stripes, not black", without="checks", count=8):
        (top,) = library.items(look.items, category="top")
        assert cloth[top.id] not in ("breton", "stripe")
        assert top.colours[0].name != "black"
        assert "gingham" not in map(cloth.get, look.items)
    assert not caplog.records
    (look,) = library.compose(want=["bottom: tartan", "shoes: paisley"], count=1)
    assert "a tartan check" in look.explanation.textures[next(id for id in look.items if cloth[id] == "tartan")]
    assert "Nothing under shoes is clearly 'paisley'" in caplog.text


def test_categories_are_guessed_from_photos_alone(demo, tmp_path):
    library = Library(tmp_path / "library")
    library.add(demo / "wardrobe" / "photos")
    guessed = {item.id: item.category for item in library.items()}
    assert np.mean([guessed[design.id] == design.category for design in designs()]) > 0.9


def test_a_product_with_nobody_in_it_is_masked_whole(demo):
    library = Library(demo / "library")
    for item in library.items([design.id for design in designs()]):
        photo, mask = (np.asarray(library.picture(item.id, kind)) for kind in ("working", "mask"))
        unlike_the_backdrop = np.abs(photo - photo[:, :1].astype(int)).max(axis=2) > 80
        assert (unlike_the_backdrop & (mask == 0)).sum() < 0.1 * (mask > 0).sum(), item.id


def test_fewer_tokens_at_eight_bits_stay_close_to_the_whole_photo(demo):
    encoder, model = Encoder(Checkpoint(DEFAULT_MODEL)), checkpoints.load(Checkpoint(DEFAULT_MODEL)).model
    photos = [Image.open(path) for path in sorted((demo / "wardrobe" / "photos").iterdir())[::12]]
    pixels = torch.tensor(np.stack([photo.resize((224, 224)) for photo in photos])).permute(0, 3, 1, 2) / 127.5 - 1
    exact = torch.nn.functional.normalize(model.get_image_features(pixels).pooler_output).numpy()
    cosines = [encoder.see(photo).vector @ vector for photo, vector in zip(photos, exact, strict=True)]
    assert np.mean(cosines) > 0.96
    assert min(cosines) > 0.92


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))], ids=lambda page: page.stem
)
def test_the_examples_of_the_readme_and_each_guide_run(demo, monkeypatch, page):
    monkeypatch.chdir(demo.parent)
    monkeypatch.setenv("MODISTE_LIBRARY", f"library-{page.stem}")
    commands = re.findall(r"^modiste (?!serve)(.+)$", text := page.read_text(encoding="utf-8"), re.MULTILINE)
    assert len(commands) >= 4
    if "wardrobe/outfits.csv" in text:  # The demo has taken these steps from nothing, and they are slow.
        shutil.copytree(demo / "library", f"library-{page.stem}")
    for command in commands:
        run = modiste(*shlex.split(command, comments=True))
        assert run.returncode == 0, f"{command}: {run.stderr}"
    for script in re.findall(r"```python\n(.+?)```", text, re.DOTALL):
        exec(script, {})
