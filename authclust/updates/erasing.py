"""Makes what was removed leave the files of this machine's home.

Neo4j only marks a deleted record as free, and also keeps it in its transaction log and indexes.
Its Community edition cannot compact a store, so the graph is copied to a new one.
"""

import os
from contextlib import suppress
from functools import partial

from authclust import server
from authclust.core import files, folders
from authclust.core.errors import ConflictError, warn
from authclust.graph.connection import connect
from authclust.graph.copying import copy_database
from authclust.graph.reader import NoSuchCorpus, corpus_names
from authclust.graph.writer import writing
from authclust.server.layout import Layout


def erase() -> None:
    """Erase the traces of removed documents and dropped corpora from the home.

    This deletes the feature cache, the jobs of `authclust serve` and the local server's logs, and
    rebuilds the local server's store from what it still holds. No corpus changes. It needs room
    for a second copy of the store, and leaves the server stopped until the next call.

    It cannot reach backups, reports, exports, a server named by NEO4J_URI, or blocks that the disk
    has freed but not yet overwritten.

    Raises:
        ConflictError: `authclust serve` is running, or a folder to be deleted is a symbolic link.

    Example:
        authclust.Corpus("case-7").remove("letter-12.txt")
        authclust.erase()
    """
    if address := server.pages_address():
        raise ConflictError(f"`authclust serve` is running at {address}; stop it before erasing.")
    layout, derived = Layout.current(), [folders.home() / "cache", folders.home() / "jobs"]
    for folder in (*derived, layout.logs, layout.data):
        if folder.is_symlink() or os.path.ismount(folder):
            raise ConflictError(
                f"{folder} is a link or a mount point, which erasing would have to delete; move "
                "its contents into the home, and link or mount the whole home instead."
            )
    if os.environ.get("NEO4J_URI"):
        warn(
            "Only the feature cache and the jobs were erased. Removed texts stay in the files of "
            "the server that NEO4J_URI names, until its administrator rebuilds its store."
        )
    elif layout.data.exists() or layout.rebuilt.exists():
        for name in corpus_names(connect()):
            # Taking the lock waits for a writer, and deletes what a killed one left behind.
            with suppress(NoSuchCorpus), writing(name):
                pass
        server.rebuild(partial(copy_database, auth=(server.status().username, server.password())))
    for folder in derived:
        files.delete_folder(folder)
