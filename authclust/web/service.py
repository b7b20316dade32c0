"""What the API and the pages share: the database, the jobs, and the rules for waiting."""

import logging
import os
import shutil
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import psutil
from fastapi import Depends, Request, UploadFile
from starlette.exceptions import HTTPException

from authclust import Connection, Corpus, CorpusInfo, Verdict, collect_warnings, corpora
from authclust.core.actor import ADMINISTRATOR, Actor, acting
from authclust.core.errors import (
    AuthclustError,
    ConflictError,
    NotFoundError,
    NotReadyError,
    UnavailableError,
    UsageError,
    warn,
)
from authclust.core.folders import home
from authclust.graph.connection import connect, using
from authclust.graph.head import corpus_uid
from authclust.graph.reader import with_unapplied_verdicts
from authclust.team import audit, roles
from authclust.team.records import Role
from authclust.team.users import find, key_of
from authclust.text.language import language_code
from authclust.web import limits, questions, uploads
from authclust.web.callers import Caller, Callers
from authclust.web.database import Database
from authclust.web.jobs import FILES_NAMED, Job, JobKind, JobStore
from authclust.web.permits import Permit, Refusal, role_for
from authclust.web.runner import JobRunner
from authclust.web.safety import Access
from authclust.web.schemas import NewVerdict, Pair

_log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 20
_SECONDS_BETWEEN_CHECKS = 2
_SECONDS_FOR_A_COMMAND = 600
_SECONDS_BETWEEN_SWEEPS = 3_600
_LONG_READS = 2
# Commands use these names unasked, and must not put texts in a corpus that a user has made.
_KEPT_NAMES = ("default", "demo")


class Service:
    def __init__(self, access: Access, database: Database, jobs: JobStore) -> None:
        self.access, self.database, self.jobs = access, database, jobs
        self.callers = Callers(access.token)
        self._runner = JobRunner(jobs, database)
        self._waiting = threading.Semaphore(limits.WAITING_REQUESTS)
        self._long_reads = threading.Semaphore(_LONG_READS)
        self._stopped = threading.Event()

    @property
    def connection(self) -> Connection:
        return self.database.connection

    def prepare(self) -> None:
        """Upgrade the corpora and make the full-text index, since reads never write."""
        if not self.access.read_only:
            corpora(connection=self.connection)
            import_module("authclust.updates.verdicts")  # The first verdict would wait for this.
            Corpus(connection=self.connection).prepare()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run the jobs and apply verdicts made in Neo4j Browser, unless nothing may be written."""
        _sweep_scratch()
        threading.Thread(target=self.database.watch, daemon=True).start()
        threading.Thread(target=self._delete_expired, daemon=True).start()
        if not self.access.read_only:
            self._runner.start()
            threading.Thread(target=self._apply_verdicts, daemon=True).start()
        try:
            yield
        finally:
            self._stopped.set()
            self.database.stop()
            self._runner.stop()
            _sweep_scratch()

    def corpora(self) -> list[CorpusInfo]:
        """Those that the request can reach."""
        return corpora(connection=self.connection, read_only=True)

    def reader(self, name: str) -> Corpus:
        return Corpus(name, connection=self.connection, read_only=True)

    def record(self, permit: Permit, given: NewVerdict, *, seen: bool = False) -> Verdict:
        """Record a verdict after the corpus's earlier jobs, which may bring its documents.

        One that was given on texts `seen` on a page goes ahead of the jobs that have not begun.
        """
        ids, reader = [given.first, given.second], self.reader(permit.corpus)
        may_change = seen and not given.by and self.jobs.unfinished(permit.corpus)
        before = [one.sha256 for one in reader.documents(ids=ids)] if may_change else None
        with self._turn(permit.corpus, ahead=seen) as corpus:
            if before and before != [one.sha256 for one in reader.documents(ids=ids)]:
                raise ConflictError(
                    "Nothing was recorded, because a job has just changed one of the two texts. "
                    "Read them again."
                )
            who = _judge(permit, given)
            return corpus.verdict(given.kind, *ids, note=given.note, who=who, by=given.by)

    def undo(self, permit: Permit, pair: Pair, *, seen: bool = False) -> Verdict:
        with self._turn(permit.corpus, ahead=seen) as corpus:
            return corpus.undo_verdict(
                pair.first, pair.second, who=_judge(permit, pair), by=pair.by
            )

    def watch(self, permit: Permit, by: str, value: str, *, watching: bool) -> None:
        if watching:
            self.compare_first(permit, by)
        with self._turn(permit.corpus, ahead=False) as corpus:
            (corpus.watch if watching else corpus.unwatch)(value, by=by)

    def grant(self, permit: Permit, user: str, role: Role | Literal["none"]) -> None:
        corpus, caller = Corpus(permit.corpus, connection=self.connection), permit.caller
        if role != "owner" and not caller.is_administrator:
            owners = [key_of(name) for name, held in corpus.roles().items() if held == "owner"]
            if owners == [key_of(user)]:
                raise UsageError("You are the only owner. Make somebody else an owner first.")
        corpus.grant(user, role)

    def compare_first(self, permit: Permit, by: str | None) -> None:
        """Compare a field's groups unless they are, and wait for that, if the caller may."""
        if by is None or self.access.read_only or not permit.allows("editor"):
            return
        try:
            require_compared(self.reader(permit.corpus), by)
        except NotReadyError:
            job = self.submit(permit, "groups", {}, by=by)
            with self._turn(permit.corpus, ahead=False):
                if error := self.jobs.get(job.id).error:
                    raise HTTPException(error.status, error.detail) from None

    @contextmanager
    def _turn(self, name: str, *, ahead: bool) -> Iterator[Corpus]:
        """The corpus for a quick write, such as a verdict, once it is that write's turn."""
        if not self._waiting.acquire(blocking=False):
            raise UnavailableError("Too many requests are waiting for jobs; try again later.")
        try:
            with self._runner.turn(name, ahead=ahead):
                yield Corpus(name, connection=self.connection, timeout=_SECONDS_FOR_A_COMMAND)
        finally:
            self._waiting.release()

    def submit(
        self,
        permit: Permit,
        kind: JobKind,
        arguments: dict[str, Any],
        *,
        by: str | None = None,
        files: Sequence[UploadFile] = (),
        must_be_new: bool = False,
    ) -> Job:
        """Queue a write. With `by`, the job ends by comparing that field's groups.

        One that brings texts to a corpus that does not exist makes it, for the caller to own.
        """
        name = permit.corpus
        if must_be_new and permit.uid:
            raise UsageError(
                f"There is already a corpus {name!r}. Choose another name, or add the files on "
                "that corpus's own page."
            )
        if permit.uid and any(job.deletes for job in self.jobs.unfinished(name)):
            raise ConflictError(f"The corpus {name!r} is being deleted.")
        if language := arguments.get("language"):
            language_code(language)  # A mistyped option must not leave an empty corpus behind.
        with self.jobs.submitting(name, kind, arguments, by=by) as job:
            uploads.save(files, self.jobs.inputs(job) / "files")
            job.files = [str(file.filename) for file in files[:FILES_NAMED]]
            job.file_count = len(files)
            job.corpus_uid = permit.uid or (self._create(permit) if job.brings_texts else None)
        self._runner.wake()
        return job

    def _create(self, permit: Permit) -> str | None:
        """Make a corpus now, so that nobody else can take its name before the job has run."""
        name, caller = permit.corpus, permit.caller
        if caller.is_administrator:
            try:
                if not (uid := roles.create_corpus(name, None)) and self.reader(name).roles():
                    raise ConflictError(
                        f"A user has just made a corpus {name!r}; look at it first."
                    )
                return uid or corpus_uid(connect(), name)
            except UnavailableError:
                return None  # The job makes it, once Neo4j is back.
        waiting = (*self.jobs.unfinished(name), *self.jobs.retriable())
        kept = name in _KEPT_NAMES or any(j.corpus == name and not j.corpus_uid for j in waiting)
        if not kept and (uid := roles.create_corpus(name, caller.name)):
            return uid
        # Their own request, sent a moment earlier, may have made it.
        user = find(name=caller.name)
        if user and (held := user.corpora.get(name)) and held.role == "owner":
            return held.corpus_uid
        raise Refusal(
            f"There is no corpus {name!r} that you can add to, and a new one cannot have that "
            "name; choose another.",
            404,
        )

    def retry(self, id_: str) -> Job:
        job = self.jobs.retry(id_)
        self._runner.wake()
        return job

    def discard(self, permit: Permit, id_: str) -> Job:
        """Delete a failed job's texts, and the corpus too if it was made only for them."""
        job = self.jobs.discard(id_)
        audit.record("discard-upload", job.corpus, uid=job.corpus_uid, job=id_)
        if permit.allows("owner") and len(self.jobs.recent(job.corpus_uid, 2)) == 1:
            from authclust.updates import upkeep

            with suppress(NotFoundError, ConflictError), using(self.connection, timeout=1):
                upkeep.drop_if_unused(job.corpus)
        return job

    def drop(self, permit: Permit, confirmation: str, *, erase: bool) -> Job:
        if confirmation.split() != permit.corpus.split():
            raise UsageError("Nothing was deleted, because the name that you gave is another.")
        self.reader(permit.corpus).roles()  # This refuses a corpus that does not exist.
        return self.submit(permit, "erase" if erase else "drop", {})

    def undo_upload(self, permit: Permit, id_: str) -> Job:
        if not self.jobs.get(id_).can_undo:
            raise ConflictError(
                "That job cannot be undone. It is no upload, changed nothing, was undone already, "
                "or is too old."
            )
        return self.submit(permit, "undo", {"upload": id_})

    def jobs_of(self, caller: Caller, jobs: Iterable[Job]) -> list[Job]:
        return [job for job in jobs if role_for(caller, job)]

    @contextmanager
    def long_read(self) -> Iterator[Path]:
        """Take a turn at work that needs seconds and much memory, and yield a scratch folder."""
        if not self._long_reads.acquire(timeout=_PATIENCE_SECONDS):
            raise UnavailableError("The service is busy with other reports and plots; try again.")
        try:
            (scratch := home() / "scratch").mkdir(mode=0o700, parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=f"{os.getpid()}-", dir=scratch) as folder:
                yield Path(folder).resolve()
        finally:
            self._long_reads.release()

    def _delete_expired(self) -> None:
        """Delete the kept questions, and the records of uploads, whose time is up."""
        from authclust.updates.uploads import delete_expired

        while True:
            with suppress(OSError):
                questions.sweep()
            if not self.access.read_only:
                with suppress(AuthclustError), using(self.connection):
                    delete_expired(connect())
            if self._stopped.wait(_SECONDS_BETWEEN_SWEEPS):
                return

    @acting(Actor(ADMINISTRATOR, "python"))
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


def require_compared(corpus: Corpus, by: str) -> None:
    """Raise `NotReadyError` for a field that is not compared. It may be spelt in another way."""
    if by not in corpus.info().groups:
        corpus.groups(by, limit=1)


def _judge(permit: Permit, pair: Pair) -> str | None:
    """Whose verdict it is. Only the administrator, whose token programs share, names anybody."""
    if permit.caller.is_administrator:
        return pair.who
    if pair.who not in (None, permit.caller.name):
        warn(f"A user's verdict has that user's name, so this one is by {permit.caller.name!r}.")
    return permit.caller.name


def _sweep_scratch() -> None:
    """Delete the questioned files and reports of this service, and of those that were killed."""
    for folder in (home() / "scratch").glob("*-*"):
        owner = folder.name.partition("-")[0]
        if owner == str(os.getpid()) or not (owner.isdecimal() and psutil.pid_exists(int(owner))):
            shutil.rmtree(folder, ignore_errors=True)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
