"""One message of any service, and how it becomes a document."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from authclust.core.document import Document, Omission
from authclust.reading.source import Origin, Skipped, Source

SYSTEM = "system message"
FORWARD = "forwarded message"
REPOST = "repost"
BOT = "written by a program"
DELETED = "deleted message"

Record = Mapping[str, Any]


@dataclass(kw_only=True)
class Message:
    id: str
    """Unique across conversations, and the same in every export."""
    raw: str
    """The text as the export has it."""
    text: str
    """The author's own words."""
    author: str | None
    author_id: str | None = None
    date: datetime.date | str | None
    conversation: str | None
    omitted: list[Omission] = field(default_factory=list)
    skip: str | None = None
    """Why the message is not its author's own words, if it is not."""


class Service(NamedTuple):
    """A shape of JSON object, and the function that reads one inside its enclosing object."""

    recognises: Callable[[Record], object]
    message: Callable[[Record, Record, Source], Message]


def document(
    source: Source,
    message: Message,
    place: str,
    fields: Record | None = None,
    origin: Origin | None = None,
) -> Document | Skipped:
    """`fields` are the record's other values, which are kept beside author and date."""
    verbatim = source.options.verbatim
    text = message.raw if verbatim else message.text
    if (message.skip and not verbatim) or not text.strip():
        source.supersede((origin and origin.former_id) or message.id, message.raw)
        return source.skip(message.skip or "no text of its own", place)
    source.notes.chats += bool(message.author)
    own = {
        "author": str(message.author or ""),
        "author_id": str(message.author_id or ""),
        "date": message.date,
        "conversation": message.conversation,
    }
    return source.document(
        text,
        id=message.id,
        place=place,
        omitted=() if verbatim else message.omitted,
        metadata={**(fields or {}), **own},
        origin=origin,
    )
