"""Write one revision of a corpus to a backup file."""

import gzip
import os
from collections.abc import Iterator
from pathlib import Path

from authclust.core.files import replacing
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


def backup(name: str, path: Path) -> None:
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
    with stage("Writing the backup"), replacing(path) as partial, partial.open("wb") as file:
        with gzip.GzipFile("", "wb", 6, file) as lines:
            for record in (header, *records):
                lines.write(record.model_dump_json().encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())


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
