"""Finds the messages of a known service in JSON, at whatever depth its export keeps them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from authclust.core.document import Document, Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import former, ids
from authclust.reading.chats import discord, matrix, meta, reddit, slack, telegram, x
from authclust.reading.chats.message import Message, Record, Service, document
from authclust.reading.cleaning import field_name
from authclust.reading.dates import parse_date
from authclust.reading.ownwords import posts
from authclust.reading.source import (
    Results,
    Skipped,
    Source,
    cause,
)

_SERVICES = (
    *(*telegram.SERVICES, *slack.SERVICES, *discord.SERVICES),
    *(*meta.SERVICES, *reddit.SERVICES, *x.SERVICES, *matrix.SERVICES),
)
_UNLIKE = "it is not a message like the others"
_PROBED = 20
_DEEPEST = 8
_MAYBE_A_DATE = re.compile(r"(?=.{8,50}$).*[12]\d{3}")


def holds_messages(value: Any, source: Source, depth: int = 0) -> bool:
    """A user who names a column that the records have gets them read as a table."""
    if isinstance(value, dict) and _service(value, source):
        options = source.options
        chosen = [field_name(name) for name in (options.text_column, options.id_column) if name]
        return not (chosen and set(chosen) <= set(ids.cells_of(value)))
    if depth == _DEEPEST or not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value[:_PROBED]
    return any(holds_messages(part, source, depth + 1) for part in parts)


def from_records(source: Source, records: Iterable[tuple[str, Any]]) -> Results:
    """Only Matrix's events are held back, since a later one may edit them."""
    events: list[tuple[Message, Record, str]] = []
    for place, value in records:
        if isinstance(value, Exception):
            yield Refusal(source.at(place), cause(value))
            continue
        found = list(_found(value, {}, source))
        for number, (service, record, chat) in enumerate(found, 1):
            at = place if record is value and place else f"{place}, message {number}".lstrip(", ")
            try:
                if service is None:
                    raise AuthclustError(_UNLIKE)
                message = service.message(record, chat, source)
                message.service = service.name
                result = _document(source, message, record, at)
            except Exception as error:  # one damaged message must not stop the rest
                yield Refusal(source.at(at), cause(error))
                continue
            if service in matrix.SERVICES:
                events.append((message, record, at))
            else:
                yield result
        if not found:
            yield Refusal(source.at(place), _UNLIKE)
        elif not place and isinstance(about := value.get("about"), str):
            former.supersede_record(source, about, ids.cells_of(value))  # a full Telegram export
    matrix.apply_edits(message for message, _, _ in events)
    yield from (_document(source, *event) for event in events)


def _service(record: Record, source: Source) -> Service | None:
    return next((s for s in _SERVICES if s.files in source.name and s.recognises(record)), None)


def _found(
    value: Any, chat: Record, source: Source
) -> Iterator[tuple[Service | None, Any, Record]]:
    """Each message, with the object that encloses its list. A stray among them has no service."""
    if isinstance(value, list):
        services = [_service(item, source) if isinstance(item, dict) else None for item in value]
        are_messages = any(services)
        for item, service in zip(value, services, strict=True):
            is_stray = are_messages and not service
            yield from [(None, item, chat)] if is_stray else _found(item, chat, source)
    elif isinstance(value, dict):
        if service := _service(value, source):
            yield service, value, chat
            parts = [value.get("replies"), value.get("comments")]
        else:
            parts, chat = list(value.values()), value
        for part in parts:
            yield from _found(part, chat, source)


def _document(source: Source, message: Message, record: Record, place: str) -> Document | Skipped:
    cells = {
        name: parse_date(value) or value
        if type(value) is str and _MAYBE_A_DATE.match(value)
        else value
        for name, value in ids.cells_of(record).items()
    }
    # Deeper objects are keyed by what they hold, such as the id of each picture in a post.
    deep = tuple(
        f"{field_name(f'{key}.{inner}')}_"
        for key, part in record.items()
        if type(part) is dict
        for inner, value in part.items()
        if type(value) is dict
    )
    fields = {
        name: posts.repaired(value) if type(value) is str else value
        for name, value in cells.items()
        if name != "id"
        and not isinstance(value, list)
        and value != message.raw
        and not name.startswith(deep)
    }
    return document(source, message, place, fields, former.record_id(message.raw, cells))
