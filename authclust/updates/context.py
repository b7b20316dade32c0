"""What a corpus already holds that bears on how incoming documents are read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

from authclust.core.document import Document, MetadataValue, Omission
from authclust.core.spool import Lazy
from authclust.graph.values import omitted_from
from authclust.graph.view import View
from authclust.reading import Reading
from authclust.reading.authors import Account, account_of
from authclust.reading.drafts import SHARED_REASONS
from authclust.reading.settling import Context
from authclust.text.language import SHORT, usual_language


def in_context(found: Reading, view: View) -> Reading:
    """The reading again, with the mails that it answers, known notices, messages and accounts."""
    if not (found.settle and view.index):
        return found
    answered = (
        view.read("store/mails_answered", message_ids=sorted(found.answered))
        if found.answered
        else ()
    )
    shared = view.read("store/omissions", reasons=list(SHARED_REASONS)) if found.has_drafts else ()
    has_authors = any("author" in each.metadata for each in found.documents)
    accounts = view.read("store/accounts")[0][0] if has_authors else ()
    if not (answered or shared or accounts or found.notes.chats):
        return found
    mails = _documents(view, [id_ for (id_,) in answered])
    return found.settle(
        Context(
            ids=view.index,
            mails={str(each.metadata["message_id"]): each for each in mails},
            shared=[Omission(*row) for row in shared],
            messages=_documents(view, _like_messages(found, view)),
            accounts=[Account(*row) for row in accounts],
        )
    )


def _like_messages(found: Reading, view: View) -> list[str]:
    """The stored messages that have the text of an incoming one, or its id, but not both."""
    origins = found.notes.origins
    incoming = {
        each.id: each.sha256
        for each in found.documents
        if each.source in origins and origins[each.source].may_repeat
    }
    texts = set(incoming.values())
    return [
        id_
        for id_, old in view.index.items()
        if old.date and incoming.get(id_) != old.sha256 and (id_ in incoming or old.sha256 in texts)
    ]


def _documents(view: View, ids: Sequence[str]) -> list[Document]:
    keys = ["text", "source", "omitted_reasons", "omitted_texts"]
    return [
        Document(
            each["id"],
            each["text"],
            metadata=each["metadata"],
            omitted=omitted_from(each["omitted_reasons"], each["omitted_texts"]),
            source=each["source"] or "",
        )
        for each in view.properties(ids, keys, metadata=True)
    ]


def usual_languages(
    documents: Iterable[Document], view: View | None
) -> Callable[[Document], str | None]:
    """For a short text, the language of its account's texts: the stored ones if they are longer."""
    written: dict[tuple[str, MetadataValue], list[Document]] = defaultdict(list)
    wanted = set()
    for document in documents:
        if account := account_of(document.metadata):
            written[account].append(document)
            if len(document.text) < SHORT and not document.language:
                wanted.add(account)
    usual, most = {}, {}
    for account in wanted:
        texts = Lazy(attrgetter("text"), written[account])
        usual[account] = usual_language(texts)
        most[account] = sum(len(text.split()) for text in texts)
    for field in {field for field, _ in wanted} if view and view.index else ():
        values = [value for name, value in wanted if name == field]
        rows = view.read("store/account_languages", field=field, values=values) if view else ()
        for value, language, words in sorted(rows, key=lambda row: row[1]):
            if words > most[field, value]:
                usual[field, value], most[field, value] = language, words

    def usual_of(document: Document) -> str | None:
        account = account_of(document.metadata) if len(document.text) < SHORT else None
        return usual.get(account) if account else None

    return usual_of
