"""Writes as jobs, recorded on disk so that a restart loses none.

A job is a row in an SQLite database, with a folder for the texts that it brings. The folder is
deleted when the job is done, and kept while it can be tried again.
`runner` decides when each job runs, and `worker` does the work.
"""

import hashlib
import json
import os
import shutil
import sqlite3
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from authclust.core import actor, disk
from authclust.core.actor import ADMINISTRATOR, Actor
from authclust.core.errors import ConflictError, DiskFullError, NotFoundError, UnavailableError
from authclust.core.folders import home
from authclust.core.records import Changes
from authclust.web import limits
from authclust.web.problems import Problem

JobKind = Literal["add", "ingest", "undo", "remove", "relink", "groups", "forget", "drop", "erase"]
"""`forget` stops keeping a field's groups, and `erase` is a `drop` that also rebuilds the store."""

FILES_NAMED = 2
_FINISHED_JOBS_KEPT = 1_000
_HOUR = 3_600
_CAN_RETRY = "coalesce(json_extract(job, '$.can_retry'), 0)"
_CORPUS_UID = "json_extract(job, '$.corpus_uid')"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS jobs (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, corpus TEXT, finished INTEGER, job TEXT, result TEXT
)"""


class NoSuchJob(NotFoundError):
    def __init__(self, id_: str) -> None:
        super().__init__(f"There is no job {id_[:100]!r}.")


class Progress(BaseModel):
    """The stage that a job has reached. `total` is null where the steps are not counted."""

    stage: str
    done: int = 0
    total: int | None = None


class Job(BaseModel):
    """A write that was accepted. It has a `result` once it is done, or an `error` if it failed."""

    id: str
    corpus: str
    corpus_uid: str | None = None
    """It tells the corpus from another of the same name. Without one, the name alone counts."""
    actor: Actor = Actor(ADMINISTRATOR, "api")
    kind: JobKind
    by: str | None = None
    files: list[str] = []
    """The first few of the files that it brought, by which a person knows it."""
    file_count: int = 0
    state: Literal["queued", "running", "done", "failed"] = "queued"
    attempts: int = 0
    created_at: datetime
    finished_at: datetime | None = None
    progress: Progress | None = None
    result: Changes | None = None
    warnings: list[str] = []
    error: Problem | None = None
    can_retry: bool = False
    """Whether it failed and still has its texts, which stay until it is done or discarded."""
    undo_until: datetime | None = None
    """For an upload that changed something and was not undone, how long it can be."""

    @property
    def brings_texts(self) -> bool:
        return self.kind in ("add", "ingest")

    @property
    def deletes(self) -> bool:
        return self.kind in ("drop", "erase")

    @property
    def can_undo(self) -> bool:
        return self.undo_until is not None and datetime.now(UTC) < self.undo_until


def default_folder() -> Path:
    """Each database has its own jobs, so that a restart with another address runs none of them."""
    database = json.dumps([os.environ.get(name) for name in ("NEO4J_URI", "NEO4J_DATABASE")])
    return home() / "jobs" / hashlib.sha256(database.encode()).hexdigest()[:12]


class JobStore:
    """The jobs in one folder. Threads and processes may share it."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder.resolve()
        self._run(_SCHEMA)

    def inputs(self, job: Job) -> Path:
        """The folder with the job's `arguments.json`, and with its `files` if it has any."""
        return self.folder / job.id

    @contextmanager
    def submitting(
        self, corpus: str, kind: JobKind, arguments: dict[str, Any], *, by: str | None = None
    ) -> Iterator[Job]:
        """Yield a new job, for the caller to add its files. It is queued if no error follows."""
        if len(self.unfinished()) >= limits.WAITING_JOBS:
            raise UnavailableError(
                f"{limits.WAITING_JOBS} jobs are waiting, which is the limit; try again later."
            )
        job = Job(
            id=uuid.uuid4().hex,
            corpus=corpus,
            actor=actor.current(),
            kind=kind,
            by=by,
            created_at=datetime.now(UTC),
        )
        inputs = self.inputs(job)
        try:
            inputs.mkdir()
            (inputs / "arguments.json").write_text(json.dumps(arguments), "ascii")
            yield job
            self._queue(job)
        except BaseException as error:
            shutil.rmtree(inputs, ignore_errors=True)
            if disk.is_full(error):
                raise DiskFullError(disk.FULL) from error
            raise

    def retry(self, id_: str) -> Job:
        """Queue a failed job again, after all the others."""
        kept = {"id", "corpus", "corpus_uid", "actor", "kind", "by", "created_at"}
        kept |= {"files", "file_count"}
        self._queue(again := Job(**self._failed(id_).model_dump(include=kept)))
        return again

    def discard(self, id_: str) -> Job:
        """Delete the texts of a failed job."""
        job = self._failed(id_).model_copy(update={"can_retry": False})
        shutil.rmtree(self.inputs(job), ignore_errors=True)
        self._end(job)
        return job

    def undone(self, id_: str) -> None:
        """Note that an upload can no longer be undone."""
        with suppress(NoSuchJob):
            self._end(self.get(id_).model_copy(update={"undo_until": None}))

    def delete(self, corpus_uid: str) -> None:
        """Delete the records of a corpus's finished jobs, and the texts of those that failed."""
        query = f"FROM jobs WHERE finished AND {_CORPUS_UID} = ?"
        for (id_,) in self._run(f"SELECT id {query}", corpus_uid):
            shutil.rmtree(self.folder / id_, ignore_errors=True)
        self._run(f"DELETE {query}", corpus_uid)
        self._run("VACUUM")  # Otherwise the file would still hold the ids.

    def _failed(self, id_: str) -> Job:
        if not (job := self.get(id_)).can_retry:
            raise ConflictError(
                "Only a failed job that still has its texts can be retried or discarded."
            )
        return job

    def _queue(self, job: Job) -> None:
        self._run(
            "INSERT OR REPLACE INTO jobs (id, corpus, finished, job) VALUES (?, ?, 0, ?)",
            job.id,
            job.corpus,
            job.model_dump_json(),
        )

    def get(self, id_: str) -> Job:
        rows = self._run("SELECT job, result FROM jobs WHERE id = ?", id_)
        if not rows:
            raise NoSuchJob(id_)
        [(job, result)] = rows
        return Job.model_validate(json.loads(job) | {"result": json.loads(result or "null")})

    def unfinished(self, corpus: str | None = None) -> list[Job]:
        """The queued and running jobs, oldest first."""
        rows = self._run("SELECT job FROM jobs WHERE NOT finished ORDER BY number")
        jobs = (Job.model_validate_json(job) for (job,) in rows)
        return [job for job in jobs if corpus in (None, job.corpus)]

    def retriable(self) -> list[Job]:
        """The failed jobs that still have their texts, oldest first."""
        rows = self._run(f"SELECT job FROM jobs WHERE {_CAN_RETRY} ORDER BY number")
        return [Job.model_validate_json(job) for (job,) in rows]

    def recent(self, corpus_uid: str | None, count: int) -> list[Job]:
        """A corpus's last jobs, newest first and without their results."""
        query = f"SELECT job FROM jobs WHERE {_CORPUS_UID} = ? ORDER BY number DESC LIMIT ?"
        return [Job.model_validate_json(job) for (job,) in self._run(query, corpus_uid, count)]

    def update(self, job: Job) -> None:
        """Record a job's progress, unless it has ended meanwhile."""
        query = "UPDATE jobs SET job = ? WHERE id = ? AND NOT finished"
        self._run(query, job.model_dump_json(), job.id)

    def finish(
        self, job: Job, *, result: Changes | None = None, error: Problem | None = None
    ) -> None:
        """Record how a job ended, and delete its copy of the texts unless it failed."""
        job.state, job.finished_at = "failed" if error else "done", datetime.now(UTC)
        job.progress, job.result, job.error = None, result, error
        job.can_retry = error is not None and job.brings_texts
        self._end(job)
        if not job.can_retry:
            shutil.rmtree(self.inputs(job), ignore_errors=True)
        self._run(
            f"DELETE FROM jobs WHERE finished AND NOT {_CAN_RETRY} "
            "AND number <= (SELECT max(number) FROM jobs) - ?",
            _FINISHED_JOBS_KEPT,
        )

    def _end(self, job: Job) -> None:
        self._run(
            "UPDATE jobs SET finished = 1, job = ?, result = ? WHERE id = ?",
            job.model_dump_json(exclude={"result"}),
            json.dumps(job.model_dump(mode="json")["result"]),
            job.id,
        )

    def sweep(self) -> None:
        """Delete the texts of requests that a crash cut short before they became jobs."""
        wanted = {job.id for job in (*self.unfinished(), *self.retriable())}
        for folder in self.folder.glob("*/"):
            # A recent one may belong to a request that another service is still receiving.
            with suppress(FileNotFoundError):
                if folder.name not in wanted and time.time() - folder.stat().st_mtime > _HOUR:
                    shutil.rmtree(folder, ignore_errors=True)

    def _run(self, query: str, *parameters: object) -> list[Any]:
        with (
            closing(sqlite3.connect(self.folder / "jobs.sqlite", timeout=60)) as database,
            database,
        ):
            return database.execute(query, parameters).fetchall()
