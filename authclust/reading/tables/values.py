"""What a table's cells mean. A value that could mean two things stays text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from authclust.reading.dates import dates_in
from authclust.reading.tables.table import Row, Table

_NAMES_SOMETHING = re.compile(
    r"(?:^|_)(?:id|author|user|username|account|handle|name|phone|zip|postcode|code|version|ip)$"
)
_NAMES_A_DATE = re.compile(r"(?:^|_)(?:date|posted|created|published|sent)(?:_at|_on)?$")
_MISSING = re.compile(r"n/?a|nan|null|none|-?inf|-|#[a-z/0]+[!?]?", re.IGNORECASE)
_CODE = re.compile(r"0[0-9]+|\+[0-9 ]+|[0-9]{16,}")


def _notation(point: str, groups: str) -> re.Pattern[str]:
    whole = f"0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}}){{1,4}}"
    return re.compile(f"(-?(?:{whole}))(?:[{point}]([0-9]+)([eE][+-][0-9][0-9])?)?")


_NOTATIONS = (_notation(".", ", '"), _notation(",", ". '"))


def converted_rows(
    table: Table, names: Iterable[str], warn: Callable[[str], None]
) -> Iterator[Row]:
    """A column is judged whole, so one `007` keeps the `123` below it text."""
    texts: dict[str, set[str]] = {name: set() for name in names}
    for row in table.rows:
        for name, cell in row.cells.items():
            if isinstance(cell, str) and name in texts:
                texts[name].add(cell.strip())
    meanings = {
        name: (not table.typed and _numbers(name, cells, warn)) or dates_in(name, cells, warn)
        for name, cells in texts.items()
    }
    del texts
    for row in table.rows:
        for name, cell in row.cells.items():
            if isinstance(cell, str) and (meaning := meanings.get(name)):
                row.cells[name] = meaning.get(cell.strip(), cell)
        yield row


def _numbers(name: str, cells: set[str], warn: Callable[[str], None]) -> dict[str, object]:
    if _NAMES_SOMETHING.search(name) or any(map(_CODE.fullmatch, cells)):
        return {}
    if all(cell.lower() in ("true", "false") for cell in cells):
        return {cell: cell.lower() == "true" for cell in cells}
    missing: dict[str, object] = dict.fromkeys(filter(_MISSING.fullmatch, cells))
    readings = [_read_as(notation, cells) for notation in _NOTATIONS]
    numbers = max(readings, key=len)
    if 2 * len(numbers) <= len(cells) - len(missing):
        return {}
    if len(readings[0]) == len(readings[1]) and readings[0] != readings[1]:
        unsure = min(cell for cell in numbers if readings[0].get(cell) != readings[1].get(cell))
        warn(
            f"the mark in {unsure!r} could set off thousands or decimals, so the column {name} "
            "stays text"
        )
        return {}
    if _NAMES_A_DATE.search(name) and all(20_000 < number < 60_000 for number in numbers.values()):
        warn(f"the column {name} seems to hold Excel's day numbers; write dates as YYYY-MM-DD")
    return missing | numbers


def _read_as(notation: re.Pattern[str], cells: set[str]) -> dict[str, int | float]:
    numbers: dict[str, int | float] = {}
    for cell in cells:
        if len(cell) < 40 and (found := notation.fullmatch(unicodedata.normalize("NFKC", cell))):
            whole = re.sub(r"[^-0-9]", "", found[1])
            numbers[cell] = float(f"{whole}.{found[2]}{found[3] or ''}") if found[2] else int(whole)
    return numbers
