"""The Corpus node: which generation of links is current, and how they were made."""

import json
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import datetime
from typing import Any

from authclust.core.errors import NotFoundError
from authclust.graph import schema
from authclust.graph.client import Client, WriteForbidden
from authclust.graph.connection import access
from authclust.graph.queries import EDGE_TYPES
from authclust.graph.values import native

# Neo4j has no map properties.
_AS_JSON = ("settings", "custom", "versions", "languages", "prior", "warnings", "groups")


class NoSuchCorpus(NotFoundError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"There is no corpus {name!r}; `authclust corpora` lists those there are, and "
            "`authclust ingest` makes one."
        )


@dataclass(frozen=True, kw_only=True)
class Head:
    """The properties of a Corpus node. The names of the fields are stored, and must stay."""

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
    sure: float | None = None
    """The lowest score of the links that `sure_cluster` follows. It is `None` for links of an
    earlier release, which have neither that property nor `overruled`."""
    strongest: list[str] = field(default_factory=list)
    """In a large corpus, the documents at which the default method's best links start."""
    prior: dict[str, float] = field(default_factory=dict)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    linked_at: datetime | None = None
    ingested_at: datetime | None = None

    groups: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The metadata fields whose groups are kept, each with its `prior` and `warnings`."""
    group_generation: int = 0
    groups_stale: bool = False
    group_snapshot: str | None = None
    group_verdicts: int | None = None

    def properties(self) -> dict[str, Any]:
        properties = asdict(self) | {key: json.dumps(getattr(self, key)) for key in _AS_JSON}
        return properties | {"neighbours": self.neighbours or "all"}


def minor_languages_key(method: str) -> str:
    """Where `Head.warnings` keeps a method's note on minor languages. Ingests leave it unsaid."""
    return f"{method}: minor languages"


def _parsed(properties: Mapping[str, Any]) -> Head:
    schema.refuse_newer(properties["name"], properties.get("schema", schema.VERSION))
    values = {f.name: native(properties[f.name]) for f in fields(Head) if f.name in properties}
    values |= {key: json.loads(values[key]) for key in _AS_JSON if key in values}
    if values.get("neighbours") == "all":
        values["neighbours"] = None
    return Head(**values)


def read_head(client: Client, name: str) -> Head | None:
    """The head as of a whole commit, or `None` if there is no such corpus."""
    rows = client.read("store/corpus", corpus=name)
    if rows and rows[0][0].get("writer"):
        with suppress(WriteForbidden):  # no lock can be taken on a read-only database
            rows = client.read_locked("store/corpus_settled", corpus=name)
    return _parsed(rows[0][0]) if rows else _recovered(client, name)


def create_head(client: Client, head: Head) -> None:
    properties = head.properties()
    client.write(lambda tx: tx.run("store/corpus_create", corpus=head.name, properties=properties))


def _recovered(client: Client, name: str) -> Head | None:
    """Put back a Corpus node that was deleted by hand. Its settings are lost."""
    [(documents, generation, types, custom)] = client.read("store/corpus_remains", corpus=name)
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
        groups={field: {} for (field,) in client.read("store/group_fields", corpus=name)},
        groups_stale=True,
    )
    if access().read_only:
        return replace(head, uid="")
    create_head(client, head)
    return read_head(client, name)
