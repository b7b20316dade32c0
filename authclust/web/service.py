"""What the API and the pages share: the database, the jobs, and the rules for waiting."""

import logging
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request, UploadFile

from authclust import Connection, Corpus, CorpusInfo, Verdict, collect_warnings, corpora
from authclust.core.errors import AuthclustError, ConflictError, NotFoundError, UnavailableError
from authclust.graph.connection import using
from authclust.graph.reader import with_unapplied_verdicts
from authclust.web import uploads
from authclust.web.jobs import Job, JobKind, JobStore
from authclust.web.runner import JobRunner
from authclust.web.safety import Access
from authclust.web.schemas import NewVerdict, Pair

_log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 20
_SECONDS_BETWEEN_CHECKS = 2
_LONG_READS = 2


class Service:
    def __init__(self, access: Access, connection: Connection, jobs: JobStore) -> None:
        self.access, self.connection, self.jobs = access, connection, jobs
        self._runner = JobRunner(jobs, connection)
        self._long_reads = threading.Semaphore(_LONG_READS)
        self._stopped = threading.Event()

    def prepare(self) -> None:
        """Make the full-text index, which a search may not do since reads never write."""
        if not self.access.read_only:
            import_module("authclust.updates.verdicts")  # The first verdict would wait for this.
            Corpus(connection=self.connection).prepare()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run the jobs and apply verdicts made in Neo4j Browser, unless nothing may be written."""
        if not self.access.read_only:
            self._runner.start()
            threading.Thread(target=self._apply_verdicts, daemon=True).start()
        try:
            yield
        finally:
            self._stopped.set()
            self._runner.stop()

    def corpora(self) -> list[CorpusInfo]:
        return corpora(connection=self.connection, read_only=True)

    def reader(self, name: str) -> Corpus:
        return Corpus(name, connection=self.connection, read_only=True)

    def record(self, name: str, given: NewVerdict) -> Verdict:
        return self._writer(name).verdict(
            given.kind, given.first, given.second, note=given.note, who=given.who, by=given.by
        )

    def undo(self, name: str, pair: Pair) -> Verdict:
        return self._writer(name).undo_verdict(pair.first, pair.second, who=pair.who, by=pair.by)

    def _writer(self, name: str) -> Corpus:
        """The corpus for a quick write, such as a verdict, once its earlier jobs have ended."""
        earlier = {job.id for job in self.jobs.unfinished(name)}
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while earlier and any(job.id in earlier for job in self.jobs.unfinished(name)):
            if time.monotonic() > deadline:
                raise ConflictError(
                    "Nothing was recorded, because a job is changing this corpus; try again when "
                    "it has ended."
                )
            time.sleep(0.1)
        return Corpus(name, connection=self.connection, timeout=_PATIENCE_SECONDS)

    def submit(
        self,
        name: str,
        kind: JobKind,
        arguments: dict[str, Any],
        *,
        by: str | None = None,
        files: Sequence[UploadFile] = (),
    ) -> Job:
        """Queue a write. With `by`, the job ends by comparing that field's groups."""
        with self.jobs.submitting(self.reader(name).name, kind, arguments, by=by) as job:
            uploads.save(files, self.jobs.inputs(job) / "files")
        self._runner.wake()
        return job

    @contextmanager
    def long_read(self) -> Iterator[Path]:
        """Take a turn at work that needs seconds and much memory, and yield a scratch folder."""
        if not self._long_reads.acquire(timeout=_PATIENCE_SECONDS):
            raise UnavailableError("The service is busy with other reports and plots; try again.")
        try:
            with tempfile.TemporaryDirectory(prefix="authclust-") as folder:
                yield Path(folder).resolve()
        finally:
            self._long_reads.release()

    def _apply_verdicts(self) -> None:
        last_failure = ""
        while not self._stopped.wait(_SECONDS_BETWEEN_CHECKS):
            try:
                with using(self.connection):
                    names = with_unapplied_verdicts()
                for name in names:
                    # A corpus that is being changed is tried again in the next round.
                    with suppress(ConflictError, NotFoundError), collect_warnings() as said:
                        Corpus(name, connection=self.connection, timeout=1).apply_verdicts()
                        for warning in said:
                            _log.warning("In the corpus %r: %s", name, warning)
            except Exception as error:
                if str(error) != last_failure:
                    unexpected = not isinstance(error, AuthclustError)
                    _log.warning("Verdicts could not be applied: %s", error, exc_info=unexpected)
                last_failure = str(error)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
