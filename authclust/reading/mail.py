"""E-mail: one message in a file, or many in an mbox."""

import codecs
import email
import email.policy
import email.utils
import re
from contextlib import suppress
from email.message import EmailMessage
from typing import Any

from authclust.core.document import Document, MetadataValue, Omission, Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import formats, replies
from authclust.reading.cleaning import clean_text
from authclust.reading.decoding import decode, is_encoding, unix_lines
from authclust.reading.rows import content_id
from authclust.reading.source import Results, Source

# The mailbox module would also split at a sentence that starts with "From" and was not escaped.
_SEPARATOR = re.compile(rb"^From \S+ .{0,99}\d\d:\d\d.{0,99}\n(?=[\w-]+:)", re.MULTILINE)
_HEADERS = ("from", "to", "cc", "reply-to", "subject", "date", "message-id", "in-reply-to")
_QUOTES = "//blockquote | //div[contains(@class, 'yahoo_quoted')]"


def read(source: Source) -> Results:
    data = source.data.removeprefix(codecs.BOM_UTF8)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = source.text().encode()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    messages = [each for each in _SEPARATOR.split(data.lstrip()) if each.strip()]
    is_mailbox = _SEPARATOR.match(data.lstrip()) and not source.file.lower().endswith(".eml")
    if not is_mailbox:
        yield _document(source, data.lstrip(), "")
        return
    for number, message in enumerate(messages, 1):
        place = f"message {number}"
        try:
            yield _document(source, re.sub(rb"(?m)^>(>*From )", rb"\1", message), place)
        except Exception as error:  # one damaged message must not stop the rest
            yield Refusal(source.at(place), formats.cause(error))


def _document(source: Source, data: bytes, place: str) -> Document:
    message = email.message_from_bytes(data, policy=email.policy.default)
    metadata = _headers(message, source)
    if not metadata and "content-type" not in message:
        raise AuthclustError("it has no mail headers; if it is plain text, name it .txt")
    omitted: list[Omission] = []
    body = _body(message, source, omitted)
    text = replies.own_words(body, omitted, keep_signatures=source.options.keep_signatures)
    omitted += [Omission("attachment", n) for part in message.walk() if (n := part.get_filename())]
    name = ""
    if place:  # the same in every export of the mailbox, whatever its name and order
        name = str(metadata.get("message_id", "")).strip("<> ")
        name = name or content_id(body, map(metadata.get, ("from", "date", "subject")))
    return source.document(text, id=name, place=place, omitted=omitted, metadata=metadata)


def _headers(message: EmailMessage, source: Source) -> dict[str, MetadataValue]:
    """Read as free text: the strict parsers fail on, or rewrite, addresses that are malformed."""
    fields: dict[str, MetadataValue] = {}
    for name, raw in message.raw_items():
        if name.lower() in _HEADERS:
            if not raw.isascii():
                data = raw.encode(errors="surrogateescape")
                raw = decode(data, encoding=_charset(message, source))
            value = email.policy.default.header_factory("subject", " ".join(raw.split()))
            fields.setdefault(name.lower().replace("-", "_"), clean_text(str(value)))
    if "from" in fields:
        fields["from_address"] = email.utils.parseaddr(str(fields["from"]))[1].lower()
        if address := re.search(r"<([^<>]+)>$", str(fields["from"])):  # as in Lee, Ann <a@b.org>
            fields["from_address"] = address[1].lower()
    with suppress(KeyError, ValueError, OverflowError):
        fields["date"] = email.utils.parsedate_to_datetime(str(fields["date"]))
    return fields


def _charset(part: EmailMessage, source: Source) -> str | None:
    stated = part.get_content_charset() or ""
    if stated in ("", "us-ascii", "ascii", "utf-8") or not is_encoding(stated):
        return source.options.encoding
    return "cp1252" if stated in ("iso-8859-1", "latin1") else stated  # as mail programs read it


def _body(message: EmailMessage, source: Source, omitted: list[Omission]) -> str:
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise AuthclustError("the message is encrypted; save a decrypted copy")
    for kind in ("plain", "html"):
        part = message.get_body((kind,))
        data = part.get_payload(decode=True) if part is not None else None
        if not isinstance(part, EmailMessage) or not isinstance(data, bytes) or not data.strip():
            continue
        text = unix_lines(decode(data, encoding=_charset(part, source)))
        if kind == "html":
            return _from_html(text, omitted, source.options.keep_signatures)
        if text.lstrip().startswith("-----BEGIN PGP MESSAGE"):
            raise AuthclustError("the message is encrypted; save a decrypted copy")
        if str(part.get_param("format")).lower() == "flowed":
            joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?<!\n--) \n(?![>\n]) ?", joint, text)
        return text
    return ""


def _from_html(markup: str, omitted: list[Omission], keep_signatures: bool) -> str:
    from authclust.reading import html

    def judge(element: Any) -> str | None:
        names = f"{element.get('class', '')} {element.get('id', '')}"
        return "signature" if "signature" in names.lower() and not keep_signatures else None

    root = html.parse(markup)
    for quote in root.xpath(_QUOTES):  # marked as in plain mail, so that one set of rules serves
        text = html.flat_text(quote)
        quote.clear(keep_tail=True)
        quote.tag, quote.text = "p", f"> {text}"
    return html.visible_text(root, judge, omitted)
