import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from drawn import save_photo
from hypothesis import given
from hypothesis import strategies as st

from modiste import Library
from modiste.errors import LibraryError
from modiste.store.growing_array import read_rows, write_rows


@given(st.lists(st.tuples(st.integers(1, 40), st.booleans()), min_size=1, max_size=6))
def test_rows_that_never_committed_are_written_over(tmp_path_factory, writes):
    path, kept = tmp_path_factory.mktemp("array") / "rows.npy", np.empty((0, 3), np.float32)
    for number, (count, commits) in enumerate([*writes, (1, True)]):
        rows = np.full((count, 3), number, np.float32)
        write_rows(path, len(kept), rows)
        kept = np.vstack([kept, rows]) if commits else kept
    np.testing.assert_array_equal(read_rows(path, len(kept)), kept)
    np.testing.assert_array_equal(np.load(path), kept)


def test_a_newer_format_is_refused_by_name(stocked):
    with closing(sqlite3.connect(stocked.path / "library.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(LibraryError, match="has format 99"):
        stocked.items()


def test_damage_is_named(stocked):
    (stocked.path / "arrays" / "vectors.npy").write_bytes(b"")
    with pytest.raises(LibraryError, match=r"vectors\.npy is missing or damaged"):
        stocked.search("red")
    (stocked.path / "library.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(LibraryError, match="cannot be used"):
        stocked.items()


def test_reading_creates_nothing(tmp_path):
    with pytest.raises(LibraryError, match="no library at"):
        Library(tmp_path / "absent").items()
    assert not (tmp_path / "absent").exists()


def test_a_library_works_when_moved_and_its_photos_are_gone(empty, tmp_path):
    empty.add(save_photo(tmp_path / "photos" / "a.jpg"), category="top")
    shutil.rmtree(tmp_path / "photos")
    moved = Library(empty.path.rename(tmp_path / "else where?#"))
    assert moved.search("red").results[0].id == "a"
    assert moved.picture("a").size == (180, 240)
    assert moved.edit("a", category="fabric")[0].colours[0].name != "red"


def test_a_killed_add_keeps_its_work_and_carries_on(empty, tmp_path, tiny_siglip):
    for number in range(600):
        save_photo(tmp_path / "tops" / f"{number:03}.jpg", colour=(number % 200, number // 200 * 40, 90))
    command = [
        sys.executable,
        "-m",
        "modiste",
        "add",
        tmp_path / "tops",
        "--library",
        empty.path,
        "--model",
        tiny_siglip,
    ]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not ((empty.path / "arrays").exists() and empty.items()):
            time.sleep(0.01)
        process.kill()
    done = len(empty.items())
    report = empty.add(tmp_path / "tops")
    assert done > 0
    assert (report.unchanged, report.added) == (done, 600 - done)
    for id in ("000", "599"):
        assert empty.search(like=tmp_path / "tops" / f"{id}.jpg", top=1).results[0].score == pytest.approx(1, abs=1e-4)
