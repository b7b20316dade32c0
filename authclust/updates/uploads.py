"""Records what each of the service's uploads changes, so that `undoing` can take it back.

An `Upload` node lists the documents that an ingest added, and those that it brought unchanged. An
`Overwritten` node holds what one stored document had before. Both are written before the change,
and deleted after some days. While there are any, every other ingest leaves its list too, since
what it has brought must outlast the undoing of an earlier upload.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from authclust.graph import batches, local
from authclust.graph.client import Client
from authclust.graph.writer import Writer
from authclust.updates.plan import Plan

KEPT = timedelta(days=7)
BEFORE, AFTER = "before_", "after_"

_IDS_A_NODE = 5_000
# Linking sets these, whatever the upload says.
_DERIVED = ("id", "cluster", "sure_cluster")
# The text's hash shows whether these are still as the upload left them.
_LONG = ("text", "omitted_texts")


@contextmanager
def recording(writer: Writer, plan: Plan, upload: str | None) -> Iterator[None]:
    """Record a plan that the block applies. Only one with the id of its `upload` can be undone."""
    client, name = writer.client, writer.head.name
    if writer.head.revision:
        delete_expired(client)
    if plan.removed:
        forget(writer, plan.removed)
    if upload is None and not (writer.head.revision and writer.read("store/uploads_live")):
        yield
        return
    own = {"upload": upload or "", "at": plan.at}
    _create(client, name, "Upload", (own | part for part in _lists(plan, undoable=bool(upload))))
    if not (upload and (plan.rewritten or plan.relabelled)):
        yield
        return
    _create(client, name, "Overwritten", (own | one for one in _overwritten(writer, plan)))
    earlier = [element for *_, element, _, _ in writer.read("lapsed_verdicts")]
    yield
    marking = {"corpus": name, "upload": upload, "earlier": earlier}
    client.write(lambda tx: tx.run("store/lapsed_mark", **marking))


def has_changed_anything(client: Client, name: str, upload: str) -> bool:
    """An attempt that was interrupted counts too, though the next one found nothing left to do."""
    return bool(client.read("store/upload_changes", corpus=name, upload=upload)[0][0])


def forget(writer: Writer, ids: Sequence[str] | None = None) -> None:
    """Delete the earlier versions of these documents, or with no ids all the records."""
    _delete(writer.client, corpus=writer.head.name, ids=ids, before=None)


def delete_expired(client: Client) -> None:
    before = datetime.now(UTC) - KEPT
    if client.read("store/uploads_expired", before=before):
        _delete(client, corpus=None, ids=None, before=before)


def _delete(client: Client, **which: Any) -> None:
    # An `Upload` goes last, since it is by those that expired records are found.
    for label in ("Overwritten", "Upload"):
        rows = client.read("store/upload_records", label=label, **which)
        weighed = ((element, batches.weight(stored=size)) for element, size in rows)
        if any(size for _, size in rows):
            local.note_deletion(client)
        for batch in batches.batches(weighed):
            client.run("store/upload_records_delete", elements=batch)


def _lists(plan: Plan, *, undoable: bool) -> Iterator[dict[str, Any]]:
    added = [item.entry.id for item in plan.added]
    brought = [*plan.unchanged, *plan.updated]
    readmitted = [json.dumps(removal, default=datetime.isoformat) for removal in plan.readmitted]
    columns = {"added": added, "brought": brought, "readmitted": readmitted}
    if not undoable:
        columns = {"added": [], "brought": [*added, *brought], "readmitted": []}
    for start in range(0, max(map(len, columns.values())), _IDS_A_NODE):
        yield {key: ids[start : start + _IDS_A_NODE] for key, ids in columns.items()}


def _overwritten(writer: Writer, plan: Plan) -> Iterator[dict[str, Any]]:
    written: dict[str, Mapping[str, Any]] = {node["id"]: node for node in plan.relabelled}
    written |= {item.entry.id: item.properties for item in plan.rewritten}
    keys = sorted({key for own in written.values() for key in own}.difference(_DERIVED))
    fates = dict.fromkeys(plan.edited, "edited") | dict.fromkeys(plan.replaced, "replaced")
    for stored in writer.properties(list(written), keys):
        new = written[id_ := stored["id"]]
        changed = [key for key in keys if key in new and new[key] != stored[key]]
        if not changed:
            continue
        yield {
            "document": id_,
            "fate": fates.get(id_),
            "changed": changed,
            **{BEFORE + key: stored[key] for key in changed},
            **{AFTER + key: new[key] for key in changed if key not in _LONG},
        }


def is_as_left(record: Mapping[str, Any], document: Mapping[str, Any], *, by: str = AFTER) -> bool:
    """Whether a document is as the upload left it or, `by=BEFORE`, as the upload found it."""
    keys = (key for key in record["changed"] if key not in _LONG)
    return all(document.get(key) == record.get(by + key) for key in keys)


def _create(client: Client, name: str, label: str, records: Iterable[dict[str, Any]]) -> None:
    weighed = ((record, batches.weight(sent=len(str(record)))) for record in records)
    for batch in batches.batches(weighed):
        client.run("store/records_create", corpus=name, label=label, records=batch)
