"""CSV and TSV, with a document a row."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from authclust.core.errors import AuthclustError
from authclust.reading import grid, limits, rows
from authclust.reading.source import ReadOptions, Results, Source
from authclust.reading.table import Table

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)


def read(source: Source) -> Results:
    return rows.documents(source, tables(source))


def tables(source: Source) -> list[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    text = source.text()
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separators = "\t,;|" if source.file.lower().endswith((".tsv", ".tab")) else ",;\t|"
        separator = max(separators, key=lambda each: _fit(text, each, source.options))
    cells, faults = _split(text, separator)
    if faults and separator == "\t":  # many programs write TSV with no quoting at all
        lines = [line.split("\t") for line in text.split("\n")]
        if len({len(line) for line in lines if len(line) > 1}) <= 1:
            cells, faults = list(enumerate(lines, 1)), []
    if faults and not cells:
        raise AuthclustError(": ".join(faults[0]))
    table = grid.table_of(cells, source.options)
    table.faults += faults
    return [table]


def _fit(text: str, separator: str, options: ReadOptions) -> tuple[int, int, int]:
    """How well a separator splits the first rows. csv.Sniffer is misled by commas in prose."""
    reader = csv.reader(io.StringIO(text[:1_000_000]), delimiter=separator, skipinitialspace=True)
    sample = list(islice(filter(any, reader), grid.HEADER_WITHIN))
    widths = Counter(map(len, sample))
    headers = [
        (known, widths[len(cells)] * min(len(cells), 2), len(cells))
        for cells in sample
        if (known := grid.known_headings(cells, options))
    ]
    if headers:
        return max(headers)
    return 0, *max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _split(text: str, separator: str) -> tuple[list[tuple[int, list[str]]], list[tuple[str, str]]]:
    """After a row with a stray quote, reading goes on at the next line, so no row is swallowed."""
    lines = [line + "\n" for line in text.split("\n")]
    padded = separator != "\t" and f'{separator} "' in text.replace('""', "")
    cells: list[tuple[int, list[str]]] = []
    faults: list[tuple[str, str]] = []
    number = start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=padded)
        done, broken = 0, bool(faults and cells)
        try:
            for row in reader:
                raw = lines[start + done : start + reader.line_num]
                number, done = number + 1, reader.line_num
                # The further lines of the broken row must not pass for rows.
                broken = broken and (
                    len(row) != len(cells[-1][1]) or "".join(raw).count('"') % 2 > 0
                )
                if not broken:
                    cells.append((number, row))
                elif any(row):
                    faults.append((f"row {number}", "it is the rest of a row with a stray quote"))
            break
        except csv.Error:
            number, start = number + 1, start + done + 1
            faults.append((f"row {number}", 'a quote is not closed, or not doubled as in ""'))
    return cells, faults
