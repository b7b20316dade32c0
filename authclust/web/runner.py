"""Runs the queued jobs: in turn for each corpus, and for a few corpora at once.

The work is done in other processes. Reads then never wait for Python's global lock, a file that
crashes its parser cannot stop the service, and the memory of a large ingest is given back. While
there is no work, one fresh process waits with its libraries loaded.
"""

import logging
import multiprocessing
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from authclust import Connection
from authclust.core.errors import UnavailableError
from authclust.web import worker
from authclust.web.database import Database
from authclust.web.jobs import Job, JobStore
from authclust.web.problems import problem

_log = logging.getLogger(__name__)

_WORKERS = 2
_MOST_ATTEMPTS = 3
# A worker that has done a job stays this long for the next. A fresh one then takes its place.
_IDLE_SECONDS = 60
_PAUSE_SECONDS = 5


class _WorkerProcess:
    def __init__(self, store: JobStore, *, warm: bool = False) -> None:
        self.used_at: float | None = None
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=worker.main, args=(store.folder, theirs, warm))
        self._process.start()
        theirs.close()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def run(self, job: Job, connection: Connection) -> bool:
        """Have the job done, and say whether the process survived it."""
        with suppress(EOFError, OSError):
            self._pipe.send((job.id, connection))
            return bool(self._pipe.recv())
        return False

    def stop(self) -> None:
        """End it at once. A corpus survives the death of its writer at any point."""
        self._process.kill()
        self._process.join()


@dataclass(frozen=True, eq=False)
class _Turn:
    """A quick write that is waiting or at work. Of its corpus's jobs, only `earlier` may start."""

    corpus: str
    earlier: frozenset[str]


class JobRunner:
    def __init__(self, store: JobStore, database: Database) -> None:
        self._store, self._database = store, database
        self._changed = threading.Condition()
        self._busy: dict[str, Job] = {}
        self._turns: list[_Turn] = []
        self._idle: list[_WorkerProcess] = []
        self._working: set[_WorkerProcess] = set()
        self._stopped = False

    def start(self) -> None:
        """Begin with whatever an earlier run left unfinished."""
        self._store.sweep()
        for _ in range(_WORKERS):
            threading.Thread(target=self._run_jobs, name="authclust-jobs", daemon=True).start()

    def wake(self) -> None:
        """Notice a job that was just queued."""
        with self._changed:
            self._changed.notify_all()

    def stop(self) -> None:
        """End the workers. Their jobs stay unfinished, and the next start repeats them."""
        with self._changed:
            self._stopped = True
            for process in (*self._idle, *self._working):
                process.stop()
            self._changed.notify_all()

    @contextmanager
    def turn(self, corpus: str, *, ahead: bool) -> Iterator[None]:
        """Wait for the corpus's jobs so far, or `ahead` of the queue only for the one that runs.

        No later job starts until the block ends.
        """
        with self._changed:
            earlier = () if ahead else (job.id for job in self._store.unfinished(corpus))
            self._turns.append(turn := _Turn(corpus, frozenset(earlier)))
        try:
            with self._changed:
                while corpus in self._busy or any(
                    job.id in turn.earlier for job in self._store.unfinished(corpus)
                ):
                    if self._stopped:
                        raise UnavailableError("The service is stopping, so nothing was done.")
                    self._changed.wait(1)  # Another service's jobs end without a notice.
            yield
        finally:
            with self._changed:
                self._turns.remove(turn)
                self._changed.notify_all()

    def _run_jobs(self) -> None:
        while claimed := self._claim():
            job, process = claimed
            survived = True
            try:
                survived = self._attempt(job, process)
            except Exception:
                _log.exception("The job %s could not be started.", job.id)
                threading.Event().wait(_PAUSE_SECONDS)  # The disk may be full.
            with self._changed:
                del self._busy[job.corpus]
                self._working.remove(process)
                process.used_at = time.monotonic()
                if survived:
                    self._idle.append(process)
                else:
                    process.stop()
                self._changed.notify_all()

    def _claim(self) -> tuple[Job, _WorkerProcess] | None:
        """Wait for the oldest job whose corpus is free, and for a process to run it in."""
        with self._changed:
            while not self._stopped:
                if job := self._next():
                    self._idle = [process for process in self._idle if process.is_alive]
                    process = self._idle.pop() if self._idle else _WorkerProcess(self._store)
                    self._busy[job.corpus] = job
                    self._working.add(process)
                    return job, process
                if not (self._changed.wait(_PAUSE_SECONDS) or self._stopped):
                    self._renew()
        return None

    def _renew(self) -> None:
        for process in [*self._idle]:
            if process.used_at and time.monotonic() - process.used_at > _IDLE_SECONDS:
                self._idle.remove(process)
                process.stop()
        if not (self._idle or self._working):
            self._idle.append(_WorkerProcess(self._store, warm=True))

    def _next(self) -> Job | None:
        for job in self._store.unfinished():
            held = any(t.corpus == job.corpus and job.id not in t.earlier for t in self._turns)
            if not held and job.corpus not in self._busy:
                # Erasing stops Neo4j, so it runs alone.
                erasing = any(one.kind == "erase" for one in (job, *self._busy.values()))
                return None if erasing and self._busy else job
        return None

    def _attempt(self, job: Job, process: _WorkerProcess) -> bool:
        if job.attempts >= _MOST_ATTEMPTS:
            cause = (
                f"The job was interrupted {job.attempts} times, by a restart, a loss of Neo4j or "
                "a lack of memory. Nothing that was stored is lost; try it again, or in parts."
            )
            self._store.finish(job, error=problem(500, cause))
            return True
        if not self._database.wait():
            return True
        job.attempts += 1
        self._store.update(job)
        survived = process.run(job, self._database.connection)
        if any(own.id == job.id for own in self._store.unfinished(job.corpus)):
            # Otherwise one bad moment of Neo4j's would use up the attempts of every waiting job.
            threading.Event().wait(_PAUSE_SECONDS)
        return survived
