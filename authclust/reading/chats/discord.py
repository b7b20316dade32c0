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
_CSV_COLUMNS = {"author", "date", "content", "attachments", "reactions"}
# DiscordChatExporter's own wordings, which are always in English.
_NOTICE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread"
    r"|Started a call(?: that lasted [\d,]+ minutes)?"
    r"|Left the group|Added .+ to the group|Removed .+ from the group|(?:Added|Removed) a recipient"
    r"|Changed the channel (?:name|icon))\.|Changed the channel name: .*"
)


def is_notice(text: str, columns: Iterable[str]) -> bool:
    """For a row of DiscordChatExporter's CSV, which does not give a message's type."""
    return bool(_NOTICE.fullmatch(text)) and _CSV_COLUMNS.issubset(columns)


def package_records(rows: Iterable[tuple[str, Record]]) -> Iterator[tuple[str, Record]]:
    """Older packages have the same fields in CSV."""
    for place, cells in rows:
        yield place, {name: cells.get(name.lower(), "") for name in PACKAGE_COLUMNS}


def _is_in_package(record: Record) -> bool:
    return {"ID", "Timestamp", "Contents"} <= record.keys()


def _from_package(record: Record, _chat: Record, source: Source) -> Message:
    """A package holds only its owner's messages, and names the owner once."""
    above, folder = posixpath.split(posixpath.dirname(source.name))
    # The folders are named in the account's language.
    files = source.tree.matching(posixpath.dirname(above), "*/user.json")
    owners = (source.tree.digest(file, dict) for file in files)
    owner = next((each for each in owners if "username" in each), {})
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


SERVICES = (
    Service("discord", _is_in_package, _from_package),
    Service("discord", _is_in_channel, _from_channel),
)
