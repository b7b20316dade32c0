"""What is done only for the local server, whose process and disk this machine can see."""

from authclust import server
from authclust.core import disk, folders
from authclust.core.errors import AuthclustError, DiskFullError, UnavailableError, warn
from authclust.graph.client import Client, DatabaseFailed, pooled
from authclust.graph.copying import copy_database

# The graph, its transaction log and the feature cache together take about so much at their peak.
_BYTES_A_CHARACTER, _BYTES_A_LINK = 25, 600
_BYTES_A_TEXT = 45_000
"""The shards of a full link take so much for each text, however short it is."""
_SPARE_BYTES = 40_000_000


def start(*, erasing: bool = True) -> server.Status:
    """Return once the database answers. One that has failed is started again.

    With `erasing`, a server that is stopped is first rid of the bytes of deleted texts.
    """
    if erasing and server.wants_rebuild():
        try:
            rebuild(if_wanted=True)
        except AuthclustError as error:
            warn(f"Deleted texts stay in the server's files until its next start. {error}")
    running = server.start()
    if not works(running):
        running = server.start(failed=running.pid)
        if not works(running):
            disk.require_room(folders.home(), _SPARE_BYTES, "Starting the local Neo4j")
            raise UnavailableError(
                "The local Neo4j runs, but its database does not start. Its files were left as "
                f"they are; {running.password_file.parent / 'logs'} has the reason."
            )
    return running


def works(running: server.Status) -> bool:
    """Whether a running server's database answers. It is asked once, and again after a failure."""
    client = pooled(str(running.bolt_uri), running.username, server.password(), "neo4j")
    try:
        if not client.works:
            client.check()
    except (DatabaseFailed, DiskFullError):
        return False
    return True


def rebuild(*, if_wanted: bool = False) -> None:
    """Copy what the store holds to a new one, which leaves the bytes of deleted texts behind."""

    def copy(source: str, target: str) -> None:
        copy_database(source, target, auth=(server.status().username, server.password()))

    server.rebuild(copy, if_wanted=if_wanted)


def is_local(client: Client) -> bool:
    return client.uri == server.status().bolt_uri


def require_room(client: Client, *, characters: int = 0, links: int = 0, texts: int = 0) -> None:
    """Refuse a write that would not fit. The shards of `texts` go to this disk in any case."""
    shards = _BYTES_A_TEXT * texts
    needed = _SPARE_BYTES + _BYTES_A_CHARACTER * characters + _BYTES_A_LINK * links + shards
    if disk.free(folders.home()) < needed:
        disk.require_room(folders.home(), needed if is_local(client) else shards, "This change")


def note_deletion(client: Client) -> None:
    """Have the bytes of deleted texts leave the server's files when it next starts."""
    if is_local(client):
        server.rebuild_later()
