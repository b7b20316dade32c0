"""The local server's random password."""

import hashlib
import os
import shutil

from authclust.core import files
from authclust.core.errors import UnavailableError
from authclust.server.layout import Layout

USERNAME = "neo4j"
_ROUNDS = 1024


def read(layout: Layout) -> str:
    try:
        return layout.password.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise UnavailableError(
            f"Cannot read the local Neo4j's password from {layout.password} ({error.strerror}); "
            "if it is lost, `authclust server stop` then `authclust server start` sets a new one."
        ) from error


def prepare(layout: Layout) -> None:
    """Set the password before the first launch, so that Neo4j's default is never live."""
    if not (layout.password.exists() and read(layout)):
        # A lost password cannot be recovered, but the `system` database holds only logins,
        # and Neo4j makes it anew. The graph is a database of its own.
        for logins in layout.data.glob("*/system"):
            shutil.rmtree(logins)
        files.write(layout.password, os.urandom(16).hex().encode() + b"\n")
    files.write(layout.data / "dbms" / "auth.ini", _initial_user(read(layout)).encode())


def _initial_user(password: str) -> str:
    """Return what `neo4j-admin dbms set-initial-password` writes, which saves starting a JVM.

    Neo4j reads it only when it creates its first user.
    """
    salt = os.urandom(32)
    digest = salt + password.encode()
    for _ in range(_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{_ROUNDS}:\n"


def private_host(password: str) -> str:
    """A name for this machine that only those who know Neo4j's password can work out.

    `browser/start.js` works it out in the same way, for its links to the pages.
    """
    return f"{hashlib.sha256(f'pages {password}'.encode()).hexdigest()[:12]}.localhost"
