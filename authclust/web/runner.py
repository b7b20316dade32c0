"""Runs the queued jobs: in turn for each corpus, and for a few corpora at once.

The work is done in other processes. Reads then never wait for Python's global lock, a file that
crashes its parser cannot stop the service, and the memory of a large ingest is given back.
"""

import logging
import multiprocessing
import threading
from contextlib import suppress

from authclust import Connection
from authclust.web import worker
from authclust.web.jobs import Job, JobStore
from authclust.web.problems import problem

_log = logging.getLogger(__name__)

_WORKERS = 2
_MOST_ATTEMPTS = 3
# A worker stays this long for a next job, which then does not wait for the imports again.
_IDLE_SECONDS = 60


class _WorkerProcess:
    def __init__(self, store: JobStore, connection: Connection) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=worker.main, args=(store.folder, connection, theirs))
        self._process.start()
        theirs.close()

    def run(self, job: Job) -> bool:
        """Have the job done, and say whether the process survived it."""
        with suppress(EOFError, OSError):
            self._pipe.send(job.id)
            return bool(self._pipe.recv())
        return False

    def stop(self) -> None:
        """End it at once. A corpus survives the death of its writer at any point."""
        self._process.kill()
        self._process.join()


class JobRunner:
    def __init__(self, store: JobStore, connection: Connection) -> None:
        self._store, self._connection = store, connection
        self._changed = threading.Condition()
        self._busy: set[str] = set()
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

    def _run_jobs(self) -> None:
        while claimed := self._claim():
            job, process = claimed
            survived = True
            try:
                survived = self._attempt(job, process)
            except Exception:
                _log.exception("The job %s could not be started.", job.id)
                threading.Event().wait(_IDLE_SECONDS)  # The disk may be full.
            with self._changed:
                self._busy.remove(job.corpus)
                self._working.remove(process)
                if survived:
                    self._idle.append(process)
                else:
                    process.stop()
                self._changed.notify_all()

    def _claim(self) -> tuple[Job, _WorkerProcess] | None:
        """Wait for the oldest job whose corpus is free, and for a process to run it in."""
        with self._changed:
            while not self._stopped:
                for job in self._store.unfinished():
                    if job.corpus not in self._busy:
                        process = (
                            self._idle.pop()
                            if self._idle
                            else _WorkerProcess(self._store, self._connection)
                        )
                        self._busy.add(job.corpus)
                        self._working.add(process)
                        return job, process
                if not self._changed.wait(_IDLE_SECONDS):
                    while self._idle:
                        self._idle.pop().stop()
        return None

    def _attempt(self, job: Job, process: _WorkerProcess) -> bool:
        if job.attempts >= _MOST_ATTEMPTS:
            cause = (
                f"The job was interrupted {job.attempts} times, by a restart or for lack of "
                "memory. Nothing that was stored before is lost; send it again, or in parts."
            )
            self._store.finish(job, error=problem(500, cause))
            return True
        job.attempts += 1
        self._store.update(job)
        return process.run(job)
