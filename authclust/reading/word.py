"""Word documents, as they read with every tracked change accepted."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from authclust.core.document import Omission
from authclust.reading import office
from authclust.reading.source import Results, Source

_TEXT = {qn("w:t"), qn("w:delText")}
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_PARAGRAPH, _RUN, _BLOCK, _VALUE = qn("w:p"), qn("w:r"), qn("w:sdt"), qn("w:val")
_DELETED = {qn("w:del"), qn("w:moveFrom")}
_HIDDEN = f"{qn('w:rPr')}/{qn('w:vanish')}"
_GALLERY = f"{qn('w:sdtPr')}/{qn('w:docPartObj')}/{qn('w:docPartGallery')}"
# Settings hold tab stops, and a text box is stored a second time for old readers.
_NO_TEXT = {
    qn("w:pPr"),
    qn("w:rPr"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_OTHER_PARTS = {"header": "page header", "footer": "page footer", "comments": "comment"}


def read(source: Source) -> Results:
    package: Any = docx.Document(office.package(source.data, ".docx"))
    omitted: list[Omission] = []
    texts = [_text(package.element.body, omitted)]
    for link in package.part.rels.values():
        kind = link.reltype.rpartition("/")[2]
        if kind in ("footnotes", "endnotes"):
            texts.append(_text(parse_xml(link.target_part.blob), omitted))
        elif kind in _OTHER_PARTS:
            omitted.append(
                Omission(_OTHER_PARTS[kind], _text(parse_xml(link.target_part.blob), []))
            )
    metadata = {}
    if any(link.reltype.endswith("core-properties") for link in package.part.package.rels.values()):
        # Not `author`: the name that Word recorded is often that of a template or an office.
        properties = package.core_properties
        metadata = {"title": properties.title, "file_author": properties.author}
    yield source.document("\n\n".join(filter(None, texts)), omitted=omitted, metadata=metadata)


def _text(element: Any, omitted: list[Omission]) -> str:
    paragraphs = "".join(_pieces(element, omitted)).replace("\xad", "").split("\0")
    return "\n\n".join(each.strip() for each in paragraphs if each.strip())


def _pieces(parent: Any, omitted: list[Omission]) -> Iterator[str]:
    """The text under an element, with NUL, which XML cannot hold, around each paragraph."""
    for element in parent:
        if element.tag in _TEXT:
            yield element.text or ""
        elif element.tag in _CHARACTERS:
            yield _CHARACTERS[element.tag]
        elif reason := _reason_to_omit(element):
            omitted.append(Omission(reason, _text(element, [])))
        elif element.tag not in _NO_TEXT:
            edge = "\0" if element.tag == _PARAGRAPH else ""
            yield from (edge, *_pieces(element, omitted), edge)


def _reason_to_omit(element: Any) -> str | None:
    if element.tag in _DELETED:
        return "deleted text"
    if element.tag == _RUN and (hidden := element.find(_HIDDEN)) is not None:
        return None if hidden.get(_VALUE) in ("0", "false") else "hidden text"
    if element.tag == _BLOCK and (gallery := element.find(_GALLERY)) is not None:
        return "table of contents" if gallery.get(_VALUE) == "Table of Contents" else None
    return None
