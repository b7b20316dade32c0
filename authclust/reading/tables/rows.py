"""A table's rows as documents."""

from collections.abc import Iterable
from typing import Any

from authclust.core.document import Omission, Refusal
from authclust.core.errors import AuthclustError
from authclust.reading.dates import is_plainly_spelled
from authclust.reading.ids import content_id, id_text, is_identifying
from authclust.reading.ownwords import posts
from authclust.reading.source import Origin, Results, Source, text_sha256
from authclust.reading.tables import columns
from authclust.reading.tables.table import Table, is_known
from authclust.reading.tables.values import convert_columns

_CLEANED = "quotations and markup were taken out of some texts; --verbatim keeps them"


def documents(source: Source, tables: Iterable[Table]) -> Results:
    for table in tables:
        for place, cause in table.faults:
            yield Refusal(source.at(place), cause)
        try:
            if table.rows:
                yield from _documents(source, table)
            elif not table.faults:
                raise AuthclustError("the table has no rows")
        except AuthclustError as error:
            yield Refusal(source.at(table.place) or "the rows", str(error))


def _documents(source: Source, table: Table) -> Results:
    """Empties the table as it goes, so that a row and its document are not both held."""
    options = source.options
    text_column = columns.text_column(table, options.text_column)
    id_column = columns.id_column(table, options.id_column)
    if not options.text_column and not is_known(text_column, ()):
        source.warn(f"the text was taken from the column {text_column}; see --text-column")
    others = [name for name in table.columns if name not in (text_column, id_column)]
    id_repeats = not options.id_column and "id" in others and any("id" in c for _, c in table.rows)
    if id_repeats:
        source.warn("the column id repeats, so it is kept as a field and does not name the rows")
    identifying = [name for name in others if is_identifying(name) or (name == "id" and id_repeats)]
    spellings = _unusual_spellings(table, identifying)
    convert_columns(table, others, source.warn)
    repost_fields = posts.repost_fields(others)
    label = "/".join(filter(None, (source.id, table.place)))
    table.rows.reverse()
    while table.rows:
        place, cells = table.rows.pop()
        raw = cells.pop(text_column, "")
        stated = cells.pop(id_column, "") if id_column else ""
        if isinstance(raw, list):
            raw = _rich_text(raw)
        if isinstance(raw, list | dict) or isinstance(stated, list | dict):
            yield Refusal(source.at(place), "the text or id is a list or an object, not a string")
            continue
        if not isinstance(raw, str):
            yield Refusal(source.at(place), f"the column {text_column} holds {raw}, not a text")
            continue
        # The id is hashed from the text as the file has it, so cleaning never changes an id.
        name = id_text(stated) or content_id(raw, map(cells.get, identifying))
        former = id_text(cells.get("id", "")) if id_repeats else ""
        if not (former or id_text(stated)) and place in spellings:
            former = content_id(raw, map((cells | spellings[place]).get, identifying))
        if not options.verbatim and posts.is_repost(raw, cells, repost_fields):
            source.supersede(former or name, raw)
            yield source.skip("repost", place)
            continue
        omitted: list[Omission] = []
        text = raw if options.verbatim else posts.own_words(raw, omitted)
        if text != raw:
            source.warn(_CLEANED)
        origin = Origin(
            table=label if id_text(stated) else "",
            former_id=former,
            raw_sha256=text_sha256(raw) if text != raw else "",
        )
        yield source.document(
            text, id=name, place=place, omitted=omitted, metadata=cells, origin=origin
        )


def _rich_text(parts: list[Any]) -> Any:
    """A text with links or bold words may be a list of strings and objects that have a text."""
    texts: list[Any] = [part.get("text") if isinstance(part, dict) else part for part in parts]
    is_rich = texts != parts and all(isinstance(text, str) for text in texts)
    return "".join(texts) if is_rich else parts


def _unusual_spellings(table: Table, names: list[str]) -> dict[str, dict[str, str]]:
    """For each row's place, the cells that version 0.1 would not have read as dates."""
    found: dict[str, dict[str, str]] = {}
    for name in names:
        cells = {cell for _, row in table.rows if isinstance(cell := row.get(name), str)}
        if unusual := {
            cell for cell in cells if ":" in cell and not is_plainly_spelled(cell.strip())
        }:
            for place, row in table.rows:
                if isinstance(cell := row.get(name), str) and cell in unusual:
                    found.setdefault(place, {})[name] = cell
    return found
