"""Each page's main flow, in Chromium. Any error on the console, request to another host or script in a title fails."""

import base64
import csv
import os
import re
import shutil
from contextlib import ExitStack

import pytest
from drawn import save_photo
from playwright.sync_api import expect, sync_playwright
from served import HOSTILE, OWNER, prose, serving

expect.set_options(timeout=20_000)
LONG = 180_000
"""Milliseconds, for a job that loads torch."""


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("MODISTE_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on PATH. Install it, or name it in $MODISTE_CHROMIUM, to test the studio's pages.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-quic", "--disable-background-networking"]
        )


@pytest.fixture
def visit(browser):
    """From a library to a page of its studio. `refusals` are the statuses that the flow provokes on purpose."""
    pages, faults = [], []
    with ExitStack() as stack:

        def opened(library, route="", *options, width=1440, refusals=()):
            url, _ = stack.enter_context(serving(library, *options))
            context = stack.enter_context(browser.new_context(viewport={"width": width, "height": 900}, base_url=url))
            pages.append(page := context.new_page())
            excused = [f"status of {status}" for status in refusals]
            page.on(
                "console",
                lambda m: m.type == "error" and not any(s in m.text for s in excused) and faults.append(m.text),
            )
            page.on("pageerror", lambda error: faults.append(error))
            page.on(
                "request",
                lambda request: request.url.removeprefix("blob:").startswith(url) or faults.append(request.url),
            )
            page.goto(url + route)
            return page

        yield opened
        for page in pages:
            assert page.evaluate("[window.pwned, document.documentElement.scrollWidth > innerWidth]") == [None, False]
        assert faults == []


@pytest.fixture
def hostile(learned):
    learned.edit([item.id for item in learned.items()], title=HOSTILE, caption=HOSTILE)
    return learned


def press(place, name, number=0):
    place.get_by_role("button", name=name, exact=isinstance(name, str)).nth(number).click()


@pytest.mark.parametrize("width", [1440, 390])
def test_the_catalogue_filters_searches_and_corrects(visit, hostile, shop, width):
    page = visit(hostile, width=width)
    tiles = page.locator(".grid button.tile")
    expect(tiles.first).to_contain_text(HOSTILE)
    press(page, re.compile("^Shoes"))
    page.get_by_label("Colour").select_option("blue")
    expect(page.locator(".summary")).to_have_text("3 items")
    page.reload()
    expect(tiles).to_have_count(3)

    page.goto("/")
    page.get_by_role("searchbox").fill("top/green2, not blue")
    page.keyboard.press("Enter")
    expect(page.locator(".summary")).to_contain_text("ruling out blue")
    page.get_by_role("searchbox").fill("")
    expect(page.locator(".summary")).to_have_text("72 items")
    dropping = """async (photo) => {
        const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(photo), (c) => c.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], "mine.jpg", { type: "image/jpeg" }));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(dropping, base64.b64encode((shop / "photos" / "top" / "green1.jpg").read_bytes()).decode())
    expect(tiles.first).to_contain_text("top/green1")

    tiles.first.click()
    drawer = page.locator("dialog")
    expect(drawer.locator(".caption")).to_have_text(HOSTILE)
    expect(drawer.locator(".colours")).to_contain_text("Green")
    press(drawer, "Mask")
    expect(drawer.locator(".mask")).to_be_visible()
    press(drawer, "Shape")
    expect(drawer.locator(".strip .tile")).to_have_count(10)
    drawer.get_by_text("Drapes", exact=True).click()
    drawer.locator(".drapes img").last.scroll_into_view_if_needed()
    expect(drawer.locator(".drapes img").last).to_have_js_property("naturalWidth", 360)
    drawer.get_by_label("Price").fill("19.5")
    drawer.get_by_label("In stock").uncheck()
    press(drawer, "Save")
    expect(tiles.first).to_contain_text("Sold out")
    (item,) = hostile.items("top/green1")
    assert (item.price, set(item.corrected)) == (19.5, {"title", "caption", "price", "in_stock"})


def test_a_long_grid_draws_only_what_is_in_sight_and_follows_the_keyboard(visit, stocked, shop, tmp_path):
    photo = shop / "photos" / "top" / "red0.jpg"
    with (tmp_path / "many.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "image"), *((f"z{number:04}", photo) for number in range(3000))])
    stocked.add(tmp_path / "many.csv", category="top")
    page = visit(stocked)
    page.locator("button.tile").first.focus()
    page.keyboard.press("End")
    expect(page.locator(":focus")).to_contain_text("z2999")
    assert page.locator(".tile").count() < 60
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.locator("dialog code").first).to_have_text("z2998")
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_contain_text("z2998")


def test_an_empty_library_is_filled_by_upload_and_put_right(visit, empty, tiny_siglip, tmp_path):
    photos = [save_photo(tmp_path / f"{name}.jpg", shape) for name, shape in (("a", "top"), ("b", "top"), ("c", "bag"))]
    (tmp_path / "bad.jpg").write_text("no photo")
    page = visit(empty, "", "--model", tiny_siglip)
    press(page, "Add items")
    page.get_by_label("Choose files").set_input_files([*photos, tmp_path / "bad.jpg"])
    press(page, "Add")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("dialog")).to_contain_text("3 items added.1 input skippedbad.jpg", timeout=LONG)
    press(page, "Close")
    expect(page.locator("button.tile")).to_have_count(3)

    page.get_by_role("link", name="Corrections").click()
    doubtful = empty.browse(order="doubtful").items[0].id
    page.get_by_label("Another category").first.select_option("hat")
    expect(page.locator(".doubts article")).to_have_count(2)
    assert empty.items(doubtful)[0].category == "hat"
    expect(page.locator(".twins article").first).to_contain_text("The same photo")
    press(page, "Remove this one", 1)
    expect(page.get_by_text("The same photo")).to_have_count(0)
    press(page, "Undo")
    expect(page.get_by_text("The same photo")).to_have_count(1)
    press(page, "Not duplicates")
    expect(page.get_by_text("The same photo")).to_have_count(0)
    assert len(empty.items()) == 3


@pytest.mark.parametrize("width", [1440, 390])
def test_the_stylist_pins_wishes_swaps_and_judges(visit, hostile, width):
    page = visit(hostile, "#/stylist", width=width, refusals=[422])
    press(page, "Pin a piece")
    page.locator("dialog").get_by_label("Category").select_option("top")
    page.locator("dialog .tile", has_text="top/red0").click()
    page.get_by_label("Wishes").fill(f"{HOSTILE}: red")
    press(page, "Compose")
    expect(page.locator(".results").get_by_role("alert")).to_contain_text("is not a slot")
    page.get_by_label("Wishes").fill("shoes: blue")
    press(page, "Compose")
    board, best = page.locator(".board").first, hostile.compose("top/red0", want="shoes: blue", count=6)[0]
    expect(board.locator(".total b")).to_have_text(f"{best.score:+.2f}")
    expect(board.locator("dt")).to_have_text(["Colour", "Shape", "Texture", "Graph"])
    expect(board.locator(".name").first).to_have_text(HOSTILE)
    board.get_by_text("Why, pair by pair").click()
    expect(board.locator("tbody tr")).to_have_count(len(best.pairs))

    shoe = next(id for id in best.items if id.startswith("shoes/"))
    board.locator("li", has=page.get_by_title(shoe)).locator(".swap").click()
    expect(page.locator("dialog .tile")).to_have_count(2)
    page.locator("dialog .tile").first.click()
    expect(board.get_by_title(shoe)).to_have_count(0)
    for number, verdict in enumerate(("Approve", "Reject", "Hide")):
        press(page.locator(".board").nth(number), verdict)
        expect(page.locator(".verdicts [aria-pressed=true]")).to_have_count(number + 1)
    swapped = {*best.items, hostile.swap(best.items, shoe, want="shoes: blue")[0].item} - {shoe}
    assert [look.verdict for look in hostile.verdicts()] == ["approved", "rejected", "hidden"]
    assert set(hostile.verdicts()[0].items) == swapped


def test_a_page_outlives_a_first_request_that_is_overtaken(visit, learned):
    page = visit(learned)
    expect(page.locator(".summary")).to_have_text("72 items")
    page.route("**/api/compose", lambda _: None, times=1)  # It is never answered.
    with page.expect_request("**/api/compose"):
        page.get_by_role("link", name="Stylist").click()
    press(page, "Compose")
    expect(page.locator(".board")).to_have_count(6)


def test_the_review_goes_by_keyboard_and_is_learned_and_exported(visit, stocked):
    stocked.edit("outerwear/black0", title=HOSTILE)
    page = visit(stocked, "#/review")
    expect(page.locator(".subject h2")).to_have_text(HOSTILE)
    page.keyboard.press("h")
    expect(page.locator(".toast")).to_contain_text("hidden")
    page.keyboard.press("ArrowRight")
    second = stocked.review().looks[1]
    page.keyboard.press("a")
    expect(page.locator(".meter")).to_contain_text(f"{len(second.items)} of 72")
    page.keyboard.press("s")
    expect(page.locator(".meter")).to_contain_text(f"{len(second.items) + 1} of 72")

    press(page, "Export")
    page.get_by_label("Format").select_option("Table (.csv)")
    press(page.locator("dialog"), "Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download 1 look").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert {row["item"] for row in csv.DictReader(file)} == set(second.items)
    page.keyboard.press("Escape")
    press(page, "Learn")
    expect(page.locator(".judged li")).to_have_count(2)
    press(page, "Learn now")
    expect(page.locator("dialog")).to_contain_text("Learned from 1 outfit", timeout=LONG)


def test_trends(visit, hostile):
    page = visit(hostile, "#/trends")
    expect(page.get_by_role("heading", name="Since 2023")).to_be_visible(timeout=LONG)
    press(page, re.compile("^2023"))
    expect(page.get_by_text("This is the first period.")).to_be_visible()
    expect(page.locator(".board .total b").first).to_have_text(f"{hostile.trends()[0].top_looks[0].score:+.2f}")
    expect(page.locator(".board .name").first).to_have_text(HOSTILE)


def test_a_pairwise_study_from_its_start_to_its_scale(visit, hostile):
    page = visit(hostile, "#/studies")
    press(page, "Compare outfits")
    page.get_by_label("Name").fill("spring")
    page.get_by_label("Items to style").fill("2")
    for method in ("default", "random"):
        page.get_by_label(method, exact=True).check()
    press(page, "Start")
    page.get_by_label("Names to invite").fill("P1, P2")
    press(page, "Invite")
    page.goto(page.get_by_label("Link for P1").input_value())
    for number, key in enumerate(["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowLeft"]):
        expect(page.locator(".meter")).to_contain_text(f"{number} answer")
        if number == 2:
            page.reload()
        for side in ("left", "right"):
            expect(page.get_by_alt_text(f"The {side} look")).to_have_js_property("complete", True)
        assert not re.search("default|random|spring|pwned", page.content())
        page.keyboard.press(key)
    expect(page.get_by_role("heading")).to_contain_text("That is everything")
    page.goto("/#/study?name=spring")
    expect(page.get_by_role("row", name="P1")).to_contain_text("4 of 4")
    best = max(hostile.study("spring").scale().scores, key=lambda own: own.score)
    expect(page.locator("tbody").last.locator("tr").first).to_contain_text(f"{best.score:+.3f}")
    expect(page.locator(".plot")).to_have_js_property("naturalWidth", 1440)


@pytest.mark.real_model
def test_a_description_study_from_its_guidelines_to_its_lexicon(visit, swatches):
    page = visit(swatches, "#/studies", refusals=[422])
    press(page, "Collect descriptions")
    page.get_by_label("Name").fill("cloth")
    page.get_by_label("Items in the qualification").fill("1")
    press(page, "Start")
    page.get_by_label("Names to invite").fill("P1")
    press(page, "Invite")
    page.goto(link := page.get_by_label("Link for P1").input_value())
    example = page.locator("blockquote").first.inner_text()
    press(page, re.compile("begin"))
    expect(page.locator(".close-up")).to_have_count(3)
    page.locator(".close-up").first.click()
    page.get_by_label("Zoom", exact=True).fill("6")
    assert page.locator(".pane").evaluate("pane => Math.round(pane.scrollWidth / pane.clientWidth)") == 6
    page.keyboard.press("Escape")
    page.get_by_label("Your description").fill(example)
    press(page, "Save and go on")
    expect(page.get_by_role("alert")).to_contain_text("taken from the guidelines")
    page.get_by_label("Your description").fill(text := f"{prose(1)} {HOSTILE}")
    page.reload()
    expect(page.get_by_label("Your description")).to_have_value(text)
    press(page, "Save and go on")
    expect(page.get_by_role("heading")).to_contain_text("being read")

    page.goto("/#/study?name=cloth")
    page.get_by_role("link", name="Audit (1 waiting)").click()
    expect(page.locator("blockquote")).to_have_text(text)
    for key in ("a", "4", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Nothing needs auditing")).to_be_visible()
    page.goto(link)
    expect(page.get_by_role("heading")).to_have_text("Describe this fabric")

    page.goto("/#/lexicon")
    press(page, "Make a lexicon")
    press(page, "Start")
    expect(page.locator(".map")).to_contain_text("cotton", timeout=LONG)
    press(page, "Colour")
    expect(page.locator(".lemmas a")).to_have_text(["blue", "red"])
    page.locator(".map a", has_text="blue").first.click()
    expect(page.get_by_role("searchbox")).to_have_value("blue")


def test_a_private_studio_asks_for_its_token(visit, stocked):
    page = visit(stocked, "", "--token", OWNER)
    expect(page.get_by_role("heading")).to_have_text("This studio is private")
    page.goto(f"/#token={OWNER}")
    expect(page.locator(".tile img").first).to_have_js_property("naturalWidth", 180)
    assert OWNER not in page.url
