"""The server's socket, and the addresses at which phones can reach it."""

import re
import socket
from contextlib import suppress
from functools import partial
from ipaddress import IPv4Address

import psutil
from msgspec import Struct

from yakcli.core.errors import BadInput
from yakcli.core.text import quoted
from yakcli.system.files import describe_error

USUAL_PORT = 1963
EVERY_ADDRESS = "0.0.0.0"
NO_URL = "none"  # As the value of --url.
_URL = r"https?://[^/?#\s]+(/[^?#\s]*)?"
# The names of adapters that lead to containers and virtual machines, and not to the home network.
_VIRTUAL = re.compile(
    r"(?i)docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtual|wsl|podman|lx[cd]"
)


class Address(Struct, frozen=True):
    """Where to listen, and any tunnel's or proxy's `url` that leads there."""

    host: str = EVERY_ADDRESS
    port: int | None = None  # With 0, any port will do. None prefers the usual one.
    url: str | None = None

    def __post_init__(self) -> None:
        url = self.url
        if url is not None and not (re.fullmatch(_URL, url) and url.isprintable()):
            raise BadInput(f"--url takes an address like https://example.org, not {quoted(url)}")

    def listen(self, last_port: int) -> socket.socket:
        """Unless a port is named, prefer the one of the last run, so that the same link works."""
        create = partial(socket.create_server, family=_family_of(self.host))
        try:
            preferred = last_port or (USUAL_PORT if self.port is None else 0)
            if not self.port:
                with suppress(OSError):
                    return create((self.host, preferred))
            return create((self.host, self.port or 0))
        except (OSError, TypeError) as error:  # A TypeError is for a name that no host can have.
            why = describe_error(error).partition(" (")[0] if isinstance(error, OSError) else error
            raise BadInput(
                f"cannot listen on {quoted(self.host)}, port {self.port or 0}: {why}",
                "give another --port or --host",
            ) from None

    def urls(self, listener: socket.socket) -> list[str]:
        """List the addresses to give to guests, the likeliest to reach a phone first."""
        if self.url:
            return [self.url.rstrip("/")]
        host, port = listener.getsockname()[:2]
        if ":" in host:
            return [f"http://[{'::1' if host == '::' else host}]:{port}"]
        hosts = own_addresses() if host == EVERY_ADDRESS else [host]
        return [f"http://{each}:{port}" for each in hosts or ["127.0.0.1"]]


def _family_of(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def own_addresses() -> list[str]:
    """List this machine's addresses, with those of a home network first."""
    is_up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (bool(_VIRTUAL.search(name)), IPv4Address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in is_up and each.family == socket.AF_INET
    ]
    ranked = sorted(
        (is_virtual, not str(address).startswith("192.168."), not address.is_private, address)
        for is_virtual, address in found
        if not (address.is_loopback or address.is_link_local)
    )
    return [str(address) for *_, address in ranked]
