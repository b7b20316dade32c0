"""The audit log's entries: their hashes, their stored form, and their listing."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from authclust.core.records import Page
from authclust.graph.connection import connect
from authclust.graph.values import native
from authclust.team.records import AuditEntry

_NEVER = datetime.min.replace(tzinfo=UTC)
_NEWEST = 2**62
# One query reads so many entries whole, or looks through so many for those that match a filter.
_MOST_READ, _MOST_SEARCHED = 1_000, 20_000


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Which entries to list. `None` stands for any."""

    corpus_uid: str | None = None
    corpus: str | None = None
    user: str | None = None
    action: str | None = None
    since: datetime | None = None


def hash_of(entry: AuditEntry) -> str:
    """Stored logs depend on this, so the names of the fields and their order must not change."""
    fields = [entry.number, entry.at.astimezone(UTC).isoformat(timespec="microseconds")]
    fields += [entry.user, entry.via, entry.action, entry.corpus, entry.corpus_uid, entry.ids]
    fields += [entry.count, dict(entry.details), entry.origin, entry.previous]
    content = json.dumps(fields, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(content.encode()).hexdigest()


def properties_of(entry: AuditEntry) -> dict[str, Any]:
    """The name is not stored as `corpus`, which marks the nodes that go with their corpus."""
    properties = vars(entry) | {"details": json.dumps(dict(entry.details))}
    return {"corpus_name": properties.pop("corpus"), **properties}


def _entry(stored: Mapping[str, Any]) -> AuditEntry:
    """A node that was changed by hand may hold anything, and must still be listed and checked."""

    def text(key: str) -> str | None:
        return None if stored.get(key) is None else str(stored[key])

    at, ids, count = native(stored.get("at")), stored.get("ids"), stored.get("count")
    try:
        details = {key: str(value) for key, value in json.loads(stored["details"]).items()}
    except (KeyError, TypeError, ValueError, AttributeError):
        details = {"illegible": str(stored.get("details"))}
    return AuditEntry(
        number=int(stored["number"]),
        at=at.astimezone(UTC) if isinstance(at, datetime) else _NEVER,
        user=text("user") or "",
        via=text("via") or "",
        action=text("action") or "",
        corpus=text("corpus_name"),
        corpus_uid=text("corpus_uid"),
        ids=tuple(map(str, ids if isinstance(ids, list) else [ids])),
        count=count if isinstance(count, int) else -1,
        details=details,
        origin=text("origin"),
        previous=text("previous") or "",
        hash=text("hash") or "",
    )


def page(wanted: Filter, *, limit: int, before: int | None) -> Page[AuditEntry]:
    """The newest entries below a number, whose cursor is the number to go on below.

    The work is bounded, so with a filter a page may be short or empty, and still have a next one.
    """
    top = min(limit, _MOST_READ)
    filtered = any((wanted.corpus, wanted.user, wanted.action, wanted.since))
    [(rows, last)] = connect().read(
        "team/entries" if wanted.corpus_uid is None else "team/corpus_entries",
        **vars(wanted),
        before=before or _NEWEST,
        searched=_MOST_SEARCHED if filtered else top + 1,
        top=top + 1,
    )
    found = list(map(_entry, rows[:top]))
    cursor = found[-1].number if len(rows) > top else last
    return Page(found, None if cursor is None else str(cursor))


def newest_first(wanted: Filter, *, before: int | None = None) -> Iterator[AuditEntry]:
    while True:
        yield from (found := page(wanted, limit=_MOST_READ, before=before))
        if found.next is None:
            return
        before = int(found.next)
