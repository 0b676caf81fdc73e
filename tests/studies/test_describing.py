import itertools

import pytest
from served import prose
from test_cli import lines, modiste

from modiste.errors import InputError, OutOfTurnError
from modiste.studies.protocol import Audits, after_random_audits, passes_qualification

NUMBERS = itertools.count()


@pytest.mark.parametrize(
    ("count", "rejected", "ratings", "standing"),
    [
        (39, 0, 195, "auditing"),
        (40, 0, 200, "accepted"),
        (39, 39, 39, "auditing"),
        (40, 40, 40, "rejected"),
        (40, 3, 160, "accepted"),  # 7.5%
        (40, 4, 160, "auditing"),  # Exactly 10% is not under it.
        (41, 4, 164, "accepted"),  # 9.8%
        (40, 0, 126, "accepted"),  # Exactly 3.15.
        (40, 0, 125, "auditing"),
        (60, 5, 189, "accepted"),
        (1000, 99, 3149, "auditing"),
        (40, 14, 40, "auditing"),  # Exactly 35% is not over it, whatever the ratings.
        (40, 15, 200, "rejected"),
        (60, 21, 60, "auditing"),
        (57, 20, 200, "rejected"),  # 35.1%
    ],
)
def test_the_protocol_at_each_boundary(count, rejected, ratings, standing):
    assert after_random_audits(Audits(count, rejected, ratings)) == standing


@pytest.mark.parametrize(
    ("audits", "passed"), [((9, 0, 45), None), ((10, 2, 30), True), ((10, 3, 50), False), ((10, 0, 29), False)]
)
def test_the_qualification_at_each_boundary(audits, passed):
    assert passes_qualification(Audits(*audits), 10) is passed


def joined(library, study, name):
    task = library.task(study.invite(name)[0].link)
    assert task.step().stage == "guidelines"
    task.begin()
    return task


def write(task, count):
    for _ in range(count):
        step = task.describe(task.step().number, prose(next(NUMBERS)))
    return step


def test_a_describer_qualifies_by_audit_and_resumes_on_the_same_fabric(swatches):
    study = swatches.start_description_study("cloth", qualification=2)
    good, bad = (joined(swatches, study, name) for name in ("good", "bad"))
    assert good.picture(1) == bad.picture(1)
    assert (len(good.step().close_ups), write(good, 2).stage, write(bad, 2).stage) == (3, "waiting", "waiting")
    while entry := study.next_audit():
        assert study.next_audit() == entry
        study.audit(entry.id, "accepted" if entry.describer == "good" else "generic", 3)
    assert (good.step().stage, bad.step().stage) == ("working", "finished")
    assert good.step() == good.step()
    study.qualify("bad")
    assert (bad.step().stage, good.picture(3) != bad.picture(3)) == ("working", True)


@pytest.mark.parametrize(
    ("rejections", "standing", "statuses"),
    [
        (3, "accepted", (42, 3, 0)),
        (4, "auditing", (36, 4, 5)),
        (14, "auditing", (26, 14, 5)),
        (15, "rejected", (25, 20, 0)),
    ],
)
def test_forty_random_audits_decide_the_rest(stocked, rejections, standing, statuses):
    study = stocked.start_description_study("all", qualification=0)
    task = joined(stocked, study, "p")
    write(task, 45)
    for number in range(40):
        assert study.participants()[0].standing == "auditing"
        study.audit(study.next_audit().id, "wrong" if number < rejections else "accepted", 4)
    found = [entry.status for entry in study.entries()]
    assert (study.participants()[0].standing, tuple(map(found.count, ("accepted", "rejected", "pending")))) == (
        standing,
        statuses,
    )
    assert (study.next_audit() is None, task.step().stage == "finished") == (
        standing != "auditing",
        standing == "rejected",
    )
    assert len(study.descriptions()) == statuses[0]
    assert [entry.id for entry in study.entries() if entry.verdict] != [entry.id for entry in study.entries()[:40]]


def test_audits_that_the_owner_picked_decide_nothing_else(stocked):
    study = stocked.start_description_study("all", qualification=0)
    write(joined(stocked, study, "p"), 41)
    for entry in study.entries()[:40]:
        study.audit(entry.id, "accepted", 5)
    assert (study.participants()[0].standing, study.entries()[-1].status) == ("auditing", "pending")


def test_copies_and_wrong_lengths_are_turned_back(swatches):
    study = swatches.start_description_study("cloth", qualification=0)
    first, second = (joined(swatches, study, name) for name in ("a", "b"))
    text, guidelines = prose("own"), first.step().guidelines
    assert first.describe(1, text) == first.describe(1, text)
    for task, attempt, reason in [
        (first, prose("short", 19), "This has 19"),
        (first, prose("long", 101), "This has 101"),
        (first, "red cloth " * 12, "over and over"),
        (first, text.replace("blue", "pink", 1), "repeats an earlier"),
        (first, f"{text} {prose('padding')}", "repeats an earlier"),
        (second, f"{text.upper()}!", "repeats an earlier"),
        (second, guidelines.examples[0].text, "from the guidelines"),
        (second, f"{prose('own words')} {guidelines.do[1]}", "from the guidelines"),
    ]:
        with pytest.raises(InputError, match=reason):
            task.describe(task.step().number, attempt)
    assert [(person.answered, person.refusals) for person in study.participants()] == [(1, 2), (0, 3)]
    assert (first.describe(2, prose("least", 20)).answered, first.describe(3, prose("most", 100)).answered) == (2, 3)
    with pytest.raises(OutOfTurnError):
        first.describe(1, prose("rewritten"))


def test_each_fabric_gets_its_share_and_a_rejected_one_is_asked_for_again(swatches):
    study = swatches.start_description_study("few", where="id=s00|s01|s02", per_item=1, qualification=0)
    first, second = (joined(swatches, study, name) for name in ("a", "b"))
    write(first, 2)
    assert (write(second, 1).stage, len({entry.item for entry in study.entries()})) == ("finished", 3)
    rejected = study.audit(study.entries()[0].id, "wrong", 1)
    write(second, 1)
    assert study.entries()[-1].item == rejected.item


def test_own_guidelines_replace_the_shipped_ones(swatches, tmp_path):
    (path := tmp_path / "own.toml").write_text('introduction = "Be brief."\nfewest_words = 3')
    task = joined(swatches, swatches.start_description_study("cloth", guidelines=path), "p")
    assert (task.step().guidelines.introduction, task.describe(1, "soft red stripes").answered) == ("Be brief.", 1)
    path.write_text('do = "everything"')
    with pytest.raises(InputError, match="do: input should be"):
        swatches.start_description_study("other", guidelines=path)


def test_accepted_descriptions_feed_tune_and_export(swatches, tmp_path, monkeypatch):
    monkeypatch.setenv("MODISTE_LIBRARY", str(swatches.path))
    assert lines(modiste("study", "descriptions", "cloth", "--qualification", 0, "--json"))[0]["items"] == 40
    study = swatches.study("cloth")
    write(joined(swatches, study, "p"), 32)
    assert "No description has been accepted" in modiste("tune", "--study", "cloth").stderr
    (drawn,) = lines(modiste("study", "audit", "cloth", "--json"))
    assert lines(modiste("study", "audit", "cloth", drawn["id"], "Wrong", 1, "--json"))[0]["id"] != drawn["id"]
    while entry := study.next_audit():
        study.audit(entry.id, "accepted", 4)
    assert lines(modiste("tune", "--study", "cloth", "--json"))[0]["descriptions"] == 31
    assert swatches.tune(study.export(tmp_path / "accepted.csv").path).descriptions == 31
