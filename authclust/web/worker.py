"""The process that does jobs. It calls `Corpus` for each, and records what came of it."""

import hashlib
import json
import logging
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing.connection import Connection as Pipe
from pathlib import Path

from filelock import FileLock

from authclust import Changes, Connection, Corpus, Document, ReadOptions, collect_warnings
from authclust.core import progress
from authclust.core.document import Refusal
from authclust.core.errors import AuthclustError
from authclust.web.jobs import Job, JobStore, Progress
from authclust.web.problems import problem_from

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_UPDATES = 0.5


def main(folder: Path, connection: Connection, pipe: Pipe) -> None:
    """Do each job whose id comes down the pipe, until the service has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the service stops its workers.
    store = JobStore(folder)
    with suppress(EOFError, ConnectionError):
        while id_ := pipe.recv():
            name = hashlib.sha256(store.get(id_).corpus.encode()).hexdigest()[:16]
            # The worker of a service that was killed may still be busy with this very job.
            with FileLock(folder / f"{name}.lock"):
                if (job := store.get(id_)).finished_at is None:
                    _run(job, store, Corpus(job.corpus, connection=connection))
            pipe.send(True)


def _run(job: Job, store: JobStore, corpus: Corpus) -> None:
    job.state = "running"
    store.update(job)
    result, failure = None, None
    with collect_warnings() as warnings, progress.listening(_recorder(job, store)):
        try:
            result = _as_uploaded(_call(job, corpus, store.inputs(job)), store)
            if job.by is not None:
                corpus.prepare(by=job.by)
        except Exception as error:
            if not isinstance(error, AuthclustError):
                _log.exception("The job %s failed.", job.id)
            failure = problem_from(error)
            failure.detail = store.as_uploaded(failure.detail)
    job.warnings = [store.as_uploaded(warning) for warning in dict.fromkeys(warnings)]
    store.finish(job, result=result, error=failure)


def _call(job: Job, corpus: Corpus, inputs: Path) -> Changes:
    arguments = json.loads((inputs / "arguments.json").read_bytes())
    match job.kind:
        case "add":
            documents = [Document(**fields) for fields in arguments.pop("documents")]
            return corpus.add(documents, **arguments)
        case "ingest":
            reading = ReadOptions(**arguments.pop("reading"))
            return corpus.ingest(inputs / "files", reading=reading, **arguments)
        case "remove":
            corpus.remove(*arguments["ids"])
            return Changes(removed=tuple(arguments["ids"]))
        case "relink":
            return corpus.relink()
        case "groups":
            return Changes()


def _as_uploaded(changes: Changes, store: JobStore) -> Changes:
    name = store.as_uploaded
    return replace(
        changes,
        refused=tuple(Refusal(name(one.source), name(one.cause)) for one in changes.refused),
        skipped=tuple(map(name, changes.skipped)),
    )


def _recorder(job: Job, store: JobStore) -> progress.Listener:
    """Make a listener that keeps the job's progress at the innermost stage under way."""
    recorded_at = 0.0

    def record() -> None:
        nonlocal recorded_at
        recorded_at = time.monotonic()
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
