"""A table's rows as documents."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from authclust.core.document import Document, Omission, Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import authors, former
from authclust.reading.chats import discord
from authclust.reading.chats.message import SYSTEM
from authclust.reading.ids import content_id, id_text, is_identifying
from authclust.reading.mail import cells as mail_cells
from authclust.reading.ownwords import posts
from authclust.reading.source import Results, Source, cause, text_sha256
from authclust.reading.tables import columns
from authclust.reading.tables.table import Table, is_known
from authclust.reading.tables.values import converted_rows

_CLEANED = "quotations and markup were taken out of some texts; --verbatim keeps them"


def documents(source: Source, tables: Iterable[Table]) -> Results:
    for table in tables:
        for place, fault in table.faults:
            yield Refusal(source.at(place), fault)
        try:
            if table.rows:
                yield from _documents(source, table)
            elif not table.faults:
                raise AuthclustError("the table has no rows")
        except AuthclustError as error:
            yield Refusal(source.at(table.place) or "the rows", str(error))


def _documents(source: Source, table: Table) -> Results:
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
    former_ids = former.RowIds(table.rows, identifying)
    repost_fields = posts.repost_fields(others)
    author_fields = list(filter(authors.is_author_field, others))
    is_mail = mail_cells.is_mail_table(others)
    label = "/".join(filter(None, (source.id, table.place)))
    for place, cells in converted_rows(table, others, source.warn):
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
        former_id = former_ids.of(place, raw, cells, is_hashed=not id_text(stated))
        reason = "repost" if posts.is_repost(raw, cells, repost_fields) else None
        if not options.verbatim and (reason or discord.is_notice(raw, table.columns)):
            former.supersede(source, former_id or name, raw)
            yield source.skip(reason or SYSTEM, place)
            continue
        source.note(place, former_values=authors.drop_placeholders(cells, author_fields))
        if table.dropped:
            cells = {name: cell for name, cell in cells.items() if name not in table.dropped}
        row = source.document(raw, id=name, place=place, metadata=cells)
        results = iter([row]) if options.verbatim else _cleaned(source, row, place, is_mail=is_mail)
        for result in results:
            if isinstance(result, Document) and result.id == name:
                if result is not row:
                    source.warn(_CLEANED)
                source.note(
                    place,
                    table=label if id_text(stated) else "",
                    former_id=former_id,
                    raw_sha256="" if result is row else text_sha256(raw),
                )
            yield result


def _cleaned(source: Source, row: Document, place: str, *, is_mail: bool) -> Results:
    """The row itself, if there is nothing to take out of its text."""
    try:
        if mail := mail_cells.documents(source, row, place, is_mail=is_mail):
            yield from mail
            return
        omitted: list[Omission] = []
        text = posts.own_words(row.text, omitted)
    except Exception as error:  # one damaged row must not stop the rest
        yield Refusal(row.source, cause(error))
        return
    left_out = tuple(part for part in omitted if part.text.strip())
    yield row if text == row.text else replace(row, text=text, omitted=left_out)


def _rich_text(parts: list[Any]) -> Any:
    """A text with links or bold words may be a list of strings and objects that have a text."""
    texts: list[Any] = [part.get("text") if isinstance(part, dict) else part for part in parts]
    is_rich = texts != parts and all(isinstance(text, str) for text in texts)
    return "".join(texts) if is_rich else parts
