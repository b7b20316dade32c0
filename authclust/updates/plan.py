"""What becomes of each incoming document: added, updated, unchanged or refused."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from authclust.core.document import Document, Refusal
from authclust.core.progress import stage
from authclust.graph import values
from authclust.graph.view import Entry
from authclust.reading import file_name, is_gone
from authclust.text.language import detect_language


@dataclass(frozen=True, kw_only=True)
class Stated:
    """What the user said of all the incoming documents. `None` keeps what a stored one has."""

    language: str | None = None
    genre: str | None = None
    reference: bool | None = None
    replace: bool = False


@dataclass(frozen=True)
class Incoming:
    """A text to parse and store."""

    entry: Entry
    text: str
    properties: Mapping[str, Any]


@dataclass
class Plan:
    """The writes that an ingest needs, and the ids for its report."""

    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    added: list[Incoming] = field(default_factory=list)
    rewritten: list[Incoming] = field(default_factory=list)
    """Stored documents whose text, language, genre or role changes."""
    relabelled: list[dict[str, Any]] = field(default_factory=list)
    """New metadata or a new source for stored documents, which changes no link."""
    removed: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)

    @property
    def incoming(self) -> list[Incoming]:
        return [*self.added, *self.rewritten]

    def index_after(self, stored: Mapping[str, Entry]) -> dict[str, Entry]:
        index = dict(stored) | {item.entry.id: item.entry for item in self.incoming}
        for id_ in self.removed:
            del index[id_]
        return index


def plan(
    documents: Sequence[Document],
    stored: Mapping[str, Entry],
    stated: Stated,
    reread: Container[str] = (),
) -> Plan:
    """`reread` holds the stored ids whose input has come again, though from another path."""
    result, gone = Plan(), cache(is_gone)
    taken: dict[str, Document] = {}
    with stage("Comparing with the corpus", len(documents)) as advance:
        for document in documents:
            advance(1)
            old = stored.get(document.id)
            replace = stated.replace or document.id in reread
            if cause := _conflict(document, taken.get(document.id), old, replace=replace):
                result.refused.append(Refusal(document.source or document.id, cause))
            elif taken.setdefault(document.id, document) is document:
                moved = bool(old and old.file and old.file != document.file and gone(old.file))
                _take(result, document, old, _entry(document, old, stated), moved=moved)
    return result


def _conflict(
    document: Document, earlier: Document | None, old: Entry | None, *, replace: bool
) -> str | None:
    if earlier and earlier.sha256 != document.sha256:
        return (
            f"the id {document.id!r} was just given to another text, from "
            f"{earlier.source or 'memory'}; change one id, or ingest it with --id-prefix"
        )
    if old and not replace and old.sha256 != document.sha256 and old.file != document.file:
        return (
            f"the id {document.id!r} is stored with another text, from {old.file or 'memory'}; "
            "give --replace to replace it, or --id-prefix to keep both"
        )
    return None


def _entry(document: Document, old: Entry | None, stated: Stated) -> Entry:
    given = stated.language or document.language
    if not given and old and old.language_given:
        given = old.language
    known = old.language if old and old.sha256 == document.sha256 else None
    return Entry(
        id=document.id,
        sha256=document.sha256,
        language=given or known or detect_language(document.text),
        language_given=bool(given),
        genre=stated.genre or document.genre or (old.genre if old else None),
        reference=bool(old and old.reference) if stated.reference is None else stated.reference,
        file=document.file,
        metadata_sha256=values.metadata_sha256(document.metadata) if document.metadata else None,
        cluster=old.cluster if old else None,
    )


def incoming(document: Document, entry: Entry, *, at: datetime, new: bool) -> Incoming:
    properties = {
        **entry._asdict(),
        **values.text_properties(document),
        **values.source_properties(document),
        **values.metadata_properties(document),
        "stored_at": at,
    }
    return Incoming(entry, document.text, properties | {"added_at": at} if new else properties)


def _take(result: Plan, document: Document, old: Entry | None, new: Entry, *, moved: bool) -> None:
    def linked_by(entry: Entry) -> tuple[object, ...]:
        return entry.sha256, entry.language, entry.genre, entry.reference

    if old is None:
        result.added.append(incoming(document, new, at=result.at, new=True))
        return
    if linked_by(old) != linked_by(new):
        result.rewritten.append(incoming(document, new, at=result.at, new=False))
        result.updated.append(document.id)
        return
    labels = values.source_properties(document) if moved else {}
    if new.language_given != old.language_given:
        labels["language_given"] = new.language_given
    if new.metadata_sha256 in (None, old.metadata_sha256):
        result.unchanged.append(document.id)
    else:
        labels |= values.metadata_properties(document)
        result.updated.append(document.id)
    if labels:
        result.relabelled.append(labels | {"id": document.id})


def languages(index: Mapping[str, Entry]) -> dict[str, int]:
    """The number of documents in each language, commonest first."""
    return dict(Counter(sorted(entry.language for entry in index.values())).most_common())


def missing(stored: Mapping[str, Entry], paths: Iterable[Path], taken: Plan) -> list[str]:
    """Stored documents whose files, under these paths, are gone, and that came from no other."""
    roots = tuple(f"{file_name(path).rstrip('/')}/" for path in paths)
    seen, gone = {*taken.unchanged, *taken.updated}, cache(is_gone)
    return sorted(
        id_
        for id_, entry in stored.items()
        if id_ not in seen and f"{entry.file}/".startswith(roots) and gone(entry.file)
    )
