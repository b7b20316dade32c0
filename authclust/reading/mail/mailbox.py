"""A file of mail: one message, or an mbox, which is read a message at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from authclust.core.document import Refusal
from authclust.reading import limits
from authclust.reading.mail import message, mime
from authclust.reading.source import Results, Source, cause

# The mailbox module would also split at a sentence that starts with "From" and was not escaped.
_SEPARATOR = re.compile(rb"From (?:.{0,400}\d.{0,99}|\S* ?\r?)\n")
_USUAL_SEPARATOR = re.compile(rb"From .{0,300}\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{5,20}\d:\d\d")
_ANY_HEADER = re.compile(rb"[\w-]+:|>From ")
_MAIL_HEADER = re.compile(rb"(?i)(?:x-[\w-]+|[\w-]*(?:from|path|received|-id|-to|version|date)):")
_MAILDIR = re.compile(r"(?:^|/)(?:cur|new)/\d+\.[^/]+$")
_LONGEST_LINE = _BLOCK = 1 << 20
_ESCAPED = re.compile(rb"\n>(>*From )")
_ESCAPED_SEPARATORS = re.compile(rb"(?:>From .*\n)*")


def read(source: Source) -> Results:
    stream = _stream(source)
    lines = iter(lambda: stream.readline(_LONGEST_LINE), b"")
    first = next((line for line in lines if line.strip()), b"").removeprefix(codecs.BOM_UTF8)
    if source.suffix == ".emlx" and first.strip().isdigit():  # Apple Mail states the length
        yield from message.documents(source, mime.parse(stream.read(min(int(first), source.size))))
    elif not _SEPARATOR.match(first) or source.suffix == ".eml":
        limits.require(source.size, limits.MESSAGE_BYTES, "the message has {} bytes", "split it")
        # A Maildir renames a file whenever it is read or flagged, so the name cannot be its id.
        place = "message 1" if _MAILDIR.search(source.name) else ""
        if place:
            source.note(place, former_id=source.id)
        yield from message.documents(source, mime.parse(first.lstrip() + stream.read()), place)
    else:
        for number, data in enumerate(_messages(stream), 1):
            place = f"message {number}"
            try:
                yield from message.documents(source, mime.parse(data), place)
            except Exception as error:  # one damaged message must not stop the rest
                yield Refusal(source.at(place), cause(error))


def _stream(source: Source) -> IO[bytes]:
    """Mail is bytes with line feeds, unless an editor has saved it again."""
    is_utf16 = source.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\n" in source.head and not is_utf16:
        return source.open()
    limits.require(source.size, limits.MESSAGE_BYTES, "the file has {} bytes", "split it")
    data = source.text().encode() if is_utf16 else source.open().read()
    return io.BytesIO(data if b"\n" in data else data.replace(b"\r", b"\n"))


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    """Each message after the first separator. One that is too large is cut just past the limit."""
    data = bytearray()
    rest = b"\n"  # what is not yet searched, from the line feed before it
    while True:
        block = stream.read(_BLOCK)
        rest += block
        # A separator is judged with the line below it, so the end waits for the next block.
        end = len(rest) - 1024 if block else len(rest)
        start = at = 0
        while 0 <= (at := rest.find(b"\nFrom ", at)) < end:
            at += 1
            # "From 9:00 to 12:00" above "Place: Room 4" is no separator.
            header = _ANY_HEADER if _USUAL_SEPARATOR.match(rest, at) else _MAIL_HEADER
            if (line := _SEPARATOR.match(rest, at)) and header.match(rest, line.end()):
                yield from _unescaped(data + rest[start:at])
                data.clear()
                start = at = line.end() - 1
        end = max(start, end)
        if len(data) <= limits.MESSAGE_BYTES:
            data += rest[start:end]
        rest = rest[end:]
        if not block:
            yield from _unescaped(data)
            return


def _unescaped(lines: bytearray) -> Iterator[bytes]:
    """The message in these lines, which follow a line feed, unless they are empty."""
    data = bytes(lines)
    if b">From " in data:
        data = _ESCAPED.sub(rb"\n\1", b"\n" + _ESCAPED_SEPARATORS.sub(b"", data[1:], count=1))
    if not data.isspace() and data:
        yield data[1:]
