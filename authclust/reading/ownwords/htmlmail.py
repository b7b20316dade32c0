"""A mail in HTML as text. It is marked as plain mail is, so that one set of rules serves both."""

from typing import Any

from lxml import etree

from authclust.core.document import Omission
from authclust.reading.ownwords import markup, signatures
from authclust.reading.ownwords.hidden import Hidden

_QUOTE_CLASSES = (
    "yahoo_quoted",
    "protonmail_quote",
    "moz-forward-container",
    "zmail_extra",
    "gmail_attr",
)
_QUOTE_IDS = ("OLK_SRC_BODY_SECTION", "isForwardContent")
# These hold only the earlier mail's headers, and its text follows them.
_START_IDS = ("divRplyFwdMsg", "stopSpelling", "zwchr", "mail-editor-reference-message-container")


def text_of(root: Any, omitted: list[Omission], *, verbatim: bool) -> str:
    hidden = Hidden(root)
    if not verbatim:
        _mark(root)

    def judge(element: Any) -> str | None:
        return "hidden text" if element.attrib and element in hidden else None

    return markup.visible_text(root, judge, omitted)


def _mark(root: Any) -> None:
    quotes, starts, signed = [], [], list[Any]()
    walker: Any = etree.iterwalk(root, events=("start",))
    for _, element in walker:
        id_, classes = element.get("id", ""), element.get("class", "")
        if element.tag == "hr":
            element.text = "_" * 32
        if _is_quote(element, id_, classes):
            quotes.append(element)
            walker.skip_subtree()
        elif id_.endswith(_START_IDS) or classes == "OutlookMessageHeader":
            starts.append(element)
        elif "signature" in f"{classes} {id_}".lower() and "prefix" not in classes:
            signed += [] if signed and signed[-1] in element.iterancestors() else [element]
    for quote in quotes:
        lines = markup.visible_text(quote, None, []).split("\n")
        quote.clear(keep_tail=True)
        quote.tag, quote.text = "pre", "\n".join(f"> {line}" for line in lines)
    for start in starts[:1]:
        _put_line(start, "-----Original Message-----", before=True)
    for signature in signed:
        _put_line(signature, signatures.OPENS, before=True)
        _put_line(signature, signatures.CLOSES, before=False)


def _is_quote(element: Any, id_: str, classes: str) -> bool:
    if element.tag == "blockquote":  # Gmail also indents with one, which has no bar
        return "40px;border:none" not in element.get("style", "").replace(" ", "")
    if "gmail_quote" in classes:  # it also holds the answers between its block quotations
        return element.find(".//blockquote") is None
    is_named = classes and any(name in classes for name in _QUOTE_CLASSES)
    return bool(is_named) or id_ in _QUOTE_IDS or element.get("name") == "quote"


def _put_line(element: Any, text: str, *, before: bool) -> None:
    if element.getparent() is not None:
        line = element.makeelement("div")
        line.text = text
        if before:
            element.addprevious(line)
        else:
            line.tail, element.tail = element.tail, None
            element.addnext(line)
