"""One e-mail as a document, and on request its attachments as further ones."""

import email
import email.errors
import email.header
import email.utils
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.message import Message
from pathlib import PurePosixPath
from typing import Any

import webencodings

from authclust.core.document import Document, Omission
from authclust.core.errors import AuthclustError
from authclust.reading import decoding, formats, limits
from authclust.reading.cleaning import clean_text
from authclust.reading.ids import content_id
from authclust.reading.names import printable
from authclust.reading.ownwords import replies, signatures
from authclust.reading.source import Results, Source

_HEADERS = ("from", "to", "cc", "reply-to", "subject", "date", "message-id", "in-reply-to")
_ENCRYPTED = "the message is encrypted; save a decrypted copy"
_QUOTES = (
    "//blockquote | //*[contains(@class, 'yahoo_quoted') or contains(@class, 'protonmail_quote')"
    " or contains(@class, 'moz-forward-container') or contains(@class, 'zmail_extra')"
    " or @id = 'OLK_SRC_BODY_SECTION' or @name = 'quote' or @id = 'isForwardContent'"
    # Gmail's container also holds the answers that were typed between its block quotations.
    " or (contains(@class, 'gmail_quote') and not(.//blockquote))"
    " or contains(@class, 'gmail_attr')]"
)
# These hold only the earlier mail's headers, and its text follows them.
_QUOTE_STARTS = (
    "//*[contains(@id, 'divRplyFwdMsg') or @id = 'stopSpelling' or @id = 'zwchr'"
    " or @id = 'mail-editor-reference-message-container' or @class = 'OutlookMessageHeader']"
)


def parse(data: bytes) -> Message:
    """With the lenient policy, since the strict parsers fail on or rewrite malformed headers."""
    limits.require(len(data), limits.MESSAGE_BYTES, "the message has {} bytes", "split it")
    return email.message_from_bytes(data)


def documents(source: Source, message: Message, place: str = "") -> Results:
    """`place` is the message's place in a mailbox, where its id is its Message-ID."""
    metadata = _headers(message, source)
    if not metadata and "content-type" not in message:
        raise AuthclustError("it has no mail headers; if it is plain text, name it .txt")
    omitted: list[Omission] = []
    attachments: list[Message] = []
    body = "\n\n".join(_texts(message, source, omitted, attachments))
    text = replies.own_words(body, omitted, source.options, metadata.get("from", ""))
    names = [_file_name(part, number, source) for number, part in enumerate(attachments, 1)]
    omitted += [Omission("attachment", name) for name in names]
    name = ""
    if place and not (name := metadata.get("message_id", "").strip("<> ")):
        # The same in every export of the mailbox, whatever its name and order.
        name = content_id(
            _identifying_text(message, source), map(metadata.get, ("from", "date", "subject"))
        )
    document = source.document(text, id=name, place=place, omitted=omitted, metadata=metadata)
    yield document
    if source.options.attachments:
        holder = replace(source, id=document.id, path=source.at(place))
        for number, (name, part) in enumerate(zip(names, attachments, strict=True)):
            unique = f"{number + 1}/{name}" if name in names[:number] else name
            yield from _attached(holder, unique, part)


def _attached(holder: Source, name: str, part: Message) -> Results:
    """Anybody may have written an attachment, so it gets none of the mail's headers."""
    inner = part.get_payload()
    is_mail = isinstance(inner, list) and isinstance(inner[0], Message)
    data = inner[0].as_bytes() if is_mail else _bytes(part)  # type: ignore[index, union-attr]
    member = holder.member(name, io.BytesIO(data))
    if part.get_content_maintype() == "image" and part.get_content_disposition() != "attachment":
        yield member.skip("a picture inside a message")
        return
    for result in formats.read(member):
        if isinstance(result, Document):
            result = replace(result, metadata={"attached_to": holder.id, **result.metadata})
        yield result


def _file_name(part: Message, number: int, source: Source) -> str:
    if name := _header_text(part.get_filename() or "", part, source):
        return printable(PurePosixPath(name.replace("\\", "/").rpartition("/")[2]))
    suffix = ".eml" if part.get_content_maintype() == "message" else ""
    return f"{part.get_content_maintype()}-{number}{suffix}"


def _headers(message: Message, source: Source) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, raw in message.raw_items():
        if name.lower() in _HEADERS:
            fields.setdefault(name.lower().replace("-", "_"), _header_text(raw, message, source))
    if sender := fields.get("from"):
        # Mailman's archives write "ann at example.org (Ann Lee)".
        sender = re.sub(r"^(\S+) (?:at|en|à|bei) (\S+\.\w+)(?= \(|$)", r"\1@\2", sender)
        bracketed = re.search(r"<([^<>]+)>$", sender)  # as in Lee, Ann <a@b.org>
        fields["from_address"] = (
            bracketed[1] if bracketed else email.utils.parseaddr(sender)[1]
        ).lower()
    with suppress(KeyError, ValueError, OverflowError):
        fields["date"] = email.utils.parsedate_to_datetime(fields["date"])
    return fields


def _header_text(raw: str, message: Message, source: Source) -> str:
    if re.search("[\udc80-\udcff]", raw):  # bytes that the standard does not allow, yet are common
        raw = _decoded(raw.encode(errors="surrogateescape"), message.get_content_charset(), source)

    def decoded(words: re.Match[str]) -> str:
        try:
            parts = email.header.decode_header(words[0])
        except email.errors.HeaderParseError:
            return words[0]
        return "".join(
            _decoded(part, charset, source) if isinstance(part, bytes) else part
            for part, charset in parts
        )

    word = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
    return clean_text(re.sub(f"{word}(?: ?{word})*", decoded, " ".join(raw.split())))


def _decoded(data: bytes, charset: str | None, source: Source) -> str:
    """A label means what browsers take it for: gb2312 is GBK, and Latin-1 is Windows-1252."""
    stated = None if charset in (None, "us-ascii", "ascii", "utf-8") else charset
    if stated and (known := webencodings.lookup(stated)) and known.name != "replacement":
        stated = {"gbk": "gb18030"}.get(known.name, known.codec_info.name)
    if not (stated and decoding.is_encoding(stated)):
        stated = source.options.encoding
    encoding = decoding.detect(data, stated) or stated or "utf-8"
    return data.decode(encoding, "replace").lstrip("\ufeff")


def _bytes(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _content(part: Message, source: Source) -> str:
    return decoding.unix_lines(_decoded(_bytes(part), part.get_content_charset(), source))


def _texts(
    part: Message, source: Source, omitted: list[Omission], attachments: list[Message]
) -> Iterator[str]:
    """Every part of the body in order. Apple Mail starts a new one after each picture."""
    kind, subtype = part.get_content_type(), part.get_content_subtype()
    inner: Any = part.get_payload()
    if subtype == "encrypted":
        raise AuthclustError(_ENCRYPTED)
    if subtype in ("pkcs7-mime", "x-pkcs7-mime"):
        yield from _texts(_signed_content(part), source, omitted, attachments)
    elif kind == "multipart/alternative" and part.is_multipart():
        yield _best_alternative(inner, source, omitted, attachments)
    elif kind.startswith("multipart/") and part.is_multipart():
        for each in inner[:1] if subtype == "signed" else inner:
            yield from _texts(each, source, omitted, attachments)
    elif part.get_content_disposition() == "attachment" or (
        part.get_filename() and "from" not in part
    ):
        attachments.append(part)
    elif kind == "text/html":
        yield _from_html(_content(part, source), omitted, source)
    elif kind in ("text/plain", "text/enriched") or kind.startswith("multipart/"):
        text = _content(part, source)
        if text.lstrip().startswith("-----BEGIN PGP MESSAGE"):
            raise AuthclustError(_ENCRYPTED)
        is_flowed = str(part.get_param("format")).lower() == "flowed"
        yield _unflowed(text, part) if is_flowed else text
    else:
        attachments.append(part)


def _signed_content(part: Message) -> Message:
    """S/MIME can wrap a message that is signed but not encrypted. The signature is not checked."""
    from asn1crypto import cms

    try:
        wrapper = cms.ContentInfo.load(_bytes(part))
        if wrapper["content_type"].native == "signed_data":
            return parse(wrapper["content"]["encap_content_info"]["content"].native)
    except (ValueError, TypeError) as error:
        raise AuthclustError(_ENCRYPTED) from error
    raise AuthclustError(_ENCRYPTED)


def _best_alternative(
    parts: list[Message], source: Source, omitted: list[Omission], attachments: list[Message]
) -> str:
    """The first, which is plain text, unless it is a stock notice or a preview of the last."""
    versions = []
    for part in parts:
        left_out: list[Omission] = []
        if (text := "\n\n".join(_texts(part, source, left_out, attachments))).strip():
            versions.append((part.get_content_type() != "text/plain", text, left_out))
    if not versions:
        return ""
    versions.sort(key=lambda version: version[0])
    plain, rich = (
        set(
            re.findall(
                r"\w+", re.sub(r"https?://\S+", "", " ".join([text, *(o.text for o in rest)]))
            )
        )
        for _, text, rest in (versions[0], versions[-1])
    )
    _, text, left_out = versions[0 if 2 * len(plain & rich) >= len(rich) else -1]
    omitted += left_out
    return text


def _unflowed(text: str, part: Message) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if both are quoted alike."""
    deletes_space = str(part.get_param("delsp")).lower() == "yes"
    pieces = []
    lines = text.split("\n")
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        flows = line.endswith(" ") and line != "-- " and below not in ("", "-- ")
        flows = flows and not line.startswith(">") and not below.startswith(">")
        line = line.removeprefix(" ") if not line.startswith(" >") else line
        pieces.append((line[:-1] if deletes_space else line) if flows else line + "\n")
    return "".join(pieces)


def _from_html(page: str, omitted: list[Omission], source: Source) -> str:
    """Quotations are marked as in plain mail, so that one set of rules serves both."""
    from authclust.reading.ownwords import markup

    root = markup.parse(page)
    if source.options.verbatim:
        return markup.visible_text(root, None, omitted)
    for start in root.xpath(_QUOTE_STARTS)[:1]:
        title = start.makeelement("p")
        title.text = "-----Original Message-----"
        start.addprevious(title)
    for rule in root.iter("hr"):
        rule.text = "_" * 32
    return _marked_text(root, _QUOTES, omitted, keep_signatures=source.options.keep_signatures)


def _marked_text(root: Any, quotes: str, omitted: list[Omission], *, keep_signatures: bool) -> str:
    from authclust.reading.ownwords import markup

    def judge(element: Any) -> str | None:
        names = f"{element.get('class', '')} {element.get('id', '')}".lower()
        return signatures.SIGNATURE if "signature" in names and not keep_signatures else None

    for quote in root.xpath(quotes):
        text = markup.flat_text(quote)
        quote.clear(keep_tail=True)
        quote.tag, quote.text = "p", f"> {text}"
    return markup.visible_text(root, judge, omitted)


def _identifying_text(message: Message, source: Source) -> str:
    """What the id of a message with no Message-ID is hashed from. Stored ids depend on it."""
    from authclust.reading.ownwords import markup

    bodies = [p for p in message.walk() if p.get_content_disposition() != "attachment"]
    for kind in ("text/plain", "text/html"):
        part = next((each for each in bodies if each.get_content_type() == kind), None)
        if part is None or not (text := _content(part, source)).strip():
            continue
        if kind == "text/html":
            quotes = "//blockquote | //div[contains(@class, 'yahoo_quoted')]"
            keep = source.options.keep_signatures
            return _marked_text(markup.parse(text), quotes, [], keep_signatures=keep)
        deletes_space = str(part.get_param("delsp")).lower() == "yes"
        return re.sub(r"(?<!\n--) \n(?![>\n]) ?", "", text) if deletes_space else text
    return ""
