"""The stored schema: its constraints, its version, and the way from older versions."""

from collections.abc import Callable
from functools import cache

from authclust.core.errors import AuthclustError
from authclust.graph.connection import Connection

VERSION = 1

# MIGRATIONS[n] takes the named corpus from version n to n + 1. It runs in the writer's turn, and
# must be safe to run again, since it may be killed before the new version is recorded.
MIGRATIONS: dict[int, Callable[[Connection, str], None]] = {}


@cache
def ensure_constraints(connection: Connection) -> None:
    def missing() -> list[str]:
        present = {name for (name,) in connection.read("store/constraints")}
        return [kind for kind in ("corpus", "document") if f"authclust_{kind}" not in present]

    def create(kind: str) -> None:
        connection.write(lambda tx: tx.run(f"store/constraint_{kind}"))

    for kind in missing():
        try:
            create(kind)
        except AuthclustError:
            if kind in missing():  # or else another first command got there first
                raise


def refuse_newer(name: str, version: int) -> None:
    if version > VERSION:
        raise AuthclustError(
            f"The corpus {name!r} has schema version {version}, and this authclust knows up to "
            f"{VERSION}; upgrade authclust."
        )


def migrate(connection: Connection, name: str, version: int) -> None:
    def record(reached: int) -> None:
        properties = {"schema": reached}
        connection.write(lambda tx: tx.run("store/corpus_set", corpus=name, properties=properties))

    for step in range(version, VERSION):
        MIGRATIONS[step](connection, name)
        record(step + 1)
