"""A mail's fields, from its headers: who really sent it, to which list, and in which thread."""

import datetime
import email.utils
import re
from collections.abc import Mapping
from typing import Any

from authclust.reading import stamps
from authclust.reading.dates import parse_date

Headers = Mapping[str, str]
"""The first value of each header, decoded, by its name in lower case."""

_KEPT = {
    name: name.replace("-", "_")
    for name in ("from", "to", "cc", "reply-to", "subject", "message-id", "in-reply-to")
}
_ID = re.compile(r"<[^<>\s]+>")
_PLAIN_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]+@[\w.-]+")
# Mailman's archives write "ann at example.org (Ann Lee)".
_SPELLED_OUT = re.compile(r"^(\S+) (?:at|en|à|bei) (\S+\.\w+)(?= \(|$)")
_BRACKETED = re.compile(r"<([^<>]+)>$|\[mailto:([^\]]+)\]$")  # as in Lee, Ann <a@b.org>
_VIA = re.compile(r"[\s(]via\s")
_LIST_HEADERS = ("list-post", "x-beenthere", "mailing-list", "x-mailing-list", "list-id")
_ORIGINAL_SENDERS = (
    *("author", "x-original-from", "original-from", "x-google-original-from", "x-original-sender"),
    "x-mailfrom",
)
# Lists that give each writer an address of their own spell the real one inside it.
_WRAPPED = re.compile(
    r"(.+)=(?:40)?([\w-]+(?:\.[\w-]+)+)@(?:.*groups\.io|dmarc\..*)|(.+)@(.+\..+)\.invalid"
)
_REPLY = re.compile(
    r"(?:\[[^\]]*\] ?)*(?:re|aw|sv|vs|antw|odp|r|res|ynt|απ|ответ|回复|答复) ?[:：]", re.I
)
_TAG = re.compile(r"(?:\w{1,4}: ?)*\[(?!(?:PATCH|RFC|ANN|OT|EXT)\w*\])([^\W\d][\w.+-]{0,40})\]")


def fields(headers: Headers) -> dict[str, Any]:
    found: dict[str, Any] = {
        field: headers[name] for name, field in _KEPT.items() if name in headers
    }
    if "date" in headers:
        found["date"] = _date(headers["date"])
    if found.get("from"):
        found["from"], found["from_address"] = _writer(headers)
    if (
        mailer := headers.get("user-agent")
        or headers.get("x-mailer")
        or headers.get("x-newsreader")
    ):
        found["mailer"] = mailer
    for name in ("references", "in-reply-to", "message-id"):
        if root := _ID.search(headers.get(name, "")):
            found["thread"] = root[0]
            break
    if name := _list_name(headers):
        found["list"] = name
    return found


def reply(headers: Headers) -> dict[str, Any]:
    """The fields of a `Draft` that say what a mail answers."""
    named = (
        _ID.findall(headers.get("in-reply-to", ""))
        or _ID.findall(headers.get("references", ""))[-1:]
    )
    is_reply = bool(named or _REPLY.match(headers.get("subject", "")))
    return {"is_mail": True, "is_reply": is_reply, "answers": named[0] if named else ""}


def address(sender: str) -> str:
    if _PLAIN_ADDRESS.fullmatch(sender):
        return sender.lower()
    sender = _SPELLED_OUT.sub(r"\1@\2", sender)
    if bracketed := _BRACKETED.search(sender):
        return (bracketed[1] or bracketed[2]).lower()
    # A name alone is no address, and its first word would pool everybody who shares that.
    found = email.utils.parseaddr(sender)[1]
    return found.lower() if "@" in found or found == sender else ""


def list_addresses(headers: Headers) -> set[str]:
    stated = " ".join([headers[name] for name in _LIST_HEADERS if name in headers]).lower()
    if not stated:
        return set()
    return {*_PLAIN_ADDRESS.findall(stated), _list_name(headers).replace(".", "@", 1)}


def _writer(headers: Headers) -> tuple[str, str | None]:
    """The sender and their address. To pass DMARC, a list may have put its own address there."""
    sender = headers["from"]
    stated, lists = address(sender), list_addresses(headers)
    if ("=" in stated or stated.endswith(".invalid")) and (real := _WRAPPED.fullmatch(stated)):
        return sender, "@".join(filter(None, real.groups()))
    original = [headers[name] for name in _ORIGINAL_SENDERS if name in headers]
    is_shared = stated.replace("-bounces@", "@") in lists or stated.startswith("dmarc-noreply@")
    is_via = ("via" in sender and _VIA.search(sender)) or "-dmarc-request@" in stated
    if not (is_shared or is_via or (original and stated == address(headers.get("to", "")))):
        return sender, stated or None
    name = _VIA.split(sender.partition("<")[0] if "<" in sender else sender.partition("(")[2])[0]
    words = _words(name)
    replies = email.utils.getaddresses([headers.get("reply-to", "")])
    copies = email.utils.getaddresses([headers.get("cc", "")])
    named = [(shown, each) for shown, each in replies + copies if set() < _words(shown) <= words]
    candidates = [
        *map(address, original),
        *_PLAIN_ADDRESS.findall(name),  # Yahoo Groups
        *(each for _, each in named + replies),
    ]
    for candidate in map(str.lower, candidates):
        if "@" in candidate and candidate != stated and candidate not in lists:
            shown = _PLAIN_ADDRESS.sub("", name).partition("[")[0].strip(" \"'()")
            return f"{shown} <{candidate}>".strip(), candidate
    # "Via" may be a part of a name, and LISTSERV gives each writer an address of their own.
    is_own = "-dmarc-request@" in stated or any(word in stated.partition("@")[0] for word in words)
    return sender, stated if is_own and not is_shared else None


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w{2,}", name.lower()))


def _list_name(headers: Headers) -> str:
    """A list's own archive drops the headers and the recipients, and keeps the subject's tag."""
    if stated := headers.get("list-id"):
        return stated.rpartition("<")[2].strip("> ").lower()
    for name in _LIST_HEADERS:
        if name in headers and (posted := _PLAIN_ADDRESS.search(headers[name])):
            return posted[0].replace("@", ".").lower()
    tag = "to" not in headers and _TAG.match(headers.get("subject", ""))
    return tag[1].lower() if tag else ""


def _date(text: str) -> datetime.date | str:
    """With the sender's offset from UTC. A saved mail has the date as its reader was shown it."""
    if not re.search(r"\d\d ?[AP]M\b", text):
        try:
            return email.utils.parsedate_to_datetime(text)
        except (ValueError, OverflowError):
            pass
    found = parse_date(text[:80]) or stamps.moment(text[:80])
    return found if isinstance(found, datetime.date) else text
