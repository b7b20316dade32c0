"""Undoes an upload, from what `uploads` has recorded, and loses nothing that came after it."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from authclust.core.errors import ConflictError, NotFoundError, warn
from authclust.core.formatting import counted
from authclust.core.records import Changes
from authclust.graph.values import as_text, native
from authclust.graph.verdicts import verdicts_from
from authclust.graph.view import Entry, Removal
from authclust.graph.writer import Writer, writing
from authclust.updates import ingest, uploads, verdicts
from authclust.updates.plan import Incoming, Plan

_LINKED_BY = {"sha256", "language", "genre", "reference"}


class _Step(NamedTuple):
    """What one ingest did with one document."""

    at: datetime
    kind: Literal["added", "brought", "overwritten"]
    upload: str
    undone: bool
    record: Mapping[str, Any]


@dataclass
class _Undoing:
    plan: Plan = field(default_factory=Plan)
    left: list[str] = field(default_factory=list)
    """The documents that the upload added or changed, and that must stay as they are."""


def undo(name: str, upload: str) -> Changes:
    """Take out what the upload added, and put back what it overwrote. It is safe to run again."""
    with writing(name) as writer:
        lists = [_natives(row) for (row,) in writer.read("store/uploads")]
        if not (own := [part for part in lists if part["upload"] == upload]):
            raise NotFoundError("That upload can no longer be undone, since its record is gone.")
        undoing = _planned(writer, upload, _histories(writer, upload, lists))
        plan, left = undoing.plan, set(undoing.left)
        known = {removal[:2] for removal in writer.removals()}
        for *kept, at in (json.loads(one) for part in own for one in part["readmitted"]):
            if kept[0] not in left and tuple(kept[:2]) not in known:
                plan.removals.append(Removal._make([*kept, datetime.fromisoformat(at)]))
        uploads.forget(writer, plan.removed)
        changes = ingest.apply(writer, writer.head, plan)
        lost = _put_back_verdicts(writer, upload, min(part["at"] for part in own), whole=not left)
        writer.write("store/upload_undone", upload=upload)
    if left:
        warn(
            f"{counted(len(left), 'document')}, such as {min(left)!r}, stayed, because a later "
            "upload brought them too or they have been changed since."
        )
    if lost:
        warn(
            f"{counted(lost, 'verdict')} that lapsed with the upload could not be put back, "
            "because their texts or other verdicts have changed since."
        )
    return replace(changes, removed=tuple(plan.removed), updated=tuple(plan.updated))


def _natives(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {key: native(value) for key, value in properties.items()}


def _histories(
    writer: Writer, upload: str, lists: Sequence[Mapping[str, Any]]
) -> dict[str, list[_Step]]:
    """For each document that the upload brought, all that is recorded of it, oldest first."""
    undone = {upload} | {part["upload"] for part in lists if part.get("undone")}
    own = (part for part in lists if part["upload"] == upload)
    ids = {id_ for part in own for id_ in (*part["added"], *part["brought"])}
    steps: dict[str, list[_Step]] = defaultdict(list)
    for part in lists:
        for kind in ("added", "brought"):
            step = _Step(part["at"], kind, part["upload"], part["upload"] in undone, {})
            for id_ in ids.intersection(part[kind]):
                steps[id_].append(step)
    for (row,) in writer.read("store/overwritten", uploads=sorted(undone)):
        if (record := _natives(row))["document"] in ids:
            step = _Step(record["at"], "overwritten", record["upload"], True, record)
            steps[record["document"]].append(step)
    return {id_: sorted(own, key=lambda step: step.at) for id_, own in steps.items()}


def _planned(writer: Writer, upload: str, histories: Mapping[str, Sequence[_Step]]) -> _Undoing:
    """Go back through each document's history for as long as its ingests are undone ones.

    So a document that two uploads have brought goes when both are undone, in either order.
    """
    undoing = _Undoing()
    keys = {key for own in histories.values() for s in own for key in s.record.get("changed", ())}
    for document in writer.properties(sorted(histories), sorted({*keys, "added_at"})):
        steps, before = list(histories[id_ := document["id"]]), dict[str, Any]()
        fates, is_removed = set[str | None](), False
        while steps and steps[-1].undone and not is_removed:
            step, now = steps[-1], document | before
            if step.kind == "added":
                is_removed = document["added_at"] == step.at
            elif step.kind == "overwritten" and uploads.is_as_left(step.record, now):
                before |= {k: step.record.get(uploads.BEFORE + k) for k in step.record["changed"]}
                fates.add(step.record.get("fate"))
            elif step.kind == "overwritten" and not uploads.is_as_left(
                step.record, now, by=uploads.BEFORE
            ):
                break
            steps.pop()
        if is_removed:
            undoing.plan.removed.append(id_)
            continue
        if any(step.upload == upload and step.kind != "brought" for step in steps):
            undoing.left.append(id_)
        if before:
            _put_back(writer, undoing.plan, id_, before, fates)
    return undoing


def _put_back(
    writer: Writer, plan: Plan, id_: str, before: dict[str, Any], fates: set[str | None]
) -> None:
    if any(key in _LINKED_BY or key.startswith("meta_") for key in before):
        plan.updated.append(id_)
    if _LINKED_BY.isdisjoint(before):
        plan.relabelled.append(before | {"id": id_})
        return
    entry = writer.index[id_]._replace(**{k: v for k, v in before.items() if k in Entry._fields})
    if "meta_date" in before:
        entry = entry._replace(date=before["meta_date"] and as_text(before["meta_date"]))
    text = before.get("text") or next(writer.properties([id_], ["text"]))["text"]
    plan.rewritten.append(Incoming.of(entry, text, before, plan.spool))
    if "replaced" in fates:
        plan.replaced.append(id_)
    elif "edited" in fates:
        plan.edited.append(id_)


def _put_back_verdicts(writer: Writer, upload: str, at: datetime, *, whole: bool) -> int:
    """Put in force again those that lapsed with the upload. Returns how many could not be."""
    rows, lost = writer.read("store/lapsed_by_upload", upload=upload), 0
    fields = {element: by or None for *_, element, by in rows}
    for element, verdict in verdicts_from(rows).items():
        ends = writer.properties([verdict.document1, verdict.document2], ["stored_at", "added_at"])
        as_before = [(one["stored_at"] or one["added_at"]) < at for one in ends] == [True, True]
        if verdict.kind == "clear":
            continue
        if not (whole if fields[element] else as_before):
            lost += 1
            continue
        try:
            if verdicts.restore(writer, fields[element], verdict):
                writer.write("store/lapsed_delete", element=element)
        except (NotFoundError, ConflictError):
            lost += 1
    return lost
