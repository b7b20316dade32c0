"""What a corpus answers with: plain, frozen records."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from authclust.core.document import MetadataValue, Omission, Refusal

VerdictKind = Literal["same", "different", "clear"]
VerdictState = Literal["current", "replaced", "refused", "pending"]


@dataclass(frozen=True)
class DocumentInfo:
    """A stored document, without its text."""

    id: str
    language: str
    genre: str | None
    words: int
    sha256: str
    cluster: str | None
    """The smallest id in its cluster by the default method; `None` for a reference text."""
    reference: bool
    source: str
    source_sha256: str
    added_at: datetime
    metadata: Mapping[str, MetadataValue]


@dataclass(frozen=True)
class StoredDocument(DocumentInfo):
    """A stored document, whole."""

    text: str
    tokens: tuple[str, ...]
    lemmas: tuple[str, ...]
    omitted: tuple[Omission, ...]


@dataclass(frozen=True)
class Link:
    """A scored pair. `accepted` says whether it joins the two in a cluster."""

    document1: str
    document2: str
    score: float
    accepted: bool


@dataclass(frozen=True)
class SharedText:
    """Text that two documents have in common. `share` is of the holder's words."""

    holder: str
    representative: str
    share: float
    words: int
    copy: bool


@dataclass(frozen=True)
class Verdict:
    """What somebody knows about a pair. Only a `current` one binds the clusters."""

    document1: str
    document2: str
    kind: VerdictKind
    note: str
    by: str
    at: datetime
    state: VerdictState


@dataclass(frozen=True)
class CorpusInfo:
    name: str
    documents: int
    languages: Mapping[str, int]
    methods: tuple[str, ...]
    """The default comes first."""
    neighbours: int | Literal["all"]
    settings: Mapping[str, Mapping[str, Any]]
    pipeline: str | None
    groups: tuple[str, ...]
    """The metadata fields whose groups are kept current."""
    versions: Mapping[str, str]
    prior: Mapping[str, float]
    """By language, the share of same-author pairs that `style` scores assume."""
    changed_share: float
    """The share of documents changed since everything was last linked together."""
    revision: int
    linked_at: datetime | None
    stale: bool
    """Whether the links await a relink."""
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class ClusterChange:
    change: Literal["appeared", "grew", "merged"]
    cluster: str
    size: int
    joined: tuple[str, ...]
    """The members that were not in its largest earlier part."""


@dataclass(frozen=True)
class Changes:
    """The account of an ingest: what became of each input, and what is new in the clusters."""

    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """Stored documents whose files, under the paths given, are gone."""
    refused: tuple[Refusal, ...] = ()
    skipped: tuple[str, ...] = ()
    """System litter, such as `.DS_Store`."""
    languages: Mapping[str, int] = field(default_factory=dict)
    """How many documents the corpus now has in each; they are linked only within one."""
    clusters: tuple[ClusterChange, ...] = ()
    links: tuple[Link, ...] = ()
    """The strongest links of the added and updated documents, by the default method."""
