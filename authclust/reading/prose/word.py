"""Word documents, as they read with every tracked change accepted."""

import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from authclust.core.document import Document, Omission
from authclust.reading import drafts, formats
from authclust.reading.ownwords import markup
from authclust.reading.package import Package
from authclust.reading.prose import whole
from authclust.reading.source import Results, Source

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Settings hold tab stops, a text box is stored a second time for old readers, and `rt` is ruby.
_NO_TEXT = {"pPr", "rPr", "sdtPr", "Fallback", "rt"}
_OTHER_PARTS = {"header": "page header", "footer": "page footer", "comments": "comment"}
_CONTENTS, _GENERATED = "table of contents", "generated list"
_FIELDS = {"TOC": _CONTENTS, "BIBLIOGRAPHY": _GENERATED, "INDEX": _GENERATED, "TOA": _GENERATED}
_REFERENCE_LIST = re.compile(r"ADDIN .*(?:BIBL|REFLIST)", re.IGNORECASE)
# Word keeps the English names of its built-in styles in every language.
_STYLES = {
    "quotation": re.compile(r"(?:intense ?|block ?)?quot(?:e|ations?)|block text"),
    _CONTENTS: re.compile(r"toc ?(?:\d|heading)|table of figures"),
    _GENERATED: re.compile(r"bibliography|index \d"),
}
PARAGRAPH = "\0"  # which XML cannot hold


def read(source: Source) -> Results:
    package = Package(source)
    top = _relationships(package, "")
    main = next((path for kind, path in top.values() if kind == "officeDocument"), None)
    body = _Body(source, package, main or "word/document.xml")
    texts = [body.text(body.root)]
    for kind, path in body.links.values():
        if kind in ("footnotes", "endnotes"):
            texts.append(body.text(package.xml(path)))
        elif kind in _OTHER_PARTS:
            body.omit(_OTHER_PARTS[kind], package.xml(path))
    metadata = {}
    for kind, path in top.values():
        if kind == "core-properties":
            # Not `author`: the name that Word recorded is often that of a template or an office.
            core = package.xml(path)
            metadata = {"title": core.findtext("title"), "file_author": core.findtext("creator")}
    editors = set(body.root.xpath("//ins[.//t]/@author")) - {metadata.get("file_author")}
    if editors:
        source.warn(
            f"it has tracked insertions by {', '.join(sorted(editors))}, which count as text"
        )
    text = "\n\n".join(filter(None, texts))
    yield whole.document(source, text, body.omitted, metadata)


def _relationships(package: Package, part: str) -> dict[str, tuple[str, str]]:
    """The kind and path of each part that `part` refers to, and that exists."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    found = {}
    for link in package.xml(listing) if package.has(listing) else ():
        path = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        if package.has(path):
            found[link.get("Id")] = link.get("Type", "").rpartition("/")[2], path
    return found


class _Body:
    """Reads the main part and its notes, and keeps track of the fields that are open."""

    def __init__(self, source: Source, package: Package, part: str) -> None:
        self.source, self.package = source, package
        self.root, self.links = package.xml(part), _relationships(package, part)
        sheets = [package.xml(path) for kind, path in self.links.values() if kind == "styles"]
        self.styles = {s.get("styleId"): s for sheet in sheets for s in sheet.iter("style")}
        self.omitted: list[Omission] = []
        self._fields: list[str] = []  # the instruction of each open field
        self._generated: list[str] = []
        self._boxes: list[Any] = []
        self._judging = True

    def text(self, element: Any) -> str:
        pieces = list(self._pieces(element))
        while self._boxes:  # a text box is anchored in a sentence, which it must not break
            pieces += self._pieces(self._boxes.pop(0))
        if self._generated:  # the field was never closed, so nothing shows where the list ends
            pieces, self._generated, self._fields = pieces + self._generated, [], []
        return paragraphs(pieces)

    def omit(self, reason: str, element: Any) -> None:
        judging, self._judging = self._judging, False
        self.omitted.append(Omission(reason, paragraphs(list(self._pieces(element)))))
        self._judging = judging

    def _pieces(self, parent: Any) -> Iterator[str]:
        for element in parent:
            tag = element.tag
            if tag in ("t", "delText"):
                yield from self._written(element.text or "")
            elif tag in _CHARACTERS:
                yield from self._written(_CHARACTERS[tag])
            elif tag == "symEx":  # an emoji
                yield from self._written(chr(int(element.get("char"), 16)))
            elif tag in ("fldChar", "instrText"):
                self._follow_field(element)
            elif tag == "altChunk":
                yield from (PARAGRAPH, self._chunk(element), PARAGRAPH)
            elif tag == "txbxContent" and self._judging:
                self._boxes.append(element)
            elif self._judging and (reason := self._reason_to_omit(element)):
                self.omit(reason, element)
            elif tag not in _NO_TEXT:
                yield from self._pieces(element)
                # A paragraph whose mark was deleted runs on into the next.
                if tag == "p" and element.find("pPr/rPr/del") is None:
                    yield from self._written(PARAGRAPH)

    def _written(self, text: str) -> Iterator[str]:
        if self._judging and self._fields and any(map(self._field_reason, self._fields)):
            self._generated.append(text)
        else:
            yield text

    def _follow_field(self, element: Any) -> None:
        mark = element.get("fldCharType")
        if mark == "begin":
            self._fields.append("")
        elif self._fields and element.tag == "instrText":
            self._fields[-1] += element.text or ""
        elif self._fields and mark == "end" and (reason := self._field_reason(self._fields.pop())):
            self.omitted.append(Omission(reason, paragraphs(self._generated)))
            self._generated = []

    def _field_reason(self, instruction: str) -> str | None:
        if self.source.options.verbatim:
            return None
        reason = _FIELDS.get(instruction.strip().partition(" ")[0].upper())
        return _GENERATED if _REFERENCE_LIST.search(instruction[:2000]) else reason

    def _reason_to_omit(self, element: Any) -> str | None:
        tag = element.tag
        if tag in ("del", "moveFrom"):
            return "deleted text"
        if tag == "r":
            return "hidden text" if self._is_hidden(element) else None
        if self.source.options.verbatim:
            return None
        if tag == "fldSimple":
            return self._field_reason(element.get("instr", ""))
        if tag == "sdt":
            if _is_on(element.find("sdtPr/showingPlcHdr")):
                return "placeholder"
            gallery = element.xpath("string(sdtPr/docPartObj/docPartGallery/@val)")
            is_listed = (
                gallery == "Bibliographies" or element.find("sdtPr/bibliography") is not None
            )
            return (
                _CONTENTS if gallery == "Table of Contents" else _GENERATED if is_listed else None
            )
        if tag == "p":
            stated = element.find("pPr/pStyle")
            own = [style.xpath("string(name/@val)") for style in self._lineage(stated)]
            for name in own or ([] if stated is None else [stated.get("val", "")]):
                for reason, names in _STYLES.items():
                    if names.fullmatch(name.lower()):
                        return reason
        return None

    def _is_hidden(self, run: Any) -> bool:
        """The run's own setting decides, then its style's, then that of its paragraph's style."""
        paragraph = next(run.iterancestors("p"), run)
        styles = (
            *self._lineage(run.find("rPr/rStyle")),
            *self._lineage(paragraph.find("pPr/pStyle")),
        )
        settings = (each.find("rPr/vanish") for each in (run, *styles))
        return _is_on(next((each for each in settings if each is not None), None))

    def _lineage(self, reference: Any) -> list[Any]:
        """A style, and those that it is based on."""
        styles: list[Any] = []
        while reference is not None and len(styles) < 20:
            if (style := self.styles.get(reference.get("val"))) is None:
                break
            styles.append(style)
            reference = style.find("basedOn")
        return styles

    def _chunk(self, element: Any) -> str:
        """A web page, MHTML, RTF or Word file that Word merges in when it opens this one."""
        if element.get("id") not in self.links:
            return ""
        _, path = self.links[element.get("id")]
        member = self.source.member(path, io.BytesIO(self.package.data(path)))
        if member.suffix in (".htm", ".html", ".xhtml"):
            judge = None if self.source.options.verbatim else markup.quotations
            return markup.visible_text(markup.parse(member.text()), judge, self.omitted)
        if member.suffix in (".mht", ".mhtml"):
            member = replace(member, name="chunk.eml")
        texts = []
        for result in formats.read(member):
            if isinstance(result, drafts.Draft):
                [result] = drafts.finished([result], self.source.options)
            if isinstance(result, Document):
                texts.append(result.text)
                self.omitted += result.omitted
            else:
                self.source.warn(f"the embedded part {path} could not be read")
        return PARAGRAPH.join(texts)


def _is_on(setting: Any) -> bool:
    return setting is not None and setting.get("val") not in ("0", "false", "off")


def paragraphs(pieces: list[str]) -> str:
    parts = "".join(pieces).replace("\xad", "").split(PARAGRAPH)
    return "\n\n".join(each.strip() for each in parts if each.strip())
