"""What must be written for each incoming document, once `identity` has said which one it is."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Self

from authclust.core.document import Document
from authclust.core.progress import stage
from authclust.core.spool import Lazy, Spool
from authclust.graph import values
from authclust.graph.view import Entry, Removal
from authclust.linking import blocks
from authclust.reading import file_name
from authclust.reading.authors import names_account
from authclust.text.language import detect_language
from authclust.updates import corrections
from authclust.updates.corrections import Fields
from authclust.updates.identity import Match, Stored, file_is_gone
from authclust.updates.lapsing import Fate

# The fields of a table that state a document's language and its genre.
_STATING = {"language": ("language", "lang"), "genre": ("genre",)}


@dataclass(frozen=True, kw_only=True)
class Stated:
    """What the user said of the incoming documents. `None` keeps what a stored one has."""

    language: str | None = None
    genre: str | None = None
    reference: bool | None = None
    replace: bool = False
    folders: Sequence[str] = ()
    """Those that hold the paths that the user gave, each with its last slash."""
    corrected: Callable[[Match], Collection[str]] = lambda _: ()
    """The fields of a document's metadata that the user set, and not its source."""
    grouped: Collection[str] = ()
    """The fields by which the corpus keeps groups."""
    usual: Callable[[Document], str | None] = lambda _: None
    """The language of a short text's account."""


Contents = Spool[tuple[str, Mapping[str, Any]]]


@dataclass(frozen=True, slots=True)
class Incoming:
    """A text to parse and store. It waits in a spool, with the other properties of its node."""

    entry: Entry
    characters: int
    omitted_reasons: Sequence[str]
    _spool: Contents
    _number: int

    @classmethod
    def of(cls, entry: Entry, text: str, properties: Mapping[str, Any], spool: Contents) -> Self:
        reasons = properties.get("omitted_reasons") or ()
        return cls(entry, len(text), reasons, spool, spool.add((text, properties)))

    @property
    def text(self) -> str:
        return self._spool.get(self._number)[0]

    @property
    def properties(self) -> Mapping[str, Any]:
        return self._spool.get(self._number)[1]


@dataclass
class Plan:
    """The writes that an ingest needs, and the ids for its report."""

    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    added: list[Incoming] = field(default_factory=list)
    rewritten: list[Incoming] = field(default_factory=list)
    """Stored documents whose text, language, genre or role changes."""
    relabelled: list[dict[str, Any]] = field(default_factory=list)
    """New metadata or a new source for stored documents, which changes no link."""
    edited: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    """These two are among `rewritten`. Their verdicts lapse."""
    removed: list[str] = field(default_factory=list)
    removals: list[Removal] = field(default_factory=list)
    """Those of `removed` that are to stay out."""
    readmitted: list[Removal] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    doubtful: list[tuple[str, str]] = field(default_factory=list)
    """The id and the field of each value that was kept because it may be a correction."""
    spool: Contents = field(default_factory=Spool)

    @property
    def incoming(self) -> list[Incoming]:
        return [*self.added, *self.rewritten]

    def index_after(self, stored: Mapping[str, Entry]) -> dict[str, Entry]:
        index = dict(stored) | {item.entry.id: item.entry for item in self.incoming}
        for id_ in self.removed:
            del index[id_]
        return index

    def fates(self) -> dict[str, Fate]:
        """What becomes of the texts that change or go."""
        return {
            **{id_: Fate(f"{id_!r} was edited.") for id_ in self.edited},
            **{id_: Fate(f"{id_!r} was replaced by another text.") for id_ in self.replaced},
            **{id_: Fate(f"{id_!r} was removed.", removed=True) for id_ in self.removed},
        }


def plan(matches: Sequence[Match], stored: Stored, stated: Stated) -> Plan:
    result, gone = Plan(), cache(file_is_gone)
    with stage("Comparing with the corpus", len(matches)) as advance:
        wanted = [
            each.document.id
            for each in matches
            if each.relation != "new" and _may_differ(each, stored.index[each.document.id], stated)
        ]
        known = {
            one["id"]: one for one in stored.properties(wanted, corrections.KEYS, metadata=True)
        }
        for each, guess in zip(matches, _guesses(matches, stored, stated), strict=True):
            old = stored.index.get(each.document.id)
            moved = bool(old and old.file != each.document.file and gone(old.file))
            _take(result, each, old, known.get(each.document.id), stated, moved=moved, guess=guess)
            advance(1)
    return result


def _guesses(matches: Sequence[Match], stored: Stored, stated: Stated) -> Iterator[str | None]:
    """The language of each new text that states none, if there is a cluster to detect them."""

    def asked(each: Match) -> tuple[str, str | None] | None:
        own = each.document
        is_open = not (stated.language or own.language or own.id in stored.index)
        return (own.text, stated.usual(own)) if is_open else None

    if blocks.executor.get(None) is None:  # Threads would only wait for each other.
        return repeat(None, len(matches))
    tasks = Lazy(Lazy(asked, matches).__getitem__, blocks.slices(len(matches), 500))
    found = blocks.map_tasks(_detected, tasks, name="Detecting languages", total=len(tasks))
    return iter([*chain.from_iterable(found)])


def _detected(asked: Sequence[tuple[str, str | None] | None]) -> list[str | None]:
    return [detect_language(*own) if own else None for own in asked]


def _digest(each: Match, stated: Stated) -> str | None:
    """A hash of all that the input says of the metadata, by which an unchanged one is known."""
    corrected = sorted(stated.corrected(each))
    said = {**each.document.metadata, **({"": " ".join(corrected)} if corrected else {})}
    return values.metadata_sha256(said) if said else None


def _may_differ(each: Match, old: Entry, stated: Stated) -> bool:
    """Whether the stored metadata must be read. It need not be, for most of a grown export."""
    document = each.document
    return (
        document.sha256 != old.sha256
        or _digest(each, stated) not in (None, old.metadata_sha256)
        or (stated.replace and bool(document.metadata))
        or any(
            {getattr(stated, key) or own, getattr(old, key)} != {own}
            for key in _STATING
            if (own := getattr(document, key))
        )
    )


def _take(
    result: Plan,
    each: Match,
    old: Entry | None,
    known: Mapping[str, Any] | None,
    stated: Stated,
    *,
    moved: bool,
    guess: str | None,
) -> None:
    document, corrected = each.document, stated.corrected(each)
    fields = Fields.of(known) if known else Fields({}, {})
    if each.relation == "replaced":  # The corrections were those of the old text.
        fields = Fields({}, {})
    before, kept = dict(fields.record), []
    gone = fields.withdraw(_misread(each, fields), document.metadata)
    if known and not stated.replace:
        unchanged_file = bool(document.file) and known["source_sha256"] == document.source_sha256
        kept = [
            name
            for name in fields.doubtful(document.metadata)
            if name not in corrected and (unchanged_file or name in stated.grouped)
        ]
        result.doubtful += [(document.id, name) for name in kept]
    changed = fields.take(document.metadata, corrected, kept) if known or not old else {}
    new = _entry(each, old, stated, fields, guess)
    metadata: dict[str, Any] = {}
    if changed or gone or (fields.record != before and (known or not old)):
        # A doubtful value must be looked at again, so the input is not yet known as unchanged.
        digest = None if kept else new.metadata_sha256
        metadata = values.metadata_properties(changed) | fields.properties()
        metadata |= dict.fromkeys(values.metadata_properties(dict.fromkeys(gone, "")))
        metadata["metadata_sha256"] = digest
    source = values.source_properties(document, stated.folders)
    if old is None:
        more = {**source, **metadata, "added_at": result.at}
        result.added.append(incoming(document, new, result.at, more, result.spool))
    elif _linked_by(old) != _linked_by(new):
        result.rewritten.append(incoming(document, new, result.at, source | metadata, result.spool))
        result.updated.append(document.id)
        {"edited": result.edited, "replaced": result.replaced}.get(each.relation, []).append(old.id)
    else:
        labels = metadata | (source if moved else {})
        if new.language_given != old.language_given:
            labels["language_given"] = new.language_given
        (result.updated if changed or gone else result.unchanged).append(document.id)
        if labels:
            result.relabelled.append(labels | {"id": document.id})


def _misread(each: Match, fields: Fields) -> list[str]:
    """The stored fields that name a list, a channel or a namesake in place of the writer."""
    account = each.origin.account
    former = {*each.origin.former_values, *([account.name] if account else ())}
    return [
        name
        for name, value in fields.values.items()
        if former and str(value) in former and names_account(name)
    ]


def _linked_by(entry: Entry) -> tuple[object, ...]:
    return entry.sha256, entry.language, entry.genre, entry.reference


def _entry(
    each: Match, old: Entry | None, stated: Stated, fields: Fields, guess: str | None
) -> Entry:
    document = each.document

    def said(key: str) -> str | None:
        """The language or the genre, unless it is the source's and the user has overruled that."""
        own, option = getattr(document, key), f"--{key}"
        if getattr(stated, key) and own and getattr(stated, key) != own:
            fields.correct(option)
        overruled = any(map(fields.is_corrected, (option, *_STATING[key])))
        anew = any(name in stated.corrected(each) for name in _STATING[key])
        return getattr(stated, key) or (own if anew or not (old and overruled) else None)

    given = said("language")
    if not given and old and old.language_given:
        given = old.language
    usual = None if given else stated.usual(document)
    is_known = old and old.sha256 == document.sha256 and usual in (None, old.language)
    date = fields.values.get("date")
    return Entry(
        id=document.id,
        sha256=document.sha256,
        language=given
        or (old.language if old and is_known else guess or detect_language(document.text, usual)),
        language_given=bool(given),
        genre=said("genre") or (old.genre if old else None),
        reference=bool(old and old.reference) if stated.reference is None else stated.reference,
        file=document.file,
        metadata_sha256=_digest(each, stated),
        cluster=old.cluster if old else None,
        sure_cluster=old.sure_cluster if old else None,
        date=values.as_text(date) if date else old.date if old else None,
    )


def incoming(
    document: Document, entry: Entry, at: datetime, more: Mapping[str, Any], spool: Contents
) -> Incoming:
    """`more` holds the properties of the node that are neither the entry's nor the text's."""
    own = {key: value for key, value in entry._asdict().items() if key != "date"}
    properties = {**own, **values.text_properties(document), "stored_at": at, **more}
    return Incoming.of(entry, properties["text"], properties, spool)


def languages(index: Mapping[str, Entry]) -> dict[str, int]:
    """The number of documents in each language, commonest first."""
    return dict(Counter(sorted(entry.language for entry in index.values())).most_common())


def missing(stored: Mapping[str, Entry], paths: Iterable[Path], taken: Plan) -> list[str]:
    """Stored documents whose files, under these paths, are gone, and that came from no other."""
    roots = tuple(f"{file_name(path).rstrip('/')}/" for path in paths)
    seen, gone = {*taken.unchanged, *taken.updated}, cache(file_is_gone)
    return sorted(
        id_
        for id_, entry in stored.items()
        if id_ not in seen and f"{entry.file}/".startswith(roots) and gone(entry.file)
    )
