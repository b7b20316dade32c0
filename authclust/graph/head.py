"""The Corpus node: which generation of links is current, and how they were made."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from typing import Any

from authclust.graph import schema
from authclust.graph.connection import Connection
from authclust.graph.queries import EDGE_TYPES
from authclust.graph.values import native

# Neo4j has no map properties.
_AS_JSON = ("settings", "custom", "versions", "languages", "prior", "warnings", "groups")


@dataclass(frozen=True, kw_only=True)
class Head:
    name: str
    uid: str = field(default_factory=lambda: uuid.uuid4().hex)
    schema: int = schema.VERSION
    revision: int = 0
    generation: int = 0
    writer: str | None = None
    """Set while a writer is at work, and left behind by one that died."""
    operation: str | None = None
    """What made this revision, so that a command run again can tell that it is done."""
    stale: bool = False

    methods: list[str] = field(default_factory=lambda: list(EDGE_TYPES))
    neighbours: int | None = 10
    best_pairs: int | None = None
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    model: str | None = None
    pipeline: str | None = None
    custom: dict[str, float] = field(default_factory=dict)
    """The user's own methods, each with the score from which it joins a pair."""

    versions: dict[str, str] = field(default_factory=dict)
    snapshot: str | None = None
    """Names the feature cache's entry for these links."""
    documents: int = 0
    verdicts: int = 0
    languages: dict[str, int] = field(default_factory=dict)
    linked_documents: int = 0
    changed_documents: int = 0
    prior: dict[str, float] = field(default_factory=dict)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    linked_at: datetime | None = None
    ingested_at: datetime | None = None

    groups: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The metadata fields whose groups are kept, each with its `prior` and `warnings`."""
    group_generation: int = 0
    groups_stale: bool = False

    def properties(self) -> dict[str, Any]:
        properties = asdict(self) | {key: json.dumps(getattr(self, key)) for key in _AS_JSON}
        return properties | {"neighbours": self.neighbours or "all"}


def _parsed(properties: Mapping[str, Any]) -> Head:
    schema.refuse_newer(properties["name"], properties.get("schema", schema.VERSION))
    values = {f.name: native(properties[f.name]) for f in fields(Head) if f.name in properties}
    values |= {key: json.loads(values[key]) for key in _AS_JSON if key in values}
    if values.get("neighbours") == "all":
        values["neighbours"] = None
    return Head(**values)


def read_head(connection: Connection, name: str) -> Head | None:
    """The head as of a whole commit, or `None` if there is no such corpus."""
    rows = connection.read("store/corpus", corpus=name)
    if rows and rows[0][0].get("writer"):
        with connection.uncommitted() as transaction:
            rows = transaction.run("store/corpus_settled", corpus=name)
    return _parsed(rows[0][0]) if rows else _recovered(connection, name)


def create_head(connection: Connection, head: Head) -> None:
    properties = head.properties()
    connection.write(
        lambda tx: tx.run("store/corpus_create", corpus=head.name, properties=properties)
    )


def _recovered(connection: Connection, name: str) -> Head | None:
    """Put back a Corpus node that was deleted by hand. Its settings are lost."""
    [(documents, generation, types, custom)] = connection.read("store/corpus_remains", corpus=name)
    if not documents:
        return None
    methods = [method for method, type_ in EDGE_TYPES.items() if type_ in types]
    head = Head(
        name=name,
        generation=generation,
        stale=True,
        writer="lost",  # the next writer then sweeps whatever else remains
        methods=methods or list(EDGE_TYPES),
        custom=dict.fromkeys(custom, 0.5),
        documents=documents,
        groups={field: {} for (field,) in connection.read("store/group_fields", corpus=name)},
        groups_stale=True,
    )
    create_head(connection, head)
    return read_head(connection, name)
