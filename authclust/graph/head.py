"""The Corpus node: which generation of links is current, and how they were made."""

import json
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any

from authclust.core.errors import NotFoundError
from authclust.graph import schema
from authclust.graph.client import Client, WriteForbidden
from authclust.graph.connection import access
from authclust.graph.queries import EDGE_TYPES
from authclust.graph.values import native

# Neo4j has no map properties.
_AS_JSON = (
    "settings",
    "custom",
    "versions",
    "languages",
    "prior",
    "warnings",
    "groups",
    "watched",
    "group_custom",
)
OPTIONS = (
    "methods",
    "neighbours",
    "best_pairs",
    "settings",
    "model",
    "pipeline",
    "custom",
    "group_custom",
    "watched",
)
"""The fields that the user chose."""

_confined: ContextVar[Mapping[str, str] | None] = ContextVar("confined", default=None)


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
    default_methods: bool = True
    """Whether nobody has named the methods, so that the slow ones go when the corpus is large."""
    neighbours: int | None = 10
    best_pairs: int | None = None
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    model: str | None = None
    pipeline: str | None = None
    custom: dict[str, float] = field(default_factory=dict)
    """The user's own methods, each with the score from which it joins a pair."""
    group_custom: dict[str, dict[str, float]] = field(default_factory=dict)
    """The same for the groups of each field."""
    watched: dict[str, list[str]] = field(default_factory=dict)
    """By field, the values whose changes are listed first."""

    versions: dict[str, str] = field(default_factory=dict)
    snapshot: str | None = None
    """Names the feature cache's entry for these links."""
    documents: int = 0
    verdicts: int = 0
    languages: dict[str, int] = field(default_factory=dict)
    linked_documents: int = 0
    changed_documents: int = 0
    strongest: list[str] = field(default_factory=list)
    """In a large corpus, the documents at which the default method's best links start."""
    prior: dict[str, float] = field(default_factory=dict)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    linked_at: datetime | None = None
    ingested_at: datetime | None = None

    groups: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The metadata fields whose groups are kept, each with its `prior`, `splits` and `warnings`."""
    group_generation: int = 0
    groups_stale: bool = False
    group_snapshot: str | None = None
    group_verdicts: int = 0

    def properties(self) -> dict[str, Any]:
        properties = vars(self) | {key: json.dumps(getattr(self, key)) for key in _AS_JSON}
        return properties | {"neighbours": self.neighbours or "all"}

    def options(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in OPTIONS}


def minor_languages_key(method: str) -> str:
    """Where `Head.warnings` keeps a method's note on minor languages. Ingests leave it unsaid."""
    return f"{method}: minor languages"


def _parsed(properties: Mapping[str, Any]) -> Head:
    schema.refuse_newer(properties["name"], properties.get("schema", schema.VERSION))
    values = {f.name: native(properties[f.name]) for f in fields(Head) if f.name in properties}
    values |= {key: json.loads(values[key]) for key in _AS_JSON if key in values}
    if values.get("neighbours") == "all":
        values["neighbours"] = None
    # An earlier release's corpus keeps the methods that it has.
    return Head(default_methods=values.pop("default_methods", False), **values)


@contextmanager
def confined(uids: Mapping[str, str] | None) -> Iterator[None]:
    """Let the block reach only these corpora, each given by its name and uid; with `None`, any.

    Every read and write starts at `read_head`. So any other corpus is not found and cannot be
    made, even one that takes the name of one of these while the block runs.
    """
    token = _confined.set(uids)
    try:
        yield
    finally:
        _confined.reset(token)


def corpus_uid(client: Client, name: str) -> str | None:
    if known := (_confined.get() or {}).get(name):
        return known
    return next((uid for (uid,) in client.read("store/corpus_uid", corpus=name)), None)


def read_head(client: Client, name: str) -> Head | None:
    """The head as of a whole commit, or `None` if there is no such corpus."""
    allowed = _confined.get()
    rows = client.read("store/corpus", corpus=name) if allowed is None or name in allowed else []
    if rows and rows[0][0].get("writer"):
        with suppress(WriteForbidden):  # no lock can be taken on a read-only database
            rows = client.run("store/corpus_settled", corpus=name)
    if allowed is not None and not (rows and rows[0][0].get("uid") == allowed[name]):
        raise NoSuchCorpus(name)
    return _parsed(rows[0][0]) if rows else _recovered(client, name)


def create_head(client: Client, head: Head) -> None:
    properties = head.properties()
    client.write(lambda tx: tx.run("store/corpus_create", corpus=head.name, properties=properties))


def _recovered(client: Client, name: str) -> Head | None:
    """Put back a Corpus node that was deleted by hand, with the copy of its options."""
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
        default_methods=False,
        custom=dict.fromkeys(custom, 0.5),
        documents=documents,
        groups={field: {} for (field,) in client.read("store/group_fields", corpus=name)},
        groups_stale=True,
    )
    [(options, revision)] = client.read("store/options", corpus=name)
    head = replace(head, revision=revision, **json.loads(options or '{"schema": 1}'))
    if access().read_only:
        return replace(head, uid="")
    create_head(client, head)
    return read_head(client, name)
