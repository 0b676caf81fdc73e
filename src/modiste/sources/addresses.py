"""Where a catalogue's link may lead. A table from a supplier must not be able to probe the user's own network."""

import socket
from collections.abc import Callable
from ipaddress import IPv6Address, ip_address, ip_network

from modiste.errors import PhotoError

Resolver = Callable[[str, int], list[str]]
"""From a host and a port to their addresses."""
_NAT64 = ip_network("64:ff9b::/96")


def resolve(host: str, port: int) -> list[str]:
    return list(dict.fromkeys(str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)))


def checked_addresses(host: str, port: int, allow_private: bool, resolver: Resolver) -> list[str]:
    """The caller connects to one of these, and not to the name, whose answer could change."""
    addresses = resolver(host, port)
    if not allow_private and not all(map(is_public, addresses)):
        raise PhotoError(f"{host} is a private or local address; if it is your own, use --allow-private")
    return addresses


def is_public(text: str) -> bool:
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):  # It may carry an IPv4 address, which is then the one reached.
        inner = ip_address(int(address) % 2**32) if address in _NAT64 or int(address) < 2**32 else None
        if address.is_site_local:
            return False
        address = inner or address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast
