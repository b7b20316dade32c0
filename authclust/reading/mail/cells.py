"""A table's cell that holds an e-mail: its source, the text that a program showed, or its body."""

import re
from collections.abc import Collection
from dataclasses import replace

from authclust.core.document import Document, Omission
from authclust.reading import senders, shown
from authclust.reading.drafts import drafted
from authclust.reading.ownwords import introductions, posts
from authclust.reading.source import Results, Source

_COLUMNS = tuple(
    re.compile(rf"(?:e?mail_?|metadata_|extracted_)?(?:{names})(?:_(?:name|address|email))?")
    for names in ("from|sender", "to|recipients?|to_recipients|receiver", "subject")
)
_LABEL = re.compile(r"\s*(?:From \S+ |[^\W\d][\w -]{0,30}[:：]|-{3})")
_SOURCE = re.compile(r"(?im)^(?:message-id|received|mime-version|content-type|return-path):")
_HTML_QUOTE = re.compile("gmail_quote|divRplyFwdMsg|yahoo_quoted|type=.cite")
_RUN_ON_TITLE = re.compile(r" (-{3,} ?\w[^-]{5,80}-{3,}) ")


def is_mail_table(columns: Collection[str]) -> bool:
    return all(any(map(names.fullmatch, columns)) for names in _COLUMNS)


def documents(source: Source, row: Document, place: str, *, is_mail: bool) -> Results | None:
    """None if the row's text is no mail. `is_mail` says that the table's columns are a mail's."""
    text = row.text
    if "\n" in text and _LABEL.match(text):
        text = text.lstrip().replace("\r\n", "\n")
        if _SOURCE.search(head := text.partition("\n\n")[0]) and re.search("(?im)^from:", head):
            return _from_source(source, replace(row, text=text), place)
        if mail := shown.as_mail(replace(row, text=text)):
            return iter([mail])
    omitted: list[Omission] = []
    if "</" in text and (_HTML_QUOTE.search(text) or (is_mail and posts.is_html(text))):
        from authclust.reading.ownwords import htmlmail, markup

        text, is_mail = htmlmail.text_of(markup.parse(text), omitted, verbatim=False), True
    elif "---" in text and "\n" not in text:  # the export has taken out the line breaks
        text = _RUN_ON_TITLE.sub(r"\n\1\n", text, count=1)
    if not (is_mail or introductions.quotes_mail(text)):
        return None
    headers = {name.replace("_", "-"): str(value) for name, value in row.metadata.items()}
    row = replace(row, text=text.replace("\r\n", "\n"), omitted=tuple(omitted))
    return iter([drafted(row, **senders.reply(headers))])


def _from_source(source: Source, row: Document, place: str) -> Results:
    from authclust.reading.mail import message, mime

    mail = mime.parse(row.text.encode(errors="replace"))
    for result in message.documents(source, mail, place, row.id):
        if isinstance(result, Document) and result.id == row.id:
            result = replace(result, metadata={**result.metadata, **row.metadata})
        yield result
