"""Which ports the local server takes, and whether it answers on them."""

import errno
import socket
from typing import NamedTuple

from authclust.core import system
from authclust.core.errors import UnavailableError


class Ports(NamedTuple):
    bolt: int
    http: int

    @property
    def bolt_uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt}"


USUAL = Ports(bolt=7687, http=7474)
_TRIED = 200

# Bolt's magic number, then four offers of a protocol version: 5.0, and three left empty.
_HANDSHAKE = bytes.fromhex("6060b017 00000005") + bytes(12)


def choose() -> Ports:
    """Return the usual ports or the next free ones, so that addresses tend to survive restarts."""
    return Ports(bolt=_next_free(USUAL.bolt), http=_next_free(USUAL.http))


def any_free() -> Ports:
    """Return ports of the system's choice, which no other program is likely to want."""
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return Ports(bolt=a.getsockname()[1], http=b.getsockname()[1])


def bolt_answers(port: int) -> bool:
    try:
        with socket.socket() as connection:
            connection.settimeout(2)
            connection.connect(("127.0.0.1", port))
            connection.sendall(_HANDSHAKE)
            return connection.recv(4) == _HANDSHAKE[4:8]
    except OSError:
        return False


def is_free(port: int) -> bool:
    # Browser is opened at `localhost`, which would reach a program listening on ::1 first.
    for family, host in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
        try:
            with socket.socket(family) as probe:
                system.bind_as_java_does(probe, (host, port))
        except OSError as error:
            if family == socket.AF_INET or error.errno == errno.EADDRINUSE:
                return False
    return True


def _next_free(first: int) -> int:
    for port in range(first, first + _TRIED):
        if is_free(port):
            return port
    raise UnavailableError(
        f"No port from {first} to {first + _TRIED - 1} is free for the local Neo4j; "
        "free one, or set NEO4J_URI to use another server."
    )
