"""Checks that the audit log is as it was written."""

from collections.abc import Iterator
from itertools import islice

from authclust.core.progress import stage
from authclust.graph.connection import connect
from authclust.team import checkpoint, entries
from authclust.team.checkpoint import Checkpoint
from authclust.team.records import AuditCheck, AuditEntry

_MOST_FAULTS = 100


def verify(wanted: str | None) -> AuditCheck:
    """Follow the chain from its end to its start. `wanted` is a hash that it must hold."""
    client = connect()
    # These two are read first, so that entries which are added meanwhile are no fault.
    noted = checkpoint.load(file := checkpoint.file_of(client))
    ends = [Checkpoint(*row) for row in client.read("team/log_end")]
    sought = {end.hash for end in (noted, *ends) if end.number} | {wanted} - {None}
    faults: list[str] = []
    newest, later, count = None, None, 0
    with stage("Checking the audit log", ends[0].number if ends else None) as advance:
        for entry in entries.newest_first(entries.Filter()):
            faults += islice(_faults(entry, later), max(_MOST_FAULTS - len(faults), 0))
            sought.discard(entry.hash)
            newest, later, count = newest or entry, entry, count + 1
            advance(1)
    if later and later.number > 1:
        faults.append(_missing(1, later.number - 1))
    faults.reverse()
    last = newest.number if newest else 0
    if (recorded := max(end.number for end in (noted, *ends))) > last:
        faults.append(_missing(last + 1, recorded))
    elif any(end.hash in sought for end in ends) or (noted.number and not ends):
        faults.append("The log's own record of its last entry was changed or deleted.")
    if noted.hash in sought:
        faults.append(f"The log no longer has entry {noted.number:,} as {file} noted it.")
    if wanted in sought:
        faults.append(
            "No entry has the checkpoint that was given, so the log was cut or rewritten."
        )
    return AuditCheck(not faults, count, newest.hash if newest else "", tuple(faults))


def _faults(entry: AuditEntry, later: AuditEntry | None) -> Iterator[str]:
    if later and later.number > entry.number + 1:
        yield _missing(entry.number + 1, later.number - 1)
    elif later and later.previous != entry.hash:
        yield f"Entry {later.number:,} does not hold the hash of entry {entry.number:,}."
    if entries.hash_of(entry) != entry.hash:
        yield f"Entry {entry.number:,} was changed."


def _missing(first: int, last: int) -> str:
    if first == last:
        return f"Entry {first:,} is missing."
    return f"Entries {first:,} to {last:,} are missing."
