"""JSON and JSON Lines, with a document an object."""

import math
from collections.abc import Iterator
from typing import Any

from authclust.core.errors import AuthclustError
from authclust.reading import columns, limits, rows
from authclust.reading.cleaning import field_names
from authclust.reading.decoding import parse_json
from authclust.reading.source import Results, Source
from authclust.reading.table import Row, Table

_NESTED = {dict, list}


def read(source: Source) -> Results:
    return rows.documents(source, tables(source))


def tables(source: Source) -> list[Table]:
    table = Table()
    names: dict[str, Any] = {}
    for place, record in _records(source):
        try:
            if isinstance(record, AuthclustError):
                raise record
            if not isinstance(record, dict):
                raise AuthclustError('it is not an object such as {"id": "a", "text": "…"}')
            is_flat = _NESTED.isdisjoint(map(type, record.values()))
            fields = record if is_flat else _flattened(record, 0)
        except AuthclustError as error:
            table.faults.append((place, str(error)))
            continue
        cells = dict(zip(field_names(tuple(fields)), fields.values(), strict=True))
        names.update(cells)
        table.rows.append(Row(place, {name: v for name, v in cells.items() if _is_filled(v)}))
    table.columns = list(names)
    return [table]


def _records(source: Source) -> Iterator[tuple[str, Any]]:
    """Either suffix is used for either layout, so the content decides."""
    text = source.text()
    try:
        whole = parse_json(text)
    except AuthclustError:
        lines = text.split("\n")
        filled = [line.strip() for line in lines[:100] if line.strip()]
        if not any(line[0] == "{" and line[-1] == "}" for line in filled) or filled[0] in "[{":
            raise
        for number, line in enumerate(lines, 1):
            if line and not line.isspace():
                try:
                    yield f"line {number}", parse_json(line.lstrip("\ufeff"))
                except AuthclustError as error:
                    yield f"line {number}", error
    else:
        for number, record in enumerate(_items(whole, source.options.text_column), 1):
            yield f"item {number}", {"text": record} if isinstance(record, str) else record


def _items(value: Any, text_column: str | None) -> list[Any]:
    """A list, one record, a list inside a wrapper such as `{"posts": […]}`, or records by id."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    known = [key for key in value if key != "id" and columns.is_known(key, [text_column])]
    if any(isinstance(value[key], str) for key in known):
        return [value]
    lists = [
        key for key, part in value.items() if isinstance(part, list) and part[:1] != []
        if isinstance(part[0], dict)
    ]  # fmt: skip
    if len(lists) > 1:
        headings = {key: [each for each in value[key][0] if each != "id"] for key in lists}
        texts = [k for k in lists if any(columns.is_known(h, [text_column]) for h in headings[k])]
        if len(texts) != 1:
            raise AuthclustError(
                f"it holds several lists ({', '.join(map(repr, lists))}); save one to a file"
            )
        lists = texts
    if lists:
        return list(value[lists[0]])
    if len(value) > 1 and all(isinstance(part, dict) for part in value.values()):
        return [{"id": key} | part for key, part in value.items()]
    return [value]


def _flattened(record: dict[str, Any], depth: int) -> dict[str, Any]:
    """`{"user": {"name": …}}` has the field `user.name`."""
    limits.require(depth, limits.NESTING, "its JSON is nested {} deep or more", "flatten it")
    fields: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            fields |= {f"{key}.{inner}": v for inner, v in _flattened(value, depth + 1).items()}
        else:
            fields[key] = value
            if isinstance(value, list):
                _flattened({"": {str(at): part for at, part in enumerate(value)}}, depth)
    return fields


def _is_filled(value: Any) -> bool:
    return value is not None and value != "" and not (type(value) is float and math.isnan(value))
