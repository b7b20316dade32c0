"""Editions and e-books: TEI XML and EPUB, without what editors and publishers added."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote

from authclust.core.document import Omission
from authclust.core.errors import AuthclustError
from authclust.reading.decoding import decode
from authclust.reading.ownwords import markup
from authclust.reading.package import Package, parse_xml
from authclust.reading.prose import plain
from authclust.reading.source import Results, Source

_FRONT = "front or back matter"
_TEI_AS_HTML = {
    **dict.fromkeys(("head", "ab", "lg", "sp", "opener", "closer", "trailer", "list"), "p"),
    **dict.fromkeys(("l", "item", "row", "salute", "signed", "dateline", "stage"), "div"),
    **{"cell": "td", "title": "span", "lb": "br"},
}
_TEI_OMITTED = {
    **{"front": _FRONT, "back": _FRONT, "note": "note", "fw": "page header"},
    **{"del": "deleted text", "speaker": "speaker's name", "figDesc": "caption"},
    **{"rdg": "variant reading", "epigraph": "quotation", "cit": "quotation"},
}
# In a <choice>, these are the editor's forms of what the author wrote.
_EDITORS = ("corr", "reg", "expan")
_EPUB_FURNITURE = re.compile(
    r"\b(?:toc|landmarks|page-?list|cover|title-?page|halftitlepage|copyright-page|colophon|imprint"
    r"|index|pagebreak|noteref|pg-boilerplate|pagenum)\b"
)


def read_tei(source: Source) -> Results:
    """A `teiCorpus` gives a document for each text in it."""
    if not re.search(r"<(?:\w+:)?(?:TEI|teiCorpus)\b", source.opening):
        raise AuthclustError("XML is read only if it is TEI; save its texts as .txt or in a table")
    # It is decoded here, since editors often save a file in another encoding than it declares.
    root = parse_xml(re.sub(r"^\s*<\?xml[^>]*>", "", source.text()).encode())
    works = [each for each in root.iter("TEI", "TEI.2") if each.find("text") is not None]
    if not works:
        raise AuthclustError("the TEI file has no text")
    for number, work in enumerate(works, 1):
        author, title = (
            " ".join(work.xpath(f"string(teiHeader/fileDesc/titleStmt/{name})").split())
            for name in ("author", "title")
        )
        omitted: list[Omission] = []
        several = len(works) > 1
        yield source.document(
            _tei_text(work.find("text"), omitted, verbatim=source.options.verbatim),
            id=f"{source.id}/{work.get('id') or number}" if several else "",
            place=f"text {number}" if several else "",
            omitted=omitted,
            metadata={"title": title, "author": author},
        )


def _tei_text(text: Any, omitted: list[Omission], *, verbatim: bool) -> str:
    def judge(element: Any) -> str | None:
        parent = element.getparent()
        if element.tag in _EDITORS and parent.tag == "choice":
            return "editor's correction"
        if element.tag == "rdg" and parent.find("lem") is None and element is parent.find("rdg"):
            return None
        if element.tag == "quote" and element.xpath("p | div"):
            return "quotation"
        return _TEI_OMITTED.get(element.tag)

    for element in text.xpath(".//choice | .//subst | .//app"):  # their indentation is no text
        element.text = None
        for child in element:
            child.tail = None
    for element in text.xpath(".//*[@break='no']"):  # a word that runs over the end of a line
        before = element.getprevious()
        holder, side = (element.getparent(), "text") if before is None else (before, "tail")
        setattr(holder, side, (getattr(holder, side) or "").rstrip().removesuffix("-"))
        element.tag, element.tail = "span", (element.tail or "").lstrip()
    if not verbatim:
        markup.moved_to_end(text, text.xpath(".//body//note[@type='authorial' or @resp='author']"))
    for element in text.iter():
        element.tag = _TEI_AS_HTML.get(element.tag, element.tag)
    return markup.visible_text(text, None if verbatim else judge, omitted)


def read_epub(source: Source) -> Results:
    """The chapters in reading order, as one document."""
    package = Package(source)
    path = package.xml("META-INF/container.xml").xpath("string(//rootfile/@full-path)")
    book = package.xml(path)

    def part(reference: str) -> str:
        name = unquote(reference.partition("#")[0])
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), name))

    items = {item.get("id"): item for item in book.iter("item")}
    furniture = {
        part(each.get("href", ""))
        for each in book.xpath("//guide/reference[not(contains(@href, '#'))] | //item")
        if each.get("properties") == "nav" or _EPUB_FURNITURE.search(each.get("type", ""))
    }
    chapters = [part(items[each.get("idref")].get("href")) for each in book.iter("itemref")]
    if package.has(listing := "META-INF/encryption.xml"):
        locked = set(map(unquote, package.xml(listing).xpath("//CipherReference/@URI")))
        if locked.intersection(chapters):
            raise AuthclustError("the book is encrypted against copying; use a copy that is not")
    judge = None if source.options.verbatim else _judge_epub
    omitted: list[Omission] = []
    texts = []
    for name in dict.fromkeys(chapters):
        if not package.has(name):
            source.warn(f"its part {name} is missing or is a picture, and was not read")
            continue
        root = markup.parse(decode(package.data(name)))
        if judge and name in furniture:
            omitted.append(Omission(_FRONT, markup.visible_text(root, None, [])))
        else:
            texts.append(markup.visible_text(root, judge, omitted))
    text = "\n\n".join(filter(None, texts))
    metadata = {"title": book.findtext(".//title"), "author": book.findtext(".//creator")}
    text = plain.without_licence(text, omitted) if judge else text
    yield source.document(text, omitted=omitted, metadata=metadata)


def _judge_epub(element: Any) -> str | None:
    names = " ".join(element.get(name, "") for name in ("epub:type", "role", "class"))
    is_furniture = element.tag == "nav" or _EPUB_FURNITURE.search(names)
    return _FRONT if is_furniture else markup.quotations(element)
