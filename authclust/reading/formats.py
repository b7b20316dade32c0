"""Which reader a file gets. Each format's library is imported only when that format is met."""

import re
from collections.abc import Callable
from importlib import import_module

from authclust.core.errors import AuthclustError
from authclust.reading import limits
from authclust.reading.source import Results, Source

_SUFFIXES = {
    "plain": ".txt .text",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "word": ".docx",
    "mail": ".eml .mbox .mbx",
    "delimited": ".csv .tsv .tab",
    "workbook": ".xlsx .xlsm",
    "records": ".json .jsonl .ndjson",
}
_MODULES = {suffix: module for module, names in _SUFFIXES.items() for suffix in names.split()}
TABLES = ("delimited", "workbook", "records")

# Some of these would pass for text, and their markup for style.
_REMEDIES = {
    "save it as .docx": ".doc .rtf .odt .pages .wpd .docm",
    "save it as .xlsx or .csv": ".xls .ods .numbers",
    "export the mail as .eml or mbox": ".msg .pst .ost .emlx",
    "unpack it first": ".zip .gz .tgz .xz .bz2 .7z .rar .tar",
    "save its text as .txt": ".xml .svg .tex .ps .eps .epub .mht .mhtml .pptx .css .js .vcf .ics",
}
_UNREAD = {suffix: remedy for remedy, names in _REMEDIES.items() for suffix in names.split()}

_MAIL = re.compile(rb"From \S+ .*\d\d:\d\d.*\n[\w-]+:|(?:Return-Path|Received|Delivered-To): ")
_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)\b", re.IGNORECASE)


def size_limit(suffix: str) -> int:
    one_text = _MODULES.get(suffix.lower()) in ("plain", "markdown", "html")
    return limits.ONE_TEXT_FILE_BYTES if one_text else limits.FILE_BYTES


def format_of(suffix: str, data: bytes) -> str:
    """The name of the module that reads the file. Its first bytes overrule a wrong name."""
    suffix, start = suffix.lower(), data[:1000]
    if start.startswith(b"%PDF-"):
        return "pdf"
    if start.startswith(b"{\\rtf"):
        suffix = ".rtf"
    if suffix in _UNREAD:
        raise AuthclustError(f"{suffix} files are not read; {_UNREAD[suffix]}")
    module = _MODULES.get(suffix, "plain")
    if module == "plain" and _MAIL.match(start):
        return "mail"
    return "html" if module == "plain" and _HTML.match(start) else module


def reader(suffix: str, data: bytes) -> Callable[[Source], Results]:
    read: Callable[[Source], Results] = import_module(
        f"authclust.reading.{format_of(suffix, data)}"
    ).read
    return read


def cause(error: Exception) -> str:
    """Why a file or message could not be read, as part of a sentence."""
    if isinstance(error, AuthclustError):
        return str(error)
    if isinstance(error, RecursionError):
        return f"its parts are nested more than {limits.NESTING} deep"
    return f"it is damaged, or not what its name says ({type(error).__name__}: {str(error)!a:.200})"
