"""Which server a call uses, and whether it may write there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from authclust.graph.client import Client, pooled


@dataclass(frozen=True)
class Connection:
    """Where a Neo4j server is, and how to log in. Equal connections share one pool of sockets.

    Args:
        uri: The server's Bolt address, such as `bolt://localhost:7687` or `neo4j+s://host`.
        username: The Neo4j user.
        password: That user's password.
        database: The database to use. By default it is the user's home database.

    Example:
        Corpus("case-7", connection=Connection("bolt://db:7687", "neo4j", password))
    """

    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None

    @classmethod
    def default(cls) -> "Connection":
        """The server that NEO4J_URI names, or else the local one, which is started if need be."""
        if uri := os.environ.get("NEO4J_URI"):
            return cls(
                uri,
                os.environ.get("NEO4J_USERNAME") or "neo4j",
                os.environ.get("NEO4J_PASSWORD", ""),
                os.environ.get("NEO4J_DATABASE") or None,
            )
        from authclust import server
        from authclust.graph import local

        running = local.start()
        return cls(str(running.bolt_uri), running.username, server.password(), "neo4j")


@dataclass(frozen=True)
class Access:
    """What the caller of the public API chose. `Corpus` describes the fields."""

    connection: Connection | None = None
    read_only: bool = False
    timeout: float | None = None


_DEFAULT = Access()
_access: ContextVar[Access] = ContextVar("access", default=_DEFAULT)


@contextmanager
def using(
    connection: Connection | None, *, read_only: bool = False, timeout: float | None = None
) -> Iterator[None]:
    """Set the access of every read and write that this thread or task makes in the block."""
    token = _access.set(Access(connection, read_only, timeout))
    try:
        yield
    finally:
        _access.reset(token)


def access() -> Access:
    return _access.get()


def connect() -> Client:
    chosen = access().connection or Connection.default()
    return pooled(chosen.uri, chosen.username, chosen.password, chosen.database)
