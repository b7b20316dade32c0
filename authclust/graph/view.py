"""What can be read of one revision of a corpus."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple, TypeVar

from authclust.core.caching import Memo, cached_property
from authclust.core.errors import NotFoundError
from authclust.core.records import SURE, DocumentInfo, Link, SharedText, StoredDocument, Verdict
from authclust.graph import schema
from authclust.graph.client import Client, Rows
from authclust.graph.head import Head
from authclust.graph.values import as_text, metadata_from, named_source, native, omitted_from
from authclust.graph.verdicts import Decisions, Lapsed, verdicts_from

Result = TypeVar("Result")

LARGE = 2_000
"""Above this many documents, listings use what the last write worked out, and search no graph."""
STRONGEST = 1_000
"""`Head.strongest` leads to this many links."""

_BATCH = 1_000
_PAGE = 20_000
_ANSWER_SECONDS = 20
_NO_LIMIT = 2**31 - 1

_scans, _answers = Memo(32), Memo(200)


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
    sure_cluster: str | None = None
    """The name of its cluster by sure links alone, if it has any."""
    date: str | None = None
    """Its metadata's `date`, as text. This alone is no property of the node."""


class Removal(NamedTuple):
    """What is kept of a document that the user removed, so that it stays out."""

    document: str
    sha256: str
    metadata_sha256: str | None
    """It is kept only if the metadata has a time, and so tells one message from any other."""
    at: datetime


class View:
    """A corpus's documents and links. `reader.read` makes sure that they are of one revision."""

    def __init__(self, client: Client, head: Head) -> None:
        self.client, self.head = client, head

    def read(self, name: str, /, **parameters: Any) -> Rows:
        return self.client.read(name, corpus=self.head.name, **parameters)

    def scan(self, name: str, /, **parameters: Any) -> Iterator[list[Any]]:
        """Stream a query that collects a page of rows in the order of their ids, which come first.

        One list of rows arrives several times faster than the rows would singly.
        """
        after = ""
        while True:
            [(rows,)] = self.read(name, after=after, limit=_PAGE, **parameters)
            yield from rows
            if len(rows) < _PAGE:
                return
            after = rows[-1][0]

    @cached_property
    def index(self) -> dict[str, Entry]:
        return {row[0]: Entry(*row) for row in self.scan("store/index")}

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(self.verdicts().values())

    @cached_property
    def counts(self) -> tuple[int, Counter[str]]:
        """The number of documents, and of verdicts by state."""
        [(store, verdicts)] = self.read("store/corpus_counts")

        def count() -> int:
            return int(self.read("store/corpus_documents")[0][0])

        if self.head.documents <= LARGE:
            return count(), Counter(verdicts)
        return _answers(self.head.uid, "documents", tuple(store), count), Counter(verdicts)

    def staleness(self) -> str | None:
        """Why the links no longer fit the documents and verdicts, if they do not."""
        verdicts = self.counts[1]
        if cause := self.damage():
            return cause
        if verdicts["pending"] or verdicts["current"] != self.head.verdicts:
            return "verdicts were recorded or deleted outside authclust and are not yet in force"
        return None

    def damage(self) -> str | None:
        """Why the links no longer fit the documents, which only linking again can mend."""
        if self.head.stale:
            return "a change to the corpus, or its upgrade, was not finished"
        if self.counts[0] != self.head.documents:
            return "documents were deleted outside authclust"
        return None

    def summarised(self, method: str) -> bool:
        """Whether the stored cluster names and `Head.strongest` may stand in for a search."""
        head = self.head
        # A store that cannot be written to is read without its migration.
        is_large = head.documents > LARGE and head.schema == schema.VERSION
        return is_large and method == head.methods[0] and not self.damage()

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

    def sizes(self, ids: Sequence[Any]) -> list[int]:
        """The length of each node's text, or 0 if it has none."""
        parts = (ids[at : at + _PAGE] for at in range(0, len(ids), _PAGE))
        return [n for part in parts for n in self.read("store/node_sizes", ids=list(part))[0][0]]

    def named_sources(self, ids: Sequence[str], *, folders: bool = True) -> dict[str, str]:
        """Where each document came from, with no folder above what the user named, or with none."""
        found = self.properties(ids, ["file", "source", *["source_folder"] * folders])
        return {document.pop("id"): named_source(**document) for document in found}

    def require(self, ids: Sequence[str]) -> None:
        known = {document["id"] for document in self.properties(ids, ())}
        for id_ in ids:
            if id_ not in known:
                raise NotFoundError(
                    f"The corpus {self.head.name!r} has no document {id_!r}; "
                    "`authclust documents` lists the ids."
                )

    def metadata_fields(self) -> list[str]:
        return list(self._remembered(_metadata_fields))

    def ids_by_value(self, field: str, *, references: bool) -> Mapping[str, Sequence[str]]:
        """For each value of a metadata field, as text, the ids of the documents that have it."""
        return self._remembered(_ids_by_value, field, references)

    def read_once(self, name: str, /, **parameters: Any) -> Rows:
        """Run a query whose answer is short. Readers of a large corpus share it for a while."""
        ask = partial(self.read, name, **parameters)
        if self.head.documents <= LARGE or self.damage():
            return ask()
        # Browser can delete a link or edit a text with no new revision.
        version = self.head.revision, time.monotonic() // _ANSWER_SECONDS
        frozen = (tuple(own) if type(own) is list else own for own in parameters.values())
        return _answers(self.head.uid, (name, *frozen), version, ask)

    def _remembered(self, scan: Callable[..., Result], *arguments: Hashable) -> Result:
        """Scan a large corpus once in a revision. Callers must not change the result."""
        run = partial(scan, self, *arguments)
        if self.head.documents <= LARGE or self.damage():
            return run()
        return _scans(self.head.uid, (scan, *arguments), self.head.revision, run)

    def documents(
        self, *, ids: Collection[str] | None = None, after: str = "", top: int | None = None
    ) -> list[DocumentInfo]:
        """All or some, in the order of their ids, starting past `after`."""
        if ids is not None:
            wanted = sorted(id_ for id_ in set(ids) if id_ > after)
            rows = self.read("store/documents_named", ids=wanted, top=limit(top))
        elif after or top:
            rows = self.read("store/documents_page", after=after, top=limit(top))
        else:
            rows = self.read("documents")
        found = [
            DocumentInfo(
                **document | {"added_at": native(document["added_at"])},
                metadata=metadata_from(metadata),
            )
            for document, metadata in rows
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
        """The ids in each cluster, largest first. Callers must not change them."""
        if min_score in (0, SURE) and self.summarised(method):
            return self._remembered(_named_clusters)[bool(min_score)]
        return [ids for (ids,) in self.read("clusters", method=method, min_score=min_score)]

    def links(
        self,
        method: str,
        *,
        id_: str | None = None,
        among: Collection[str] | None = None,
        top: int | None = None,
        min_score: float = 0,
        since: datetime | None = None,
    ) -> list[Link]:
        """Best first: all, those of one document, or those with both ends `among` some."""
        name, starts = "links" if id_ is None else "document_links", None
        from_the_top = id_ is None and since is None and limit(top) <= STRONGEST
        is_few = among is not None and len(among) <= LARGE
        if among is not None:
            name, starts = "store/links_from", sorted(set(among))
        elif from_the_top and self.head.strongest and self.summarised(method):
            name, starts = "store/links_from", self.head.strongest
        rows = (self.read_once if from_the_top or is_few else self.read)(
            name,
            id=id_,
            ids=starts,
            among=among is not None,
            method=method,
            min_score=min_score,
            since=since,
            top=limit(top),
        )
        return [self.decisions.link(*row) for row in (rows if starts is None else rows[0][0])]

    def custom_links(self, method: str) -> list[tuple[str, str, float]]:
        rows = self.read("store/custom_links", generation=self.head.generation, method=method)
        return [(first, second, score) for first, second, score in rows]

    def shared_text(self) -> list[SharedText]:
        return list(self._remembered(_shared_text))

    def accepted_copies(self) -> list[tuple[str, str]]:
        return [(holder, original) for holder, original in self.read("store/copies_accepted")]

    def verdicts(self) -> dict[str, Verdict]:
        """Those on the present texts, whatever their state."""
        return verdicts_from(self.read("verdicts"))

    def lapsed(self) -> list[Lapsed]:
        """The verdicts, on documents or on groups, whose texts have changed or gone."""
        rows = self.read("lapsed_verdicts")
        found = verdicts_from(rows)
        return [Lapsed(found[key], field or None, bool(gone)) for *_, key, field, gone in rows]

    def verdict_history(self) -> list[Verdict]:
        """Every verdict ever given on documents, oldest first."""
        return with_lapsed(self, None, self.verdicts())

    def removals(self) -> list[Removal]:
        return [Removal._make(map(native, row)) for row in self.read("store/removals")]


def with_lapsed(view: View, field: str | None, verdicts: Mapping[str, Verdict]) -> list[Verdict]:
    lapsed = [own.verdict for own in view.lapsed() if own.field == field]
    return sorted([*lapsed, *verdicts.values()], key=lambda verdict: verdict.at)


def _metadata_fields(view: View) -> list[str]:
    return [name for (name,) in view.read("store/metadata_keys")]


def _shared_text(view: View) -> list[SharedText]:
    return [SharedText(*row) for row in view.read("shared_text")]


def _ids_by_value(view: View, field: str, references: bool) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for id_, value in sorted(
        view.scan("store/metadata_values", field=field, references=references)
    ):
        if value is not None:
            found.setdefault(as_text(native(value)), []).append(id_)
    return dict(sorted(found.items()))


def _named_clusters(view: View) -> list[list[list[str]]]:
    """The clusters as the documents' `cluster` names them, and as their `sure_cluster` does."""
    partitions: list[dict[str, list[str]]] = [{}, {}]
    for id_, *names in view.scan("store/cluster_names"):
        for members, name in zip(partitions, names, strict=True):
            members.setdefault(name or id_, []).append(id_)
    # The ids came in order, and the sort is stable.
    return [sorted(members.values(), key=len, reverse=True) for members in partitions]


def limit(top: int | None) -> int:
    return min(top or _NO_LIMIT, _NO_LIMIT)
