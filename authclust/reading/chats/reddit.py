"""Reddit's comments and submissions, as its dumps and its API give them."""

import re

from authclust.core.document import Omission
from authclust.reading.chats.message import BOT, DELETED, REPOST, Message, Record, Service
from authclust.reading.dates import from_epoch
from authclust.reading.ownwords import posts
from authclust.reading.source import Source
from authclust.text.entities import unescaped

_GONE = re.compile(r"\[ ?(?:deleted|removed)(?: by \w+)? ?\]", re.IGNORECASE)
_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\((?:https?:/)?/[^()\s]*\)")


def _is_post(record: Record) -> bool:
    keys = record.keys()
    return {"id", "subreddit", "created_utc"} <= keys and bool(keys & {"body", "selftext"})


def _post(record: Record, _chat: Record, _source: Source) -> Message:
    is_comment = "body" in record
    raw = record["body" if is_comment else "selftext"] or ""
    omitted: list[Omission] = []
    text = "" if _GONE.fullmatch(raw) else unescaped(raw).replace("\u200b", "")
    text = re.sub(r"(?m)^>!(.*?)!<", r"\1", text)  # a spoiler, not a quotation
    text = _LINK.sub(r"\1", posts.without_quoted_lines(text, omitted))
    # The title of a link is usually the headline of the page that it leads to.
    if not is_comment and record.get("is_self", bool(raw)):
        title = unescaped(record.get("title") or "")
        text = text if _GONE.fullmatch(title) else f"{title}\n\n{text}".strip()
    author = record.get("author")
    skip = DELETED if _GONE.fullmatch(raw) else BOT if author == "AutoModerator" else None
    return Message(
        # Comments and submissions are numbered apart, so one id can name one of each.
        id=str(record["id"]) if is_comment else f"t3_{record['id']}",
        raw=raw,
        text=text,
        author=author,
        date=from_epoch(record["created_utc"]),
        conversation=record.get("link_id") or f"t3_{record['id']}",
        omitted=omitted,
        skip=REPOST if record.get("crosspost_parent") else skip,
    )


SERVICES = (Service("reddit", _is_post, _post),)
