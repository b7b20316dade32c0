"""Discord: the data package of one account, and a channel saved by DiscordChatExporter."""

import datetime
import posixpath
import re
from collections.abc import Iterable, Iterator

from authclust.core.document import Omission
from authclust.reading.chats.message import BOT, SYSTEM, Message, Record, Service
from authclust.reading.dates import parse_date
from authclust.reading.ownwords import posts
from authclust.reading.source import Source

PACKAGE_COLUMNS = ("ID", "Timestamp", "Contents", "Attachments")
_WRITTEN = ("Default", "Reply", 0, 19, "0", "19")


def package_records(rows: Iterable[tuple[str, Record]]) -> Iterator[tuple[str, Record]]:
    """Older packages have the same fields in CSV."""
    for place, cells in rows:
        yield place, {name: cells.get(name.lower(), "") for name in PACKAGE_COLUMNS}


def _is_in_package(record: Record) -> bool:
    return {"ID", "Timestamp", "Contents"} <= record.keys()


def _from_package(record: Record, _chat: Record, source: Source) -> Message:
    """A package holds only its owner's messages, and names the owner once."""
    owner = source.near("../../account/user.json", "../../Account/user.json")
    folder = posixpath.basename(posixpath.dirname(source.name))
    date = parse_date(record["Timestamp"])
    if isinstance(date, datetime.datetime) and not date.tzinfo:
        date = date.replace(tzinfo=datetime.UTC)
    omitted: list[Omission] = []
    return Message(
        id=str(record["ID"]),
        raw=record["Contents"] or "",
        text=_own_words(record["Contents"] or "", omitted),
        author=owner.get("username"),
        author_id=owner.get("id"),
        date=date,
        conversation=source.near("../index.json").get(folder.removeprefix("c"))
        or source.near("channel.json").get("name")
        or folder,
        omitted=omitted,
    )


def _is_in_channel(record: Record) -> bool:
    return (
        isinstance(record.get("author"), dict)
        and {"id", "timestamp", "content"} <= record.keys()
        and ("isPinned" in record or "mention_everyone" in record or "isBot" in record["author"])
    )


def _from_channel(record: Record, chat: Record, _source: Source) -> Message:
    """A forward has no content of its own: its text is in `forwardedMessage`."""
    author = record["author"]
    name = author.get("name") or author.get("username")
    omitted: list[Omission] = []
    skip = SYSTEM if record.get("type", 0) not in _WRITTEN else None
    return Message(
        id=str(record["id"]),
        raw=record["content"] or "",
        text=_own_words(record["content"] or "", omitted),
        author=name,
        author_id=author.get("id"),
        date=parse_date(record["timestamp"]),
        conversation=(chat.get("channel") or {}).get("name") or record.get("channel_id"),
        omitted=omitted,
        skip=BOT if author.get("isBot") or author.get("bot") else skip,
    )


def _own_words(text: str, omitted: list[Omission]) -> str:
    text = re.sub(r"<a?(:\w+:)\d+>", r"\1", text)  # a server's own emoji
    text = re.sub(r"<([@#])[!&]?(\d+)>", r"\1\2", text)
    if rest := re.search(r"(?ms)^>>> .*", text):  # which quotes all that follows
        omitted.append(Omission("quotation", rest[0]))
        text = text[: rest.start()].rstrip()
    return posts.without_quoted_lines(text, omitted)


SERVICES = (Service(_is_in_package, _from_package), Service(_is_in_channel, _from_channel))
