"""Finds, watches and ends the server's process.

A process id alone proves nothing, since the system reuses them. A process is the server only if it
is this user's and its command line names Neo4j's entry point and this very folder.
"""

import contextlib
import json
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from authclust.core import files, folders, system
from authclust.server.layout import Layout
from authclust.server.ports import Ports

ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
POLL_SECONDS = 0.1
_STOP_SECONDS = 20
_CLOCK_SLACK_SECONDS = 2


class Record(NamedTuple):
    """What one command leaves for the next about the server it launched."""

    pid: int
    ports: Ports
    ready: bool

    def save(self, layout: Layout) -> None:
        files.write(layout.record, json.dumps(self._asdict()).encode())


def signature(layout: Layout) -> list[str]:
    """Return the end of the server's command line."""
    root = Path(system.java_path(layout.root))
    return [
        ENTRY_POINT,
        f"--home-dir={root}",
        f"--config-dir={root / 'conf'}",
        "--console-mode",
    ]


def recorded(layout: Layout) -> Record | None:
    """Return the record, unless it is missing, damaged or has outlived its server."""
    try:
        fields = json.loads(layout.record.read_bytes())
        record = Record(fields["pid"], Ports(*fields["ports"]), fields["ready"])
        return record if _is_server(psutil.Process(record.pid), layout) else None
    except (OSError, ValueError, TypeError, KeyError, OverflowError, psutil.Error):
        return None


def find(layout: Layout) -> list[psutil.Process]:
    """Return this folder's servers, whether they are recorded or not."""
    return [process for process in psutil.process_iter() if _is_server(process, layout)]


def pages_address() -> str | None:
    """Return the address of this home's `authclust serve`, if it is running."""
    try:
        note = folders.home() / "serve.json"
        fields = json.loads(note.read_bytes())
        # A process that began after the note was written has only inherited the id.
        began = psutil.Process(fields["pid"]).create_time() - _CLOCK_SLACK_SECONDS
        return str(fields["url"]) if began <= note.stat().st_mtime else None
    except (OSError, ValueError, TypeError, KeyError, psutil.Error):
        return None


def listening(process: psutil.Process) -> set[int]:
    try:
        sockets = process.net_connections("tcp")
    except psutil.AccessDenied:  # Linux hides an ending process's files even from its owner.
        return set()
    return {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN and each.laddr}


def alive(process: psutil.Process) -> bool:
    try:
        # A container may never reap it. Its ports and file locks go with its last thread.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def end(process: psutil.Process) -> None:
    """Ask for a clean shutdown. Killing is the last resort, and loses no committed write."""
    # Before each signal, psutil checks that the id has not passed to another process.
    with contextlib.suppress(psutil.NoSuchProcess):
        for send in (system.ask_to_stop, psutil.Process.kill):
            send(process)
            deadline = time.monotonic() + _STOP_SECONDS
            while time.monotonic() < deadline:
                if not alive(process):
                    return
                time.sleep(POLL_SECONDS)


def _is_server(process: psutil.Process, layout: Layout) -> bool:
    ending = signature(layout)
    try:
        is_neo4j = process.cmdline()[-len(ending) :] == ending
        return is_neo4j and system.owner(process) == system.owner(psutil.Process())
    except psutil.Error:
        return False
