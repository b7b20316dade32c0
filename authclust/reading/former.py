"""The ids that earlier releases gave to what is now read in another way.

A corpus keeps those ids, since verdicts refer to them. With what is noted here, an ingest finds a
message under its former id, and finds the stored documents that are documents no longer. A
migration could not do this, because it does not have the files.
"""

import email.utils
from collections.abc import Iterable, Mapping
from typing import Any

from authclust.core.document import Document, Refusal
from authclust.reading import senders
from authclust.reading.dates import MAIL_DATE, respelled
from authclust.reading.ids import content_id, id_text, is_identifying
from authclust.reading.source import Origin, Results, Source, text_sha256


def supersede(source: Source, former_id: str, raw: str | None = None) -> None:
    """Note that a document stored from this file under `former_id` is one no longer."""
    origin = Origin("", former_id, "" if raw is None else text_sha256(raw))
    source.notes.superseded.append((source.file, origin))


def noting_whole(source: Source, results: Results) -> Results:
    """A file that is now split into messages, or skipped, may be stored as one text."""
    is_read = is_whole = False
    for result in results:
        is_read = is_read or not isinstance(result, Refusal)
        is_whole = is_whole or (isinstance(result, Document) and result.id == source.id)
        yield result
    if is_read and not is_whole:
        supersede(source, source.id)


def supersede_record(source: Source, text: str, cells: Mapping[str, Any]) -> None:
    """The same for a JSON object that only encloses posts, and whose text was taken for one."""
    supersede(source, record_id(text, cells), text)


def note_sender(source: Source, place: str, stated: str) -> None:
    """Earlier releases took the From header at its word, even where it is not the writer's."""
    first_word = email.utils.parseaddr(stated)[1].lower()
    source.note(place, former_values=(stated, senders.address(stated), first_word))


def record_id(text: str, cells: Mapping[str, Any]) -> str:
    """The id that a JSON object had while it was read as the row of a table."""
    stated = next((cells[name] for name in ("id", "tweet_id") if cells.get(name) is not None), "")
    identity = (value for name, value in cells.items() if is_identifying(name) and value != "")
    return id_text(stated) or content_id(text, identity)


class RowIds:
    """The former ids of a table's rows. It must see the rows before their cells are converted.

    The first release named a row by the column `id` even where that repeats. It also left dates
    in unusual spellings as text, and hashed that text into the id.
    """

    def __init__(
        self, rows: Iterable[tuple[str, Mapping[str, Any]]], identifying: list[str]
    ) -> None:
        self._identifying = identifying
        self._spellings: dict[str, dict[str, str]] = {}
        for name in identifying:
            cells = {cell for _, row in rows if isinstance(cell := row.get(name), str)}
            if unusual := {cell for cell in cells if ":" in cell and _is_unusual(cell.strip())}:
                for place, row in rows:
                    if isinstance(cell := row.get(name), str) and cell in unusual:
                        self._spellings.setdefault(place, {})[name] = cell

    def of(self, place: str, text: str, cells: dict[str, Any], *, is_hashed: bool) -> str:
        """Empty if the row has always had the id that it has now."""
        if "id" in self._identifying and (stated := id_text(cells.get("id", ""))):
            return stated
        if is_hashed and place in self._spellings:
            return content_id(text, map((cells | self._spellings[place]).get, self._identifying))
        return ""


def _is_unusual(date: str) -> bool:
    return date != respelled(date) or bool(MAIL_DATE.search(date))
