"""OpenDocument text, as LibreOffice writes it. Its tags are renamed to those of HTML."""

from typing import Any

from authclust.core.document import Omission
from authclust.core.errors import AuthclustError
from authclust.reading.ownwords import markup
from authclust.reading.package import Package
from authclust.reading.prose import whole
from authclust.reading.source import Results, Source

_AS_HTML = {"h": "p", "line-break": "br", "ruby-text": "rt"}
# Who made a change and when, a note's number, and a picture's description or bytes.
_NO_TEXT = ("creator", "date", "creator-initials", "note-citation", "desc", "binary-data")
_UNSHOWN = {"annotation": "comment", "tracked-changes": "deleted text"}
_GENERATED = {
    "table-of-content": "table of contents",
    "placeholder": "placeholder",
    **dict.fromkeys(("bibliography", "alphabetical-index", "illustration-index"), "generated list"),
}


def read(source: Source) -> Results:
    package = Package(source)
    if b"encryption-data" in package.data("META-INF/manifest.xml"):
        raise AuthclustError("it is encrypted; save a copy with no password")
    content = package.xml("content.xml")
    sheets = [content, *([package.xml("styles.xml")] if package.has("styles.xml") else [])]
    styles = {style.get("name"): style for sheet in sheets for style in sheet.iter("style")}
    omitted = [
        Omission(f"page {edge.tag}", markup.flat_text(edge))
        for sheet in sheets[1:]
        for edge in sheet.iter("header", "footer")
    ]

    def judge(element: Any) -> str | None:
        name = element.get("style-name")
        lineage: list[Any] = []
        while name in styles and len(lineage) < 20:
            lineage.append(styles[name])
            name = styles[name].get("parent-style-name")
        if any(style.xpath("text-properties[@display='none']") for style in lineage):
            return "hidden text"
        if element.tag in _UNSHOWN or source.options.verbatim:
            return _UNSHOWN.get(element.tag)
        is_quotation = any(style.get("name") in ("Quotations", "Quote") for style in lineage)
        return "quotation" if is_quotation else _GENERATED.get(element.tag)

    body = content.find("body/text")
    markup.moved_to_end(body, body.xpath("(.//note-body | .//text-box)[not(ancestor::deletion)]"))
    for element in body.iter():
        if element.tag in ("s", "tab"):
            element.text = " "
        elif element.tag in _NO_TEXT:
            element.text = None
        element.tag = _AS_HTML.get(element.tag, element.tag)
    text = markup.visible_text(body, judge, omitted)
    stated = package.xml("meta.xml") if package.has("meta.xml") else content
    metadata = {
        "title": stated.findtext("meta/title"),
        "file_author": stated.findtext("meta/initial-creator"),
    }
    yield whole.document(source, text, omitted, metadata)
