"""JSON, JSON Lines and Parquet, with a document an object.

The posts may lie at any depth: in an API's wrapper, in the threads of an export, or as replies
inside other posts. Objects of a known chat service go to its reader instead.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from authclust.core.errors import AuthclustError, TooLargeError
from authclust.core.spool import Spool
from authclust.reading import former, ids, limits
from authclust.reading.chats import exports, messages
from authclust.reading.cleaning import field_name
from authclust.reading.decoding import parse_json, without_assignment
from authclust.reading.source import Results, Source, missing_extra
from authclust.reading.tables import rows
from authclust.reading.tables.table import Row, Table, is_known

Records = Iterable[tuple[str, Any]]
"""Each record's place in the file, and its value or the error that it gave."""

_REPLIES = re.compile(r"(?:^|_)(?:replies|comments|children|answers|responses|messages|posts)$")
_NOT_POSTS = re.compile(
    r"(?:^|_)(?:errors|warnings|attachments|embeds|mentions|entities|media)(?:_|$)"
)
_PROBED = 20
_STATUS_LENGTH = 100


def read(source: Source) -> Results:
    return documents(source, _records(source))


def read_parquet(source: Source) -> Results:
    try:
        from pyarrow import parquet
    except ImportError:
        raise missing_extra("parquet", "Parquet") from None
    file = parquet.ParquetFile(source.open())
    limits.require(file.metadata.num_rows, limits.DOCUMENTS, "it has {} rows", "split it")
    stated = sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))
    limits.require(stated, limits.FILE_BYTES, "it unpacks to {} bytes", "split it")

    def records() -> Iterator[dict[str, Any]]:
        size = 0
        for batch in file.iter_batches(256, use_threads=False):
            size += batch.nbytes  # a value that repeats is stored once
            limits.require(size, limits.FILE_BYTES, "it unpacks to over {} bytes", "split it")
            yield from batch.to_pylist()

    return documents(source, ((f"row {n}", each) for n, each in enumerate(records(), 1)))


def documents(source: Source, records: Records) -> Results:
    records = iter(records)
    first = list(islice(records, _PROBED))
    records = chain(first, records)
    if any(messages.holds_messages(value, source) for _, value in first):
        yield from messages.from_records(source, records)
    elif exports.contains(source):
        yield source.skip(exports.NO_MESSAGES)
    else:
        yield from rows.documents(source, _tables(source, records))


def tables(source: Source) -> list[Table]:
    return _tables(source, _records(source))


def _records(source: Source) -> Iterator[tuple[str, Any]]:
    """Either suffix is used for either layout, so the content decides."""
    start = list(islice(filter(None, map(str.strip, source.lines())), 100))
    has_lines = any(line[0] + line[-1] == "{}" for line in start) and start[0] not in "[{"
    if len(start) < 2 or not isinstance(_parsed(start[0]), dict):
        del start
        if has_lines and source.size > limits.JSON_CHARACTERS:
            whole = AuthclustError()
        else:
            remedy = "save it as JSON Lines, or split it"
            limits.require(
                source.size, limits.JSON_CHARACTERS, "its JSON has {} bytes or more", remedy
            )
            whole = _parsed(without_assignment(source.text()))
        if not isinstance(whole, AuthclustError):
            yield from _items(whole, source)
            return
        if not has_lines:
            raise whole
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            limits.require(number, 2 * limits.DOCUMENTS, "it has {} lines or more", "split it")
            yield f"line {number}", _parsed(line.lstrip("\ufeff").rstrip("\n"))


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except AuthclustError as error:
        return error


def _items(value: Any, source: Source) -> Iterator[tuple[str, Any]]:
    """A list of records, records by id, or one object, which may be a wrapper."""
    parts = list(value.values()) if isinstance(value, dict) else []
    if len(parts) > 1 and all(type(part) is dict for part in parts):
        probed = map(ids.cells_of, parts[:_PROBED])
        if all(_text(cells, source) or not _lists(cells) for cells in probed):
            value = [{"id": key} | part for key, part in value.items()]
    items = value if isinstance(value, list) else [value]
    if items and all(type(page) is list and page and type(page[0]) is dict for page in items):
        items = list(chain.from_iterable(items))
    limits.require(len(items), limits.DOCUMENTS, "it has {} items", "split it")
    for number, item in enumerate(items, 1):
        place = f"item {number}" if isinstance(value, list) else ""
        yield place, {"text": item} if isinstance(item, str) else item


def _tables(source: Source, records: Records) -> list[Table]:
    """A table for the top level, and one for each list in which further posts lie."""
    found = defaultdict[str, Table](lambda: Table(rows=Spool(in_memory=not source.file)))
    names: dict[str, dict[str, Any]] = {}
    keys, characters = _Keys(), 0

    def add(place: str, record: Any, kind: str, conversation: Any) -> None:
        nonlocal characters
        try:
            if isinstance(record, AuthclustError):
                raise record
            if not isinstance(record, dict):
                raise AuthclustError('it is not an object such as {"id": "a", "text": "…"}')
            cells = ids.cells_of(record)
        except AuthclustError as error:
            found[kind].faults.append((place or "item 1", str(error)))
            return
        characters += sum([len(value) for value in cells.values() if type(value) is str])
        limits.require(
            characters, limits.FILE_BYTES, "its rows have over {} characters", "split it"
        )
        keys.add(record)
        lists, is_post = _nested_posts(cells, source, alone=not place)
        inner = {name: cells.pop(name) for name in lists}
        if is_post:
            cells = cells if conversation is None else {"conversation": conversation} | cells
            names.setdefault(kind, {}).update(cells)
            filled = {name: value for name, value in cells.items() if _is_filled(value)}
            found[kind].rows.add(Row(place or "item 1", filled))
        elif text := _text(cells, source):
            former.supersede_record(source, text, cells)
        if place and not is_post:
            conversation = cells.get("title") or cells.get("name") or conversation
        for name, items in inner.items():
            label = name if place or is_post or len(inner) > 1 else ""
            for number, item in enumerate(items, 1):
                below = f"{place}, " * bool(place) + f"{label or 'item'} {number}"
                add(below, item, label, conversation)

    try:
        for place, record in records:
            add(place, record, "", None)
    except TooLargeError as error:  # the rows before it stay
        found[""].faults.append(("", str(error)))
    maps = tuple(f"{field_name(path)}_" for path in keys.maps())
    for kind, table in found.items():
        table.columns, table.place = list(names.get(kind, ())), kind
        table.dropped = {name for name in table.columns if name.startswith(maps)}
    return list(found.values()) or [Table()]


class _Keys:
    """Finds the objects whose keys are data, such as the id of each picture, and name no field."""

    def __init__(self) -> None:
        self._keys: dict[str, set[str]] = {}
        self._most: dict[str, int] = {}

    def add(self, record: dict[str, Any], path: str = "") -> None:
        for key, value in record.items():
            if type(value) is dict:
                self._keys.setdefault(inner := f"{path}{key}", set()).update(value)
                self._most[inner] = max(self._most.get(inner, 0), len(value))
                self.add(value, f"{inner}.")

    def maps(self) -> list[str]:
        return [
            path for path, keys in self._keys.items() if len(keys) > max(10, 3 * self._most[path])
        ]


def _nested_posts(cells: dict[str, Any], source: Source, *, alone: bool) -> tuple[list[str], bool]:
    """The lists in a record that hold posts, and whether the record is itself a post."""
    if not (lists := _lists(cells)):
        return [], True
    text = _text(cells, source)
    is_signed = any(_is_author(name) for name in cells)
    strict = bool(text) or not alone
    posts = [name for name in lists if _holds_posts(name, cells[name], source, strict=strict)]
    if not text:
        if alone and not posts and len(lists) > 1:
            listed = ", ".join(map(repr, lists))
            raise AuthclustError(f"it holds several lists ({listed}); name the --text-column")
        found = posts or (lists if alone else [])
        # Its own text may lie in a column with an unusual name.
        return found, not found or (is_signed and len(_longest([cells])) > _STATUS_LENGTH)
    # A wrapper's "message" is a short status, with no author, beside a list that says more.
    if is_signed or len(text) > _STATUS_LENGTH:
        return posts, True
    if not posts and alone:
        posts = [name for name in lists if len(_longest(cells[name])) > len(text)]
    replies = all(re.search("replies|comments|answers", name) for name in posts)
    return posts, not posts or (replies and ("id" in cells or len(text.split()) > 3))


def _lists(cells: dict[str, Any]) -> list[str]:
    return [
        name
        for name, value in cells.items()
        if type(value) is list and value and type(value[0]) is dict and not _NOT_POSTS.search(name)
    ]


def _holds_posts(name: str, items: list[Any], source: Source, *, strict: bool) -> bool:
    """Tags and poll options have a text too, so `strict` asks for an author, date or name."""
    for item in items[:_PROBED]:
        cells = ids.cells_of(item) if isinstance(item, dict) else {}
        text = _text(cells, source)
        signed = any(ids.is_identifying(key) and key != "name" for key in cells)
        if text and (not strict or signed or _REPLIES.search(name)):
            return True
        if any(_holds_posts(each, cells[each], source, strict=True) for each in _lists(cells)):
            return True
    return False


def _text(cells: dict[str, Any], source: Source) -> str:
    chosen = (source.options.text_column,)
    texts = [v for k, v in cells.items() if type(v) is str and k != "id" and is_known(k, chosen)]
    return max(texts, key=len, default="")


def _is_author(name: str) -> bool:
    return bool(re.search(r"author|user|sender|^from|poster|writer|^by$", field_name(name)))


def _longest(items: list[Any]) -> str:
    values = [v for item in items[:_PROBED] if type(item) is dict for v in item.values()]
    return max((v for v in values if type(v) is str and " " in v), key=len, default="")


def _is_filled(value: Any) -> bool:
    return value is not None and value != "" and not (type(value) is float and math.isnan(value))
