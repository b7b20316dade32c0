"""Adds to the audit log, which is one chain of entries for the whole server.

Nothing here or elsewhere changes or deletes an entry. Callers give ids, and never a user's words:
no text, search or note, and no name of a file that is not a stored document's id.
"""

import threading
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import Literal

from authclust.core import actor
from authclust.core.errors import DiskFullError, warn
from authclust.core.records import Changes
from authclust.graph import local, schema
from authclust.graph.client import Client, WriteForbidden
from authclust.graph.connection import connect
from authclust.graph.head import corpus_uid
from authclust.team import checkpoint, entries
from authclust.team.checkpoint import Checkpoint
from authclust.team.records import AuditEntry

Action = Literal[
    "sign-in",
    "sign-out",
    "refusal",
    "read",
    "search",
    "question",
    "validate",
    "keep-question",
    "read-question",
    "delete-question",
    "plot",
    "report",
    "export",
    "backup",
    "browse",
    "verdict",
    "undo-verdict",
    "create",
    "upload",
    "undo-upload",
    "discard-upload",
    "restore",
    "compare",
    "forget-groups",
    "watch",
    "unwatch",
    "relink",
    "store-links",
    "remove",
    "drop",
    "erase",
    "add-user",
    "remove-user",
    "password",
    "add-token",
    "revoke-token",
    "grant",
]

_MOST_IDS = 1_000
_DETAIL_CHARACTERS = 200
_RESTORED_AT_ONCE = 100
# Processes are kept in order by the query. This spares one process's threads from trying twice.
_appending = threading.Lock()


def record(
    action: Action,
    corpus: str | None = None,
    ids: Collection[str] = (),
    *,
    uid: str | None = None,
    **details: str | int | None,
) -> None:
    """Log what the current actor has done. A read is logged before its result is handed over.

    `uid` is needed only for a corpus that is gone. A detail that is `None` is left out.
    """
    client, who = connect(), actor.current()
    entry = AuditEntry(
        number=0,
        at=datetime.now(UTC),
        user=who.name,
        via=who.via,
        action=action,
        corpus=corpus,
        corpus_uid=uid or (corpus and corpus_uid(client, corpus)),
        ids=tuple(map(str, islice(ids, _MOST_IDS))),
        count=len(ids),
        details={k: str(v)[:_DETAIL_CHARACTERS] for k, v in details.items() if v is not None},
        origin=None,
        previous="",
        hash="",
    )
    try:
        local.require_room(client)
        _append(client, [entry])
    except WriteForbidden:
        warn("The database is read-only, so this is not in the audit log.")
    except DiskFullError:
        # Whoever runs the server must still be able to back it up. A user reads nothing unlogged.
        if who.uid is not None:
            raise
        warn("The disk is full, or nearly, so this is not in the audit log.")


def record_upload(corpus: str, changes: Changes, *, job: str | None = None) -> None:
    """The inputs that were refused are only counted, since their names are no ids."""
    counts = {kind: len(getattr(changes, kind)) or None for kind in ("added", "updated", "refused")}
    record("upload", corpus, [*changes.added, *changes.updated], uid=None, job=job, **counts)
    if changes.removed:
        record("remove", corpus, changes.removed)


def restore(corpus: str, uid: str, saved: Sequence[AuditEntry]) -> None:
    """Add a backup's entries to the end of this server's chain, unless they are there already."""
    client = connect()
    present = {entry.origin for entry in entries.newest_first(entries.Filter(corpus_uid=uid))}
    missing, altered = [], 0
    for entry in saved:
        if (origin := entry.origin or entry.hash) not in present:
            # The new hash must not vouch for an entry that no longer fits its old one.
            mark = {} if entries.hash_of(entry) == entry.hash else {"altered": "before its restore"}
            altered += bool(mark)
            details = {**entry.details, **mark}
            missing.append(
                replace(entry, corpus=corpus, corpus_uid=uid, details=details, origin=origin)
            )
    for start in range(0, len(missing), _RESTORED_AT_ONCE):
        _append(client, missing[start : start + _RESTORED_AT_ONCE])
    if altered:
        warn(
            "Entries of the backup's audit log that were changed after they were written, and are "
            f"now marked as altered: {altered:,}."
        )


def _append(client: Client, new: Sequence[AuditEntry]) -> None:
    """Guess the log's end from the checkpoint, and try again with the true end if it is another.

    The query commits by itself, so a process that is stopped or killed never holds up the others.
    """
    file = checkpoint.file_of(client)
    with _appending:
        end = noted = checkpoint.load(file)
        while True:
            chain = _chained(new, end)
            properties = list(map(entries.properties_of, chain))
            rows = client.run("team/log_append", entries=properties, noted=[*noted])
            if not rows:
                schema.ensure_constraints(client, schema.AUDIT)
                client.run("team/log_create")
                continue
            [(appended, true_end, has_noted)] = rows
            if appended:
                break
            end = Checkpoint(*true_end)
        # A checkpoint that the log has lost is the evidence of that, and so it stays.
        if has_noted:
            checkpoint.save(file, Checkpoint(chain[-1].number, chain[-1].hash))


def _chained(new: Sequence[AuditEntry], end: Checkpoint) -> list[AuditEntry]:
    chain = []
    for entry in new:
        placed = replace(entry, number=end.number + 1, previous=end.hash)
        chain.append(replace(placed, hash=entries.hash_of(placed)))
        end = Checkpoint(placed.number, chain[-1].hash)
    return chain
