"""A list's digest, which holds the posts of many writers, in MIME or as plain text (RFC 1153)."""

import re
from collections.abc import Iterator
from email.message import Message

from authclust.core.errors import AuthclustError
from authclust.reading import senders
from authclust.reading.ownwords import introductions
from authclust.reading.senders import Headers

_WORD = re.compile(
    r"digest|nachrichtensammlung|resumen de|\blot \S+, vol|verzamelmail", re.IGNORECASE
)
_ROBOT = re.compile(r".*-(?:request|owner|bounces|help)@|(?:owner-.*|listserv|sympa|majordomo)@")
_ANSWER = re.compile(r"(?:\[[^\]]*\] ?)*\w{1,4} ?:")
_SEPARATOR = re.compile(r"(?m)^(?:[-_=]{20,}|-+ .{1,40} -+)[ \t]*\n")
_END = re.compile(
    r"\n(?:[-_=]{20,}\s*\n){1,3}\s*(?:End of |\S.*\n\*{10,}|Subject: Digest Footer)(?s:.*)"
)
_NUMBER = re.compile(r"(?:[^\W\d]+:? ?)?\d+[a-z]?\.?|")


def posts(message: Message, headers: Headers, body: str) -> list[Message]:
    """Empty unless the message is a digest. An answer to one has "Re:" before its subject."""
    subject, sender = headers.get("subject", ""), senders.address(headers.get("from", ""))
    if "in-reply-to" in headers or _ANSWER.match(subject):
        return []
    is_named = _WORD.search(subject)
    is_lists = bool(_ROBOT.match(sender)) or (
        sender in senders.list_addresses(headers) and " via " not in headers["from"]
    )
    found = _attached(message, any_kind=bool(is_named and is_lists))
    if not found and (is_named or is_lists):
        found = list(_in_text(body))
        if len(found) < 2 and not (is_named and is_lists):
            return []
        if not found:
            raise AuthclustError(
                "it is a list's digest whose posts have no headers; ingest the posts"
            )
    for post in found:
        for name in ("list-id", "list-post"):
            if name in headers and name not in post:
                post[name] = headers[name]
    return found


def _attached(message: Message, *, any_kind: bool = False) -> list[Message]:
    if not message.is_multipart() or message.get_content_maintype() != "multipart":
        return []
    found: list[Message] = []
    for part in message.get_payload():
        if not isinstance(part, Message):
            continue
        if part.get_content_type() != "message/rfc822":
            found += _attached(part, any_kind=any_kind)
        elif any_kind or message.get_content_subtype() == "digest":
            found += [each for each in part.get_payload() if isinstance(each, Message)]
    return found


def _in_text(body: str) -> Iterator[Message]:
    """A post starts with a rule, perhaps its number, and headers with a sender and a date."""
    body = _END.sub("\n", body)
    starts = []
    for rule in _SEPARATOR.finditer(body):
        raw = body[rule.end() : rule.end() + 4000].split("\n")
        lines = [line.strip() for line in raw]
        first = next((at for at, line in enumerate(lines) if not _NUMBER.fullmatch(line)), 0)
        values, end = introductions.header_values(lines, first)
        # A post may quote a mail below a rule of its own, but the digest has only one kind.
        if "from" in values and values.keys() & {"date", "subject"}:
            end = next(
                (at for at in range(end, len(lines)) if not lines[at] or not raw[at][0].isspace()),
                end,
            )
            starts.append((rule, rule.end() + sum(len(line) + 1 for line in raw[:end]), values))
    kinds = [rule[0].strip() for rule, _, _ in starts]
    usual = {
        *kinds[:1],
        max(kinds[1:], key=lambda kind: (kind == "-" * 30, kinds.count(kind)), default=""),
    }
    starts = [
        start
        for start, kind in zip(starts, kinds, strict=True)
        if kind in usual and kind[0] == kinds[0][0]
    ]
    for (_, start, values), after in zip(starts, [*starts[1:], None], strict=False):
        post = Message()
        for name, value in values.items():
            if not name.startswith("content-"):
                post[name] = value
        text = body[start : after[0].start() if after else None]
        post.set_payload(re.sub(r"(?:\n[-_=]{20,}\s*){1,3}$", "", text), "utf-8")
        yield post
