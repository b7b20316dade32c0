"""What a corpus answers with: plain, frozen records."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, TypeVar

from authclust.core.display import Record, Records
from authclust.core.document import MetadataValue, Omission, Refusal

VerdictKind = Literal["same", "different", "clear"]
VerdictState = Literal["current", "replaced", "refused", "pending", "undone", "lapsed"]
Decision = Literal["same", "different"]
Item = TypeVar("Item")

SURE = 0.9
"""Where scores are probabilities, links at or above this are shown and measured as sure ones."""


class Page(Records[Item]):
    """A listing, or a part of one. Pass `next` as `after` to get the part that follows."""

    def __init__(self, items: Iterable[Item] = (), next: str | None = None) -> None:
        super().__init__(items)
        self.next = next


@dataclass(frozen=True)
class DocumentInfo(Record):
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
class SearchHit(DocumentInfo):
    """A document that has the words searched for."""

    excerpt: str
    marks: tuple[tuple[int, int], ...]
    """Where each of the words starts and stops in the excerpt."""


@dataclass(frozen=True)
class GroupInfo(Record):
    """The documents that have one value of a metadata field, such as one account's posts."""

    value: str
    documents: int
    words: int
    language: str
    cluster: str
    """The smallest value in its cluster."""
    detection: float | None = None
    """How often a second account of this size would reach 0.5 by style alone, going by this
    corpus's own accounts when they are split in two. It is `None` if too few could be split."""
    watched: bool = False


@dataclass(frozen=True)
class Link(Record):
    """A scored pair. `accepted` says whether it joins the two in a cluster."""

    document1: str
    document2: str
    score: float
    accepted: bool
    verdict: Decision | None = None
    """What the verdicts in force say of the pair, if anything."""
    implied: bool = False
    """Whether that follows from verdicts on other pairs, as A = C does from A = B and B = C."""
    style_score: float | None = None
    """Between groups, the probability from style alone. `score` also has their behaviour."""


@dataclass(frozen=True)
class ScoreChange(Record):
    """A pair whose score has changed. A score is `None` where the pair had no stored link."""

    document1: str
    document2: str
    change: Literal["new", "risen", "fallen"]
    before: float | None
    after: float | None
    verdict: Decision | None = None
    watched: bool = False
    """Whether one of the two is a group that is being watched."""


@dataclass(frozen=True)
class SharedText(Record):
    """Text that two documents have in common. `share` is of the holder's words."""

    holder: str
    representative: str
    share: float
    words: int
    copy: bool


@dataclass(frozen=True)
class Verdict(Record):
    """What somebody knows about a pair. Only a `current` one binds the clusters."""

    document1: str
    document2: str
    kind: VerdictKind
    note: str
    by: str
    at: datetime
    state: VerdictState
    cause: str = ""
    """Why it lapsed, or when it was undone."""


@dataclass(frozen=True)
class Disagreement(Record):
    """A pair that one person has called `same`, and another `different`."""

    document1: str
    document2: str
    verdicts: tuple[Verdict, ...]
    """Each person's latest verdict, oldest first. The `current` one binds the clusters."""


@dataclass(frozen=True)
class CorpusInfo(Record):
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
class ClusterChange(Record):
    change: Literal["appeared", "grew", "merged"]
    cluster: str
    size: int
    joined: tuple[str, ...]
    """The members that were not in its largest earlier part."""


@dataclass(frozen=True)
class Changes(Record):
    """What an ingest did with each input, and what is new in the clusters and scores."""

    added: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    unchanged: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """Stored documents whose files, under the paths given, are gone."""
    kept_beside: Mapping[str, str] = field(default_factory=dict)
    """For each added text whose id was taken by another text, its new id and that taken one."""
    kept_out: tuple[str, ...] = ()
    """Documents that came again after `remove`, and were not stored."""
    refused: tuple[Refusal, ...] = ()
    skipped: tuple[str, ...] = ()
    """Inputs that are nobody's words, such as `.DS_Store` or a chat's notices."""
    languages: Mapping[str, int] = field(default_factory=dict)
    """How many documents the corpus now has in each; they are linked only within one."""
    clusters: tuple[ClusterChange, ...] = ()
    links: tuple[Link, ...] = ()
    """The strongest links of the added and updated documents, by the default method."""
    pairs: tuple[ScoreChange, ...] = ()
    """The pairs of documents that are new, have risen or have fallen, as `Corpus.changes` has."""
    groups: Mapping[str, tuple[ScoreChange, ...]] = field(default_factory=dict)
    """The same for the groups of each metadata field that is kept current."""
    omitted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each reason, such as a quoted reply, the new texts that had a part left out."""
