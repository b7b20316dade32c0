"""What can be settled only once every input is read, and is settled again beside a corpus."""

import posixpath
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from authclust.core.document import Document, Omission, Refusal
from authclust.reading import authors
from authclust.reading.authors import Account
from authclust.reading.chats.repeats import repeats
from authclust.reading.cleaning import clean_metadata
from authclust.reading.source import Notes, Origin, Skipped

_NO_ORIGIN = Origin()


@dataclass(frozen=True, kw_only=True)
class Context:
    """What a corpus holds that bears on the documents that were read."""

    ids: Container[str] = ()
    mails: Mapping[str, Document] = field(default_factory=dict)
    """The mails that are answered, by their Message-ID."""
    shared: Collection[Omission] = ()
    """What was left out of its documents for one of `drafts.SHARED_REASONS`."""
    messages: Sequence[Document] = ()
    """The chat messages that have the id or the text of one that was read."""
    accounts: Collection[Account] = ()


def settled(
    documents: list[Document], notes: Notes, context: Context
) -> tuple[list[Document], list[Refusal], list[Skipped]]:
    documents, refused = _with_listed_fields(documents, notes)
    if not notes.chats:
        return documents, refused, []
    origins = [notes.origins.get(each.source, _NO_ORIGIN) for each in documents]
    documents = _with_numbers_apart(documents, origins, context)
    documents = _with_namesakes_apart(documents, origins, context)
    messages = [each for each, origin in zip(documents, origins, strict=True) if origin.may_repeat]
    again = repeats(messages, context.messages, context.ids)
    skipped = [Skipped(f"{source} (the same message as {id_})") for source, id_ in again.items()]
    return [each for each in documents if each.source not in again], refused, skipped


def _with_listed_fields(
    documents: list[Document], notes: Notes
) -> tuple[list[Document], list[Refusal]]:
    """A text file gets the fields of the row that names it, in a load file of the same volume."""
    if not notes.listed:
        return documents, []
    documents, used = list(documents), set()
    for at, document in enumerate(documents):
        rows = notes.listed.get(posixpath.basename(document.source).lower(), ())
        near = [row for row in rows if document.source.startswith(row.volume)]
        if row := max(
            near,
            key=lambda row: len(posixpath.commonprefix([row.source, document.source])),
            default=None,
        ):
            used.add(row.source)
            documents[at] = replace(
                document, metadata={**clean_metadata(row.fields), **document.metadata}
            )
    return documents, [
        Refusal(
            row.source,
            f"no text was read from its file {row.name}; ingest the folder that holds both",
        )
        for rows in notes.listed.values()
        for row in rows
        if row.source not in used
    ]


def _with_numbers_apart(
    documents: list[Document], origins: list[Origin], context: Context
) -> list[Document]:
    """Where two messages have one number, the later to be stored gets its time after it."""
    holders = {each.id: each for each in context.messages}
    documents = list(documents)
    for at, (document, origin) in enumerate(zip(documents, origins, strict=True)):
        if origin.spare_suffix:
            spare, holder = document.id + origin.spare_suffix, holders.get(document.id, document)
            is_another = holder.text != document.text and holder.metadata.get(
                "date"
            ) != document.metadata.get("date")
            if is_another or spare in context.ids:
                documents[at] = replace(document, id=spare)
            holders.setdefault(documents[at].id, document)
    return documents


def _with_namesakes_apart(
    documents: list[Document], origins: list[Origin], context: Context
) -> list[Document]:
    """A name that the user gave with `--metadata` stays as it is."""
    accounts = [
        origin.account
        if origin.account and origin.account.name == each.metadata.get("author")
        else None
        for each, origin in zip(documents, origins, strict=True)
    ]
    names = authors.qualified_names(set(filter(None, accounts)), context.accounts)
    return [
        replace(each, metadata={**each.metadata, "author": names[account]})
        if account in names
        else each
        for each, account in zip(documents, accounts, strict=True)
    ]
