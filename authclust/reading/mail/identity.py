"""The id of a message in a mailbox, which is the same in every export of it.

Stored ids depend on all of this, so it must not change when mail is cleaned in another way.
"""

import email.utils
import re
from contextlib import suppress
from email.message import Message
from typing import Any

from authclust.reading.ids import content_id
from authclust.reading.mail import mime
from authclust.reading.senders import Headers
from authclust.reading.source import Source


def id_of(message: Message, headers: Headers, source: Source) -> str:
    if stated := headers.get("message-id", "").strip("<> "):
        return stated
    date: object = headers.get("date")
    with suppress(KeyError, ValueError, OverflowError):
        date = email.utils.parsedate_to_datetime(headers["date"])
    return content_id(_text(message, source), (headers.get("from"), date, headers.get("subject")))


def _text(message: Message, source: Source) -> str:
    bodies = [p for p in message.walk() if p.get_content_disposition() != "attachment"]
    for kind in ("text/plain", "text/html"):
        part = next((each for each in bodies if each.get_content_type() == kind), None)
        if part is None or not (text := mime.text_of(part, source)).strip():
            continue
        if kind == "text/html":
            return _from_html(text, keep_signatures=source.options.keep_signatures)
        deletes_space = str(part.get_param("delsp")).lower() == "yes"
        return re.sub(r"(?<!\n--) \n(?![>\n]) ?", "", text) if deletes_space else text
    return ""


def _from_html(page: str, *, keep_signatures: bool) -> str:
    from authclust.reading.ownwords import markup

    def judge(element: Any) -> str | None:
        names = f"{element.get('class', '')} {element.get('id', '')}".lower()
        return "signature" if "signature" in names and not keep_signatures else None

    root = markup.parse(page)
    for quote in root.xpath("//blockquote | //div[contains(@class, 'yahoo_quoted')]"):
        text = markup.flat_text(quote)
        quote.clear(keep_tail=True)
        quote.tag, quote.text = "p", f"> {text}"
    return markup.visible_text(root, judge, [])
