"""Fetching a photo that a catalogue links to."""

import ssl
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

import httpx

from modiste.errors import PhotoError
from modiste.sources.addresses import Resolver, checked_addresses, resolve

MAX_BYTES = 100 * 2**20
SILENCE, PATIENCE = 15.0, 120.0
"""Seconds: of no answer; and of one download, or one wait that a server asks for."""
ATTEMPTS, FIRST_PAUSE = 4, 0.5
MAX_REDIRECTS = 5
GIVE_UP_AFTER = 12
"""Photos in a row that a host has failed to serve. The rest of its links are not tried."""
RETRIED = (408, 425, 429, 500, 502, 503, 504)


class _TryAgainError(Exception):
    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Downloader:
    """Safe to share between threads, which then all heed a host's Retry-After."""

    def __init__(
        self, allow_private: bool, resolver: Resolver = resolve, transport: httpx.BaseTransport | None = None
    ) -> None:
        self._allow_private, self._resolver, self._transport = allow_private, resolver, transport
        self._clients: dict[str, httpx.Client] = {}
        self._not_before, self._failures = defaultdict[str, float](float), Counter[str]()
        self._lock, self._closed = threading.Lock(), threading.Event()

    def close(self) -> None:
        self._closed.set()
        for client in list(self._clients.values()):
            client.close()

    def fetch(self, link: str) -> bytes:
        try:
            url = httpx.URL(link)
            host = url.host
        except (httpx.InvalidURL, ValueError):
            raise PhotoError("not a valid link") from None
        if self._failures[host] >= GIVE_UP_AFTER:
            raise PhotoError(f"not tried, since {host} keeps failing")
        for attempt in range(ATTEMPTS):
            if self._closed.wait(max(0, self._not_before[host] - time.monotonic())):
                raise PhotoError("cancelled")
            try:
                content = self._follow(url)
            except _TryAgainError as error:
                reason = str(error)
                if error.seconds is None:
                    self._closed.wait(FIRST_PAUSE * 2**attempt * (attempt < ATTEMPTS - 1))
                elif error.seconds > PATIENCE:
                    self._failures[host] = GIVE_UP_AFTER
                    raise PhotoError(
                        f"{host} asks for a wait of {error.seconds:.0f} seconds; add it again later"
                    ) from None
                else:
                    self._not_before[host] = max(self._not_before[host], time.monotonic() + error.seconds)
            else:
                self._failures[host] = 0
                return content
        self._failures[host] += 1
        raise PhotoError(f"could not be downloaded in {ATTEMPTS} tries: {reason}")

    def _follow(self, url: httpx.URL) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            if url.scheme not in ("http", "https") or not url.host:
                raise PhotoError("only http and https links are followed")
            try:
                found = self._get(url)
            except (httpx.InvalidURL, UnicodeError, OverflowError):
                raise PhotoError("not a valid link") from None
            except (httpx.HTTPError, OSError) as error:
                raise _TryAgainError(f"{url.host} did not answer ({type(error).__name__})") from error
            if isinstance(found, bytes):
                return found
            url = found
        raise PhotoError(f"more than {MAX_REDIRECTS} redirects")

    def _get(self, url: httpx.URL) -> bytes | httpx.URL:
        """The content, or where it has moved to."""
        host, port = url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)
        *others, last = checked_addresses(host, port, self._allow_private, self._resolver)[:3]
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return self._get_from(url, address)
        return self._get_from(url, last)

    def _get_from(self, url: httpx.URL, address: str) -> bytes | httpx.URL:
        headers = {
            "Host": url.netloc.decode(),
            "Accept": "image/*",
            "Accept-Encoding": "identity",
            "User-Agent": "modiste",
        }
        pinned, named = url.copy_with(host=address), {"sni_hostname": url.raw_host.decode()}
        with self._client(url.host).stream("GET", pinned, headers=headers, extensions=named) as response:
            if response.is_redirect and "location" in response.headers:
                return url.join(response.headers["location"])
            if response.status_code in RETRIED:
                raise _TryAgainError(
                    f"status {response.status_code}", _seconds(response.headers.get("retry-after", ""))
                )
            if response.status_code != httpx.codes.OK:
                raise PhotoError(f"the server answered {response.status_code} {response.reason_phrase}")
            content, deadline = bytearray(), time.monotonic() + PATIENCE
            stated = response.headers.get("content-length", "")
            for piece in response.iter_raw():
                content += piece
                if max(len(content), int(stated[:18]) if stated.isdigit() else 0) > MAX_BYTES:
                    raise PhotoError(f"larger than {MAX_BYTES // 2**20} MiB")
                if time.monotonic() > deadline:
                    raise PhotoError(f"still downloading after {PATIENCE:.0f} seconds")
            return bytes(content)

    def _client(self, host: str) -> httpx.Client:
        """One for each name, so that a connection checked for one host's certificate never serves another."""
        with self._lock:
            if host not in self._clients:
                self._clients[host] = httpx.Client(
                    timeout=SILENCE, trust_env=False, verify=_trust(), transport=self._transport
                )
            return self._clients[host]


@cache
def _trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _seconds(retry_after: str) -> float | None:
    """The header is a number of seconds, or a date."""
    with suppress(ValueError):
        return (
            float(int(retry_after))
            if retry_after.isdigit()
            else parsedate_to_datetime(retry_after).timestamp() - time.time()
        )
    return None
