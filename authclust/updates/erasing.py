"""Makes what was removed leave the files of this machine's home.

Neo4j only marks a deleted record as free, and also keeps it in its transaction log and indexes.
Its Community edition cannot compact a store, so the graph is copied to a new one.
"""

import os
from contextlib import suppress

from authclust import server
from authclust.core import files, folders
from authclust.core.errors import AuthclustError, ConflictError, warn
from authclust.core.formatting import counted
from authclust.graph import local
from authclust.graph.connection import connect, using
from authclust.graph.reader import NoSuchCorpus, corpus_names
from authclust.graph.writer import writing
from authclust.server.layout import Layout
from authclust.team import audit
from authclust.updates import uploads

_OUT_OF_REACH = (
    "The bytes of removed texts stay in the files of the server that holds the graph, until its "
    "administrator rebuilds its store."
)


def erase(*, discard_uploads: bool = False) -> None:
    """Erase all that is left of removed documents and dropped corpora.

    This deletes the records of removals, the verdicts on removed documents, and the earlier texts
    that were kept for undoing uploads. From the home it
    deletes the feature cache, the jobs and kept questions of `authclust serve` and the local
    server's logs, and it rebuilds the local server's store from what that still holds. It needs
    room for a second copy of the store, and leaves the server stopped until the next call. The
    users stay, and so does the audit log, with the ids in it.

    It cannot reach backups, reports, exports, a server named by NEO4J_URI, or blocks that the disk
    has freed but not yet overwritten.

    Args:
        discard_uploads: Also delete the uploads that `authclust serve` accepted and never stored.

    Raises:
        ConflictError: `authclust serve` is running, there are such uploads, or a folder to be
            deleted is a symbolic link.

    Example:
        authclust.Corpus("case-7").remove("letter-12.txt")
        authclust.erase()
    """
    if address := server.pages_address():
        raise ConflictError(f"`authclust serve` is running at {address}; stop it before erasing.")
    layout, jobs = Layout.current(), folders.home() / "jobs"
    derived = [folders.home() / "cache", folders.home() / "scratch", jobs, layout.before_repair]
    derived.append(folders.questions())
    for folder in (*derived, layout.logs, layout.data):
        if folder.is_symlink() or os.path.ismount(folder):
            raise ConflictError(
                f"{folder} is a link or a mount point, which erasing would have to delete; move "
                "its contents into the home, and link or mount the whole home instead."
            )
    # A job's folder is deleted when the job is done.
    if not discard_uploads and (waiting := list(jobs.glob("*/*/arguments.json"))):
        raise ConflictError(
            f"`authclust serve` has not finished {counted(len(waiting), 'job')}, which would be "
            "lost. Start it, and let them finish or try them again; or give --discard-uploads."
        )
    if not can_rebuild():
        _forget_removed()
        warn(_OUT_OF_REACH)
    elif layout.data.exists() or layout.rebuilt.exists():
        local.start(erasing=False)
        _forget_removed()
        local.rebuild()
    for folder in derived:
        files.delete_folder(folder)


def can_rebuild() -> bool:
    """Whether the graph is on the local server, whose files authclust can replace."""
    return not os.environ.get("NEO4J_URI")


def erase_dropped(name: str, uid: str | None) -> None:
    """Rid the store of a dropped corpus's bytes. Unlike `erase`, this deletes nothing of another.

    `authclust serve` may run meanwhile, and finds the server again afterwards.
    """
    if not can_rebuild():
        warn(_OUT_OF_REACH)
        return
    try:
        local.rebuild()
    except AuthclustError as error:
        warn(f"The corpus is deleted, but its bytes stay until the server's next start. {error}")
        return
    if Layout.current().before_repair.exists():
        warn("The copies that were kept before repairs of the store stay, and may hold its texts.")
    with using(None):  # This starts the server, perhaps on other ports.
        audit.record("erase", name, uid=uid)


def _forget_removed() -> None:
    for name in corpus_names(connect()):
        # Taking the lock waits for a writer, and deletes what a killed one left behind.
        with suppress(NoSuchCorpus), writing(name) as writer:
            uploads.forget(writer)
            writer.write("store/removals_erase")
            audit.record("erase", name)
    audit.record("erase")
