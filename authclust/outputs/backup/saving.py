"""Write one revision of a corpus to a backup file."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from authclust.core.files import refuse_foreign, replacing
from authclust.core.progress import stage
from authclust.graph.groups import GroupView
from authclust.graph.reader import read
from authclust.graph.values import omitted_from
from authclust.graph.view import View
from authclust.outputs.backup import format
from authclust.outputs.backup.format import (
    DocumentRecord,
    Header,
    LinkRecord,
    Record,
    VerdictRecord,
)

_OPENING = b'{"format":"authclust-backup"'


def backup(name: str, path: Path) -> None:
    """Save the corpus. An existing file is replaced only if it is a backup too."""
    refuse_foreign(path, "an authclust backup", _is_backup)
    with stage("Reading the corpus"):
        head, records = read(name, lambda view: (view.head, list(_records(view))))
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
    )
    with (
        stage("Writing the backup"),
        replacing(path) as partial,
        partial.open("wb") as file,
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
    for method in view.head.custom:
        for first, second, score in view.custom_links(method):
            yield LinkRecord(method=method, document1=first, document2=second, score=score)
