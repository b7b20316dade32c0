"""Check a backup file whole, and only then rebuild its corpus."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from authclust.core.document import Document
from authclust.core.errors import AuthclustError, ConflictError
from authclust.core.records import Verdict
from authclust.graph import annotations
from authclust.graph.head import Head
from authclust.graph.values import as_text, as_uploaded, metadata_properties
from authclust.graph.verdicts import Lapsed
from authclust.graph.view import Entry
from authclust.graph.writer import writing
from authclust.linking.options import LinkOptions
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
from authclust.state import methods
from authclust.team import audit, roles
from authclust.updates.plan import Incoming, Plan, incoming
from authclust.updates.regroup import regroup
from authclust.updates.revise import Request, revise
from authclust.updates.upkeep import store_group_links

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
        if (isinstance(record, LinkRecord) and not record.field)
        or (isinstance(record, VerdictRecord) and not (record.field or record.lapsed))
    ]
    ends = {id_ for pair in pairs for id_ in (pair.document1, pair.document2)}
    distinct = set(ids) - {""}
    if len(records) != header.records or len(distinct) != len(ids) or ends - distinct:
        raise ValueError("the records do not fit together")


def restore(name: str, saved: Saved) -> None:
    header, operation = saved.header, f"restore {saved.sha256}"
    options = LinkOptions(
        methods=header.methods,
        neighbours=header.neighbours,
        settings=header.settings,
        pipeline=header.pipeline,
    )
    head = Head(name=name, model=header.model, custom=header.custom, watched=header.watched)
    wanted = methods.configured(head, options)
    request = _request(saved, wanted)
    with writing(name, create=True) as writer:
        if writer.head.operation == operation and not writer.staleness():
            if writer.head.groups_stale:  # it was killed between its two switches
                regroup(writer, header.groups, request.group_verdicts, recorded=False)
        # Whoever has made an empty corpus of this name must not be handed the backup's texts.
        elif writer.index or writer.lapsed() or roles.of(writer):
            raise ConflictError(
                f"The corpus {name!r} already has documents, verdicts or users; restore under "
                "another name with --corpus, or drop it first."
            )
        else:
            head = replace(
                wanted,
                uid=writer.head.uid,
                revision=header.revision,
                generation=writer.head.generation,
                group_generation=writer.head.group_generation,
                groups={field: {} for field in header.groups},
                groups_stale=bool(header.groups),
            )
            revise(writer, replace(request, head=head, operation=operation))
        links = [own for own in saved.records if isinstance(own, LinkRecord) and own.field]
        for field, thresholds in header.group_custom.items():
            for method, threshold in thresholds.items():
                chosen = (k for k in links if (k.field, k.method) == (field, method))
                scored = [(k.document1, k.document2, k.score) for k in chosen]
                store_group_links(writer, field, method, scored, threshold)
        made: dict[str, str] = {}
        for record in saved.records:
            if isinstance(record, AnnotationRecord):
                annotations.restore(writer, record.annotation, made)
        log = [record.entry for record in saved.records if isinstance(record, AuditRecord)]
        audit.restore(name, writer.head.uid, log)
        audit.record("restore", name, backup_of=header.name, sha256=saved.sha256)


def _request(saved: Saved, head: Head) -> Request:
    plan, values = Plan(), set[tuple[str | None, str]]()
    verdicts: dict[str | None, dict[str | int, Verdict]] = {}
    links: dict[str, list[tuple[str, str, float]]] = {method: [] for method in head.custom}
    past: dict[str, list[dict[str, Any]]] = {"LapsedVerdict": [], "Removal": [], "Revision": []}
    for record in saved.records:
        if isinstance(record, DocumentRecord):
            plan.added.append(_document(record, plan))
            values.add((None, record.id))
            given = record.metadata.items()
            values |= {
                (f, as_text(format.untagged(v))) for f, v in given if f in saved.header.groups
            }
    for number, record in enumerate(saved.records):
        if isinstance(record, LinkRecord) and not record.field:
            scored = (record.document1, record.document2, record.score)
            links.setdefault(record.method, []).append(scored)
        elif isinstance(record, RemovalRecord | RevisionRecord):
            past[record.record.title()].append(record.model_dump(exclude={"record"}))
        elif isinstance(record, VerdictRecord):
            verdict, field = record.verdict, record.field
            if (
                not record.lapsed
                and {(field, verdict.document1), (field, verdict.document2)} <= values
            ):
                verdicts.setdefault(field, {})[number] = verdict
                continue
            # The groups may not have been brought up to the documents when the backup was made.
            verdict = verdict if record.lapsed else replace(verdict, state="lapsed")
            past["LapsedVerdict"].append(Lapsed(verdict, field, record.removed).properties())
    return Request(
        head=head,
        plan=plan,
        verdicts=verdicts.get(None, {}),
        group_verdicts={field: own for field, own in verdicts.items() if field},
        past=past,
        custom=links,
    )


def _document(record: DocumentRecord, plan: Plan) -> Incoming:
    metadata = {key: format.untagged(value) for key, value in record.metadata.items()}
    document = Document(record.id, record.text, omitted=record.omitted)
    entry = Entry(
        **record.model_dump(include=set(Entry._fields) - {"file"}),
        file=as_uploaded(record.file),
        sha256=document.sha256,
        cluster=None,
        date=as_text(metadata["date"]) if "date" in metadata else None,
    )
    more = record.model_dump(
        include={"source_sha256", "source_folder", "source_fields", "added_at"}
    )
    more |= {"source": as_uploaded(record.source), **metadata_properties(metadata)}
    return incoming(document, entry, record.stored_at or record.added_at, more, plan.spool)
