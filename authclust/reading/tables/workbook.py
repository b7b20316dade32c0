"""Workbooks, with a document a row.

openpyxl reads .xlsx, since it gives a cell's number format and so keeps the id `007`. calamine
reads the formats that openpyxl does not.
"""

import datetime
import re
import warnings
from collections.abc import Iterable
from typing import Any

from authclust.core.errors import AuthclustError
from authclust.reading import formats, limits
from authclust.reading.package import Package
from authclust.reading.source import Results, Source
from authclust.reading.tables import columns, rows
from authclust.reading.tables.table import HEADER_WITHIN, Grid, Table, is_filled, table_of


def read(source: Source) -> Results:
    return _documents(source, tables(source))


def read_other(source: Source) -> Results:
    return _documents(source, other_tables(source))


def _documents(source: Source, sheets: list[Table]) -> Results:
    """Beside a sheet of texts, a cover sheet or a sheet of totals is no fault."""
    with_text = [table for table in sheets if _has_text(table, source)]
    for table in sheets:
        if with_text and not any(table is each for each in with_text):
            source.warn(f"{table.place} has no obvious text column and was not read")
    return rows.documents(source, with_text or sheets)


def tables(source: Source) -> list[Table]:
    import openpyxl

    Package(source)  # which checks the unpacked size
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(source.open(), read_only=True, data_only=True)
        grids = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the stated size is often wrong
            grids[sheet.title] = _grid(map(_value, row) for row in sheet.iter_rows())
    return _tables(grids, source)


def other_tables(source: Source) -> list[Table]:
    from python_calamine import CalamineWorkbook, PasswordError

    if source.head.startswith(formats.ZIP):
        _check_extent(Package(source).xml("content.xml"))
    try:
        book = CalamineWorkbook.from_filelike(source.open())
    except PasswordError as error:
        raise AuthclustError("it is encrypted; save a copy with no password") from error
    grids = {
        title: _grid(map(_whole, row) for row in book.get_sheet_by_name(title).iter_rows())
        for title in book.sheet_names
    }
    return _tables(grids, source)


def _check_extent(content: Any) -> None:
    """calamine makes room for every cell up to the last filled one, and aborts if it cannot."""
    cells = 0
    for sheet in content.iter("table"):
        row_number = height = width = 0
        for row in sheet.iter("table-row"):
            row_number, column = row_number + int(row.get("number-rows-repeated", 1)), 0
            for cell in row:
                column += int(cell.get("number-columns-repeated", 1))
                if len(cell) or cell.get("value-type") or cell.get("formula"):
                    height, width = row_number, max(width, column)
        cells += height * width
    limits.require(cells, limits.SHEET_CELLS, "its sheets span {} cells", "save it as .csv")


def _tables(grids: dict[str, Grid], source: Source) -> list[Table]:
    grids = {title: cells for title, cells in grids.items() if cells}
    found = []
    for title, cells in grids.items():
        place = f"sheet {title!r}" if len(grids) > 1 else ""
        try:
            found.append(table_of(cells, source.options, sheet=place))
        except AuthclustError as error:
            found.append(Table(place=place, faults=[(place, str(error))]))
    return found or [Table()]


def _grid(sheet: Iterable[Iterable[Any]]) -> Grid:
    filled: list[tuple[int, Any]] = []
    for number, cells in enumerate(sheet, 1):
        row = list(cells)
        while row and not is_filled(row[-1]):  # formatting can reach far beyond the data
            row.pop()
        if row:
            filled.append((number, row))
    width = max((len(row) for _, row in filled), default=0)
    for _, row in filled[:HEADER_WITHIN]:  # a column needs no heading
        row += [None] * (width - len(row))
    return filled


def _value(cell: Any) -> Any:
    """The value as Excel shows it: 7 in the format `000` is `007`."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "e":
        return None
    if isinstance(value, str):
        return unescape(value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value if "h" in cell.number_format.lower() else value.date()
    return value


def _whole(value: Any) -> Any:
    """These formats store every number as a fraction."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _has_text(table: Table, source: Source) -> bool:
    try:
        return bool(table.rows and columns.text_column(table, source.options.text_column))
    except AuthclustError:
        return False
