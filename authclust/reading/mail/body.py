"""The text of a mail's body, from the parts that make it up."""

import re
from collections.abc import Iterator
from email.message import Message
from typing import Any

from authclust.core.document import Omission
from authclust.core.errors import AuthclustError
from authclust.reading.mail import mime
from authclust.reading.source import Source, missing_extra

_FIRST_PART = re.compile(r"\s*(?:.*(?:MIME|format|readable).*\n\s*){0,4}--(\S.{3,69})\nContent-")
_ENCRYPTED = "the message is encrypted; save a decrypted copy"


def texts(
    part: Message, source: Source, omitted: list[Omission], attachments: list[Message]
) -> Iterator[str]:
    """Every part of the body in order. Apple Mail starts a new one after each picture."""
    kind, stated = part.get_content_type(), str(part.get("content-type", "")).lower()
    subtype = kind.partition("/")[2]
    inner: Any = part.get_payload() if part.is_multipart() else None
    if subtype == "encrypted":
        raise AuthclustError(_ENCRYPTED)
    if subtype in ("pkcs7-mime", "x-pkcs7-mime"):
        yield from texts(_signed_content(part), source, omitted, attachments)
    elif kind == "multipart/alternative" and part.is_multipart():
        yield _best_alternative(inner, source, omitted, attachments)
    elif kind.startswith("multipart/") and part.is_multipart():
        for each in inner[:1] if subtype == "signed" else inner:
            yield from texts(each, source, omitted, attachments)
    elif part.get_content_disposition() == "attachment" or (
        "from" not in part and part.get_filename()
    ):
        attachments.append(part)
    elif kind == "text/html":
        yield _from_html(mime.text_of(part, source), omitted, source)
    elif kind in ("text/plain", "text/enriched") or kind.startswith("multipart/"):
        text = mime.text_of(part, source)
        if text[:999].lstrip().startswith("-----BEGIN PGP MESSAGE"):
            raise AuthclustError(_ENCRYPTED)
        if parts := _parts_in(text, part):
            yield from texts(parts, source, omitted, attachments)
            return
        is_flowed = "flowed" in stated and str(part.get_param("format")).lower() == "flowed"
        yield _unflowed(text, part) if is_flowed else text
    else:
        attachments.append(part)


def _parts_in(text: str, part: Message) -> Message | None:
    """An archive that drops the header with a mail's boundary leaves its parts as one text."""
    found = "\nContent-" in text[:600] and "from" in part and _FIRST_PART.match(text)
    if not found or text.count(f"--{found[1]}") < 2:
        return None
    kinds = re.findall(rf"(?i)--{re.escape(found[1])}\ncontent-type: *([\w/]+)", text)
    kind = (
        "alternative"
        if [each.lower() for each in kinds] == ["text/plain", "text/html"]
        else "mixed"
    )
    head = f'Content-Type: multipart/{kind}; boundary="{found[1]}"\n\n'
    return mime.parse((head + text).encode(errors="replace"))


def _signed_content(part: Message) -> Message:
    """S/MIME can wrap a message that is signed but not encrypted. The signature is not checked."""
    if part.get_param("smime-type", "signed-data") != "signed-data":
        raise AuthclustError(_ENCRYPTED)
    try:
        from asn1crypto import cms
    except ImportError:
        raise missing_extra("smime", "mail that is wrapped in an S/MIME signature") from None
    try:
        wrapper = cms.ContentInfo.load(mime.bytes_of(part))
        if wrapper["content_type"].native == "signed_data":
            return mime.parse(wrapper["content"]["encap_content_info"]["content"].native)
    except (ValueError, TypeError) as error:
        raise AuthclustError(_ENCRYPTED) from error
    raise AuthclustError(_ENCRYPTED)


def _best_alternative(
    parts: list[Message], source: Source, omitted: list[Omission], attachments: list[Message]
) -> str:
    """The first, which is plain text, unless it is a stock notice or a preview of the last."""
    versions = []
    for part in parts:
        if part.get_content_type() == "text/calendar":
            continue
        left_out: list[Omission] = []
        if (text := "\n\n".join(texts(part, source, left_out, attachments))).strip():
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
    from authclust.reading.ownwords import htmlmail, markup

    return htmlmail.text_of(markup.parse(page), omitted, verbatim=source.options.verbatim)
