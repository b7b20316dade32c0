"""Bytes to text, for documents and for the small files that come with them."""

import codecs
import json
import re
import stat
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import IO, Any

from authclust.core.errors import AuthclustError
from authclust.reading import limits
from authclust.reading.names import StrPath, printable

BINARY = "it is a binary file, not text"
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_JSON = json.JSONDecoder(strict=False)
_BLOCK = 1 << 16
_SAMPLE = 1 << 20


def opened(path: Path) -> IO[bytes]:
    """A regular file, open for reading. Opening a pipe would wait for ever."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise AuthclustError("it is not a regular file")
        return path.open("rb")
    except OSError as error:
        raise AuthclustError(f"the file cannot be opened ({error.strerror})") from error


def load(path: Path) -> bytes:
    with opened(path) as stream:
        limits.require(path.stat().st_size, limits.FILE_BYTES, "the file has {} bytes", "split it")
        if data := stream.read():
            return data
    raise AuthclustError("the file is empty")


def sample(stream: IO[bytes]) -> bytes:
    """The start of a file, and the later blocks that are not ASCII, which say most about it."""
    found = b""
    while len(found) < _SAMPLE and (block := stream.read(_BLOCK) + stream.readline(_SAMPLE)):
        if not found or not block.isascii() or b"\0" in block:
            found += block
    return found


def detect(data: bytes, encoding: str | None = None) -> str | None:
    """The encoding of `data`, or None if it is binary. `encoding` is for what is not Unicode."""
    import chardet

    found = chardet.detect(
        # Set off from the start, or "BMW…" is taken for a bitmap and "MZ…" for a program.
        b"\n\n" + data if data[:2].isalpha() else data,
        max_bytes=len(data) + 2,
        prefer_superset=True,
        include_encodings=[*_UNICODE, encoding] if encoding else None,
        no_match_encoding=encoding or "cp1252",
    )["encoding"]
    # chardet names the superset even of plain ASCII.
    return "utf-8" if found and found.lower() == "windows-1252" and data.isascii() else found


def decode(data: bytes, *, encoding: str | None = None) -> str:
    if found := detect(data, encoding):
        return decode_as(found, data)
    raise AuthclustError(BINARY)


def decode_as(encoding: str, data: bytes) -> str:
    """The text, without a byte-order mark or a last character that was cut in two."""
    try:
        return codecs.getincrementaldecoder(encoding)().decode(data).lstrip("\ufeff")
    except UnicodeError as error:
        raise AuthclustError(
            f"it is not valid {encoding} text; name its encoding with --encoding"
        ) from error


def lines(encoding: str, stream: IO[bytes]) -> Iterator[str]:
    """A stream's lines, each ending in a line feed."""
    rest = ""
    blocks = iter(lambda: stream.read(max(_BLOCK, len(rest))), b"")
    for number, text in enumerate(codecs.iterdecode(blocks, encoding, "replace")):
        text = rest + (text if number else text.lstrip("\ufeff")).replace("\0", "")
        whole = text.rstrip("\r")  # the line feed may be in the next block
        *complete, rest = unix_lines(whole).split("\n")
        rest += text[len(whole) :]
        limits.require(
            len(rest), limits.JSON_CHARACTERS, "a line has over {} characters", "split it"
        )
        for line in complete:
            yield line + "\n"
    if rest := rest.rstrip("\r\x1a"):
        yield rest + "\n"


def without_assignment(text: str) -> str:
    """The X archive writes its JSON as a script: `window.YTD.tweets.part0 = […]`."""
    found = re.match(r"\s*window\.[\w.]+\s*=", text)
    return text[found.end() :].rstrip("; \n") if found else text


@cache
def is_encoding(name: str) -> bool:
    import chardet

    try:
        chardet.detect(b"text", include_encodings=[name], no_match_encoding=name)
    except ValueError:
        return False
    return True


def unix_lines(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def parse_json(text: str) -> Any:
    objects = text.count("{") + text.count("[") if len(text) > limits.JSON_OBJECTS else 0
    limits.require(objects, limits.JSON_OBJECTS, "its JSON has {} objects and lists", "split it")
    try:
        return _JSON.decode(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise AuthclustError(
            f"it is not valid JSON ({error.msg}: {line}column {error.colno})"
        ) from error
    except (RecursionError, ValueError) as error:
        raise AuthclustError(
            f"its JSON is nested more than {limits.NESTING} deep, or has an endless number"
        ) from error


def read_text(path: StrPath) -> str:
    """A text file's content, however it was saved."""
    try:
        return unix_lines(decode(load(Path(path))))
    except AuthclustError as error:
        raise _unreadable(path, error) from error


def read_json(path: StrPath) -> Any:
    """A JSON file's value, however it was saved."""
    text = read_text(path)
    try:
        return parse_json(text)
    except AuthclustError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: StrPath, cause: AuthclustError) -> AuthclustError:
    return AuthclustError(f"Cannot read {printable(Path(path))}: {cause}.")
