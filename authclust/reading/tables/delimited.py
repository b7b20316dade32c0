"""CSV and TSV, with a document a row. The file is read a line at a time."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from authclust.core.errors import AuthclustError
from authclust.core.spool import Spool
from authclust.reading import limits
from authclust.reading.chats import discord, exports, messages
from authclust.reading.source import ReadOptions, Results, Source
from authclust.reading.tables import rows
from authclust.reading.tables.table import HEADER_WITHIN, GridRow, Table, known_headings, table_of

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
_SAMPLE = 1_000_000

Faults = list[tuple[str, str]]


def read(source: Source) -> Results:
    is_discord = source.opening.startswith(",".join(discord.PACKAGE_COLUMNS))
    if exports.contains(source) and not is_discord:
        yield source.skip(exports.NO_MESSAGES)
        return
    [table] = tables(source)
    if is_discord:
        yield from messages.from_records(source, discord.package_records(table.rows))
        table.rows = Spool()
    if table.faults or not is_discord:
        yield from rows.documents(source, [table])


def tables(source: Source) -> list[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    start = io.StringIO()
    for line in source.lines():
        if start.write(line) and start.tell() > _SAMPLE:
            break
    sample = start.getvalue()
    if hint := _EXCEL_HINT.match(sample):
        separator = hint[1]
    else:
        separators = "\t,;|" if source.suffix in (".tsv", ".tab") else ",;\t|"
        separator = max(separators, key=lambda each: _fit(sample, each, source.options))

    def lines() -> Iterator[str]:
        return islice(source.lines(), 1 if hint else 0, None)

    padded = separator != "\t" and f'{separator} "' in sample.replace('""', "")
    cells, faults = _split(lines(), separator, padded=padded)
    # Many programs write TSV with no quoting at all.
    if faults and separator == "\t" and len({line.count("\t") for line in lines()} - {0}) <= 1:
        cells, faults = enumerate((line[:-1].split("\t") for line in lines()), 1), []
    if faults and not cells:
        raise AuthclustError(": ".join(faults[0]))
    table = table_of(cells, source.options)
    table.faults += faults
    return [table]


def _fit(text: str, separator: str, options: ReadOptions) -> tuple[int, int, int]:
    """How well a separator splits the first rows. csv.Sniffer is misled by commas in prose."""
    reader = csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=separator, skipinitialspace=True)
    sample = list(islice(filter(any, reader), HEADER_WITHIN))
    widths = Counter(map(len, sample))
    headers = [
        (known, widths[len(cells)] * min(len(cells), 2), len(cells))
        for cells in sample
        if (known := known_headings(cells, options))
    ]
    if headers:
        return max(headers)
    return 0, *max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _split(
    lines: Iterator[str], separator: str, *, padded: bool
) -> tuple[Iterable[GridRow], Faults]:
    """After a row with a stray quote, reading goes on at the next line, so no row is swallowed."""
    raw: list[str] = []  # the lines of the row that is being read
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            raw.append(line)
            yield line

    cells = Spool[GridRow]()
    faults: Faults = []
    number = width = 0
    while True:
        broken = bool(faults and cells)
        try:
            for row in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=padded
            ):
                if separator == "\t" and _are_rows(raw, len(row)):
                    raise csv.Error
                number += 1
                limits.require(number, 2 * limits.DOCUMENTS, "it has {} lines or more", "split it")
                # The further lines of the broken row must not pass for rows.
                broken = broken and (len(row) != width or "".join(raw).count('"') % 2 > 0)
                if not broken:
                    cells.add((number, row))
                    width = len(row)
                elif any(row):
                    faults.append((f"row {number}", "it is the rest of a row with a stray quote"))
                raw.clear()
            return cells, faults
        except csv.Error:
            number += 1
            faults.append((f"row {number}", 'a quote is not closed, or not doubled as in ""'))
            again.extendleft(reversed(raw[1:]))
            raw.clear()


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether what was read as one quoted cell is several rows, of which the first has a quote."""
    if len(lines) < 2 or width < 2:
        return False
    split = [line.strip("\n").split("\t") for line in lines if line.strip()]
    other = [cells[-1 if lines[0].startswith('"') else 0] for cells in split]
    alike = all(other) and len({cell.isdigit() for cell in other}) == 1
    return alike and all(len(cells) == width for cells in split)
