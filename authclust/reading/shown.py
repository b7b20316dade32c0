"""A mail as a mail program shows it, which was then printed, saved or put in a table's cell."""

from dataclasses import replace

from authclust.core.document import Document, Omission
from authclust.reading import senders
from authclust.reading.drafts import Draft, drafted
from authclust.reading.ownwords import introductions

_KEPT = ("from", "to", "cc", "subject", "date", "message-id", "in-reply-to", "references")


def as_mail(document: Document) -> Draft | None:
    """The document as a mail, if it opens with a mail's headers, in any language."""
    if not (printed := introductions.printed_headers(document.text)):
        return None
    block, values, body = printed
    headers = {name: values[name] for name in _KEPT if values.get(name)}
    stated = {name: value for name, value in document.metadata.items() if value}
    document = replace(
        document,
        text=body,
        metadata=senders.fields(headers) | stated,
        omitted=(*document.omitted, Omission("mail headers", block.strip())),
    )
    return drafted(document, **senders.reply(headers))
