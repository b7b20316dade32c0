"""One e-mail as a document, and on request its attachments as further ones."""

import io
import re
from dataclasses import replace
from email.message import Message
from pathlib import PurePosixPath

from authclust.core.document import Document, Omission, Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import formats, former, senders
from authclust.reading.drafts import drafted
from authclust.reading.mail import automatic, body, digests, identity, mime
from authclust.reading.names import printable
from authclust.reading.ownwords import replies
from authclust.reading.source import Results, Source, cause

# git puts the author first in the body when somebody else sends their patch.
_PATCH_AUTHOR = re.compile(r"From: (.+ <[^<>\s]+@[^<>\s]+>)\n\n")


def documents(source: Source, message: Message, place: str = "", name: str = "") -> Results:
    """`place` is its place in a mailbox, where its id is its Message-ID unless `name` is given."""
    headers = mime.headers_of(message, source)
    metadata = senders.fields(headers)
    if not metadata and "content-type" not in headers:
        raise AuthclustError("it has no mail headers; if it is plain text, name it .txt")
    name = name or (identity.id_of(message, headers, source) if place else source.id)
    omitted: list[Omission] = []
    attachments: list[Message] = []
    text = "\n\n".join(body.texts(message, source, omitted, attachments))
    names = [_file_name(part, number, source) for number, part in enumerate(attachments, 1)]
    omitted += [Omission("attachment", each) for each in names]
    document = source.document(text, id=name, place=place, omitted=omitted, metadata=metadata)
    if source.options.verbatim:
        yield document
    elif posts := digests.posts(message, headers, text):
        former.supersede(source, name)
        yield from _posts(source, posts, place)
        return
    elif isinstance(typed := _typed(document, message, headers, source), str):
        former.supersede(source, name)
        yield source.skip(typed, place)
    else:
        stated = headers.get("from", "")
        if stated and typed.metadata.get("from_address") != senders.address(stated):
            former.note_sender(source, place, stated)
        yield drafted(typed, **senders.reply(headers))
    if source.options.attachments:
        holder = replace(source, id=name, path=source.at(place))
        for number, (file, part) in enumerate(zip(names, attachments, strict=True)):
            unique = f"{number + 1}/{file}" if file in names[:number] else file
            yield from _attached(holder, unique, part)


def _typed(
    mail: Document, message: Message, headers: senders.Headers, source: Source
) -> Document | str:
    """The mail with what a person typed as its text, or the reason why nobody did."""
    reason = automatic.reason(message, headers)
    if (note := automatic.note_in_invitation(message, mail.text, source)) is not None:
        if reason or not replies.own_words(note, [], source.options):
            return automatic.INVITATION
        wording = Omission(automatic.INVITATION, "" if note == mail.text.strip() else mail.text)
        return replace(mail, text=note, omitted=(*mail.omitted, wording))
    if reason or automatic.is_reaction(mail.text):
        return reason or automatic.REACTION
    if "[PATCH" in headers.get("subject", "") and (author := _PATCH_AUTHOR.match(mail.text)):
        writer = {"from": author[1], "from_address": senders.address(author[1])}
        return replace(mail, text=mail.text[author.end() :], metadata={**mail.metadata, **writer})
    return mail


def _posts(source: Source, posts: list[Message], place: str) -> Results:
    for number, post in enumerate(posts, 1):
        inner = f"{place}, post {number}".lstrip(", ")
        try:
            yield from documents(source, post, inner)
        except Exception as error:  # one damaged post must not stop the rest
            yield Refusal(source.at(inner), cause(error))


def _attached(holder: Source, name: str, part: Message) -> Results:
    """Anybody may have written an attachment, so it gets none of the mail's headers."""
    inner = part.get_payload()
    is_mail = isinstance(inner, list) and isinstance(inner[0], Message)
    data = inner[0].as_bytes() if is_mail else mime.bytes_of(part)  # type: ignore[index, union-attr]
    member = holder.member(name, io.BytesIO(data))
    if part.get_content_maintype() == "image" and part.get_content_disposition() != "attachment":
        yield member.skip("a picture inside a message")
        return
    for result in formats.read(member):
        if isinstance(result, Document):
            result = replace(result, metadata={"attached_to": holder.id, **result.metadata})
        yield result


def _file_name(part: Message, number: int, source: Source) -> str:
    if name := mime.header_text(part.get_filename() or "", part, source):
        return printable(PurePosixPath(name.replace("\\", "/").rpartition("/")[2]))
    suffix = ".eml" if part.get_content_maintype() == "message" else ""
    return f"{part.get_content_maintype()}-{number}{suffix}"
