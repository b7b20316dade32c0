"""Copies a whole database to an empty one, with whatever the user has added to it."""

from collections.abc import Iterator
from typing import Any

import neo4j

from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.graph.queries import query

# A batch ends at whichever of these it reaches first, so that it fits a small heap.
_BATCH_ROWS = 5_000
_BATCH_CHARACTERS = 2_000_000


def copy_database(source_uri: str, target_uri: str, *, auth: tuple[str, str]) -> None:
    """Copy every node, relationship, constraint and index. Nothing may write meanwhile."""

    def driver(uri: str) -> neo4j.Driver:
        return neo4j.GraphDatabase.driver(uri, auth=auth, notifications_min_severity="OFF")

    try:
        with (
            driver(source_uri) as old,
            driver(target_uri) as new,
            old.session(database="neo4j", default_access_mode=neo4j.READ_ACCESS) as source,
            new.session(database="neo4j") as target,
        ):
            _copy(source, target)
    except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError) as error:
        cause = str(error).partition("\n")[0]
        raise AuthclustError(
            f"The graph could not be copied ({cause}), so it was left as it was; check that the "
            "disk has room for a second copy, and repeat the command."
        ) from error


def _copy(source: neo4j.Session, target: neo4j.Session) -> None:
    [counts] = source.run(query("copy/counts")).values()
    new_ids: dict[str, str] = {}
    with stage("Copying the graph", sum(counts)) as advance:
        for rows in _batches(source.run(query("copy/nodes"))):
            created = target.run(query("copy/nodes_create"), rows=rows)
            new_ids.update((record["old"], record["new"]) for record in created)
            advance(len(rows))
        for rows in _batches(source.run(query("copy/relationships"))):
            for row in rows:
                row.update(start=new_ids[row["start"]], end=new_ids[row["end"]])
            target.run(query("copy/relationships_create"), rows=rows).consume()
            advance(len(rows))
    with stage("Indexing the copy"):
        for listing in ("copy/constraints", "copy/indexes"):
            for statement in source.run(query(listing)).value():
                target.run(statement).consume()
        target.run(query("copy/indexes_await")).consume()
    if target.run(query("copy/counts")).values() != [counts]:
        raise AuthclustError("The copy of the graph is not whole, so the graph was left as it was.")


def _batches(result: neo4j.Result) -> Iterator[list[dict[str, Any]]]:
    rows, characters = [], 0
    for record in result:
        rows.append(dict(record))
        characters += sum(len(str(value)) for value in record["properties"].values())
        if len(rows) == _BATCH_ROWS or characters > _BATCH_CHARACTERS:
            yield rows
            rows, characters = [], 0
    if rows:
        yield rows
