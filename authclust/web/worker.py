"""The process that does jobs. It makes each change, and records what came of it."""

import gc
import hashlib
import json
import logging
import signal
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from multiprocessing.connection import Connection as Pipe
from pathlib import Path
from typing import Any

from filelock import FileLock

from authclust import Changes, Corpus, Document, LinkOptions, ReadOptions, collect_warnings
from authclust.core import progress
from authclust.core.actor import acting
from authclust.core.errors import AuthclustError, NotFoundError, TooLargeError
from authclust.graph.connection import connect, using
from authclust.graph.head import confined, corpus_uid
from authclust.team import audit
from authclust.updates import erasing, ingest, undoing, uploads
from authclust.updates.warming import warm_up
from authclust.web import writers
from authclust.web.jobs import Job, JobStore, Progress
from authclust.web.problems import problem_from

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_UPDATES = 0.5


def main(folder: Path, pipe: Pipe, warm: bool) -> None:
    """Do each job whose id and connection come down the pipe, until the service has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the service stops its workers.
    gc.set_threshold(100_000)  # A job makes many objects, and few cycles.
    store = JobStore(folder)
    if warm:
        warm_up(until=pipe.poll)
    with suppress(EOFError, ConnectionError):
        while True:
            id_, connection = pipe.recv()
            name = hashlib.sha256(store.get(id_).corpus.encode()).hexdigest()[:16]
            # The worker of a service that was killed may still be busy with this very job.
            with FileLock(folder / f"{name}.lock"), using(connection):
                if (job := store.get(id_)).finished_at is None:
                    _run(job, store, Corpus(job.corpus, connection=connection))
            pipe.send(True)


def _run(job: Job, store: JobStore, corpus: Corpus) -> None:
    job.state = "running"
    store.update(job)
    result, failure = None, None
    with (
        collect_warnings() as warnings,
        progress.listening(_recorder(job, store)),
        acting(job.actor),
        confined({job.corpus: job.corpus_uid} if job.corpus_uid else None),
    ):
        try:
            arguments = json.loads((store.inputs(job) / "arguments.json").read_bytes())
            if job.brings_texts:
                result, obvious = _upload(job, store.inputs(job), arguments)
                _compare(job, corpus, obvious)
            else:
                result = _call(job, store, corpus, arguments)
        except Exception as error:
            failure = problem_from(error)
            if not isinstance(error, AuthclustError):
                _log.exception("The job %s failed.", job.id)
    if failure and failure.status == 503:  # It takes its turn again when Neo4j is back.
        job.state, job.progress = "queued", None
        store.update(job)
    else:
        job.warnings = warnings
        store.finish(job, result=result, error=failure)


def _upload(job: Job, inputs: Path, arguments: dict[str, Any]) -> tuple[Changes, str | None]:
    """Store the texts. Also returns the field that names their writers, if that was asked for."""
    wants_writers = arguments.pop("compare_writers", False)
    if job.kind == "add":
        found = ingest.from_memory(Document(**fields) for fields in arguments.pop("documents"))
    else:
        found = ingest.from_upload(inputs / "files", ReadOptions(**arguments.pop("reading")))
    stated = ingest.stated(**arguments)
    until = datetime.now(UTC) + uploads.KEPT
    changes = ingest.ingest(job.corpus, found, stated, LinkOptions(), upload=job.id)
    job.corpus_uid = corpus_uid(connect(), job.corpus)
    job.undo_until = until if uploads.has_changed_anything(connect(), job.corpus, job.id) else None
    audit.record_upload(job.corpus, changes, job=job.id)
    wanted = wants_writers and changes.added and not stated.reference
    return changes, writers.among(found.documents) if wanted else None


def _compare(job: Job, corpus: Corpus, obvious: str | None) -> None:
    if job.by is not None:
        corpus.prepare(by=job.by)
    elif obvious and (kept := corpus.info().groups):
        job.by = obvious if obvious in kept else None
    elif obvious:
        # Nobody named this field, so the upload does not fail with it.
        with suppress(TooLargeError):
            corpus.prepare(by=obvious)
            job.by = obvious


def _call(job: Job, store: JobStore, corpus: Corpus, arguments: dict[str, Any]) -> Changes:
    match job.kind:
        case "remove":
            corpus.remove(*arguments["ids"])
            return Changes(removed=tuple(arguments["ids"]))
        case "undo":
            changes = undoing.undo(job.corpus, upload := arguments["upload"])
            audit.record("undo-upload", job.corpus, changes.removed + changes.updated, job=upload)
            store.undone(upload)
            return changes
        case "relink":
            return corpus.relink()
        case "groups":
            corpus.prepare(by=job.by)
        case "forget":
            corpus.forget_groups(job.by or "")
        case "drop" | "erase":
            _drop(job, store, corpus)
    return Changes()


def _drop(job: Job, store: JobStore, corpus: Corpus) -> None:
    try:
        corpus.drop()
    except NotFoundError:
        if job.corpus_uid is None:  # Otherwise an earlier attempt at this job has dropped it.
            raise
    store.delete(job.corpus_uid or "")
    if job.kind == "erase":
        erasing.erase_dropped(job.corpus, job.corpus_uid)


def _recorder(job: Job, store: JobStore) -> progress.Listener:
    """Make a listener that keeps the job's progress at the innermost stage under way."""
    recorded_at = 0.0

    def record() -> None:
        nonlocal recorded_at
        recorded_at = time.monotonic()
        with suppress(sqlite3.Error):  # On a full disk, the work itself will say so.
            store.update(job)

    @contextmanager
    def stage(name: str, total: int | None) -> Iterator[progress.Advance]:
        outer, current = job.progress, Progress(stage=name, total=total)

        def advance(steps: int) -> None:
            current.done += steps
            if time.monotonic() - recorded_at > _SECONDS_BETWEEN_UPDATES:
                record()

        job.progress = current
        record()
        try:
            yield advance
        finally:
            job.progress = outer

    return stage
