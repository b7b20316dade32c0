"""The table of further fields that `--metadata` names, with a row for each id."""

from dataclasses import replace
from pathlib import Path

from authclust.core.document import MetadataValue
from authclust.core.errors import AuthclustError
from authclust.reading import formats, limits
from authclust.reading.cleaning import clean_id, clean_metadata, field_name
from authclust.reading.decoding import opened
from authclust.reading.ids import id_text
from authclust.reading.names import file_name
from authclust.reading.source import Notes, ReadOptions, Source, cause
from authclust.reading.tables import columns
from authclust.reading.tables.table import Table
from authclust.reading.tables.values import converted_rows

_KEYS = ("id", "document", "document_id", "doc_id", "file", "filename", "file_name", "path")


class Sidecar:
    """The fields for each id, and a record of which rows matched a document."""

    def __init__(self, options: ReadOptions, notes: Notes) -> None:
        self.file = file_name(options.metadata) if options.metadata else None
        self._rows: dict[str, dict[str, MetadataValue]] = {}
        self._used: set[str] = set()
        if options.metadata:
            try:
                self._load(Path(options.metadata), options, notes)
            except Exception as error:
                raise AuthclustError(
                    f"Cannot use the metadata in {self.file}: {cause(error)}."
                ) from error

    def fields(self, *ids: str) -> dict[str, MetadataValue]:
        """The row for the first of `ids` that has one."""
        for name in map(clean_id, ids) if self._rows else ():
            if name in self._rows:
                self._used.add(name)
                return self._rows[name]
        return {}

    def unused(self) -> list[str]:
        names = [name for name in self._rows if name not in self._used]
        if not names:
            return []
        return [
            f"{self.file}: no document that was read has the id in {len(names):,} of its "
            f"{len(self._rows):,} rows, such as {names[0]!r}."
        ]

    def _load(self, path: Path, options: ReadOptions, notes: Notes) -> None:
        from authclust.reading.tables import delimited, records, workbook

        loaders = {
            ".json .jsonl .ndjson": records.tables,
            ".xlsx .xlsm": workbook.tables,
            ".xls .ods": workbook.other_tables,
        }
        file, options = file_name(path), replace(options, text_column=None)
        with opened(path) as stream:
            source = Source("", file, file, path.name, stream, options, notes)
            limits.require(source.size, limits.FILE_BYTES, "the file has {} bytes", "split it")
            if not source.size:
                raise AuthclustError("the file is empty")
            for table in loaders.get(formats.format_of(source).suffixes, delimited.tables)(source):
                if table.faults:
                    raise AuthclustError(": ".join(table.faults[0]))
                self._add(table, source)

    def _add(self, table: Table, source: Source) -> None:
        wanted = (field_name(source.options.id_column or "id"), *_KEYS)
        key = next((name for name in wanted if name in table.columns), None)
        if key is None:
            raise AuthclustError(f"it needs a column named id, and has {columns.listed(table)}")
        others = [name for name in table.columns if name != key]
        for place, cells in converted_rows(table, others, source.warn):
            name = clean_id(id_text(cells.pop(key, "")))
            fields = clean_metadata(cells)
            if not name:
                source.warn(f"{place} has no id and was not used")
            elif self._rows.setdefault(name, fields) != fields:
                raise AuthclustError(f"{place} gives {name!r} other values than an earlier row")
