import re

import pytest
from drawn import save_photo
from served import OWNER, READER

from modiste.errors import InputError, LibraryError
from modiste.web import gate
from modiste.web.access import Access

AS_OWNER, AS_READER = ({"Authorization": f"Bearer {token}"} for token in (OWNER, READER))
OPEN = ("/health", "/api/session", "/api/tasks/")
READS = {"overview", "columns", "items", "item", "describe", "picture", "drape", "board", "search", "search_by_photo"}
READS |= {"compose", "score", "swap"}
SECRETS = ("Zorblax", "QX9917", "vicuna", "417.25", "draft-top", "Cost", "o-private")


def operations(client):
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            if not path.startswith(OPEN):
                yield method, re.sub(r"\{\w+\}", "1", path), operation["operationId"]


def test_every_route_needs_a_token_and_the_read_only_one_opens_only_reads(connect, stocked):
    client = connect(stocked, tokens=True)
    link = stocked.start_pairwise_study("s", count=1).invite("p")[0].link
    as_participant = {"Authorization": f"Bearer {link.rpartition('/')[2]}"}
    for method, path, name in (every := list(operations(client))):
        for headers in ({}, as_participant):
            assert client.request(method, path, headers=headers).status_code == 401, name
        assert client.request(method, f"{path}?token={OWNER}").status_code == 401, name
        assert (client.request(method, path, headers=AS_READER).status_code == 403) == (name not in READS), name
    assert len(every) > 40


def test_a_participant_is_told_nothing_of_methods_items_or_others(connect, stocked):
    client = connect(stocked, tokens=True)
    first, _ = stocked.start_pairwise_study("secret study", count=1).invite(["p1", "p2"])
    task = f"/api/tasks/{first.link.rpartition('/')[2]}"
    told = (
        client.get(task).text
        + client.put(f"{task}/votes/1", json={"choice": "left"}).text
        + client.get(first.link).text
    )
    assert not re.search("cosine|random|default|secret|p2|bag/", told)
    assert [client.get(f"{task}/pictures/{n}").status_code for n in (1, 99)] == [200, 404]
    assert client.get(f"{task}x").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:8765"}, 200),
        ({"Origin": "http://127.0.0.1:8765"}, 200),
        ({"Host": "rebound.example:8765"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Host": "localhost@example.com"}, 403),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"X-Forwarded-For": "203.0.113.9"}, 401),
        ({"Authorization": "Bearer anything"}, 401),
    ],
)
def test_with_no_token_only_this_computers_own_pages_and_programs_are_the_owner(connect, stocked, headers, status):
    answer = connect(stocked).patch("/api/items/top/red0", json={"title": "Changed"}, headers=headers)
    assert (answer.status_code, stocked.items("top/red0")[0].title) == (status, "Changed" if status == 200 else None)


def test_a_shops_page_may_read_and_the_owners_cookie_serves_no_other_site(connect, stocked):
    client, shop = connect(stocked, tokens=True), {"Origin": "https://shop.example", "Sec-Fetch-Site": "cross-site"}
    assert client.options("/api/compose", headers=shop).headers["access-control-allow-origin"] == "*"
    assert client.post("/api/compose", json={}, headers=shop | AS_READER).headers["access-control-allow-origin"] == "*"
    assert client.get(f"/api/pictures/tile/top/red0?token={READER}", headers=shop).status_code == 200
    assert client.post("/api/session", json={"token": READER}).status_code == 401
    cookie = client.post("/api/session", json={"token": OWNER}).headers["set-cookie"]
    assert ("HttpOnly" in cookie, "SameSite=strict" in cookie, OWNER in cookie) == (True, True, False)
    assert [client.get("/api/jobs", headers=h).status_code for h in ({}, shop, shop | AS_OWNER)] == [200, 403, 403]


@pytest.mark.parametrize(
    ("address", "read_token", "hosts", "needed"),
    [
        ("127.0.0.1", None, [], False),
        ("::1", None, [], False),
        ("0.0.0.0", None, [], True),
        ("192.0.2.1", None, [], True),
        ("127.0.0.1", READER, [], True),
        ("127.0.0.1", None, ["studio.example"], True),
    ],
)
def test_a_server_that_others_could_reach_gets_a_token(address, read_token, hosts, needed):
    assert (Access.of(address, None, read_token, hosts).token is not None) == needed


@pytest.mark.parametrize("tokens", [("short", None), (OWNER, OWNER)])
def test_weak_tokens_are_refused(tokens):
    with pytest.raises(InputError):
        Access.of("0.0.0.0", *tokens, [])


@pytest.fixture
def storefront(connect, learned, tmp_path):
    """A shop with private columns, a draft that suits everything, and an outfit that holds it."""
    save_photo(tmp_path / "a.jpg", colour=(201, 31, 41))
    (tmp_path / "shop.csv").write_text(
        "id,image,category,published,stock,Supplier,Mill code,Composition,Cost,Season\n"
        "draft-top,a.jpg,top,no,3,,,,,\nlive-top,a.jpg,top,yes,4,Zorblax,QX9917,vicuna,417.25,winter\n"
    )
    learned.add(tmp_path / "shop.csv")
    (tmp_path / "o.csv").write_text("outfit,item\no-private,draft-top\no-private,bottom/red0\no-private,shoes/red0\n")
    learned.learn(tmp_path / "o.csv")
    client = connect(learned, tokens=True, columns=["season"])
    client.headers.update(AS_READER)
    return client


def test_a_storefront_sees_public_fields_of_published_items(storefront):
    item = storefront.get("/api/items/live-top").json()
    assert (item["columns"], {"stock", "source", "published", "corrected"} & item.keys()) == (
        {"Season": "winter"},
        set(),
    )
    assert [own["id"] for own in storefront.get("/api/items?where=season=winter").json()["items"]] == ["live-top"]
    answers = [
        *map(
            storefront.get,
            ["/api/items?limit=200", "/api/columns", "/api/describe?id=live-top", "/api/items/draft-tap"],
        ),
        *map(
            storefront.get,
            ["/api/search?like=live-top&limit=200", "/api/items?where=nope=1", "/api/search?text=top&limit=200"],
        ),
        storefront.post("/api/compose", json={"pinned": ["bottom/red0"], "count": 20}),
        storefront.post("/api/score", json={"items": ["top/blue0", "bottom/red0", "shoes/red0"]}),
        storefront.post("/api/swap", json={"items": ["top/blue0", "bottom/red0"], "piece": "top/blue0", "count": 50}),
    ]
    assert [secret for answer in answers for secret in SECRETS if secret in answer.text] == []
    assert storefront.get("/api/overview").json()["items"] == 73


@pytest.mark.parametrize("where", ["cost>400", "Supplier=Zorblax", "stock>3", "source~csv", "published=no"])
def test_a_storefront_cannot_filter_on_what_it_cannot_see(storefront, where):
    assert storefront.get("/api/items", params={"where": where}).status_code == 422
    assert storefront.post("/api/compose", json={"where": [where]}).status_code == 422
    assert storefront.get("/api/items", params={"where": where}, headers=AS_OWNER).json()["total"] > 0


def test_a_storefront_cannot_probe_by_search_or_by_id(storefront, learned, tmp_path):
    for word in ("QX9917", "vicuna"):
        scores = [
            {
                r["id"]: r["score"]
                for r in storefront.get("/api/search", params={"text": word, "limit": 99}, headers=who).json()[
                    "results"
                ]
            }
            for who in (AS_OWNER, AS_READER)
        ]
        assert scores[1]["live-top"] == scores[0]["draft-top"] < scores[0]["live-top"]  # They share a photo.

    def answers(id):
        asked = [f"/api/items/{id}", f"/api/pictures/photo/{id}", f"/api/drapes/{id}", f"/api/board?item={id}"]
        asked += [f"/api/search?like={id}", f"/api/describe?id={id}", f"/api/items?id={id}"]
        bodies = [{"pinned": [id]}, {"without": [id]}, {"want": [f"top: shape of {id}"]}]
        found = [*map(storefront.get, asked), *(storefront.post("/api/compose", json=body) for body in bodies)]
        found.append(storefront.post("/api/score", json={"items": [id, "bag/red0"]}))
        return [(answer.status_code, answer.text.replace(id, "ID")) for answer in found]

    learned.remove("top/red0")
    assert answers("draft-top") == answers("top/red0") == answers(str(tmp_path / "a.jpg")) == answers("xqzzy-vw")
    with pytest.raises(LibraryError, match="cannot change"):
        learned.storefront().edit("live-top", price=0)


def test_sizes_and_rates_are_refused_with_their_limits(connect, stocked, monkeypatch):
    client = connect(stocked)
    streamed = client.post(
        "/api/compose", content=iter([b" " * 2**19] * 3), headers={"Content-Type": "application/json"}
    )
    assert (streamed.status_code, "1 MiB" in streamed.json()["message"]) == (413, True)
    assert "32 MiB" in client.post("/api/search/photo", content=b"0" * (2**25 + 1)).json()["message"]
    monkeypatch.setitem(gate.PER_MINUTE, "owner", 3)
    answers = [client.get("/health") for _ in range(4)]
    assert ([answer.status_code for answer in answers], int(answers[-1].headers["retry-after"]) <= 60) == (
        [200] * 3 + [429],
        True,
    )
