"""The one shape that CSV, workbooks and JSON are brought to, and how a grid's header is found."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from authclust.core.errors import AuthclustError
from authclust.core.spool import Spool
from authclust.reading.cleaning import field_name, field_names
from authclust.reading.source import ReadOptions

TEXT_NAME = re.compile(
    r"(?:\w+_)?(?:text|body|content)|contents|message|post|comment|review|tweet|selftext"
    r"|tekst|texte|texto|testo|κείμενο|текст"
)


class Row(NamedTuple):
    place: str
    cells: dict[str, Any]
    """The cells that are filled, by the column's field name."""


@dataclass
class Table:
    place: str = ""
    """The sheet, in a workbook that has several."""
    columns: list[str] = field(default_factory=list)
    rows: Spool[Row] = field(default_factory=Spool)
    faults: list[tuple[str, str]] = field(default_factory=list)
    """The place and cause of each row that could not be read."""
    typed: bool = True
    """Whether a string is meant as one even when it spells a number, as in JSON."""
    dropped: set[str] = field(default_factory=set)
    """The columns that do not become fields."""


GridRow = tuple[int, Sequence[Any]]
"""A row's number, as a spreadsheet shows it, and its cells."""
Grid = list[GridRow]

HEADER_WITHIN = 50
_LONGEST_HEADING = 200


def is_filled(cell: Any) -> bool:
    return cell is not None and cell != "" and not (isinstance(cell, str) and cell.isspace())


def table_of(grid: Iterable[GridRow], options: ReadOptions, *, sheet: str = "") -> Table:
    """The table in a grid."""
    rest = (row for row in grid if any(map(is_filled, row[1])))
    table, top = Table(place=sheet, typed=False), list(islice(rest, HEADER_WITHIN))
    if not top:
        return table
    start = _header_position(top, options)
    header = top[start][1]
    names = field_names(tuple(str(cell).strip() if is_filled(cell) else "" for cell in header))
    used: set[str] = set()
    for number, cells in chain(top[start + 1 :], rest):
        place = f"{sheet}, row {number}" if sheet else f"row {number}"
        if any(map(is_filled, cells[len(names) :])):
            cause = f"it has {len(cells)} cells and the header has {len(names)}"
            table.faults.append((place, f"{cause}; put quotes around a text with a separator"))
        elif cells != header:  # exports that were joined end to end repeat it
            filled = {n: cell for n, cell in zip(names, cells, strict=False) if is_filled(cell)}
            table.rows.add(Row(place, filled))
            used.update(filled)
    table.columns = [n for n, cell in zip(names, header, strict=True) if n in used or cell]
    return table


def known_headings(cells: Sequence[Any], options: ReadOptions) -> int:
    chosen = (options.text_column, options.id_column)
    return sum(isinstance(cell, str) and is_known(cell, chosen) for cell in cells)


def _header_position(grid: Grid, options: ReadOptions) -> int:
    """The first row that is about as full as the others, or an earlier one with known headings."""
    widths = [sum(map(is_filled, cells)) for _, cells in grid]
    usual = max(Counter(widths).items(), key=lambda item: (item[0] * item[1], item[0]))[0]
    full = next(at for at, width in enumerate(widths) if width >= usual)
    known = [
        at
        for at, (_, cells) in enumerate(grid)
        if known_headings(cells, options) and widths[at] >= min(usual, 2) and _can_head(cells)
    ]
    # A later row is the header only if it says so more clearly than a cell of data could by chance.
    for at in known:
        if at <= full or widths[at] >= max(widths) > widths[full] or usual <= 2:
            return at
    if not _can_head(grid[full][1]):
        raise AuthclustError("the table has no header; add a first row that names the columns")
    return full


def _can_head(cells: Sequence[Any]) -> bool:
    """Headings are short and name things. A survey's may be questions, but not sentences."""
    headings = [str(cell).strip() for cell in cells if is_filled(cell)]
    return not headings[0].isdigit() and all(
        len(heading) <= _LONGEST_HEADING and (len(heading.split()) < 7 or "?" in heading)
        for heading in headings
    )


@lru_cache(maxsize=1024)
def is_known(heading: str, chosen: tuple[str | None, ...]) -> bool:
    """Whether a cell reads like the heading of the text or id column."""
    if len(heading) > 200:
        return False
    name = field_name(heading)
    if name and name in [field_name(each) for each in chosen if each]:
        return True
    return name == "id" or (
        len(name) < 25 and not re.search(r"[,;|\t]", heading) and bool(TEXT_NAME.fullmatch(name))
    )
