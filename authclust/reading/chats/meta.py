"""Facebook's and Instagram's "Download your information", as JSON: chats, posts and comments."""

import re
from typing import Any

from authclust.reading.authors import ACCOUNT_WORDS
from authclust.reading.chats.message import DELETED, REPOST, SYSTEM, Message, Record, Service
from authclust.reading.dates import from_epoch
from authclust.reading.ids import content_id
from authclust.reading.ownwords.posts import repaired
from authclust.reading.source import Source

# Newer exports give a notice no type, so only its wording shows it.
_NOTICE = re.compile(
    r"Liked a message|Reacted \S+ to your message ?|You are now connected on Messenger\.?"
    r"|You can now (?:message and call|call) each other.*|The (?:video )?(?:call|chat) ended\.?"
)
_DEED = re.compile(
    r" (?:sent (?:an attachment|a (?:photo|video|link|sticker|voice message|GIF|live location))"
    r"|reacted \S+ to your message|(?:left|created|joined) the (?:group|call|video chat)"
    r"|(?:added|removed) .{1,80} (?:to|from) the group|named the group .*|shared a story"
    r"|changed the (?:group|chat|theme).*|set (?:the|your|his|her|their) .*(?:nickname|emoji).*"
    r"|started (?:a|an audio|a video) (?:call|chat)|missed .{1,40} call.*|unsent a message"
    r"|pinned a message|created a poll: .*|voted for .* in the poll.*)\.? ?"
)
_USERNAME = re.compile(r"(?!true$|false$|\d+$)[a-z\d._]{1,30}")
_PROFILES = [
    f"{'../' * levels}{folder}{name}.json"
    for levels in (1, 2, 3)
    for folder in ("personal_information/", "")
    for name in (
        "profile_information/profile_information",
        "personal_information/personal_information",
        "account_information/personal_information",
    )
]


def _is_chat_message(record: Record) -> bool:
    keys = record.keys()
    return {"sender_name", "timestamp_ms"} <= keys or {
        "senderName",
        "timestamp",
        "isUnsent",
    } <= keys


def _chat_message(record: Record, chat: Record, _source: Source) -> Message:
    """The second spelling of each field is that of Messenger's encrypted chats."""
    raw = record.get("content") or record.get("text") or ""
    author = repaired(record.get("sender_name") or record.get("senderName") or "")
    text, time = repaired(raw), record.get("timestamp_ms") or record["timestamp"]
    deeds = (text.removeprefix(name) for name in (author, author.partition(" ")[0], "You"))
    is_notice = (
        record.get("type", "Generic") not in ("Generic", "Share", "text", "link", "media")
        or "call_duration" in record
        or _NOTICE.fullmatch(text)
        or any(map(_DEED.fullmatch, deeds))
    )
    skip = SYSTEM if is_notice else None
    if text and text in map(repaired, map(str, (record.get("share") or {}).values())):
        skip = REPOST
    return Message(
        id=content_id(text, (author, time)),
        raw=raw,
        text=text,
        author=author,
        date=from_epoch(time / 1000),
        conversation=repaired(chat.get("title") or chat.get("threadName") or ""),
        skip=DELETED if record.get("is_unsent") or record.get("isUnsent") else skip,
    )


def _is_post(record: Record) -> bool:
    return _post_parts(record) is not None


def _post_parts(record: Record) -> tuple[str, Any, Any, str] | None:
    """The text, time, author and kind of a post or comment."""
    match record:
        case {"timestamp": int(time), "data": list(data)} if record.keys() & {
            "title",
            "attachments",
        }:
            for part in data:
                match part:
                    case {"post": str(text)}:
                        return text, time, None, "posts"
                    case {"comment": {"comment": str(text)} as comment}:
                        return text, time, comment.get("author"), "comments"
            # A `title` such as "Ann shared a link." is Facebook's wording.
            return ("", time, None, "posts") if all(map(_is_housekeeping, data)) else None
        case {"timestamp": int(time), "attachments": [{"data": _}, *_]}:
            return "", time, None, "posts"
        case {"string_map_data": {"Comment": {"value": str(text)}, **others}}:
            times = [each.get("timestamp") for each in others.values() if isinstance(each, dict)]
            return text, next(filter(None, times), None), None, "comments"
        case {"media": [{"uri": _, "creation_timestamp": time} as first, *_]}:
            return record.get("title") or first.get("title") or "", time, None, "posts"
    return None


def _is_translated_comment(record: Record) -> bool:
    return isinstance(record.get("string_map_data"), dict)


def _translated_comment(record: Record, chat: Record, source: Source) -> Message:
    """Instagram translates the keys. The other value, if any, is the name of the post's owner."""
    entries = list(record["string_map_data"].values())
    values = [each["value"] for each in entries if each.get("value") and not each.get("timestamp")]
    typed = [value for value in values if not _USERNAME.fullmatch(value)] or values[:-1] or [""]
    keyed = {"Comment": {"value": typed[0]}} | dict(enumerate(entries))
    return _post({"string_map_data": keyed}, chat, source)


def _is_housekeeping(part: Any) -> bool:
    return isinstance(part, dict) and all(key.endswith("timestamp") for key in part)


def _post(record: Record, _chat: Record, source: Source) -> Message:
    raw, time, author, kind = _post_parts(record) or ("", None, None, "")
    author = repaired(author or source.near(*_PROFILES, digest=_owner).get("name", ""))
    return Message(
        id=content_id(repaired(raw), (time,)),
        raw=raw,
        text=repaired(raw),
        author=author,
        date=from_epoch(time),
        conversation=kind,
    )


def _owner(profile: Any) -> dict[str, str]:
    if "profile_user" in profile:
        # Whatever the keys' language, it is the first value that can be one.
        fields = profile["profile_user"][0]["string_map_data"]
        keys = sorted(fields, key=lambda key: not re.search(ACCOUNT_WORDS, repaired(key).lower()))
        values = (str(fields[key].get("value")) for key in keys)
        return {"name": next(filter(_USERNAME.fullmatch, values), "")}
    return {"name": (profile.get("profile_v2") or profile["profile"])["name"]["full_name"]}


SERVICES = (
    Service("meta", _is_chat_message, _chat_message),
    Service("meta", _is_post, _post),
    Service("meta", _is_translated_comment, _translated_comment, files="comments"),
)
