"""Records and lists of records that show as tables in a notebook, and become data frames."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, TypeVar

from authclust.core.formatting import first_few, safe
from authclust.core.frames import Library, frame_of

Item = TypeVar("Item")

_MOST_ROWS, _MOST_CHARACTERS, _MOST_ITEMS = 60, 300, 12


class Record:
    """The base of a dataclass that a notebook shows as a table of its fields."""

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th>{_text(name)}</th><td style="text-align: left">{_html(value)}</td></tr>'
            for name, value in _fields(self).items()
            if not (isinstance(value, tuple) and not value)
        )
        return f"<table>{rows}</table>"


class Records(list[Item]):
    """A list of records, or of clusters, that a notebook shows as a table."""

    def to_frame(self, library: Library = "pandas") -> Any:
        """A data frame with a row for each item and a column for each field.

        Each metadata field gets its own column. A list of clusters gets a row for each member,
        with the columns `cluster`, `size` and `id`.

        Args:
            library: `pandas`, `polars` or `pyarrow`. It must be installed.

        Example:
            corpus.links(top=100).to_frame().query("score > 0.9")
        """
        return frame_of(columns_of(self._rows()), library)

    def _rows(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        for item in self:
            if isinstance(item, list):
                rows += [{"cluster": item[0], "size": len(item), "id": id_} for id_ in item]
            else:
                rows.append(_fields(item))
        return rows

    def _repr_html_(self) -> str:
        return html_table(self._rows())


def columns_of(rows: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def html_table(rows: Sequence[Mapping[str, Any]], notes: Iterable[str] = ()) -> str:
    """The first rows as a table, and the notes under it. Every value is escaped."""
    columns = columns_of(rows[:_MOST_ROWS])
    head = "".join(f"<th>{_text(name)}</th>" for name in columns)
    body = "".join(
        "<tr>" + "".join(f"<td>{_html(cell)}</td>" for cell in cells) + "</tr>"
        for cells in zip(*columns.values(), strict=True)
    )
    if not 0 < len(rows) <= _MOST_ROWS:
        shown = f"These are the first {_MOST_ROWS} of {len(rows):,} rows."
        notes = [shown if rows else "There are no rows.", *notes]
    paragraphs = "".join(f"<p>{escape(safe(note))}</p>" for note in notes)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{paragraphs}"


def _fields(record: Any) -> dict[str, Any]:
    """A metadata field that has the name of one of the record's own gets the prefix `meta_`."""
    own = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    metadata = own.pop("metadata", {})
    return own | {f"meta_{key}" if key in own else key: value for key, value in metadata.items()}


def _html(value: Any) -> str:
    if dataclasses.is_dataclass(value):
        return html_table([_fields(value)])
    if isinstance(value, Mapping):
        value = [f"{key}: {item}" for key, item in value.items()]
    if not isinstance(value, tuple | list):
        return _text(value)
    if value and dataclasses.is_dataclass(value[0]):
        return html_table([_fields(item) for item in value])
    return first_few([*map(_html, value[:_MOST_ITEMS])], _MOST_ITEMS, len(value))


def _text(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        # A probability is never rounded up to certainty.
        return (
            f"{value:,.0f}"
            if abs(value) >= 1000
            else f"{0.999 if 0.999 < value < 1 else value:.3g}"
        )
    text = safe(value)
    return escape(text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…")
