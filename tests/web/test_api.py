import io
import json
import zipfile
from urllib.parse import quote

import pytest
from drawn import save_photo
from PIL import Image
from served import finished, uploaded

from modiste import Library


def plain(record):
    return json.loads(json.dumps(record, default=vars))


def test_the_api_answers_as_python_does(client, learned):
    composed = client.post("/api/compose", json={"pinned": ["top/red0"], "want": ["shoes: blue"]}).json()
    assert composed["looks"] == plain(learned.compose("top/red0", want="shoes: blue"))
    look = composed["looks"][0]["items"]
    assert set(look) <= composed["items"].keys()
    assert client.post("/api/score", json={"items": look}).json()["looks"] == [plain(learned.score(look))]
    assert client.post("/api/swap", json={"items": look, "piece": look[1]}).json()["swaps"] == plain(
        learned.swap(look, look[1])
    )
    assert client.get("/api/describe", params={"id": look}).json() == plain(learned.describe(look))
    pages = [client.get("/api/search", params={"text": "red", "offset": n, "limit": 40}).json() for n in (0, 40)]
    assert [r["id"] for page in pages for r in page["results"]] == [m.id for m in learned.search("red", top=99).results]
    assert [page["more"] for page in pages] == [True, False]


def test_a_photo_finds_its_item(client, shop):
    photo = (shop / "photos" / "bag" / "green1.jpg").read_bytes()
    assert client.post("/api/search/photo", content=photo).json()["results"][0]["id"] == "bag/green1"
    assert "not a photo" in client.post("/api/search/photo", content=b"text").json()["message"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "field"),
    [
        ("GET", "/api/items?limit=0", None, 422, "limit"),
        ("GET", "/api/items?where=nonsense", None, 422, "where"),
        ("GET", "/api/items?category=widget", None, 422, "category"),
        ("GET", "/api/items/nope", None, 404, "id"),
        ("GET", "/api/search", None, 422, "text"),
        ("GET", "/api/search?like=nope", None, 404, "like"),
        ("PATCH", "/api/items/top/red0", {"category": "widget"}, 422, "category"),
        ("PATCH", "/api/items/top/red0", {"photo": "/some/file.jpg"}, 422, "photo"),
        ("PATCH", "/api/items/top/red0", {"title": "\ud800"}, 422, "title"),
        ("POST", "/api/compose", {"pinned": ["nope"]}, 404, "pinned"),
        ("POST", "/api/compose", {"want": ["elbow: red"]}, 422, "want"),
        ("POST", "/api/compose", {"without": ["xyzzy"]}, 422, "without"),
        ("POST", "/api/compose", {"pinned": ["top/red0", "top/red1"]}, 409, None),
        ("POST", "/api/score", {"items": ["top/red0", 7]}, 422, "items.1"),
        ("POST", "/api/verdicts", {"items": ["top/red0", "top/red0"], "verdict": "hidden"}, 422, "items"),
        ("POST", "/api/jobs", {"kind": "add", "upload": "nope"}, 404, "upload"),
        ("POST", "/api/jobs", {"kind": "trends", "top": 0}, 422, "top"),
    ],
)
def test_an_error_names_its_field(connect, learned_original, method, path, body, status, field):
    content = body and json.dumps(body)
    answer = connect(learned_original).request(
        method, path, content=content, headers={"Content-Type": "application/json"}
    )
    assert (answer.status_code, answer.json()["field"]) == (status, field)


def test_any_id_can_be_read_drawn_corrected_and_removed(client, learned, tmp_path):
    id = "50% / über?#&x=1\n2"
    save_photo(tmp_path / "a.jpg")
    (tmp_path / "t.jsonl").write_text(json.dumps({"id": id, "image": "a.jpg", "price": 5}))
    learned.add(tmp_path / "t.jsonl")
    path = quote(id, safe="")
    assert Image.open(io.BytesIO(client.get(f"/api/pictures/mask/{path}").content)).size == (180, 240)
    edited = client.patch(f"/api/items/{path}", json={"title": "New", "price": None}).json()
    assert (edited["id"], edited["label"], edited["price"], edited["corrected"]) == (
        id,
        "New",
        None,
        ["title", "price"],
    )
    assert client.delete(f"/api/items/{path}").status_code == 204
    assert not learned.has(id)
    client.post("/api/restorations", json={"items": [id]})
    assert learned.has(id)


def test_the_server_sees_another_processs_add_and_learn(connect, stocked, shop, tmp_path):
    client, look, other = connect(stocked), {"items": ["top/red0", "shoes/red0"]}, Library(stocked.path)
    assert client.post("/api/score", json=look).json()["looks"][0]["parts"]["graph"] == 0
    other.learn(shop / "outfits.csv")
    other.add(save_photo(tmp_path / "new.jpg", colour=(250, 200, 0)), category="top")
    assert client.post("/api/score", json=look).json()["looks"][0]["parts"]["graph"] > 0
    assert "new" in client.post("/api/compose", json={"pinned": ["new"]}).json()["items"]


def test_uploads_make_a_library_update_it_and_never_replace_a_photo_unasked(connect, empty, tmp_path):
    client = connect(empty)
    red, blue = (
        save_photo(tmp_path / f"{n}.jpg", colour=c).read_bytes() for n, c in enumerate([(200, 30, 40), (40, 90, 200)])
    )
    assert client.get("/api/overview").json()["items"] == 0
    job = finished(client, kind="add", upload=uploaded(client, {"tops/a.jpg": red, "broken.jpg": b"no"}))
    assert (job["result"]["added"], job["result"]["skipped"][0]["where"]) == (1, "broken.jpg")
    job = finished(client, kind="add", upload=uploaded(client, {"tops/a.jpg": blue}))
    assert ("has another photo" in job["result"]["skipped"][0]["reason"], empty.items()[0].colours[0].name) == (
        True,
        "red",
    )
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("photos/b.jpg", blue)
    job = finished(
        client, kind="add", upload=uploaded(client, {"shop.csv": b"id;price\nb;9,50", "photos.zip": packed.getvalue()})
    )
    assert (job["result"]["added"], empty.items("b")[0].price) == (1, 9.5)
    job = finished(client, kind="add", upload=uploaded(client, {"shop.csv": b"nothing,here"}))
    assert (job["state"], job["error"]["message"][:26]) == ("failed", "shop.csv has no column for")


@pytest.mark.parametrize("name", ["..%2Fout.jpg", "a%2F..%2F..%2F..%2Fout.jpg", "%2Fout.jpg", "a//b.jpg", "x" * 300])
def test_an_upload_stays_in_its_folder(client, name):
    answer = client.put(f"/api/uploads/{uploaded(client, {})}/{name}", content=b"x")
    assert (answer.status_code, answer.json()["field"]) == (422, "name")


def test_verdicts_are_learned_and_exported_by_jobs(connect, stocked):
    client = connect(stocked)
    look = client.get("/api/review").json()["looks"][0]["items"]
    client.post("/api/verdicts", json={"items": look, "verdict": "approved"})
    assert client.get("/api/review").json()["done"] == len(look)
    assert finished(client, kind="learn")["result"]["outfits"] == 1
    table = client.get(f"/api/jobs/{finished(client, kind='export')['id']}/file")
    assert (len(table.text.splitlines()), table.headers["content-disposition"][:10]) == (1 + len(look), "attachment")


def test_a_job_can_be_cancelled_while_queries_answer(client, learned):
    with learned._folder.job("learn"):
        running, waiting = (client.post("/api/jobs", json={"kind": "learn"}).json()["id"] for _ in range(2))
        while "Waiting for another" not in client.get(f"/api/jobs/{running}").json()["stage"]:
            assert client.get("/api/search?text=red").status_code == 200
        assert client.get(f"/api/jobs/{waiting}").json()["state"] == "waiting"
        assert [client.delete(f"/api/jobs/{id}").json()["state"] for id in (waiting, running)] == ["cancelled"] * 2
    assert finished(client, kind="learn")["state"] == "done"
