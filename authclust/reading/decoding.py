"""Bytes to text, for documents and for the small files that come with them."""

import json
import stat
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from authclust.core.errors import AuthclustError
from authclust.reading import limits
from authclust.reading.names import printable

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_JSON = json.JSONDecoder(strict=False)


def load(path: Path, limit: int) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise AuthclustError("it is not a regular file")
        limits.require(status.st_size, limit, "the file has {} bytes", "split it")
        data = path.read_bytes()
    except OSError as error:
        raise AuthclustError(f"the file cannot be opened ({error.strerror})") from error
    if not data:
        raise AuthclustError("the file is empty")
    return data


def decode(
    data: bytes, *, encoding: str | None = None, warn: Callable[[str], None] | None = None
) -> str:
    """The text, with no byte-order mark. `encoding` is for bytes that are not in Unicode."""
    import chardet

    found = chardet.detect(
        # Set off from the start, or "BMW…" is taken for a bitmap and "MZ…" for a program.
        b"\n\n" + data if data[:2].isalpha() else data,
        max_bytes=len(data) + 2,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.ALL if encoding else chardet.EncodingEra.MODERN_WEB,
        include_encodings=[*_UNICODE, encoding] if encoding else None,
        no_match_encoding=encoding or "cp1252",
    )
    if found["encoding"] is None:
        raise AuthclustError("it is a binary file, not text")
    try:
        text = data.decode(found["encoding"])
    except UnicodeError as error:
        raise AuthclustError(
            f"it is not valid {found['encoding']} text; name its encoding with --encoding"
        ) from error
    if warn and not encoding and not text.isascii() and found["encoding"][:3].lower() != "utf":
        warn(f"not in Unicode, and read as {found['encoding']}; if that is wrong, give --encoding")
    return text.lstrip("\ufeff")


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


def read_text(path: Path) -> str:
    """A text file's content, however it was saved."""
    try:
        return unix_lines(decode(load(path, limits.FILE_BYTES)))
    except AuthclustError as error:
        raise _unreadable(path, error) from error


def read_json(path: Path) -> Any:
    """A JSON file's value, however it was saved."""
    text = read_text(path)
    try:
        return parse_json(text)
    except AuthclustError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, cause: AuthclustError) -> AuthclustError:
    return AuthclustError(f"Cannot read {printable(path)}: {cause}.")
