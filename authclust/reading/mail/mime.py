"""The headers and parts of a MIME message as text."""

import email
import email.errors
import email.header
import re
from contextlib import suppress
from email.message import Message
from functools import lru_cache

import webencodings

from authclust.reading import decoding, limits
from authclust.reading.cleaning import clean_text
from authclust.reading.source import Source

_HEADER = re.compile(r"([!-9;-~]+):[ \t]*(.*(?:\n[ \t].*)*)\n")
_HAS_PARTS = re.compile(r"(?i)\s*(?:multipart|message)/")
_CHARSET = re.compile(r"(?i);\s*charset\s*=\s*\"?([^\s\";]+)")
_UTF_7 = re.compile(rb"\+[A-Za-z\d+/]{3}")
_ENCODED_WORDS = re.compile(r"{0}(?: ?{0})*".format(r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="))


def parse(data: bytes) -> Message:
    """With the lenient policy, since the strict parsers fail on or rewrite malformed headers.

    The standard parser looks at every line, so a message of one part is spared it.
    """
    limits.require(len(data), limits.MESSAGE_BYTES, "the message has {} bytes", "split it")
    end = re.search(rb"\n\r?\n", data)
    head = data[: end.start() + 1 if end else 0].decode("ascii", "surrogateescape")
    parts = _HEADER.split(head.replace("\r\n", "\n"))
    message = Message()
    for name, value in zip(parts[1::3], parts[2::3], strict=True):
        message.set_raw(name, value)
    if not end or any(parts[::3]) or _HAS_PARTS.match(str(message.get("content-type", ""))):
        return email.message_from_bytes(data)
    message.set_payload(data[end.end() :].decode("ascii", "surrogateescape"))
    return message


def headers_of(message: Message, source: Source) -> dict[str, str]:
    """The first value of each header, by its name in lower case."""
    raw = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    return {name: header_text(str(value), message, source) for name, value in raw.items()}


def header_text(raw: str, message: Message, source: Source) -> str:
    # Bytes that the standard does not allow, yet are common.
    if not raw.isascii() and re.search("[\udc80-\udcff]", raw):
        raw = decoded(raw.encode(errors="surrogateescape"), _charset(message), source)
    text = " ".join(raw.split())
    if "=?" not in text:
        return text

    def from_words(words: re.Match[str]) -> str:
        try:
            parts = email.header.decode_header(words[0])
        except email.errors.HeaderParseError:
            return words[0]
        return "".join(
            decoded(part, charset, source) if isinstance(part, bytes) else part
            for part, charset in parts
        )

    return clean_text(_ENCODED_WORDS.sub(from_words, text))


def decoded(data: bytes, charset: str | None, source: Source) -> str:
    """Mail often states a wrong charset, so the label only narrows what is detected.

    Detection costs more than all the rest of reading a mail, so plain UTF-8 is spared it.
    """
    stated = _encoding(charset) or source.options.encoding
    is_shifted = b"\x1b" in data or b"\0" in data or b"~{" in data or _UTF_7.search(data)
    if (charset == "utf-8" or data.isascii()) and not is_shifted and stated != "utf-7":
        with suppress(UnicodeError):
            return data.decode().lstrip("\ufeff")
    encoding = decoding.detect(data, stated) or stated or "utf-8"
    return data.decode(encoding, "replace").lstrip("\ufeff")


@lru_cache(maxsize=256)
def _encoding(label: str | None) -> str | None:
    """A label means what browsers take it for: gb2312 is GBK, and Latin-1 is Windows-1252."""
    if not label or label in ("us-ascii", "ascii", "utf-8"):
        return None
    if (known := webencodings.lookup(label)) and known.name != "replacement":
        label = str({"gbk": "gb18030"}.get(known.name, known.codec_info.name))
    return label if decoding.is_encoding(label) else None


def _charset(part: Message) -> str | None:
    found = _CHARSET.search(str(part.get("content-type", "")))
    return found[1].lower() if found else None


def bytes_of(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def text_of(part: Message, source: Source) -> str:
    return decoding.unix_lines(decoded(bytes_of(part), _charset(part), source))
