"""The archive of an X (Twitter) account: its posts and direct messages."""

import re
from typing import Any

from authclust.core.document import Omission
from authclust.reading.chats.message import REPOST, Message, Record, Service
from authclust.reading.dates import parse_date
from authclust.reading.ownwords import posts
from authclust.reading.source import Source
from authclust.text.entities import unescaped

# X puts those who are answered before a reply, and a link to each picture after a post.
_ANSWERED = re.compile(r"(?:@\w+ )+")
_SHORT_LINK = re.compile(r" ?https?://t\.co/\w+")


def _is_post(record: Record) -> bool:
    """Older archives have no `tweet` around a post. Posts from the API have a `user`."""
    post = record.get("tweet", record)
    return isinstance(post, dict) and {"id_str", "full_text"} <= post.keys() and "user" not in post


def _post(record: Record, _chat: Record, source: Source) -> Message:
    post = record.get("tweet", record)
    raw, date = post["full_text"], parse_date(post.get("created_at") or "")
    text = unescaped(raw)
    omitted: list[Omission] = []
    if post.get("in_reply_to_user_id_str") and (answered := _ANSWERED.match(text)):
        omitted.append(Omission("added by the app", answered[0].strip()))
        text = text[answered.end() :]
    if "…" in text[-60:]:  # a long post is cut short here, and whole in another file
        start = _SHORT_LINK.sub("", text).rstrip("… ")[:40]
        whole = source.near("note-tweet.js", digest=_long_posts)
        text = next((each for each in whole.get(str(date)[:16], ()) if start in each), text)
    text = _with_links(text, (post.get("entities") or {}).get("urls"), omitted)
    owner = source.near("account.js", digest=_owner)
    return Message(
        id=post["id_str"],
        raw=raw,
        text=posts.without_retweet(text, omitted),
        author=owner.get("username"),
        author_id=owner.get("accountId"),
        date=date,
        conversation=post.get("in_reply_to_status_id_str") or post["id_str"],
        omitted=omitted,
        skip=REPOST if raw.startswith("RT @") else None,
    )


def _is_direct(record: Record) -> bool:
    return isinstance(record.get("messageCreate"), dict)


def _direct(record: Record, chat: Record, source: Source) -> Message:
    """The archive names only its owner. Other senders are known by their numbers."""
    message, owner = record["messageCreate"], source.near("account.js", digest=_owner)
    sender, raw = message["senderId"], message.get("text") or ""
    omitted: list[Omission] = []
    return Message(
        id=message["id"],
        raw=raw,
        text=_with_links(unescaped(raw), message.get("urls"), omitted),
        author=owner.get("username") if sender == owner.get("accountId") else sender,
        author_id=sender,
        date=parse_date(message["createdAt"]),
        conversation=chat.get("conversationId"),
        omitted=omitted,
    )


def _with_links(text: str, links: Any, omitted: list[Omission]) -> str:
    """A shortened link becomes the one that was typed. The others lead to pictures."""
    for link in links or ():
        if link.get("url") and (typed := link.get("expanded_url") or link.get("expanded")):
            text = text.replace(link["url"], typed)
    omitted += [Omission("attachment", link.strip()) for link in _SHORT_LINK.findall(text)]
    return _SHORT_LINK.sub("", text).strip()


def _owner(accounts: Any) -> dict[str, Any]:
    return dict(accounts[0]["account"])


def _long_posts(notes: Any) -> dict[str, list[str]]:
    """By the minute in which they were posted, since a note does not give its post's id."""
    found: dict[str, list[str]] = {}
    for note in (each["noteTweet"] for each in notes):
        minute = str(parse_date(note["createdAt"]))[:16]
        found.setdefault(minute, []).append(unescaped(note["core"]["text"]))
    return found


SERVICES = (Service("x", _is_post, _post), Service("x", _is_direct, _direct))
