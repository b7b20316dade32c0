"""Writes as jobs, recorded on disk so that a restart loses none.

A job is a row in an SQLite database, with a folder for the texts that it brings. The folder is
deleted when the job ends. `runner` decides when each job runs, and `worker` does the work.
"""

import hashlib
import json
import os
import re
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

from authclust.core.errors import NotFoundError, UnavailableError
from authclust.core.folders import home
from authclust.core.records import Changes
from authclust.web import limits
from authclust.web.problems import Problem

JobKind = Literal["add", "ingest", "remove", "relink", "groups"]

_FINISHED_JOBS_KEPT = 1_000
_HOUR = 3_600
_SCHEMA = """
CREATE TABLE IF NOT EXISTS jobs (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, corpus TEXT, finished INTEGER, job TEXT, result TEXT
)"""


class Progress(BaseModel):
    """The stage that a job has reached. `total` is null where the steps are not counted."""

    stage: str
    done: int = 0
    total: int | None = None


class Job(BaseModel):
    """A write that was accepted. It has a `result` once it is done, or an `error` if it failed."""

    id: str
    corpus: str
    kind: JobKind
    by: str | None = None
    state: Literal["queued", "running", "done", "failed"] = "queued"
    attempts: int = 0
    created_at: datetime
    finished_at: datetime | None = None
    progress: Progress | None = None
    result: Changes | None = None
    warnings: list[str] = []
    error: Problem | None = None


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

    def as_uploaded(self, text: str) -> str:
        """Name uploaded files as their sender knows them, and not by where a job kept them."""
        return re.sub(rf"{re.escape(self.folder.as_posix())}/\w+/files/", "", text)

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
            id=uuid.uuid4().hex, corpus=corpus, kind=kind, by=by, created_at=datetime.now(UTC)
        )
        inputs = self.inputs(job)
        inputs.mkdir()
        try:
            (inputs / "arguments.json").write_text(json.dumps(arguments), "ascii")
            yield job
            self._run(
                "INSERT INTO jobs (id, corpus, finished, job) VALUES (?, ?, 0, ?)",
                job.id,
                corpus,
                job.model_dump_json(),
            )
        except BaseException:
            shutil.rmtree(inputs)
            raise

    def get(self, id_: str) -> Job:
        rows = self._run("SELECT job, result FROM jobs WHERE id = ?", id_)
        if not rows:
            raise NotFoundError(f"There is no job {id_!r}.")
        [(job, result)] = rows
        return Job.model_validate(json.loads(job) | {"result": json.loads(result or "null")})

    def unfinished(self, corpus: str | None = None) -> list[Job]:
        """The queued and running jobs, oldest first."""
        rows = self._run("SELECT job FROM jobs WHERE NOT finished ORDER BY number")
        jobs = (Job.model_validate_json(job) for (job,) in rows)
        return [job for job in jobs if corpus in (None, job.corpus)]

    def recent(self, corpus: str, count: int) -> list[Job]:
        """A corpus's last jobs, newest first and without their results."""
        query = "SELECT job FROM jobs WHERE corpus = ? ORDER BY number DESC LIMIT ?"
        return [Job.model_validate_json(job) for (job,) in self._run(query, corpus, count)]

    def update(self, job: Job) -> None:
        """Record a job's progress, unless it has ended meanwhile."""
        query = "UPDATE jobs SET job = ? WHERE id = ? AND NOT finished"
        self._run(query, job.model_dump_json(), job.id)

    def finish(
        self, job: Job, *, result: Changes | None = None, error: Problem | None = None
    ) -> None:
        """Record how a job ended, and delete its copy of the texts."""
        job.state = "failed" if error else "done"
        job.finished_at, job.progress, job.result, job.error = (
            datetime.now(UTC),
            None,
            result,
            error,
        )
        self._run(
            "UPDATE jobs SET finished = 1, job = ?, result = ? WHERE id = ?",
            job.model_dump_json(exclude={"result"}),
            json.dumps(job.model_dump(mode="json")["result"]),
            job.id,
        )
        shutil.rmtree(self.inputs(job), ignore_errors=True)
        self._run(
            "DELETE FROM jobs WHERE finished AND number <= (SELECT max(number) FROM jobs) - ?",
            _FINISHED_JOBS_KEPT,
        )

    def sweep(self) -> None:
        """Delete the texts of requests that a crash cut short before they became jobs."""
        wanted = {job.id for job in self.unfinished()}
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
