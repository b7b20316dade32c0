"""One message of any service, and how it becomes a document."""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from authclust.core.document import Document, Omission
from authclust.reading import authors, former
from authclust.reading.cleaning import clean_metadata
from authclust.reading.source import Skipped, Source, text_sha256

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
    service: str = ""
    replaces: str | None = None
    """The id of the message that it is an edit of."""
    may_repeat: bool = False
    spare_suffix: str = ""
    former_values: tuple[str, ...] = ()
    """These three become those of its `Origin`."""


class Service(NamedTuple):
    """A shape of JSON object, and the function that reads one inside its enclosing object."""

    name: str
    recognises: Callable[[Record], object]
    message: Callable[[Record, Record, Source], Message]
    files: str = ""
    """What the path of a file must hold, where other files of an export have the same shape."""


def document(
    source: Source,
    message: Message,
    place: str,
    fields: Record | None = None,
    former_id: str = "",
) -> Document | Skipped:
    """`fields` are the record's other values, which are kept beside author and date."""
    verbatim = source.options.verbatim
    text = message.raw if verbatim else message.text
    if (message.skip and not verbatim) or not text.strip():
        former.supersede(source, former_id or message.id, message.raw)
        return source.skip(message.skip or "no text of its own", place)
    source.notes.chats += 1
    metadata = {
        **(fields or {}),
        "author": str(message.author or ""),
        "author_id": str(message.author_id or ""),
        "date": message.date,
        "conversation": message.conversation,
        "service": message.service,
    }
    dropped = authors.drop_placeholders(metadata, filter(authors.is_author_field, metadata))
    id_ = metadata.get("author_id", "")
    # A deleted account is still one account if the service has kept its number.
    name = metadata["author"] = metadata.get("author") or id_
    source.note(
        place,
        former_id=former_id if former_id != message.id else "",
        raw_sha256=text_sha256(message.raw) if message.raw != text else "",
        former_values=(*dropped, *message.former_values),
        account=_account(name, message.service, id_) if name else None,
        may_repeat=message.may_repeat,
        spare_suffix=message.spare_suffix,
    )
    omitted = () if verbatim else message.omitted
    return source.document(text, id=message.id, place=place, omitted=omitted, metadata=metadata)


@lru_cache(maxsize=4096)
def _account(name: str, service: str, id_: str) -> authors.Account:
    """With its name as that is stored."""
    return authors.Account(str(clean_metadata({"author": name}).get("author")), service, id_)
