"""A table's rows as documents."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from authclust.core.document import Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import columns
from authclust.reading.cleaning import clean_text
from authclust.reading.source import Results, Source
from authclust.reading.table import Table
from authclust.reading.values import convert_columns

# Who wrote a row and when. Counts, row numbers and export dates change from week to week.
_IDENTIFYING = re.compile(
    r"(?:\w+_)?(?:author|user|username|account|handle|name|nick|nickname|poster|sender|from|writer"
    r"|by|email)(?:_id)?|(?:date|time|datetime|timestamp|created|posted|published|sent)(?:_at|_on)?"
)


def documents(source: Source, tables: Iterable[Table]) -> Results:
    for table in tables:
        for place, cause in table.faults:
            yield Refusal(source.at(place), cause)
        try:
            if table.rows:
                yield from _documents(source, table)
            elif not table.faults:
                raise AuthclustError("the table has no rows")
        except AuthclustError as error:
            yield Refusal(source.at(table.place), str(error))


def _documents(source: Source, table: Table) -> Results:
    text_column = columns.text_column(table, source.options.text_column)
    id_column = columns.id_column(table, source.options.id_column)
    if not source.options.text_column and not columns.is_known(text_column, ()):
        source.warn(f"the text was taken from the column {text_column}; see --text-column")
    others = [name for name in table.columns if name not in (text_column, id_column)]
    convert_columns(table, others, source.warn)
    identifying = [name for name in others if _IDENTIFYING.fullmatch(name)]
    for place, cells in table.rows:
        text = cells.pop(text_column, "")
        name = cells.pop(id_column, "") if id_column else ""
        if isinstance(text, list | dict) or isinstance(name, list | dict):
            yield Refusal(source.at(place), "the text or id is a list or an object, not a string")
        elif not isinstance(text, str):
            yield Refusal(source.at(place), f"the column {text_column} holds {text}, not a text")
        else:
            name = id_text(name) or content_id(text, (cells.get(each) for each in identifying))
            yield source.document(text, id=name, place=place, metadata=cells)


def id_text(cell: Any) -> str:
    """Spreadsheets and data frames turn the id 7 into 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def content_id(text: str, identity: Iterable[object]) -> str:
    """The same for a row in any export, whatever the order of its rows and columns."""
    parts = sorted(str(value).strip() for value in identity if value is not None)
    content = clean_text("\n".join([*parts, " ".join(text.split())]))
    return hashlib.sha256(content.encode()).hexdigest()[:16]
