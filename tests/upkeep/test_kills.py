"""Real processes, killed or starved of disk."""

import subprocess
import sys
import time

import pytest
from drawn import save_photo
from test_cli import modiste

from modiste import Library


def started(*arguments, **options):
    command = [sys.executable, "-m", "modiste", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_for(condition, process):
    while process.poll() is None and not condition():
        time.sleep(0.005)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many") / "tops"
    for number in range(400):
        save_photo(folder / f"{number:03}.jpg", colour=(number % 200, number // 200 * 40, 90))
    return folder


@pytest.mark.parametrize(("command", "sign"), [("learn", "learned/recoloured*"), ("tune", "tuned/examples*")])
def test_a_killed_job_leaves_a_sound_library_and_carries_on(stocked, swatches, shop, mill, command, sign):
    library, source = (stocked, shop / "outfits.csv") if command == "learn" else (swatches, mill / "descriptions.csv")
    items = library.items()
    with started(command, source, "--library", library.path) as process:
        wait_for(lambda: any(library.path.glob(sign)), process)
        process.kill()
    assert process.returncode != 0
    assert (library.items(), library.check().lost, len(library.search("red").results)) == (items, (), 10)
    assert modiste(command, source, "--library", library.path).returncode == 0
    assert library.learn().trained is False if command == "learn" else library.undo_tune()


def test_readers_edits_and_verdicts_work_during_a_job_and_a_second_job_waits(stocked, many):
    with stocked._folder.job("add"), started("add", many, "--library", stocked.path) as waiting:
        assert "Waiting for another `add`" in waiting.stderr.readline()
        waiting.kill()
    with started("add", many, "--library", stocked.path) as process:
        edits = 0
        while process.poll() is None:
            stocked.edit("top/red0", price=(edits := edits + 1))
            stocked.approve(["top/red0", "bottom/red0"])
            assert stocked.search("red").results
    assert (process.returncode, len(stocked.items()), stocked.items("top/red0")[0].price) == (0, 472, edits)


@pytest.mark.parametrize("spare", [0, 300_000, 2_000_000])
def test_a_full_disk_is_a_message_and_loses_nothing(stocked, many, spare):
    resource = pytest.importorskip("resource")
    limit = (stocked.path / "library.sqlite").stat().st_size + spare
    with started(
        "add",
        many,
        "--library",
        stocked.path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    ) as process:
        errors = process.stderr.read()
    assert (process.returncode, "Traceback" in errors) == (2, False)
    library = Library(stocked.path)
    kept = len(library.items()) - 72
    assert (library.check().rebuilt, library.add(many).added) == ((), 400 - kept)


@pytest.mark.parametrize("command", ["learn", "tune"])
def test_a_full_disk_keeps_the_model_that_was_there(stocked, swatches, shop, mill, command):
    resource = pytest.importorskip("resource")
    library, source = (stocked, shop / "outfits.csv") if command == "learn" else (swatches, mill / "descriptions.csv")
    before = library.search("red")
    arguments = (command, source, "--library", library.path)
    with started(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))) as process:
        errors = process.stderr.read()
    assert (process.returncode, "Traceback" in errors) == (2, False)
    assert (library.check().lost, library.search("red")) == ((), before)
