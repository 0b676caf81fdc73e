import csv
import itertools
import os
import random
import shutil

import hypothesis
import pytest
from drawn import CLOTHS, DYES, OUTLINES, SWATCH_DYES, save_photo, save_swatch
from tiny_models import save_checkpoint

from modiste import Library

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test reads or writes the user's own cache or library. Workers share their exports."""
    for name in ("MODISTE_LIBRARY", "MODISTE_MODEL"):
        os.environ.pop(name, None)
    is_worker, own = "PYTEST_XDIST_WORKER" in os.environ, tmp_path_factory.getbasetemp()
    os.environ |= {"MODISTE_CACHE": str((own.parent if is_worker else own) / "cache"), "MODISTE_DEVICE": "cpu"}


@pytest.fixture(scope="session")
def tiny_siglip(tmp_path_factory):
    return save_checkpoint(tmp_path_factory.mktemp("siglip"), "siglip")


@pytest.fixture(scope="session")
def tiny_clip(tmp_path_factory):
    return save_checkpoint(tmp_path_factory.mktemp("clip"), "clip")


@pytest.fixture
def empty(tmp_path, tiny_siglip):
    return Library(tmp_path / "library", tiny_siglip)


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """Three shades of four colours in six categories, such as `top/red1`, and outfits that keep to one colour."""
    folder = tmp_path_factory.mktemp("shop")
    for category in OUTLINES:
        for name, dye in DYES.items():
            for shade in range(3):
                save_photo(
                    folder / "photos" / category / f"{name}{shade}.jpg", category, tuple(c + 5 * shade for c in dye)
                )
    chance = random.Random(0)
    with (folder / "outfits.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["outfit", "item", "date"])
        for number in range(120):
            colour, slots = chance.choice(list(DYES)), ["one-piece"] if number % 4 == 0 else ["top", "bottom"]
            slots += ["shoes", "bag", *["outerwear"] * (number % 5 == 0)]
            table.writerows([number, f"{slot}/{colour}{chance.randrange(3)}", 2023 + number % 2] for slot in slots)
    return folder


@pytest.fixture(scope="session")
def stocked_original(tmp_path_factory, shop, tiny_siglip):
    library = Library(tmp_path_factory.mktemp("stocked") / "library", tiny_siglip)
    library.add(shop / "photos")
    return library


@pytest.fixture(scope="session")
def learned_original(tmp_path_factory, shop, stocked_original):
    library = Library(shutil.copytree(stocked_original.path, tmp_path_factory.mktemp("learned") / "library"))
    library.learn(shop / "outfits.csv")
    library.learn(method="paper", minutes=0.1)
    return library


@pytest.fixture
def stocked(tmp_path, stocked_original):
    """The shop's items, in a copy that a test may change."""
    return Library(shutil.copytree(stocked_original.path, tmp_path / "stocked"))


@pytest.fixture
def learned(tmp_path, learned_original):
    """The same, with the shop's outfits learned."""
    networks = shutil.ignore_patterns("networks")  # Large, and needed only to train further.
    return Library(shutil.copytree(learned_original.path, tmp_path / "learned", ignore=networks))


@pytest.fixture(scope="session", params=["default", "paper"])
def method(request):
    """Both methods must pass every test that asks for this."""
    return request.param


@pytest.fixture(scope="session")
def mill(tmp_path_factory):
    """Forty swatches whose ids say nothing, and descriptions that use a made-up word for each dye."""
    folder = tmp_path_factory.mktemp("mill")
    made_up = dict(zip(SWATCH_DYES, ("zorbic", "quillan", "vexmor", "plindle", "drathy"), strict=True))
    kinds = itertools.product((2.0, 3.5), CLOTHS, SWATCH_DYES)
    with (folder / "descriptions.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["item", "description"])
        for number, (pitch, pattern, dye) in enumerate(kinds):
            save_swatch(folder / "fabrics" / f"s{number:02}.png", pattern, SWATCH_DYES[dye], pitch)
            table.writerows([f"s{number:02}", text] for text in (f"{made_up[dye]} {pattern}", f"{dye} {made_up[dye]}"))
    return folder


@pytest.fixture(scope="session")
def swatches_original(tmp_path_factory, mill, tiny_siglip):
    library = Library(tmp_path_factory.mktemp("swatches") / "library", tiny_siglip)
    library.add(mill / "fabrics")
    return library


@pytest.fixture
def swatches(tmp_path, swatches_original):
    """`s00` is red and striped. The dye turns with each number, and the pattern with each five."""
    return Library(shutil.copytree(swatches_original.path, tmp_path / "swatches"))
