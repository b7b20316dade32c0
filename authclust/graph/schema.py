"""The stored schema's constraints and version. `migration` has the way from older versions."""

from functools import cache

from authclust.core.errors import AuthclustError, ConflictError
from authclust.graph.client import Client

VERSION = 2

# The query files that make each part's constraints, which are made when that part is first used.
CORPORA = ("store/constraint_corpus", "store/constraint_document")
USERS = ("team/constraint_user", "team/constraint_token")
AUDIT = ("team/constraint_entry", "team/constraint_corpus_entry", "team/constraint_log")


@cache
def ensure_constraints(client: Client, files: tuple[str, ...]) -> None:
    def missing() -> list[str]:
        present = {name for (name,) in client.read("store/constraints")}
        return [f for f in files if f"authclust_{f.partition('constraint_')[2]}" not in present]

    def create(file: str) -> None:
        client.write(lambda tx: tx.run(file))

    for file in missing():
        try:
            create(file)
        except AuthclustError:
            if file in missing():  # or else another first command got there first
                raise


def refuse_newer(name: str, version: int) -> None:
    if version > VERSION:
        raise ConflictError(
            f"The corpus {name!r} has schema version {version}, and this authclust knows up to "
            f"{VERSION}; upgrade authclust."
        )
