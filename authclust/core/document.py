"""A text on its way into a corpus."""

import datetime
import hashlib
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, cast

from authclust.core.spool import Spool

MetadataValue = str | int | float | bool | datetime.date | datetime.datetime
TECHNICAL_FIELDS = ("in_reply_to", "mailer", "message_id", "signature", "thread")
"""The readers keep these as evidence. They do not help a person to recognise a text in a list."""


@dataclass(frozen=True)
class Omission:
    """A part of a file that is not the author's own words, such as a quoted reply."""

    reason: str
    text: str


@dataclass(frozen=True)
class Document:
    """One text by one writer. With no `language`, the text decides it."""

    id: str
    text: str
    _: KW_ONLY
    language: str | None = None
    genre: str | None = None
    metadata: Mapping[str, MetadataValue] = field(default_factory=dict)
    omitted: tuple[Omission, ...] = ()
    file: str = ""
    """The absolute path of the file that it came from; empty for a text from memory."""
    source: str = ""
    """That file, and the row or message in it."""
    source_sha256: str = ""

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


@dataclass(frozen=True)
class _InSpool:
    """A field that is read from the spool each time that it is used, unless it has been set."""

    place: int

    def __get__(self, document: "_Spooled", _: type) -> Any:
        return document.spool.get(document.number + self.place)


class _Spooled(Document):
    spool: Spool[Any]
    number: int
    text, metadata, omitted = cast(tuple[Any, ...], map(_InSpool, range(3)))


def spooled(document: Document, spool: Spool[Any]) -> Document:
    """Return the same document, whose bulky fields are not in memory once the spool is full."""
    fields = {"sha256": document.sha256, **vars(document), "spool": spool, "number": len(spool)}
    is_full = spool.is_full
    for name in ("text", "metadata", "omitted"):
        spool.add(fields.pop(name))
    return _made(_Spooled, fields) if is_full else document


def renamed(document: Document, **names: str) -> Document:
    """Return it with another id, file or source. Unlike `replace`, this leaves it in its spool."""
    return _made(type(document), vars(document) | names)


def _made(kind: type[Document], fields: Mapping[str, Any]) -> Document:
    document = object.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(document, name, value)
    return document


def is_ocr(metadata: Mapping[str, MetadataValue]) -> bool:
    """Whether a document with this metadata was read by OCR."""
    return metadata.get("ocr") is True


@dataclass(frozen=True)
class Refusal:
    """An input that was not taken, and why."""

    source: str
    cause: str
