"""Telegram Desktop's exports, of one chat or of a whole account, as JSON or as web pages."""

import re
from typing import Any

from authclust.core.document import Omission
from authclust.reading.chats.message import BOT, FORWARD, SYSTEM, Message, Record, Service, document
from authclust.reading.dates import from_epoch, parse_date
from authclust.reading.ids import id_text
from authclust.reading.source import Results, Source


def _is_message(record: Record) -> bool:
    return (
        record.get("type") in ("message", "service")
        and {"id", "date"} <= record.keys()
        and not record.keys().isdisjoint(("from_id", "actor_id", "text_entities"))
    )


def _message(record: Record, chat: Record, source: Source) -> Message:
    # A text with a link or a bold word is a list of strings and entities.
    text = record.get("text") or ""
    parts = [
        part if isinstance(part, dict) else {"text": part}
        for part in (text if isinstance(text, list) else [text])
    ]
    number = id_text(record["id"])
    quoted = [part for part in parts if part.get("type") == "blockquote"]
    skip = SYSTEM if record["type"] == "service" else BOT if "via_bot" in record else None
    return Message(
        id=f"telegram/{id_text(chat.get('id') or chat.get('name') or source.id)}/{number}",
        raw="".join(part["text"] for part in parts),
        text="".join(part["text"] for part in parts if part not in quoted).strip(),
        author=record.get("from") or record.get("from_id"),  # a deleted account has no name
        author_id=record.get("from_id"),
        date=from_epoch(record.get("date_unixtime"))
        or parse_date(record["date"])
        or record["date"],
        conversation=chat.get("name") or chat.get("type"),
        omitted=[Omission("quotation", part["text"]) for part in quoted],
        skip=FORWARD if "forwarded_from" in record else skip,
    )


SERVICES = (Service(_is_message, _message),)

_PAGE_MESSAGES = "//div[@class='history']/div[starts-with(@class, 'message ')]"


def is_page(root: Any) -> bool:
    return bool(root.xpath(f"//div[@class='page_wrap']{_PAGE_MESSAGES}"))


def read_page(source: Source, root: Any) -> Results:
    """A message that follows one of the same author does not repeat the name."""
    from authclust.reading.ownwords import markup

    def first(element: Any, path: str) -> str:
        return " ".join(element.xpath(f"string({path})").split())

    source.supersede(source.id)  # version 0.1 stored the whole page as one text
    conversation = first(root, "//div[@class='page_header']//div[@class='text bold']")
    author = None
    for number, element in enumerate(root.xpath(_PAGE_MESSAGES), 1):
        body = "div[@class='body']"
        author = first(element, f"{body}/div[@class='from_name']/text()") or author
        texts = element.xpath(f"{body}//div[@class='text']")
        omitted: list[Omission] = []
        skip = FORWARD if element.xpath(f"{body}/div[@class='forwarded body']") else None
        title = first(element, f"{body}/div[contains(@class, 'date')]/@title")
        name = re.sub(r"^message", "", element.get("id", str(number)))
        message = Message(
            id=f"telegram/{conversation or source.id}/{name}",
            raw="\n".join(markup.visible_text(text, None, []) for text in texts),
            text="\n".join(markup.visible_text(t, markup.quotations, omitted) for t in texts),
            author=author,
            date=parse_date(title, day_first=True),
            conversation=conversation,
            omitted=omitted,
            skip=SYSTEM if "service" in element.get("class") else skip,
        )
        yield document(source, message, f"message {number}")
