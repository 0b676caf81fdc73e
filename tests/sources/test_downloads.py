import io
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from drawn import DYES, product_photo

from modiste.errors import PhotoError
from modiste.sources import downloads
from modiste.sources.downloads import Downloader

PUBLIC = "93.184.216.34"


def fetched(link, *answers, hosts=None):
    """Through a fake resolver and transport: nothing is sent anywhere."""
    requests, waiting = [], list(answers)

    def answer(request):
        requests.append(request)
        status, headers, content = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return httpx.Response(status, headers=headers, content=iter([content]))

    def resolver(host, port):
        return (hosts or {}).get(host, [host if host[-1].isdigit() else PUBLIC])

    try:
        return Downloader(False, resolver, httpx.MockTransport(answer)).fetch(link), requests
    except PhotoError as error:
        return str(error), requests


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(downloads, "FIRST_PAUSE", 0)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.9",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::1",
    ],
)
def test_a_private_address_is_refused_before_and_after_a_redirect(address):
    hosts = {"inside.example": [PUBLIC, address]}
    outcome, requests = fetched("http://inside.example/a", (200, {}, b"x"), hosts=hosts)
    assert ("--allow-private" in outcome, requests) == (True, [])
    outcome, requests = fetched("http://cdn.example/a", (302, {"location": "//inside.example/b"}, b""), hosts=hosts)
    assert ("--allow-private" in outcome, len(requests)) == (True, 1)


def test_the_checked_address_is_the_one_reached():
    outcome, (request,) = fetched("https://cdn.example:8443/a.jpg?v=1", (200, {}, b"photo"))
    assert (outcome, str(request.url)) == (b"photo", f"https://{PUBLIC}:8443/a.jpg?v=1")
    assert (request.headers["host"], request.extensions["sni_hostname"]) == ("cdn.example:8443", "cdn.example")


@pytest.mark.parametrize(
    ("link", "answer", "message", "tries"),
    [
        ("file:///photos/a.jpg", (200, {}, b""), "only http and https", 0),
        ("http://cdn.example:x/", (200, {}, b""), "not a valid link", 0),
        ("http://cdn.example/a", (302, {"location": "ftp://cdn.example/b"}, b""), "only http and https", 1),
        ("http://cdn.example/a", (301, {"location": "/a"}, b""), "more than 5 redirects", 6),
        ("http://cdn.example/a", (404, {}, b""), "answered 404", 1),
        ("http://cdn.example/a", (503, {}, b""), "in 4 tries", 4),
        ("http://cdn.example/a", (429, {"retry-after": "3600"}, b""), "wait of 3600 seconds", 1),
        ("http://cdn.example/a", (200, {"content-length": str(2**40)}, b"x"), "larger than 100 MiB", 1),
    ],
)
def test_each_failure_is_named(link, answer, message, tries):
    outcome, requests = fetched(link, answer)
    assert (message in outcome, len(requests)) == (True, tries)


def test_a_body_with_no_stated_length_is_capped(monkeypatch):
    monkeypatch.setattr(downloads, "MAX_BYTES", 10)
    assert "larger than" in fetched("http://cdn.example/a", (200, {}, b"x" * 11))[0]


def test_retry_after_is_waited_for():
    started = time.monotonic()
    assert fetched("http://cdn.example/a", (429, {"retry-after": "1"}, b""), (200, {}, b"photo"))[0] == b"photo"
    assert time.monotonic() - started >= 1


@pytest.fixture
def server():
    hits = Counter()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hits[self.path] += 1
            content = io.BytesIO()
            if dye := DYES.get(self.path.strip("/").removesuffix(".jpg")):
                product_photo("top", dye).save(content, "JPEG")
            self.send_response(200)
            self.end_headers()
            self.wfile.write(content.getvalue() or b"<html>Log in</html>")

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}", hits
        running.shutdown()


def test_links_are_downloaded_once_and_only_when_allowed(empty, tmp_path, server):
    address, hits = server
    (table := tmp_path / "shop.csv").write_text(
        "id,image_link\n" + "".join(f"{n},{address}/{n}.jpg\n" for n in (*DYES, "page"))
    )
    assert empty.add(table, dry_run=True, allow_private=True).added == 5
    assert (empty.add(table, images=tmp_path).added, empty.add(table).added, hits) == (0, 0, {})
    report = empty.add(table, allow_private=True)
    assert (report.added, [entry.reason for entry in report.skipped]) == (
        4,
        ["page.jpg: not a photo in a format that Modiste reads"],
    )
    assert [item.colours[0].name for item in empty.items()] == sorted(DYES)
    assert (empty.add(table, allow_private=True).unchanged, hits["/red.jpg"]) == (4, 1)
    assert (empty.add(table, allow_private=True, refresh=True).encoded, hits["/red.jpg"]) == (0, 2)
    assert not list((empty.path / "downloads").iterdir())
    assert empty.edit("red", category="fabric")[0].category == "fabric"
