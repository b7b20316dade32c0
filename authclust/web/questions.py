"""The questions that are kept, so that their answers have an address.

They are files in the home and no part of the graph, so deleting one needs no rebuild of the store,
and none is ever in a corpus, a backup or Neo4j Browser. The answer is worked out at each visit,
and so never shows a document that has been removed since.
"""

import re
import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from fastapi import UploadFile
from pydantic import BaseModel

from authclust.core import folders
from authclust.core.actor import Actor
from authclust.core.errors import NotFoundError, TooLargeError
from authclust.core.files import write
from authclust.web import limits, uploads

_KEPT = timedelta(days=limits.QUESTION_DAYS)
_RECORD, _PASTED, _FILES = "question.json", "pasted.txt", "files"


class Question(BaseModel):
    id: str
    corpus_uid: str
    actor: Actor
    at: datetime
    revision: int
    """The corpus's, when it was asked."""
    options: dict[str, Any]
    """The form's fields, apart from the pasted text and the files."""
    files: list[str]
    pasted_words: int

    @property
    def until(self) -> datetime:
        return self.at + _KEPT

    @property
    def folder(self) -> Path:
        return folders.questions(self.corpus_uid).resolve() / self.id

    def pasted(self) -> str:
        return (self.folder / _PASTED).read_bytes().decode()

    def paths(self) -> list[Path]:
        return [self.folder / _FILES / name for name in self.files]

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)


@contextmanager
def keeping(
    corpus_uid: str,
    actor: Actor,
    revision: int,
    options: dict[str, Any],
    pasted: str,
    files: Sequence[UploadFile],
) -> Iterator[Question]:
    """Yield a new question. It stays only if no error follows."""
    if sum(one.actor.uid == actor.uid for one in listed(corpus_uid)) >= limits.KEPT_QUESTIONS:
        raise TooLargeError(
            f"You keep {limits.KEPT_QUESTIONS} questions in this corpus, which is the limit. "
            "Delete some, or ask this one without keeping it."
        )
    question = Question(
        id=secrets.token_hex(16),
        corpus_uid=corpus_uid,
        actor=actor,
        at=datetime.now(UTC),
        revision=revision,
        options=options,
        files=[],
        pasted_words=len(pasted.split()),
    )
    folders.questions().mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        (folder := question.folder).mkdir(parents=True)
        (folder / _PASTED).write_bytes(pasted.encode(errors="replace"))
        saved = uploads.save(files, folder / _FILES)
        question.files = [path.relative_to(folder / _FILES).as_posix() for path in saved]
        yield question
        write(folder / _RECORD, question.model_dump_json().encode())
    except BaseException:
        question.delete()
        raise


def get(corpus_uid: str, id_: str) -> Question:
    is_id = re.fullmatch("[0-9a-f]{32}", id_)
    if not (question := is_id and _read(folders.questions(corpus_uid) / id_)):
        raise NotFoundError(
            "There is no such question in this corpus. It may have been deleted, and none is kept "
            f"for more than {limits.QUESTION_DAYS} days."
        )
    return question


def listed(corpus_uid: str) -> list[Question]:
    """Newest first."""
    found = filter(None, map(_read, folders.questions(corpus_uid).glob("*/")))
    return sorted(found, key=lambda question: question.at, reverse=True)


def sweep() -> None:
    """Delete those that are too old, and those that a crash cut short an hour or more ago."""
    for folder in folders.questions().glob("*/*/"):
        with suppress(FileNotFoundError):
            is_new = time.time() - folder.stat().st_mtime < 3_600
            is_arriving = is_new and not (folder / _RECORD).exists()
            if not (is_arriving or _read(folder)):
                shutil.rmtree(folder)


def _read(folder: Path) -> Question | None:
    try:
        question = Question.model_validate_json((folder / _RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return question if datetime.now(UTC) < question.until else None
