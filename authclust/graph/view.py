"""What can be read of one revision of a corpus."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

from authclust.core.errors import AuthclustError
from authclust.core.records import (
    DocumentInfo,
    Link,
    SharedText,
    StoredDocument,
    Verdict,
    VerdictKind,
)
from authclust.graph.connection import Connection, Rows
from authclust.graph.head import Head
from authclust.graph.values import metadata_from, native, omitted_from

_BATCH = 1_000
_NO_LIMIT = 2**31 - 1
_KINDS: dict[bool | None, VerdictKind] = {True: "same", False: "different", None: "clear"}


class Entry(NamedTuple):
    """What an ingest must know of a stored document."""

    id: str
    sha256: str
    language: str
    language_given: bool
    genre: str | None
    reference: bool
    file: str
    metadata_sha256: str | None
    cluster: str | None


class View:
    def __init__(self, connection: Connection, head: Head) -> None:
        self.connection, self.head = connection, head

    def read(self, name: str, /, **parameters: Any) -> Rows:
        return self.connection.read(name, corpus=self.head.name, **parameters)

    @cached_property
    def index(self) -> dict[str, Entry]:
        return {row[0]: Entry(*row) for row in self.read("store/index")[0][0]}

    @cached_property
    def counts(self) -> tuple[int, Counter[str]]:
        """The number of documents, and of verdicts by state."""
        [(documents, verdicts)] = self.read("store/corpus_counts")
        return documents, Counter(verdicts)

    def staleness(self) -> str | None:
        """Why the links no longer fit the documents and verdicts, if they do not."""
        documents, verdicts = self.counts
        if self.head.stale:
            return "a change to the corpus was not finished"
        if documents != self.head.documents:
            return "documents were deleted outside authclust"
        if verdicts["pending"] or verdicts["current"] != self.head.verdicts:
            return "verdicts were recorded or deleted outside authclust and are not yet in force"
        return None

    def properties(
        self, ids: Sequence[str], keys: Sequence[str], *, metadata: bool = False
    ) -> Iterator[dict[str, Any]]:
        """The named properties of each document that exists, with its `id`."""
        for start in range(0, len(ids), _BATCH):
            batch = list(ids[start : start + _BATCH])
            for id_, values, extra in self.read(
                "store/properties", ids=batch, keys=list(keys), metadata=metadata
            ):
                found = {"id": id_, **dict(zip(keys, map(native, values), strict=True))}
                yield found | {"metadata": metadata_from(extra)} if metadata else found

    def require(self, ids: Sequence[str]) -> None:
        known = {document["id"] for document in self.properties(ids, ())}
        for id_ in ids:
            if id_ not in known:
                raise AuthclustError(
                    f"The corpus {self.head.name!r} has no document {id_!r}; "
                    "`authclust documents` lists the ids."
                )

    def documents(self) -> list[DocumentInfo]:
        found = [
            DocumentInfo(
                **document | {"added_at": native(document["added_at"])},
                metadata=metadata_from(metadata),
            )
            for document, metadata in self.read("documents")
        ]
        if not self.head.stale:
            return found
        # A large change writes its clusters' names before its links are current.
        names = {id_: ids[0] for ids in self.clusters(self.head.methods[0]) for id_ in ids}
        return [replace(document, cluster=names.get(document.id)) for document in found]

    def document(self, id_: str) -> StoredDocument:
        self.require([id_])
        keys = [f.name for f in fields(StoredDocument) if f.name not in ("metadata", "omitted")]
        keys += ["omitted_reasons", "omitted_texts"]
        [found] = self.properties([id_], keys, metadata=True)
        found["omitted"] = omitted_from(found.pop("omitted_reasons"), found.pop("omitted_texts"))
        found |= {key: tuple(found[key]) for key in ("tokens", "lemmas")}
        return StoredDocument(**found)

    def clusters(self, method: str, *, min_score: float = 0) -> list[list[str]]:
        return [ids for (ids,) in self.read("clusters", method=method, min_score=min_score)]

    def links(
        self,
        method: str,
        *,
        id_: str | None = None,
        top: int | None = None,
        min_score: float = 0,
        since: datetime | None = None,
    ) -> list[Link]:
        rows = self.read(
            "links" if id_ is None else "document_links",
            id=id_,
            method=method,
            min_score=min_score,
            since=since,
            top=limit(top),
        )
        return [Link(*row) for row in rows]

    def custom_links(self, method: str) -> list[tuple[str, str, float]]:
        rows = self.read("store/custom_links", generation=self.head.generation, method=method)
        return [(first, second, score) for first, second, score in rows]

    def shared_text(self) -> list[SharedText]:
        return [SharedText(*row) for row in self.read("shared_text")]

    def verdicts(self) -> dict[str, Verdict]:
        return verdicts_from(self.read("verdicts"))


def limit(top: int | None) -> int:
    return min(top or _NO_LIMIT, _NO_LIMIT)


def verdicts_from(rows: Rows) -> dict[str, Verdict]:
    """The whole history, oldest first, by the graph's own name for each edge."""
    now, found = datetime.now(UTC), {}
    for first, second, same, note, by, at, state, element in rows:
        # One typed into Browser may hold anything.
        legible, at = same is None or isinstance(same, bool), native(at)
        found[element] = Verdict(
            first,
            second,
            _KINDS[same if legible else None],
            str(note or ""),
            str(by or ""),
            at.astimezone(UTC) if isinstance(at, datetime) else now,
            state or ("pending" if legible else "refused"),
        )
    return dict(sorted(found.items(), key=lambda item: item[1].at))
