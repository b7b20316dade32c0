"""Text files, which are kept as they are, but for what Project Gutenberg puts around a book."""

import re

from authclust.core.document import Omission
from authclust.reading.prose import whole
from authclust.reading.source import Results, Source

_EBOOK = r"(?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
_START = re.compile(
    rf"^ *(?:\*{{3}} ?START OF {_EBOOK}[^*]{{0,300}}\*{{3}}|\*END\*? ?THE SMALL PRINT.*)",
    re.M | re.I,
)
_END = re.compile(rf"^ *(?:\*{{3}} ?)?END OF {_EBOOK}", re.MULTILINE | re.IGNORECASE)
_CREDITS = re.compile(
    r"\s*(?:(?:This )?e-?(?:text|book) (?:was )?)?(?:produced|prepared|transcribed) (?:by|from) "
    r"(?:.+\n)+",
    re.IGNORECASE,
)
_FIELD = re.compile(r"^(Title|Author): (.+)", re.MULTILINE)


def read(source: Source) -> Results:
    omitted: list[Omission] = []
    text = source.text()
    if not source.options.verbatim:
        text = without_licence(text, omitted)
    fields = dict(_FIELD.findall(omitted[0].text)) if omitted else {}
    metadata = {"title": fields.get("Title"), "file_author": fields.get("Author")} if fields else {}
    yield whole.document(source, text, omitted, metadata, is_plain=not omitted)


def without_licence(text: str, omitted: list[Omission]) -> str:
    """What lies between Project Gutenberg's start and end lines, in a text that has them."""
    if "***" not in text and "*END" not in text:
        return text
    if start := _START.search(text, 0, 50_000):
        credits_ = _CREDITS.match(text, start.end())
        cut = (credits_ or start).end()
        omitted.append(Omission("Project Gutenberg's header", text[:cut].strip()))
        text = text[cut:].lstrip("\n")
    if end := _END.search(text):
        omitted.append(Omission("Project Gutenberg's licence", text[end.start() :].strip()))
        text = text[: end.start()].rstrip()
    return text
