"""The stored schema: its constraints, its version, and the way from older versions."""

from collections.abc import Callable
from functools import cache

from authclust.core.errors import AuthclustError, ConflictError
from authclust.graph.client import Client

VERSION = 1

# MIGRATIONS[n] takes the named corpus from version n to n + 1. It runs under the write lock, and
# must be safe to run again, since it may be killed before the new version is recorded.
MIGRATIONS: dict[int, Callable[[Client, str], None]] = {}


@cache
def ensure_constraints(client: Client) -> None:
    def missing() -> list[str]:
        present = {name for (name,) in client.read("store/constraints")}
        return [kind for kind in ("corpus", "document") if f"authclust_{kind}" not in present]

    def create(kind: str) -> None:
        client.write(lambda tx: tx.run(f"store/constraint_{kind}"))

    for kind in missing():
        try:
            create(kind)
        except AuthclustError:
            if kind in missing():  # or else another first command got there first
                raise


def refuse_newer(name: str, version: int) -> None:
    if version > VERSION:
        raise ConflictError(
            f"The corpus {name!r} has schema version {version}, and this authclust knows up to "
            f"{VERSION}; upgrade authclust."
        )


def migrate(client: Client, name: str, version: int) -> None:
    def record(reached: int) -> None:
        properties = {"schema": reached}
        client.write(lambda tx: tx.run("store/corpus_set", corpus=name, properties=properties))

    for step in range(version, VERSION):
        MIGRATIONS[step](client, name)
        record(step + 1)
