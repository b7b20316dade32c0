"""Finds the messages of a known service in JSON, at whatever depth its export keeps them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from authclust.core.document import Document, Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import ids
from authclust.reading.chats import discord, meta, reddit, slack, telegram, x
from authclust.reading.chats.message import Record, Service, document
from authclust.reading.cleaning import field_name
from authclust.reading.dates import parse_date
from authclust.reading.ownwords import posts
from authclust.reading.source import (
    Origin,
    ReadOptions,
    Results,
    Skipped,
    Source,
    cause,
    text_sha256,
)

_SERVICES = (
    *(*telegram.SERVICES, *slack.SERVICES, *discord.SERVICES),
    *(*meta.SERVICES, *reddit.SERVICES, *x.SERVICES),
)
_UNLIKE = "it is not a message like the others"
_PROBED = 20
_DEEPEST = 8
_MAYBE_A_DATE = re.compile(r"(?=.{8,50}$).*[12]\d{3}")


def holds_messages(value: Any, options: ReadOptions, depth: int = 0) -> bool:
    """A user who names a column that the records have gets them read as a table."""
    if isinstance(value, dict) and _service(value):
        chosen = [field_name(name) for name in (options.text_column, options.id_column) if name]
        return not (chosen and set(chosen) <= set(ids.cells_of(value)))
    if depth == _DEEPEST or not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value[:_PROBED]
    return any(holds_messages(part, options, depth + 1) for part in parts)


def from_records(source: Source, records: Iterable[tuple[str, Any]]) -> Results:
    results: list[Document | Refusal | Skipped] = []
    for place, value in records:
        if isinstance(value, Exception):
            results.append(Refusal(source.at(place), cause(value)))
            continue
        found = list(_found(value, {}))
        for number, (service, record, chat) in enumerate(found, 1):
            at = place if record is value and place else f"{place}, message {number}".lstrip(", ")
            try:
                if service is None:
                    raise AuthclustError(_UNLIKE)
                results.append(_document(source, service, record, chat, at))
            except Exception as error:  # one damaged message must not stop the rest
                results.append(Refusal(source.at(at), cause(error)))
        if not found:
            results.append(Refusal(source.at(place), _UNLIKE))
        elif not place and isinstance(about := value.get("about"), str):
            # Version 0.1 took the opening words of a full Telegram export for its only text.
            source.supersede(ids.table_id(about, ids.cells_of(value)), about)
    return _with_namesakes_apart(results)


def _service(record: Record) -> Service | None:
    return next((service for service in _SERVICES if service.recognises(record)), None)


def _found(value: Any, chat: Record) -> Iterator[tuple[Service | None, Any, Record]]:
    """Each message, with the object that encloses its list. A stray among them has no service."""
    if isinstance(value, list):
        services = [_service(item) if isinstance(item, dict) else None for item in value]
        are_messages = any(services)
        for item, service in zip(value, services, strict=True):
            yield from [(None, item, chat)] if are_messages and not service else _found(item, chat)
    elif isinstance(value, dict):
        if service := _service(value):
            yield service, value, chat
            parts = [value.get("replies"), value.get("comments")]
        else:
            parts, chat = list(value.values()), value
        for part in parts:
            yield from _found(part, chat)


def _document(
    source: Source, service: Service, record: Record, chat: Record, place: str
) -> Document | Skipped:
    message = service.message(record, chat, source)
    cells = {
        name: parse_date(value) or value
        if type(value) is str and _MAYBE_A_DATE.match(value)
        else value
        for name, value in ids.cells_of(record).items()
    }
    former = ids.table_id(message.raw, cells)
    origin = Origin(
        former_id=former if former != message.id else "",
        raw_sha256=text_sha256(message.raw) if message.raw != message.text else "",
    )
    fields = {
        name: posts.repaired(value) if type(value) is str else value
        for name, value in cells.items()
        if name != "id" and not isinstance(value, list) and value != message.raw
    }
    return document(source, message, place, fields, origin)


def _with_namesakes_apart(results: list[Document | Refusal | Skipped]) -> Results:
    """Two accounts that show one name must not be counted as one author."""
    accounts: dict[object, set[object]] = defaultdict(set)
    for result in results:
        if (
            isinstance(result, Document)
            and result.metadata["author"]
            and result.metadata["author_id"]
        ):
            accounts[result.metadata["author"]].add(result.metadata["author_id"])
    results.reverse()
    while results:
        result = results.pop()
        if isinstance(result, Document) and len(accounts.get(result.metadata["author"], ())) > 1:
            author = f"{result.metadata['author']} ({result.metadata['author_id']})"
            result = replace(result, metadata={**result.metadata, "author": author})
        yield result
