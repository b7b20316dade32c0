"""The one shape that CSV, spreadsheets and JSON are brought to."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Row(NamedTuple):
    place: str
    cells: dict[str, Any]
    """The cells that are filled, by the column's field name."""


@dataclass
class Table:
    place: str = ""
    """The sheet, in a workbook that has several."""
    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    faults: list[tuple[str, str]] = field(default_factory=list)
    """The place and cause of each row that could not be read."""
    typed: bool = True
    """Whether a string is meant as one even when it spells a number, as in JSON."""
