import json
from collections import Counter

import pytest
from test_cli import lines, modiste

from modiste import scale
from modiste.errors import InputError, NotFoundError, NotLearnedError, OutOfTurnError
from modiste.evaluation import contenders

ARMS = ["random", "cosine", "default"]


@pytest.fixture
def study(stocked):
    return stocked.start_pairwise_study("spring", methods=ARMS, count=4)


def answer_all(library, link, choose):
    task = library.task(link)
    while (step := task.step()).number:
        task.vote(step.number, choose(step.number))
    return step


def looks_of(library):
    with library._folder.reading() as db:
        rows = db.execute("SELECT around, method, pieces FROM study_looks").fetchall()

    return {(around, method): [piece[0] for piece in json.loads(pieces)] for around, method, pieces in rows}


def test_each_pair_is_shown_twice_once_on_each_side_in_a_private_order(stocked, study):
    for person in study.invite(["p1", "p2"]):
        assert answer_all(stocked, person.link, lambda _: "left").stage == "finished"
    first, second = ([(v.around, v.a, v.b) for v in study.votes() if v.participant == name] for name in ("p1", "p2"))
    assert len(first) == len(set(first)) == 4 * 3 * 2
    assert set(first[12:]) == {(around, b, a) for around, a, b in first[:12]}
    assert first != second
    assert {own.score for own in study.scale().scores} == {0}  # A habit of pressing left favours nobody.


def test_results_equal_those_of_the_exported_file(stocked, study, tmp_path):
    answer_all(stocked, study.invite("p1")[0].link, lambda number: ("left", "right", "tie", "left")[number % 4])
    for suffix in ("csv", "xlsx", "jsonl"):
        assert study.export(tmp_path / f"votes.{suffix}").count == 24
        read = {own.method: (own.score, own.low) for own in scale(tmp_path / f"votes.{suffix}").scores}
        assert read == {own.method: (own.score, own.low) for own in study.scale().scores}
    assert study.scale().observations == 4


def test_a_participant_resumes_may_mend_the_last_answer_and_cannot_skip(stocked, study):
    link = study.invite("p1")[0].link
    for number in (1, 2):
        stocked.task(link).vote(number, "left")
    assert stocked.task(link).vote(2, "tie").number == 3
    for number in (1, 4):
        with pytest.raises(OutOfTurnError):
            stocked.task(link).vote(number, "right")
    assert [vote.winner == "tie" for vote in study.votes()] == [False, True]


def test_closing_revoking_and_deleting(stocked, study):
    link = study.invite("p1")[0].link
    stocked.task(link).vote(1, "left")
    study.close()
    with pytest.raises(OutOfTurnError, match="closed"):
        stocked.task(link).vote(2, "left")
    study.close(undo=True)
    study.revoke("P1")
    with pytest.raises(NotFoundError):
        stocked.task(link)
    assert stocked.task(study.invite("p1")[0].link).step().number == 2
    with pytest.raises(OutOfTurnError, match="1 answer"):
        study.delete()
    study.delete(answers=True)
    assert stocked.studies() == []


def test_a_study_outlasts_its_items(stocked, study):
    task = stocked.task(study.invite("p1")[0].link)
    before = task.picture(1, "left")
    stocked.remove([item.id for item in stocked.items()])
    assert task.picture(1, "left") == before


def test_every_arm_fills_the_originals_slots_and_none_has_learned_it(learned, monkeypatch):
    seen, completer = [], contenders.Contenders.completer
    monkeypatch.setattr(contenders.Contenders, "completer", lambda own, name: seen.append(own) or completer(own, name))
    learned.start_pairwise_study("s", methods=["popularity", "paper", "paper-without-likes", "original"], count=6)
    looks = looks_of(learned)
    for (around, _), look in looks.items():
        assert around in look
        assert Counter(id.split("/")[0] for id in look) == Counter(id.split("/")[0] for id in looks[around, "original"])
    assert len({around.split("/")[0] for around, _ in looks}) == 6
    assert all(own.afresh and len(own.history.outfits) <= 120 - 6 for own in seen)


def test_what_cannot_be_studied_says_why(stocked, study):
    with pytest.raises(InputError, match="already"):
        stocked.start_pairwise_study("Spring")
    with pytest.raises(InputError, match="two or more"):
        stocked.start_pairwise_study("s", methods=["default"])
    with pytest.raises(InputError, match="stored outfits"):
        stocked.start_pairwise_study("s", methods=["default", "original"])
    with pytest.raises(NotLearnedError, match="paper cannot take part"):
        stocked.start_pairwise_study("s", methods=["default", "paper"])


def test_the_commands(stocked, monkeypatch):
    monkeypatch.setenv("MODISTE_LIBRARY", str(stocked.path))
    assert lines(modiste("study", "pairs", "s", "--with", "top/red0", "--json"))[0]["methods"] == ARMS
    answer_all(stocked, lines(modiste("study", "invite", "s", "p1", "--json"))[0]["link"], lambda _: "tie")
    assert "6 of 6" in modiste("study", "status", "s").stdout
    assert [line["score"] for line in lines(modiste("study", "scale", "s", "--json"))] == [0, 0, 0]
    assert "neither a file nor a study" in modiste("study", "scale", "votes.csv").stderr
