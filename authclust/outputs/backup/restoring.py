"""Check a backup file whole, and only then rebuild its corpus."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from authclust.core.document import Document
from authclust.core.errors import AuthclustError, ConflictError
from authclust.core.records import Verdict
from authclust.graph.head import Head
from authclust.graph.view import Entry
from authclust.graph.writer import writing
from authclust.linking.options import LinkOptions
from authclust.outputs.backup import format
from authclust.outputs.backup.format import (
    DocumentRecord,
    Header,
    LinkRecord,
    Record,
    VerdictRecord,
)
from authclust.state import methods
from authclust.updates.plan import Plan, incoming

# Well above the longest text that is read, even if JSON escapes every character.
_LONGEST_LINE = 1 << 29


@dataclass(frozen=True)
class Saved:
    header: Header
    records: list[Record]
    sha256: str


def load(path: Path) -> Saved:
    """Read a whole backup. gzip detects a changed byte, and the header's count a missing line."""
    try:
        with gzip.open(path) as file:
            digest = hashlib.sha256(first := file.readline(_LONGEST_LINE))
            _refuse_newer(path, json.loads(first))
            header, records = Header.model_validate_json(first), []
            while line := file.readline(_LONGEST_LINE):
                digest.update(line)
                records.append(format.RECORD.validate_json(line))
        _check_references(header, records)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise AuthclustError(
            f"{path} is damaged or is no authclust backup, so nothing was restored."
        ) from error
    except OSError as error:
        raise AuthclustError(f"{path} could not be read: {error.strerror}.") from error
    return Saved(header, records, digest.hexdigest())


def _refuse_newer(path: Path, header: object) -> None:
    version = header.get("version") if isinstance(header, dict) else None
    if isinstance(version, int) and version > format.VERSION:
        raise AuthclustError(
            f"{path} has backup format {version}, and this authclust knows up to "
            f"{format.VERSION}; upgrade authclust."
        )


def _check_references(header: Header, records: list[Record]) -> None:
    ids = [record.id for record in records if isinstance(record, DocumentRecord)]
    pairs = [
        record.verdict if isinstance(record, VerdictRecord) else record
        for record in records
        if isinstance(record, LinkRecord)
        or (isinstance(record, VerdictRecord) and not record.field)
    ]
    ends = {id_ for pair in pairs for id_ in (pair.document1, pair.document2)}
    distinct = set(ids) - {""}
    if len(records) != header.records or len(distinct) != len(ids) or ends - distinct:
        raise ValueError("the records do not fit together")


def restore(name: str, saved: Saved) -> None:
    from authclust.updates.regroup import regroup
    from authclust.updates.revise import Request, revise

    header, operation = saved.header, f"restore {saved.sha256}"
    options = LinkOptions(
        methods=header.methods,
        neighbours=header.neighbours,
        settings=header.settings,
        pipeline=header.pipeline,
    )
    wanted = methods.configured(Head(name=name, model=header.model, custom=header.custom), options)
    plan, verdicts = Plan(), []
    group_verdicts: dict[str, list[Verdict]] = {}
    links: dict[str, list[tuple[str, str, float]]] = {method: [] for method in header.custom}
    for record in saved.records:
        if isinstance(record, DocumentRecord):
            plan.added.append(incoming(*_document(record), at=record.added_at, new=True))
        elif isinstance(record, LinkRecord):
            scored = (record.document1, record.document2, record.score)
            links.setdefault(record.method, []).append(scored)
        elif record.field:
            group_verdicts.setdefault(record.field, []).append(record.verdict)
        else:
            verdicts.append(record.verdict)
    with writing(name, create=True) as writer:
        if writer.head.operation == operation and not writer.staleness():
            if writer.head.groups_stale:  # it was killed between its two switches
                regroup(writer, header.groups, group_verdicts)
            return
        if writer.index:
            raise ConflictError(
                f"The corpus {name!r} already has documents; restore under another name with "
                "--corpus, or drop it first."
            )
        head = replace(
            wanted,
            uid=writer.head.uid,
            generation=writer.head.generation,
            group_generation=writer.head.group_generation,
            groups={field: {} for field in header.groups},
            groups_stale=bool(header.groups),
        )
        request = Request(
            head=head,
            plan=plan,
            verdicts=verdicts,
            group_verdicts=group_verdicts,
            custom=links,
            operation=operation,
        )
        revise(writer, request)


def _document(record: DocumentRecord) -> tuple[Document, Entry]:
    document = Document(
        record.id,
        record.text,
        metadata={key: format.untagged(value) for key, value in record.metadata.items()},
        omitted=record.omitted,
        file=record.file,
        source=record.source,
        source_sha256=record.source_sha256,
    )
    return document, Entry(
        id=record.id,
        sha256=document.sha256,
        language=record.language,
        language_given=record.language_given,
        genre=record.genre,
        reference=record.reference,
        file=record.file,
        metadata_sha256=None,
        cluster=None,
    )
