"""The load files of e-discovery (Concordance's .dat), which have a row for each document.

They are CSV with other characters: `þ` around each cell, and `®` for a line break. A row holds its
text, or names a file that does.
"""

import csv
import posixpath
import re
from dataclasses import replace
from itertools import chain

from authclust.core.spool import Spool
from authclust.reading import decoding, limits
from authclust.reading.source import ListedFile, Results, Source
from authclust.reading.tables import rows
from authclust.reading.tables.table import Table, table_of
from authclust.reading.tables.values import converted_rows

_TEXT = re.compile(r"(?:extracted|full|ocr|doc|document|body|e?mail)?_?(?:text|body)|ocr")
_TEXT_FILE = re.compile(r"[^\n]{0,400}[\\/][^\n\\/]{1,200}\.txt|\S{1,200}\.txt", re.IGNORECASE)


def read(source: Source) -> Results:
    # Detection is misled by the þ and the control characters in a file that is not in Unicode.
    is_ansi = source.head.startswith(b"\xfe") and source.head[1:2] != b"\xff"
    lines = (
        decoding.lines(source.options.encoding or "cp1252", source.open())
        if is_ansi
        else source.lines()
    )
    first = next(line for line in lines if line.strip())
    quote = first.lstrip()[0]
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    trimmed = (line.rstrip(" \n") + "\n" for line in chain([first], lines))
    reader = csv.reader(trimmed, quotechar=quote, delimiter=first.split(quote)[2])
    grid = ([cell.replace("®", "\n") for cell in row] for row in reader)
    table = table_of(enumerate(grid, 1), source.options)
    options = source.options
    if not options.text_column and (column := _column_of_files(table)):
        _list_files(source, table, column)
    texts = [
        name
        for name in table.columns
        if _TEXT.fullmatch(name) and any(name in c for _, c in table.rows)
    ]
    # The first column is the document's number, whatever it is called.
    numbers = {str(cells.get(table.columns[0])) for _, cells in table.rows}
    options = replace(
        options,
        text_column=options.text_column or (texts[0] if len(texts) == 1 else None),
        id_column=options.id_column
        or (
            table.columns[0]
            if len(numbers) == len(table.rows) > 0 and table.columns[0] not in texts
            else None
        ),
    )
    if table.rows or table.faults or not source.notes.listed:
        yield from rows.documents(replace(source, options=options), [table])


def _column_of_files(table: Table) -> str | None:
    for name in sorted(table.columns, key=lambda name: "text" not in name):
        cells = [row[name] for _, row in table.rows if name in row]
        is_files = cells and all(map(_TEXT_FILE.fullmatch, cells))
        if is_files and re.search("text|txt|ocr", name):
            return name
    return None


def _list_files(source: Source, table: Table, column: str) -> None:
    """The files are read where they lie, and then get the fields of their rows."""
    others = [name for name in table.columns if name != column]
    volume = posixpath.dirname(posixpath.dirname(source.path))
    for place, cells in converted_rows(table, others, source.warn):
        if path := cells.pop(column, ""):
            name = re.split(r"[\\/]", path)[-1]
            listed = ListedFile(name, volume, source.at(place), cells)
            source.notes.listed.setdefault(name.lower(), []).append(listed)
    table.rows = Spool()
