"""Write one revision of a corpus to a backup file."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from authclust.core.files import refuse_foreign, replacing
from authclust.core.progress import stage
from authclust.graph import annotations
from authclust.graph.groups import GroupView
from authclust.graph.reader import read
from authclust.graph.values import native, omitted_from
from authclust.graph.view import View
from authclust.outputs.backup import format
from authclust.outputs.backup.format import (
    AnnotationRecord,
    AuditRecord,
    DocumentRecord,
    Header,
    LinkRecord,
    Record,
    RemovalRecord,
    RevisionRecord,
    VerdictRecord,
)
from authclust.team import entries

_OPENING = b'{"format":"authclust-backup"'


def backup(name: str, path: Path) -> None:
    """Save the corpus. An existing file is replaced only if it is an earlier backup of it."""
    refuse_foreign(path, "an authclust backup", _is_backup)
    with stage("Reading the corpus"):
        head, records = read(name, lambda view: (view.head, list(_records(view))))
    refuse_foreign(path, f"a backup of the corpus {name!r}", partial(_is_earlier, name, records))
    header = Header(
        format="authclust-backup",
        version=format.VERSION,
        name=name,
        records=len(records),
        methods=head.methods,
        neighbours=head.neighbours or "all",
        settings=head.settings,
        model=head.model,
        pipeline=head.pipeline,
        custom=head.custom,
        groups=list(head.groups),
        revision=head.revision,
        group_custom=head.group_custom,
        watched=head.watched,
    )
    with (
        stage("Writing the backup"),
        replacing(path) as temporary,
        temporary.open("wb") as file,
        gzip.GzipFile("", "wb", 6, file) as lines,
    ):
        for record in (header, *records):
            lines.write(record.model_dump_json().encode() + b"\n")


def _is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(_OPENING)) == _OPENING
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def _is_earlier(name: str, records: Sequence[Record], path: Path) -> bool:
    """A name can be used again, so the two must also share a document and its time of adding."""
    added = {(r.id, r.added_at) for r in records if isinstance(r, DocumentRecord)}
    try:
        with gzip.open(path) as file:
            if Header.model_validate_json(file.readline()).name != name:
                return False
            found = map(format.RECORD.validate_json, file)
            saved = ((r.id, r.added_at) for r in found if isinstance(r, DocumentRecord))
            return (first := next(saved, None)) is None or not added.isdisjoint(
                chain([first], saved)
            )
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        return False


def _records(view: View) -> Iterator[Record]:
    keys = DocumentRecord.model_fields.keys() - {"record", "metadata", "omitted"}
    keys |= {"omitted_reasons", "omitted_texts"}
    for found in view.properties(sorted(view.index), list(keys), metadata=True):
        found["omitted"] = omitted_from(found.pop("omitted_reasons"), found.pop("omitted_texts"))
        found["metadata"] = {key: format.tagged(value) for key, value in found["metadata"].items()}
        yield DocumentRecord(**found)
    for verdict in view.verdicts().values():
        yield VerdictRecord(verdict=verdict)
    for field in view.head.groups:
        for verdict in GroupView(view, field).verdicts().values():
            yield VerdictRecord(verdict=verdict, field=field)
    for past in view.lapsed():
        yield VerdictRecord(**past._asdict(), lapsed=True)
    for removal in view.removals():
        yield RemovalRecord(**removal._asdict())
    for (revision,) in view.read("store/revisions_whole"):
        yield RevisionRecord(**revision | {"at": native(revision["at"])})
    for annotation in annotations.found(view):
        yield AnnotationRecord(annotation=annotation)
    for method in view.head.custom:
        for first, second, score in view.custom_links(method):
            yield LinkRecord(method=method, document1=first, document2=second, score=score)
    for field, methods in view.head.group_custom.items():
        for method in methods:
            for one, other, score in GroupView(view, field).custom_links(method):
                yield LinkRecord(
                    method=method, document1=one, document2=other, score=score, field=field
                )
    for entry in reversed(list(entries.newest_first(entries.Filter(corpus_uid=view.head.uid)))):
        yield AuditRecord(entry=entry)
