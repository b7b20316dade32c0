"""Installs, starts and stops the local Neo4j.

Every command calls `start`, so whatever only a launch needs is imported only for a launch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from authclust.server import credentials, process
from authclust.server.credentials import private_host
from authclust.server.layout import Layout
from authclust.server.ports import bolt_answers
from authclust.server.process import pages_address

__all__ = [
    "Status",
    "pages_address",
    "password",
    "private_host",
    "rebuild",
    "rebuild_later",
    "refresh_guide",
    "start",
    "status",
    "stop",
    "wants_rebuild",
]


@dataclass(frozen=True)
class Status:
    """The local server. `pid` and the addresses are None while it is not running."""

    running: bool
    pid: int | None
    bolt_uri: str | None
    browser_url: str | None
    username: str
    password_file: Path


def status() -> Status:
    """Report on the server without starting it. One that is still starting is not yet running."""
    layout = Layout.current()
    record = process.recorded(layout)
    return _status(layout, record if record and record.ready else None)


def start(*, failed: int | None = None) -> Status:
    """Return once the server answers, downloading and launching it first if need be.

    `failed` is the process of a server whose database has failed. It is replaced.
    """
    layout = Layout.current()
    record = process.recorded(layout)
    if failed or not (record and record.ready and bolt_answers(record.ports.bolt)):
        from authclust.server import lifecycle

        record = lifecycle.start(layout, failed=failed)
    return _status(layout, record)


def stop() -> Status:
    """Return once the server, if there is one, has ended."""
    from authclust.server import lifecycle

    layout = Layout.current()
    lifecycle.stop(layout)
    return _status(layout, None)


def rebuild(copy: Callable[[str, str], None], *, if_wanted: bool = False) -> None:
    """Replace the store by what `copy(old_uri, new_uri)` writes to an empty one."""
    from authclust.server import lifecycle

    lifecycle.rebuild(Layout.current(), copy, if_wanted=if_wanted)


def rebuild_later() -> None:
    """Note that the store holds the bytes of deleted texts."""
    Layout.current().rebuild_wanted.touch()


def wants_rebuild() -> bool:
    """Whether the server is stopped, and its store holds the bytes of deleted texts."""
    layout = Layout.current()
    return layout.rebuild_wanted.exists() and process.recorded(layout) is None


def password() -> str:
    """Return the local server's password."""
    return credentials.read(Layout.current())


def refresh_guide() -> None:
    """Rewrite Browser's guide, since a server outlives an upgrade and a run of `serve`."""
    from authclust.server import lifecycle

    lifecycle.refresh_guide(Layout.current())


def _status(layout: Layout, record: process.Record | None) -> Status:
    return Status(
        running=record is not None,
        pid=record.pid if record else None,
        bolt_uri=record.ports.bolt_uri if record else None,
        browser_url=f"http://localhost:{record.ports.http}/browser/" if record else None,
        username=credentials.USERNAME,
        password_file=layout.password,
    )
