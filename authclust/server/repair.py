"""Cuts a torn transaction off the end of Neo4j's log.

A write that meets a full disk fails, but Neo4j writes its buffer once more when it is stopped. The
log then ends in bytes that it cannot read, and the database never starts again. That transaction
was never committed, so nothing is lost with it. This reads the log format of Neo4j 5.26.
"""

import re
import shutil
import struct
from datetime import UTC, datetime
from pathlib import Path

from authclust.core import disk
from authclust.server.layout import Layout

_HEADER_BYTES = 128
_START, _COMMIT = 1, 5
# After its version and its type, a commit entry has the transaction's id, a time and a checksum.
# The id is far below 2**40, and the time in milliseconds is between 2004 and 2109.
_COMMIT_REST = rb".{5}\0\0\0.{5}[\x01-\x03]\0\0.{4}"


def repair(layout: Layout) -> Path | None:
    """Cut the torn logs, and return the folder of the copy that was made first, if any was torn."""
    torn = {}
    for folder in layout.data.glob("transactions/*/"):
        logs = sorted(folder.glob("neostore.transaction.db.*"), key=lambda log: int(log.suffix[1:]))
        if logs and (end := torn_at(logs[-1].read_bytes())) is not None:
            torn[logs[-1]] = end
    if not torn:
        return None
    # Only the logs are changed here, so they are enough of a copy where there is no room for more.
    fits = 2 * disk.size(layout.data) < disk.free(layout.root)
    source = layout.data if fits else layout.data / "transactions"
    disk.require_room(layout.root, disk.size(source), "Repairing the local Neo4j's torn log")
    copy = layout.before_repair / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S}"
    shutil.copytree(source, copy / source.name, dirs_exist_ok=True)
    for log, end in torn.items():
        with log.open("r+b") as file:
            file.truncate(end)
    return copy


def torn_at(log: bytes) -> int | None:
    """Where the last whole transaction ends, if anything but zeros follows it."""
    from google_crc32c import extend

    version = log[_HEADER_BYTES : _HEADER_BYTES + 1]
    if log[_HEADER_BYTES + 1 : _HEADER_BYTES + 2] != bytes([_START]):
        return None
    commit = re.compile(b"(?=%b(%b))" % (re.escape(version + bytes([_COMMIT])), _COMMIT_REST), re.S)
    end, checked, checksum, later = _HEADER_BYTES, _HEADER_BYTES, 0, set[int]()
    # A text can look like a commit entry, so only one with the right checksum counts.
    for found in commit.finditer(log, _HEADER_BYTES):
        if found.start() >= end:
            number, _, stated = struct.unpack("<QQI", found[1])
            checksum = extend(checksum, log[checked : (checked := found.end(1) - 4)])
            if checksum == stated:
                end, checked, checksum, later = found.end(1), found.end(1), 0, set()
            else:
                later.add(number)
    # Two commits in a row after the damage show that it is no tear, and that a cut would lose work.
    committed = any(number > 1 and number + 1 in later for number in later)
    return end if log[end:].strip(b"\0") and not committed else None
