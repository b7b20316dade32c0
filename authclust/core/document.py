"""A text on its way into a corpus."""

import datetime
import hashlib
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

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


class _Spooled(Document):
    """Its text is read from the spool each time that it is used."""

    _spool: Spool[str]
    _number: int

    def __getattr__(self, name: str) -> str:
        if name != "text":
            raise AttributeError(name)
        return self._spool.get(self._number)


def spooled(document: Document, spool: Spool[str]) -> Document:
    """Return the same document, which holds no text in memory once the spool is full."""
    is_full, number = spool.is_full, spool.add(document.text)
    if not is_full:
        return document
    light = object.__new__(_Spooled)
    fields = {"sha256": document.sha256, **vars(document), "_spool": spool, "_number": number}
    for name in filter("text".__ne__, fields):
        object.__setattr__(light, name, fields[name])
    return light


def is_ocr(metadata: Mapping[str, MetadataValue]) -> bool:
    """Whether a document with this metadata was read by OCR."""
    return metadata.get("ocr") is True


@dataclass(frozen=True)
class Refusal:
    """An input that was not taken, and why."""

    source: str
    cause: str
