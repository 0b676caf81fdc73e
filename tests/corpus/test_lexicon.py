import csv
import gzip

import pytest
from test_cli import lines
from test_cli import modiste as run

import modiste
from modiste import Description
from modiste.errors import InputError
from modiste.language import parts_of_speech

TEXTS = ["A red and blue striped cotton, soft to the touch.", "Blue stripes, and it is soft.", "Gray wool, rough."]


@pytest.fixture
def vectors(tmp_path):
    words = "red blue gray stripe cotton wool soft rough touch snazzy".split()  # noqa: SIM905
    text = "10 10\n" + "".join(f"/c/en/{w} {' '.join(str(int(w == other)) for other in words)}\n" for w in words)
    (path := tmp_path / "vectors.txt.gz").write_bytes(gzip.compress((text + "/c/fr/rouge 1 2 3 4\n").encode()))
    return path


def analysed(descriptions, vectors, **options):
    return modiste.lexicon(descriptions, vectors=vectors, **{"parts_of_speech": False} | options)


def test_counts_and_structure(vectors):
    found = analysed([Description(text, item) for text, item in zip(TEXTS, "aab", strict=True)], vectors)
    counts, uses = found.counts, {use.attribute: use for use in found.attributes}
    assert (counts.written_tokens, counts.tokens, counts.types, counts.lemmas, counts.items) == (19, 12, 10, 9, 2)
    assert (uses["colour"].share, uses["colour"].rank_product, uses["touch"].ranks) == (1, 1, (0, 0, 2, 1))
    assert (found.agreement.within, found.agreement.between) == (pytest.approx(3 / 18**0.5, abs=1e-4), 0)
    assert found.vote.threshold == 0.8
    assert next(lemma for lemma in found.lemmas if lemma.lemma == "grey").place is not None


def test_one_describers_habit_is_not_prominent(vectors):
    """Ann and Bo take turns in the file. Only Ann says snazzy, as often as both together say wool."""
    rows = [("red snazzy", "ann"), ("red wool", "bo"), ("wool snazzy", "ann"), ("red blue", "bo")] * 10
    named = {e.lemma: e for e in analysed([Description(text, describer=who) for text, who in rows], vectors).lemmas}
    unnamed = {e.lemma: e for e in analysed([Description(text) for text, _ in rows], vectors).lemmas}
    assert named["snazzy"].frequency == named["wool"].frequency == 20
    assert (named["snazzy"].arf, unnamed["snazzy"].arf) == (10.5, 20)
    assert named["wool"].arf > 19


def test_the_command_writes_tables_and_a_page_and_keeps_edits(tmp_path, vectors):
    (table := tmp_path / "corpus.csv").write_text("Text;Worker\n" + "".join(f"{t};x\n" for t in TEXTS) + " ;x\n")
    (tmp_path / "own.toml").write_text('["=cmd <b>"]\nwords = "wool"')
    options = ["--out", tmp_path / "out", "--vectors", vectors, "--no-tags", "--vocabulary", tmp_path / "own.toml"]
    first = run("lexicon", table, *options, "--json")
    assert (first.returncode, "line 5: no description" in first.stderr) == (1, True)
    assert {e["lemma"]: (e["frequency"], e["attribute"]) for e in lines(first)}["stripe"] == (2, "pattern")
    with (tmp_path / "out" / "lemmas.csv").open(encoding="utf-8-sig") as file:
        assert {row["lemma"]: row["attribute"] for row in csv.DictReader(file)}["wool"] == "'=cmd <b>"
    page = (tmp_path / "out" / "lexicon.html").read_text(encoding="utf-8")
    assert (page.count("<img"), "<b>" in page) == (3, False)

    edited = tmp_path / "out" / "attributes.toml"
    edited.write_text(text := edited.read_text().replace('["touch"]', '["handle"]'))
    again = analysed(table, vectors, vocabulary=edited, out=tmp_path / "out")
    assert "handle" in [use.attribute for use in again.attributes]
    assert edited.read_text() == text


@pytest.mark.parametrize("text", ["red", "red red red", "snazzy", "zzzz qqqq"])
def test_the_smallest_corpus_has_a_page(tmp_path, vectors, text):
    assert analysed([Description(text)], vectors, out=tmp_path).lemmas[0].lemma in text
    assert (tmp_path / "lexicon.html").exists()


def test_bad_inputs_are_named(tmp_path, vectors):
    with pytest.raises(InputError, match="Nothing is left"):
        analysed([Description("this is a fabric")], vectors)
    (tmp_path / "bad.txt").write_text("red 1 2\nblue 1 2 3\n")
    with pytest.raises(InputError, match="of one length"):
        analysed([Description("red blue")], tmp_path / "bad.txt")


@pytest.mark.skipif(not parts_of_speech.can_tag(), reason=f"needs: {parts_of_speech.INSTALL}")
def test_parts_of_speech(vectors):
    found = analysed([Description("It is a soft cotton with stripes.")], vectors, parts_of_speech=True)
    assert {e.lemma: e.part_of_speech for e in found.lemmas} == {"soft": "ADJ", "cotton": "NOUN", "stripe": "NOUN"}
