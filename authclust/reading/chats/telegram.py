"""Telegram Desktop's exports, of one chat or of a whole account, as JSON or as web pages."""

import datetime
import re
from typing import Any

from authclust.core.document import Omission
from authclust.reading.chats.message import BOT, FORWARD, SYSTEM, Message, Record, Service, document
from authclust.reading.dates import from_epoch, parse_date
from authclust.reading.ids import id_text
from authclust.reading.source import Results, Source

# The blocks of a post from the rich-text editor that are not its writer's prose.
_NOT_OWN = {
    **dict.fromkeys(("quote", "blockquote", "embed_post"), "quotation"),
    **dict.fromkeys(
        ("related_articles", "button_row", "author_date", "channel"), "added by the app"
    ),
    "thinking": BOT,
}
_HOLDING_BLOCKS = ("title", "block", "blocks", "items", "rows", "cells")


def _is_message(record: Record) -> bool:
    return (
        record.get("type") in ("message", "service")
        and {"id", "date"} <= record.keys()
        and not record.keys().isdisjoint(("from_id", "actor_id", "text_entities", "rich_message"))
    ) or (record.get("type") == "unsupported" and "id" in record)


def _message(record: Record, chat: Record, source: Source) -> Message:
    omitted: list[Omission] = []
    content = record.get("text") or record.get("rich_message") or ""
    author, author_id = record.get("from"), record.get("from_id")
    # A channel's posts, and those of a group's hidden admins, are told apart by their signatures.
    is_signed = record.get("author") and not str(author_id).startswith("user")
    channel = (str(author), str(author_id)) if is_signed else ()
    if is_signed:
        author, author_id = record["author"], f"{author_id}/{record['author']}"
    date = from_epoch(record.get("date_unixtime")) or parse_date(record.get("date", ""))
    place = id_text(chat.get("id") or chat.get("name") or source.id)
    skip = SYSTEM if record["type"] != "message" else BOT if "via_bot" in record else None
    return Message(
        id=f"telegram/{place}/{id_text(record['id'])}",
        raw=_text(content, None),
        text=_text(content, omitted).strip(),
        author=author,
        author_id=author_id,
        date=date or record.get("date"),
        conversation=chat.get("name") or chat.get("type"),
        omitted=omitted,
        skip=FORWARD if "forwarded_from" in record else skip,
        former_values=channel,
        may_repeat=True,
        spare_suffix=_spare_suffix(date),
    )


def _spare_suffix(date: datetime.date | None) -> str:
    """Outside channels, each account numbers the messages itself, so numbers recur in exports."""
    return f"-{date:%Y%m%dT%H%M%S}" if date else ""


def _text(node: Any, omitted: list[Omission] | None) -> str:
    """A text is a string, a list of texts, or an object that holds a text or blocks of them."""
    if isinstance(node, str):
        return node
    if isinstance(node, list):
        return "".join(_text(part, omitted) for part in node)
    if omitted is not None and (reason := _NOT_OWN.get(node.get("type"))):
        omitted.append(Omission(reason, _text(node, None)))
        return ""
    texts = [_text(node.get("text") or "", omitted)]
    for key in (*_HOLDING_BLOCKS, "caption"):
        blocks = node.get(key) or []
        texts += [
            _text(block, omitted) for block in (blocks if isinstance(blocks, list) else [blocks])
        ]
    return ("\n\n" if "blocks" in node else " " if "cells" in node else "\n").join(
        filter(None, texts)
    )


SERVICES = (Service("telegram", _is_message, _message),)

_PAGE_MESSAGES = "//div[@class='history']/div[starts-with(@class, 'message ')]"


def is_page(root: Any) -> bool:
    return bool(root.xpath(f"//div[@class='page_wrap']{_PAGE_MESSAGES}"))


def read_page(source: Source, root: Any) -> Results:
    """A message that follows one of the same author does not repeat the name."""
    from authclust.reading.ownwords import markup

    def first(element: Any, path: str) -> str:
        return " ".join(element.xpath(f"string({path})").split())

    conversation = first(root, "//div[@class='page_header']//div[@class='text bold']")
    author = None
    for number, element in enumerate(root.xpath(_PAGE_MESSAGES), 1):
        body = "div[@class='body']"
        author = first(element, f"{body}/div[@class='from_name']/text()") or author
        texts = element.xpath(
            f"{body}//div[@class='text' or contains(@class, 'rich_message')][not(../@class='text')]"
        )
        omitted: list[Omission] = []
        skip = FORWARD if element.xpath(f"{body}/div[@class='forwarded body']") else None
        title = first(element, f"{body}/div[contains(@class, 'date')]/@title")
        date = parse_date(title, day_first=True)
        signature = first(element, f"{body}/div[contains(@class, 'signature')]")
        name = re.sub(r"^message", "", element.get("id", str(number)))
        message = Message(
            id=f"telegram/{conversation or source.id}/{name}",
            raw="\n".join(markup.visible_text(text, None, []) for text in texts),
            text="\n".join(markup.visible_text(t, markup.quotations, omitted) for t in texts),
            author=signature or author,
            former_values=(author,) if signature and author else (),
            date=date,
            service="telegram",
            may_repeat=True,
            spare_suffix=_spare_suffix(date),
            conversation=conversation,
            omitted=omitted,
            skip=SYSTEM if "service" in element.get("class") else skip,
        )
        yield document(source, message, f"message {number}")
