"""Slack's export: a folder for each channel, with a list of messages for each day."""

import posixpath
import re
from typing import Any

from authclust.core.document import Omission
from authclust.reading.chats.message import BOT, SYSTEM, Message, Record, Service
from authclust.reading.dates import from_epoch
from authclust.reading.ownwords import posts
from authclust.reading.source import Source
from authclust.text.entities import unescaped

_WRITTEN = (None, "thread_broadcast", "reply_broadcast", "me_message", "file_share")
_REFERENCE = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")


def _is_message(record: Record) -> bool:
    return record.get("type") == "message" and "ts" in record


def _message(record: Record, _chat: Record, source: Source) -> Message:
    def as_typed(reference: re.Match[str]) -> str:
        mark, target, label = reference.groups()
        name = label or (mark == "@" and _name(target, source)) or target
        return mark.replace("!", "@") + name.removeprefix("mailto:").lstrip("@")

    raw, user = record.get("text") or "", record.get("user")
    # What was shared or unfurled is in `attachments`.
    omitted = [
        Omission("shared or linked text", each.get("text") or "")
        for each in record.get("attachments") or ()
    ]
    text = posts.without_quoted_lines(unescaped(_REFERENCE.sub(as_typed, raw)), omitted)
    channel = posixpath.basename(posixpath.dirname(source.name))
    skip = SYSTEM if record.get("subtype") not in _WRITTEN else None
    return Message(
        id=f"slack/{user}/{record['ts']}",  # a channel can be renamed
        raw=raw,
        text=text,
        author=_name(user, source) or (record.get("user_profile") or {}).get("name") or user,
        author_id=user,
        date=from_epoch(record["ts"]),
        conversation=channel,
        omitted=omitted,
        skip=BOT if record.get("bot_id") or user == "USLACKBOT" else skip,
    )


def _name(user: str | None, source: Source) -> Any:
    """The account's handle, which unlike its display name is unique in a workspace."""
    return source.near("../users.json", "../org_users.json", digest=_handles).get(user)


def _handles(users: Any) -> dict[str, Any]:
    return {user.get("id"): user.get("name") for user in users}


SERVICES = (Service("slack", _is_message, _message),)
