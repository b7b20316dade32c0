"""Word's format before 2007, through office-oxide.

That library drops deleted and hidden text without a record, so those are looked up in the file's
own tables, as [MS-DOC] describes them.
"""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import office_oxide
import olefile

from authclust.core.document import Omission
from authclust.core.errors import AuthclustError
from authclust.reading import formats
from authclust.reading.prose import whole
from authclust.reading.prose.word import PARAGRAPH, paragraphs
from authclust.reading.source import Results, Source

_REASONS = {0x0800: "deleted text", 0x083C: "hidden text"}  # sprmCFRMarkDel and sprmCFVanish
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_WORD_97, _PAGE = 0xC1, 512


def read(source: Source) -> Results:
    if not source.head.startswith(formats.COMPOUND_FILE):
        raise AuthclustError("it is damaged, or not a Word file; open it and save it as .docx")
    data = source.open().read()
    tree = office_oxide.Document.from_bytes(data, "doc").to_ir()
    omitted: list[Omission] = []

    def pieces(node: Any) -> Iterator[str]:
        if isinstance(node, list):
            for part in node:
                yield from pieces(part)
        elif not isinstance(node, dict):
            return
        elif node.get("marker") == "comment":
            omitted.append(Omission("comment", paragraphs(list(pieces(node["content"])))))
        elif node.get("type") in ("text", "line_break"):
            yield node.get("text", "\n")
        else:
            for key, part in node.items():
                if edge := re.search("header|footer", key):
                    omitted.append(Omission(f"page {edge[0]}", paragraphs(list(pieces(part)))))
                else:
                    yield from pieces(part)
            yield PARAGRAPH * (node.get("type") in ("paragraph", "heading"))

    text, stated = paragraphs(list(pieces(tree["sections"]))), tree["metadata"]
    try:
        omitted += _unshown(data)
    except (struct.error, LookupError, OSError):
        source.warn("its deleted and hidden text could not be listed")
    metadata = {"title": stated.get("title"), "file_author": stated.get("author")}
    yield whole.document(source, text, omitted, metadata)


def _unshown(data: bytes) -> list[Omission]:
    with olefile.OleFileIO(data) as file:
        main = file.openstream("WordDocument").read()
        if struct.unpack_from("<H", main, 2)[0] < _WORD_97:
            raise LookupError
        table = file.openstream("1Table" if main[11] & 2 else "0Table").read()
    pieces = list(_pieces(main, table))
    texts: dict[str, list[str]] = defaultdict(list)
    for start, end, reason in _runs(main, table):
        for first, last, encoding in pieces:
            if max(start, first) < min(end, last):
                texts[reason].append(
                    main[max(start, first) : min(end, last)].decode(encoding, "replace")
                )
    return [
        Omission(reason, re.sub(r"[\0-\x1f]+", " ", " ".join(each)).strip())
        for reason, each in texts.items()
    ]


def _pieces(main: bytes, table: bytes) -> Iterator[tuple[int, int, str]]:
    """Where each piece of the text lies in the main stream, and its encoding (the Clx)."""
    [at] = struct.unpack_from("<I", main, 0x1A2)
    while table[at] == 1:
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    count = struct.unpack_from("<I", table, at + 1)[0] // 12
    places = struct.unpack_from(f"<{count + 1}I", table, at + 5)
    for number in range(count):
        [start] = struct.unpack_from("<I", table, at + 5 + 4 * len(places) + 8 * number + 2)
        length = places[number + 1] - places[number]
        if start & 1 << 30:
            start = (start ^ 1 << 30) // 2
            yield start, start + length, "cp1252"
        else:
            yield start, start + 2 * length, "utf-16-le"


def _runs(main: bytes, table: bytes) -> Iterator[tuple[int, int, str]]:
    """Where each deleted or hidden run lies, from the pages of character formats (the ChpxFkp)."""
    at, size = struct.unpack_from("<2I", main, 0xFA)
    count = size // 8
    for number in sorted(set(struct.unpack_from(f"<{count}I", table, at + 4 * (count + 1)))):
        page = main[number * _PAGE : (number + 1) * _PAGE]
        edges = struct.unpack_from(f"<{page[-1] + 1}I", page)
        for run in range(page[-1]):
            start = 2 * page[4 * len(edges) + run]
            changes = page[start + 1 : start + 1 + page[start]] if start else b""
            while len(changes) > 2:
                [code] = struct.unpack_from("<H", changes)
                if code in _REASONS and changes[2] & 1:
                    yield edges[run], edges[run + 1], _REASONS[code]
                    break
                changes = changes[2 + (_OPERAND_BYTES[code >> 13] or 1 + changes[2]) :]
