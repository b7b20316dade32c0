"""Mails and printed pages, whose own words can be told only beside the others that were read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from authclust.core.document import Document, Omission
from authclust.reading.ownwords import recurring, replies, signatures
from authclust.reading.ownwords.threads import Answered
from authclust.reading.source import ReadOptions

MARGIN = "header or footer of several files"
SHARED_REASONS = (recurring.REASON, MARGIN)
_LONGEST_SIGNATURE = 500


@dataclass(frozen=True, kw_only=True)
class Draft(Document):
    """A document whose text is still the whole body."""

    is_mail: bool = False
    is_reply: bool = False
    answers: str = ""
    """The Message-ID of the mail that it answers, with its angle brackets."""
    margins: tuple[str, ...] = ()
    """The lines that stand where a page's header or footer would."""


def drafted(document: Document, **fields: Any) -> Draft:
    return Draft(**(vars(document) | fields))


def finished(
    drafts: Sequence[Draft],
    options: ReadOptions,
    stored: Mapping[str, Document] | None = None,
    known: Iterable[Omission] = (),
) -> Iterator[Document]:
    """A document for each draft.

    `stored` has the corpus's mails by their Message-ID, and `known` what was left out of its
    documents because it recurs.
    """
    mails = dict(stored or {}) | {str(each.metadata.get("message_id")): each for each in drafts}
    known = list(known)
    printed = {each.text: each.margins for each in drafts if each.margins}  # copies count once
    files = Counter(line for lines in printed.values() for line in lines)
    margins = {line for line, count in files.items() if count >= recurring.SENDERS}
    margins |= {part.text for part in known if part.reason == MARGIN}

    def cleaned(draft: Draft, boilerplate: frozenset[str] = frozenset()) -> Document:
        parent = mails.get(draft.answers)
        answered = _answered(draft, parent) if parent and parent is not draft else None
        document = _cleaned(draft, options, answered, boilerplate, margins)
        if answered and answered.same_sender and not document.text:  # it was only sent again
            return _cleaned(draft, options, None, boilerplate, margins)
        return document

    documents = list(map(cleaned, drafts))
    boilerplate = recurring.Boilerplate(
        ((_sender(each), each.text) for each in documents if _sender(each)),
        (part.text for part in known if part.reason == recurring.REASON),
    )
    for draft, document in zip(drafts, documents, strict=True):
        lines = boilerplate.lines_in(document.text) if draft.is_mail else None
        yield cleaned(draft, lines) if lines else document


def _sender(mail: Document) -> str:
    return str(mail.metadata.get("from_address") or mail.metadata.get("from") or "")


def _answered(draft: Draft, parent: Document) -> Answered:
    """A stored mail has all its lines too, though no longer in their order."""
    left_out = () if isinstance(parent, Draft) else (part.text for part in parent.omitted)
    body = "\n\n".join([parent.text, *left_out])
    return Answered(body, same_sender=_sender(draft) == _sender(parent))


def _cleaned(
    draft: Draft,
    options: ReadOptions,
    answered: Answered | None,
    boilerplate: frozenset[str],
    margins: set[str],
) -> Document:
    text, omitted, metadata = draft.text, list(draft.omitted), draft.metadata
    for line in filter(margins.__contains__, draft.margins):
        rest = re.sub(rf"(?m)^{re.escape(line)}$\n*", "", text).strip()
        if rest and rest != text:
            text = rest
            omitted.append(Omission(MARGIN, line))
    if draft.is_mail:
        text = replies.own_words(
            text,
            omitted,
            options,
            str(metadata.get("from") or ""),
            is_reply=draft.is_reply,
            answered=answered,
            boilerplate=boilerplate,
        )
        cut = "\n".join([part.text for part in omitted if part.reason == signatures.SIGNATURE])
        if signature := cut.lstrip("-_= \n")[:_LONGEST_SIGNATURE]:
            metadata = {"signature": signature, **metadata}
    return Document(
        draft.id,
        text,
        language=draft.language,
        genre=draft.genre,
        metadata=metadata,
        omitted=tuple([part for part in omitted if part.text.strip()]),
        file=draft.file,
        source=draft.source,
        source_sha256=draft.source_sha256,
    )
