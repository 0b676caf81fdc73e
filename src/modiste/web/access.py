"""Who may do what."""

import hmac
import ipaddress
import secrets
import socket
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Self

from modiste.errors import InputError

SHORTEST_TOKEN = 16


class Role(StrEnum):
    OWNER = "owner"
    STOREFRONT = "storefront"
    STRANGER = "stranger"


@dataclass(frozen=True)
class Access:
    token: str | None = None
    """The owner's. With none, whoever calls from this computer is the owner."""
    read_token: str | None = None
    hosts: frozenset[str] = frozenset()
    """Names for this server, beside `localhost` and its addresses."""

    @classmethod
    def of(cls, address: str, token: str | None, read_token: str | None, hosts: Collection[str]) -> Self:
        """A token is made up for any server that others may reach: directly, or through a proxy on this computer."""
        for given in filter(None, (token, read_token)):
            if len(given) < SHORTEST_TOKEN or not (given.isascii() and given.isprintable()) or " " in given:
                raise InputError(f"A token needs {SHORTEST_TOKEN} or more ASCII letters, digits or signs.")
        if token and token == read_token:
            raise InputError("The read-only token is public, so it must differ from the owner's.")
        names = {host.casefold() for host in hosts}
        if wrong := [name for name in names if not name or set(name) & set("/:* ")]:
            raise InputError(f"--allow-host takes a bare name, such as studio.example.com, not {wrong[0]!r}.")
        if not is_loopback(address):
            names |= {name.casefold() for name in (address, socket.gethostname(), f"{socket.gethostname()}.local")}
        return cls(
            token or (secrets.token_urlsafe(24) if names or read_token else None), read_token or None, frozenset(names)
        )

    @cached_property
    def cookie(self) -> tuple[str, str]:
        """Its name and value. Browsers send a cookie to every port of a host, so it is not the token itself."""
        proof = hmac.digest((self.token or "").encode(), b"studio session", "sha256").hex()
        return f"modiste-{proof[:8]}", proof[8:]

    def role_of(self, token: str) -> Role:
        for role, own in ((Role.OWNER, self.token), (Role.STOREFRONT, self.read_token)):
            if own and same(token, own):
                return role
        return Role.STRANGER

    def answers_to(self, host: str) -> bool:
        """Only a name can be turned against a browser, by pointing it here after its page has loaded."""
        return is_loopback(host) or host in self.hosts or (self.token is not None and _address(host) is not None)


def same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def is_loopback(host: str) -> bool:
    return host == "localhost" or ((address := _address(host)) is not None and address.is_loopback)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
