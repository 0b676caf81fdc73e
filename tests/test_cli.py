import json
import subprocess
import sys

import pytest
from drawn import save_photo


def modiste(*arguments, python=()):
    command = [sys.executable, *python, "-m", "modiste", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def lines(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_json_lines_have_the_promised_fields(learned, monkeypatch):
    monkeypatch.setenv("MODISTE_LIBRARY", str(learned.path))
    (item,) = lines(modiste("items", "top/red0", "--json"))
    assert (item["id"], item["category"], item["in_stock"], item["price"]) == ("top/red0", "top", True, None)
    assert set(item["colours"][0]) == {"hex", "name", "share"}
    looks = lines(modiste("compose", "--with", "top/red0", "--count", 2, "--json"))
    assert [set(look["parts"]) for look in looks] == [{"graph", "colour", "shape", "texture"}] * 2
    (scored,) = lines(modiste("score", *looks[0]["items"], "--json"))
    assert (scored["score"], scored["percentile"]) == (looks[0]["score"], looks[0]["percentile"])
    (ranking,) = lines(modiste("search", "red wool", "--top", 3, "--json"))
    assert ranking["query"] == "red wool"
    assert [set(match) for match in ranking["results"]] == [{"id", "score", "weak"}] * 3


def test_lines_that_cannot_be_scored_stay_in_place(learned, tmp_path):
    (tmp_path / "looks.jsonl").write_text('{"items": ["top/red0", "nope"]}\n{\n{"items": ["top/red0", "bag/red0"]}\n')
    run = modiste("--library", learned.path, "score", "--outfits", tmp_path / "looks.jsonl", "--json")
    assert [line["score"] is None for line in lines(run)] == [True, True, False]
    assert "'nope'" in lines(run)[0]["error"]
    assert run.returncode == 1


def test_skipped_inputs_exit_with_one(stocked, tmp_path):
    save_photo(tmp_path / "new" / "good.jpg")
    (tmp_path / "new" / "bad.jpg").write_text("not a photo")
    run = modiste("add", tmp_path / "new", "--library", stocked.path, "--json")
    assert (run.returncode, lines(run)[0]["added"]) == (1, 1)
    assert "bad.jpg: not a photo" in run.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["add", "missing.csv"],
        ["items", "nope"],
        ["items", "\udcff"],
        ["edit", "top/red0"],
        ["score", "top/red0"],
        ["search"],
        ["compose", "--count", 0],
        ["compose", "--out", "x.pdf"],
        ["learn", "missing.csv"],
        ["search", "x", "--category", "widget"],
    ],
)
def test_a_mistake_is_one_message_and_status_two(learned_original, arguments):
    run = modiste(*arguments, "--library", learned_original.path, "--json")
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith("Error: ")
    assert run.stderr.count("\n") == 1


def test_the_other_outfit_commands_run(learned, tmp_path, monkeypatch):
    monkeypatch.setenv("MODISTE_LIBRARY", str(learned.path))
    assert lines(modiste("reject", "top/red0", "bag/blue0", "--json"))[0]["verdict"] == "rejected"
    assert [batch["outfits"] for batch in lines(modiste("batches", "--json"))] == [120, 1]
    assert modiste("trends").stdout.startswith("2023: 60 outfits")
    assert "recall@50" in modiste("evaluate", "--method", "cosine").stdout
    assert len(lines(modiste("compose", "--all", "--without", "blue", "--json"))) == 54
    assert "shoes/green" in modiste("compose", "--want", "shoes: green", "--slots", "top,shoes", "--explain").stdout
    assert len(lines(modiste("clusters", "--category", "bag", "--count", 1, "--out", tmp_path, "--json"))) == 3
    assert modiste("export", "--taste", tmp_path / "taste.safetensors").returncode == 0


def test_edit_and_remove(stocked):
    assert (
        "sold out" in modiste("edit", "top/red0", "--sold-out", "--title", "A\x1b[2J", "--library", stocked.path).stdout
    )
    assert "\x1b" not in modiste("items", "--library", stocked.path).stdout
    assert modiste("remove", "top/red0", "--library", stocked.path).stdout == "1 item removed.\n"


@pytest.mark.parametrize(
    "arguments", [["search", "red"], ["compose"], ["compose", "--method", "paper"], ["score", "top/red0", "bag/red1"]]
)
def test_answering_never_imports_the_slow_libraries(learned_original, arguments):
    run = modiste(*arguments, "--library", learned_original.path, python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert "numpy" in imported
    assert not imported & {"torch", "transformers", "cv2"}
