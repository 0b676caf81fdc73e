import pytest
from test_cli import lines, modiste

from modiste.errors import InputError


def test_a_hidden_look_never_returns_and_teaches_nothing(learned):
    (look,) = learned.compose("top/red0", count=1)
    learned.hide(look.items)
    assert learned.learn().trained is False
    assert set(look.items) not in [set(other.items) for other in learned.compose("top/red0", count=8)]
    learned.judge(look.items, None)
    assert (learned.compose("top/red0", count=1), learned.verdicts()) == ([look], [])


def test_a_verdict_replaces_the_last_and_can_be_taken_back(stocked):
    look = ["top/red0", "bottom/red0"]
    for verdict in ("approved", "hidden", "rejected", "rejected", "approved"):
        stocked.judge(look, verdict)
        assert [(own.items, own.verdict) for own in stocked.verdicts()] == [(tuple(sorted(look)), verdict)]
        assert [batch.outfits for batch in stocked.batches()] == [1] * (verdict != "hidden")
    stocked.judge(look[::-1], None)
    with pytest.raises(InputError, match="no verdict"):
        stocked.judge(look, None)


def test_swaps_are_ranked_by_the_score_that_they_give_and_obey_the_conditions(learned, method):
    look = ["top/red0", "bottom/red0", "shoes/blue0"]
    learned.edit("shoes/red1", in_stock=False)
    learned.reject([*look[:2], "shoes/red2"])
    swaps = learned.swap(look, "shoes/blue0", count=50, method=method, without="green")
    assert {swap.item for swap in swaps} == {
        f"shoes/{name}" for name in ("red0", "blue1", "blue2", "black0", "black1", "black2")
    }
    scores = [learned.score([*look[:2], swap.item], method=method).score for swap in swaps]
    assert [swap.score for swap in swaps] == pytest.approx(sorted(scores, reverse=True), abs=1e-3)
    assert [swap.score for swap in swaps] == pytest.approx(scores, abs=1e-3)


def test_the_review_walks_the_whole_catalogue(learned, tmp_path):
    learned.edit("bag/red0", in_stock=False)
    learned.pass_over("bag/black0")
    steps = 0
    while (step := learned.review(count=1)).item:
        assert step.item in step.looks[0].items
        learned.approve(step.looks[0].items)
        steps += 1
    styled = {id for look in learned.verdicts() for id in look.items}
    assert (step.done, step.total, len(styled | {"bag/black0"})) == (71, 71, 71)
    assert learned.export(tmp_path / "looks.csv", approved=True).count == steps
    learned.restart_review()
    assert learned.review().item == (None if "bag/black0" in styled else "bag/black0")


def test_the_commands(stocked, monkeypatch):
    monkeypatch.setenv("MODISTE_LIBRARY", str(stocked.path))
    (step,) = lines(modiste("review", "--category", "top", "--skip", "top/black0", "--json"))
    look = step["looks"][0]["items"]
    assert (step["item"], step["done"], step["total"]) == ("top/black1", 1, 12)
    assert lines(modiste("swap", *look, "--piece", "top/black1", "--count", 2, "--json"))[1]["item"].startswith("top/")
    assert lines(modiste("hide", *look, "--json"))[0]["verdict"] == "hidden"
    assert modiste("verdicts").stdout.startswith("hidden")
    assert modiste("verdicts", "--undo", *look).stdout.startswith("Verdict taken back")
    assert len(lines(modiste("items", "--where", "palette=red", "--order", "newest", "--top", 5, "--json"))) == 5


def test_the_categories_take_turns_in_a_review(stocked):
    stocked.edit([item.id for item in stocked.items(category="bag")], category="earrings")
    met = []
    for _ in range(6):
        stocked.pass_over(id := stocked.review(count=1).item)
        met.append(id.partition("/")[0])
    assert met == ["outerwear", "top", "one-piece", "bottom", "shoes", "outerwear"]


def test_a_wallet_is_in_a_look_only_when_it_is_asked_for(stocked, shop):
    wallets = {item.id for item in stocked.items(category="bag")}
    stocked.edit(list(wallets), type="Card holder")
    stocked.learn(shop / "outfits.csv")
    assert wallets.isdisjoint(id for look in stocked.compose(count=5) for id in look.items)
    assert not wallets.isdisjoint(stocked.compose(want="wallet: red", count=1)[0].items)


def test_after_a_rejection_the_review_offers_other_pieces(learned):
    step = learned.review(count=1)
    learned.reject(step.looks[0].items)
    assert set(learned.review(count=1).looks[0].items) & set(step.looks[0].items) == {step.item}
