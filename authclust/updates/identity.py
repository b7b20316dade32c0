"""Which stored document an incoming row or message is, where its id alone does not say.

Three things can part an input from its id. A message may be stored under the id that an earlier
version gave it. Two tables may each number their rows from 1. And a stored document may be no
document any more, as when a chat that was read as one text is now read message by message.
A stored id is never changed, since verdicts and users' notes refer to it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from authclust.core.document import Document
from authclust.graph.view import Entry
from authclust.reading import Reading
from authclust.reading.cleaning import clean_id
from authclust.reading.source import Origin

Properties = Callable[[Sequence[str], Sequence[str]], Iterable[Mapping[str, Any]]]
"""Gives the named properties of stored documents, each with its `id`."""

_CONTENT_ID = re.compile(r"[0-9a-f]{16}")
_NO_ORIGIN = Origin()


@dataclass
class Matched:
    documents: list[Document]
    """The incoming documents, each with the id that it has or will have in the corpus."""
    reread: set[str] = field(default_factory=set)
    """Stored documents that come again from the same input, whatever text it now gives."""
    superseded: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def match(found: Reading, stored: Mapping[str, Entry], properties: Properties) -> Matched:
    origins = [found.notes.origins.get(each.source, _NO_ORIGIN) for each in found.documents]
    matched = Matched(list(found.documents))
    _qualify_row_numbers(matched, origins, stored, found.id_prefix)
    if not stored:
        return matched
    current = {document.id for document in matched.documents}
    claims = [
        (at, id_)
        for at, (document, origin) in enumerate(zip(matched.documents, origins, strict=True))
        if (id_ := _stored_id(document, origin, stored, current, found.id_prefix))
    ]
    unsure = [
        id_ for at, id_ in claims if not _has_text(stored[id_], matched.documents[at], origins[at])
    ]
    files = {each["id"]: each["source_sha256"] for each in properties(unsure, ["source_sha256"])}
    claimants: dict[str, str] = {}  # two exports may both hold a message, and it is still one
    for at, id_ in claims:
        document = matched.documents[at]
        is_same = id_ not in files or (document.file and files[id_] == document.source_sha256)
        is_hash = id_ != document.id and _CONTENT_ID.fullmatch(origins[at].former_id)
        if (is_same or is_hash) and claimants.setdefault(id_, document.id) == document.id:
            matched.reread.add(id_)
            matched.documents[at] = replace(document, id=id_)
    for file, origin in found.notes.superseded:
        id_ = clean_id(found.id_prefix + origin.former_id)
        old = stored.get(id_)
        if old and old.file == file and origin.raw_sha256 in ("", old.sha256):
            matched.superseded.append(id_)
    matched.superseded = sorted(set(matched.superseded) - current - matched.reread)
    return matched


def _stored_id(
    document: Document, origin: Origin, stored: Mapping[str, Entry], current: set[str], prefix: str
) -> str | None:
    """The id under which it may be stored, unless there is nothing to settle."""
    if old := stored.get(document.id):
        return document.id if old.sha256 != document.sha256 and old.file != document.file else None
    former = clean_id(prefix + origin.former_id)
    return former if origin.former_id and former in stored and former not in current else None


def _has_text(old: Entry, document: Document, origin: Origin) -> bool:
    return old.sha256 in (document.sha256, origin.raw_sha256)


def _qualify_row_numbers(
    matched: Matched, origins: list[Origin], stored: Mapping[str, Entry], prefix: str
) -> None:
    """A table whose ids mostly name other texts in an earlier one gets its name before each id.

    Two exports of one table also share ids, but mostly with the same texts.
    """
    documents = matched.documents
    tables: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, origin in enumerate(origins):
        if origin.table and documents[at].file:
            tables[documents[at].file, origin.table].append(at)

    def is_stored(at: int) -> bool:
        old = stored.get(documents[at].id)
        return bool(old and _has_text(old, documents[at], origins[at]))

    def qualified(at: int) -> str:
        return clean_id(f"{prefix}{origins[at].table}/{documents[at].id.removeprefix(prefix)}")

    taken: dict[str, str] = {}
    # A table that is stored under its plain ids keeps them.
    for (_, name), rows in sorted(
        tables.items(), key=lambda t: -sum(map(is_stored, t[1])) / len(t[1])
    ):
        shared = [at for at in rows if documents[at].id in taken]
        clashes = sum(taken[documents[at].id] != documents[at].sha256 for at in shared)
        is_numbered = 2 * clashes > len(shared) and (
            clashes > 1 or documents[rows[0]].id.removeprefix(prefix) in ("0", "1")
        )
        if is_numbered:
            matched.warnings.append(
                f"{name} uses the ids of another table for other texts, so its name was put "
                f"before them, as in {qualified(shared[0])!r}."
            )
        if is_numbered or (stored and any(qualified(at) in stored for at in rows)):
            for at in rows:
                if not (is_stored(at) and stored[documents[at].id].file == documents[at].file):
                    documents[at] = replace(documents[at], id=qualified(at))
        for at in rows if len(tables) > 1 else ():
            taken.setdefault(documents[at].id, documents[at].sha256)


def gone_members(
    found: Reading, stored: Mapping[str, Entry], seen: set[str], properties: Properties
) -> list[str]:
    """Stored documents from members that their archive, which was just read, no longer has."""
    listings = found.notes.members
    unseen = [id_ for id_, entry in stored.items() if entry.file in listings and id_ not in seen]
    gone = []
    for document in properties(unseen, ["source"]):
        source = document["source"]
        paths = {source, *(source[: cut.start()] for cut in re.finditer("/|, ", source))}
        if any(paths.isdisjoint(listings[archive]) for archive in paths & listings.keys()):
            gone.append(document["id"])
    return gone
