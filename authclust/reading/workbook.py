"""Excel workbooks, with a document a row."""

import datetime
import re
import warnings
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from authclust.core.errors import AuthclustError
from authclust.reading import columns, grid, office, rows
from authclust.reading.source import Results, Source
from authclust.reading.table import Table


def read(source: Source) -> Results:
    """Beside a sheet of texts, a cover sheet or a sheet of totals is no fault."""
    sheets = tables(source)
    with_text = [table for table in sheets if _has_text(table, source)]
    for table in sheets:
        if with_text and not any(table is each for each in with_text):
            source.warn(f"{table.place} has no obvious text column and was not read")
    return rows.documents(source, with_text or sheets)


def tables(source: Source) -> list[Table]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        stream = office.package(source.data, ".xlsx")
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        grids = {sheet.title: cells for sheet in book.worksheets if (cells := _cells(sheet))}
    found = []
    for title, cells in grids.items():
        place = f"sheet {title!r}" if len(grids) > 1 else ""
        try:
            found.append(grid.table_of(cells, source.options, sheet=place))
        except AuthclustError as error:
            found.append(Table(place=place, faults=[(place, str(error))]))
    return found or [Table()]


def _cells(sheet: Any) -> grid.Grid:
    sheet.reset_dimensions()  # the stated size is often wrong
    filled = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        row = [_value(cell) for cell in cells]
        while row and not grid.is_filled(row[-1]):  # formatting can reach far beyond the data
            row.pop()
        if row:
            filled.append((number, row))
    width = max((len(row) for _, row in filled), default=0)
    for _, row in filled[: grid.HEADER_WITHIN]:  # a column needs no heading
        row += [None] * (width - len(row))
    return filled


def _value(cell: Any) -> Any:
    """The value as Excel shows it: 7 in the format `000` is `007`."""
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


def _has_text(table: Table, source: Source) -> bool:
    try:
        return bool(table.rows and columns.text_column(table, source.options.text_column))
    except AuthclustError:
        return False
