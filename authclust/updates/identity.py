"""Which stored document, if any, an incoming text is.

An id alone does not say. A message may be stored under the id that the first release gave it, two
tables may each number their rows from 1, and tomorrow's export may be saved over today's. So a text
takes the place of a stored one only if it is that text, read again or edited in its file. Any
other is kept beside it, as `ID~2`. A stored id never changes, since verdicts refer to it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from authclust.core.document import Document, renamed
from authclust.graph.values import metadata_sha256
from authclust.graph.view import Entry, Removal
from authclust.reading import Reading, is_gone
from authclust.reading.cleaning import clean_id
from authclust.reading.ids import is_identifying
from authclust.reading.source import Origin
from authclust.updates import corrections

Properties = Callable[..., Iterable[Mapping[str, Any]]]
"""Gives the named properties of stored documents, as `View.properties` does."""
Relation = Literal["new", "same", "edited", "replaced"]
"""`same` is the same input, even if it is now cleaned in another way."""

_CONTENT_ID = re.compile(r"[0-9a-f]{16}")
_BESIDE = re.compile(r"(.+)~([1-9][0-9]{0,8})", re.DOTALL)
_NO_ORIGIN = Origin()
# Of the texts that came under one id, only the latest few are read to see if one was edited.
_LATEST = 5


@dataclass(slots=True)
class Match:
    document: Document
    """It has the id that it has or will have in the corpus."""
    origin: Origin = _NO_ORIGIN
    relation: Relation = "new"


@dataclass
class Matched:
    matches: list[Match] = field(default_factory=list)
    kept_beside: dict[str, str] = field(default_factory=dict)
    kept_out: list[str] = field(default_factory=list)
    readmitted: list[Removal] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)
    """Stored documents whose input is now split into messages, or left out as a repost."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Stored:
    """What matching needs to know of a corpus."""

    index: Mapping[str, Entry] = field(default_factory=dict)
    properties: Properties = lambda *_, **__: ()
    removals: Sequence[Removal] = ()


def file_is_gone(file: str) -> bool:
    """An uploaded file has only its own name, and no place on this machine to be gone from."""
    return Path(file).is_absolute() and is_gone(file)


def match(found: Reading, stored: Stored, *, replacing: bool, readmitting: bool) -> Matched:
    """With `replacing`, another text takes a stored one's place, and is not kept beside it."""
    origins = found.notes.origins
    incoming = [Match(each, origins.get(each.source, _NO_ORIGIN)) for each in found.documents]
    matched = Matched()
    _qualify_row_numbers(incoming, stored.index, found.id_prefix, matched.warnings)
    _take_former_ids(incoming, stored, found.id_prefix)
    _Matcher(stored, matched, replacing, readmitting).run(incoming)
    current = {each.document.id for each in matched.matches}
    for file, origin in found.notes.superseded:
        old = stored.index.get(clean_id(found.id_prefix + origin.former_id))
        if old and old.file == file and origin.raw_sha256 in ("", old.sha256):
            matched.superseded += [] if old.id in current else [old.id]
    return matched


def _numbered(id_: str) -> tuple[str, int]:
    """The id that a text came with, and its place among the texts that came with that id."""
    found = "~" in id_ and _BESIDE.fullmatch(id_)
    return (found[1], int(found[2])) if found else (id_, 1)


class _Matcher:
    def __init__(self, stored: Stored, result: Matched, replacing: bool, readmitting: bool) -> None:
        self._stored, self._result = stored, result
        self._replacing, self._readmitting = replacing, readmitting
        self._gone = cache(file_is_gone)
        self._beside: dict[str, list[str]] = defaultdict(list)
        for id_ in sorted((id_ for id_ in stored.index if "~" in id_), key=_numbered):
            if (base := _numbered(id_)[0]) != id_:
                self._beside[base].append(id_)
        self._removals: dict[str, list[Removal]] = defaultdict(list)
        for removal in stored.removals:
            for id_ in {removal.document, _numbered(removal.document)[0]}:
                self._removals[id_].append(removal)
        self._claimed: dict[str, str] = {}
        """The hash of the incoming text that has taken each id."""

    def run(self, incoming: Sequence[Match]) -> None:
        # Two exports may both hold a message, and it is still one.
        distinct: dict[tuple[str, str], Match] = {}
        for each in incoming:
            distinct.setdefault((each.document.id, each.document.sha256), each)
        unique = list(distinct.values())
        found = {at: own for at, each in enumerate(unique) if (own := self._same_text(each))}
        doubtful = [at for at in range(len(unique)) if at not in found]
        found |= self._compared(unique, [at for at in doubtful if self._family(unique[at])], found)
        self._drop_coincidences(unique, found)
        for at, (id_, _) in list(found.items()):
            if self._claimed.setdefault(id_, sha := unique[at].document.sha256) != sha:
                del found[at]
        given = {each.document.id for each in unique}
        for at, each in enumerate(unique):
            self._settle(each, found.get(at), given)

    def _family(self, each: Match) -> list[Entry]:
        """The stored documents that came under this one's id, latest first."""
        ids, index = [each.document.id, *self._beside.get(each.document.id, ())], self._stored.index
        return [index[id_] for id_ in reversed(ids) if id_ in index]

    def _same_text(self, each: Match) -> tuple[str, Relation] | None:
        same = [old for old in self._family(each) if _has_text(old, each)]
        if len(same) > 1:
            digest = metadata_sha256(each.document.metadata)
            same.sort(key=lambda old: old.metadata_sha256 != digest)
        return (same[0].id, "same") if same else None

    def _compared(
        self,
        unique: Sequence[Match],
        places: Sequence[int],
        same: Mapping[int, tuple[str, Relation]],
    ) -> dict[int, tuple[str, Relation]]:
        """Those of these texts that are a stored one, read again or edited."""
        taken = {id_ for id_, _ in same.values()}
        rivals = {
            at: [old.id for old in self._family(unique[at]) if old.id not in taken][:_LATEST]
            for at in places
        }
        ids = sorted({id_ for own in rivals.values() for id_ in own})
        keys = ["text", "omitted_texts", *corrections.KEYS]
        stored = {one["id"]: one for one in self._stored.properties(ids, keys, metadata=True)}
        found: dict[int, tuple[str, Relation]] = {}
        for at, own in rivals.items():
            others = (unique[(at + step) % len(unique)].document for step in (-1, 1))
            neighbour = next((d.text for d in others if d.id != unique[at].document.id), "")
            for id_ in filter(stored.__contains__, own):
                relation = _relation(stored[id_], unique[at], neighbour)
                # Another file's version of a text may be the older one, or evidence of its own.
                file = self._stored.index[id_].file
                may_edit = self._replacing or file == unique[at].document.file or self._gone(file)
                if relation and (may_edit or relation != "edited"):
                    found[at] = id_, relation
                    break
        return found

    def _drop_coincidences(
        self, unique: Sequence[Match], found: dict[int, tuple[str, Relation]]
    ) -> None:
        """In a table whose ids mostly name other texts now, a like text is like only by chance."""
        votes = Counter[tuple[str, str]]()
        for at, each in enumerate(unique):
            if self._family(each) and (each.origin.table or not each.document.file):
                votes[each.document.file, each.origin.table] += 1 if at in found else -1
        for at, (id_, _) in list(found.items()):
            document, old = unique[at].document, self._stored.index[id_]
            digest = metadata_sha256(document.metadata) if document.metadata else None
            identical = _has_text(old, unique[at]) and digest in (None, old.metadata_sha256)
            if votes[document.file, unique[at].origin.table] < -1 and not identical:
                del found[at]

    def _settle(self, each: Match, found: tuple[str, Relation] | None, given: set[str]) -> None:
        document, result = each.document, self._result
        if found is None and (removal := self._removal(each)):
            if not self._readmitting:
                result.kept_out.append(removal.document)
                return
            result.readmitted.append(removal)
            found = (removal.document, "new") if self._is_free(removal.document) else None
        if found is None and self._replacing:
            unclaimed = [old for old in self._family(each) if old.id not in self._claimed]
            unclaimed.sort(key=lambda old: old.file != document.file)
            found = (unclaimed[0].id, "replaced") if unclaimed else None
        id_, relation = found or (self._new_id(document.id, given), "new")
        if found is None and id_ != document.id:
            result.kept_beside[id_] = document.id
        self._claimed[id_] = document.sha256
        each.document = document if id_ == document.id else renamed(document, id=id_)
        each.relation = relation
        result.matches.append(each)

    def _removal(self, each: Match) -> Removal | None:
        document = each.document
        for id_ in (document.id, each.origin.former_id):
            for removal in self._removals.get(id_, ()):
                if removal.sha256 in (document.sha256, each.origin.raw_sha256):
                    return removal
                if removal.metadata_sha256 == metadata_sha256(document.metadata):
                    return removal
        return None

    def _is_free(self, id_: str) -> bool:
        return id_ not in self._stored.index and id_ not in self._claimed

    def _new_id(self, id_: str, given: set[str]) -> str:
        if self._is_free(id_):
            return id_
        number = _numbered(self._beside[id_][-1])[1] + 1 if self._beside.get(id_) else 2
        while not self._is_free(f"{id_}~{number}") or f"{id_}~{number}" in given:
            number += 1
        return f"{id_}~{number}"


def _relation(old: Mapping[str, Any], each: Match, neighbour: str) -> Relation | None:
    from authclust.updates.edits import is_edit, same_words

    new = each.document
    wholes = (
        "\n".join([old["text"], *(old["omitted_texts"] or ())]),
        "\n".join([new.text, *(omission.text for omission in new.omitted)]),
    )
    if new.file and old["source_sha256"] == new.source_sha256:
        # Another column of the same row may be another person's text.
        related = not each.origin.table or is_edit(*sorted(wholes, key=len))
        return "same" if related else "replaced"
    # An id that is a hash of the input proves it the same, and a mail is never edited.
    is_hashed = new.file and not each.origin.table and _CONTENT_ID.fullmatch(new.id)
    is_mail = new.metadata.get("message_id", "") == old["metadata"].get("message_id")
    if is_hashed or (is_mail and is_edit(*sorted(wholes, key=len))):
        return "same"
    if (old["omitted_texts"] or new.omitted) and same_words(*wholes):
        return "same"
    fields = corrections.Fields.of(old)
    who_and_when = [name for name in new.metadata if is_identifying(name) and name in fields.record]
    if who_and_when and all(fields.differs(name, new.metadata[name]) for name in who_and_when):
        return None
    return "edited" if is_edit(old["text"], new.text, neighbour=neighbour) else None


def _take_former_ids(incoming: Sequence[Match], stored: Stored, prefix: str) -> None:
    """Give a message the id under which the first release stored it."""
    index, current = stored.index, {each.document.id for each in incoming}
    claims = [
        (each, former)
        for each in incoming
        if index and each.origin.former_id and each.document.id not in index
        if (former := clean_id(prefix + each.origin.former_id)) in index and former not in current
    ]
    unsure = [id_ for each, id_ in claims if not _has_text(index[id_], each)]
    files = {
        one["id"]: one["source_sha256"] for one in stored.properties(unsure, ["source_sha256"])
    }
    claimants: dict[str, str] = {}
    for each, id_ in claims:
        document = each.document
        is_same = id_ not in files or (document.file and files[id_] == document.source_sha256)
        is_hash = _CONTENT_ID.fullmatch(each.origin.former_id)
        if (is_same or is_hash) and claimants.setdefault(id_, document.id) == document.id:
            each.document = renamed(document, id=id_)
            each.origin = each.origin._replace(raw_sha256=index[id_].sha256)


def _has_text(old: Entry, each: Match) -> bool:
    return old.sha256 in (each.document.sha256, each.origin.raw_sha256)


def _qualify_row_numbers(
    incoming: Sequence[Match], stored: Mapping[str, Entry], prefix: str, warnings: list[str]
) -> None:
    """A table whose ids mostly name other texts in another one gets its name before each id.

    Two exports of one table also share ids, but mostly with the same texts.
    """
    tables: dict[tuple[str, str], list[Match]] = defaultdict(list)
    for each in incoming:
        if each.origin.table and each.document.file:
            tables[each.document.file, each.origin.table].append(each)

    def is_stored(row: Match) -> bool:
        old = stored.get(row.document.id)
        return bool(old and _has_text(old, row))

    def qualified(row: Match) -> str:
        return clean_id(f"{prefix}{row.origin.table}/{row.document.id.removeprefix(prefix)}")

    # Rows that an earlier ingest kept beside others stay there.
    beside = {(_numbered(id_)[0], old.sha256) for id_, old in stored.items() if "~" in id_}
    taken: dict[str, str] = {}
    # A table that is stored under its plain ids keeps them.
    for (_, name), rows in sorted(
        tables.items(), key=lambda t: -sum(map(is_stored, t[1])) / len(t[1])
    ):
        if beside and any((row.document.id, row.document.sha256) in beside for row in rows):
            continue
        shared = [row for row in rows if row.document.id in taken]
        clashes = sum(taken[row.document.id] != row.document.sha256 for row in shared)
        is_numbered = 2 * clashes > len(shared) and (
            clashes > 1 or rows[0].document.id.removeprefix(prefix) in ("0", "1")
        )
        if is_numbered:
            warnings.append(
                f"{name} uses the ids of another table for other texts, so its name was put "
                f"before them, as in {qualified(shared[0])!r}."
            )
        if is_numbered or (stored and any(qualified(row) in stored for row in rows)):
            for row in rows:
                if not (is_stored(row) and stored[row.document.id].file == row.document.file):
                    row.document = renamed(row.document, id=qualified(row))
        for row in rows if len(tables) > 1 else ():
            taken.setdefault(row.document.id, row.document.sha256)


def gone_members(found: Reading, stored: Stored, seen: set[str]) -> list[str]:
    """Stored documents from members that their archive, which was just read, no longer has."""
    listings = found.notes.members
    unseen = [id_ for id_, old in stored.index.items() if old.file in listings and id_ not in seen]
    gone = []
    for document in stored.properties(unseen, ["source"]):
        source = document["source"]
        paths = {source, *(source[: cut.start()] for cut in re.finditer("/|, ", source))}
        if any(paths.isdisjoint(listings[archive]) for archive in paths & listings.keys()):
            gone.append(document["id"])
    return gone
