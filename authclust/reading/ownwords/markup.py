"""The text that a tree of HTML shows. Other XML formats rename their tags and use it too."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from lxml import etree

from authclust.core.document import Omission
from authclust.core.errors import TooLargeError
from authclust.reading import limits

Judge = Callable[[Any], str | None]
"""Gives the reason to leave an element out, if there is one."""

BLOCKS = frozenset(
    "p h1 h2 h3 h4 h5 h6 ul ol dl table pre blockquote hr article section main header footer "  # noqa: SIM905
    "aside nav figure".split()
)
LINES = frozenset(
    "div li tr dt dd form center address caption figcaption details summary legend".split()  # noqa: SIM905
)
UNSEEN = frozenset({"title", "style", "svg", "template", "iframe", "rt", "rp", "xml"})
HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.IGNORECASE)
_PRESERVED = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\n\r\f]+")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_EMPTY_TAG = re.compile(r"<(title|script|style|textarea|iframe)\b([^<>]*)/>", re.IGNORECASE)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SCRIPT_KEPT = 500

# Marks for the ends of blocks and lines, which the parser lets no text contain.
_BLOCK, _LINE = "\0\0", "\0"


def parse(markup: str) -> Any:
    limits.require(markup.count("<") // 2, limits.MARKUP_TAGS, "it has about {} tags", "split it")
    parser: Any = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Browsers show what follows a closing tag of the page; the parser would drop it.
    markup = re.sub(r"</(?:body|html)\s*>", "", markup, flags=re.IGNORECASE)
    # XHTML has two forms in which an HTML parser loses text.
    markup = _CDATA.sub(lambda found: found[1].replace("&", "&amp;").replace("<", "&lt;"), markup)
    markup = _EMPTY_TAG.sub(r"<\1\2></\1>", markup)
    markup = _CONTROLS.sub(" ", markup)  # lxml reads them, but lets no text be set to them
    root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if root is None:
        return etree.Element("html")
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > limits.HTML_NESTING:  # at 2,048 the parser stops, and drops the rest
            raise TooLargeError(f"its tags are nested more than {limits.HTML_NESTING:,} deep")
    return root


def quotations(element: Any) -> str | None:
    """The judge for markup in which only block quotations are somebody else's."""
    return "quotation" if element.tag == "blockquote" else None


def visible_text(root: Any, judge: Judge | None, omitted: list[Omission]) -> str:
    """Paragraphs with an empty line between them. With no `judge`, all that is shown stays."""
    text = "".join(_pieces(root, judge, omitted)).replace("\xad", "")
    text = re.sub(r" {2,}", " ", text)
    text = re.sub(r" ?\0[\0 ]*", lambda found: "\n\n" if _BLOCK in found[0] else "\n", text)
    return re.sub(r"\n{3,}", "\n\n", text.replace(" \n", "\n").replace("\n ", "\n")).strip()


def _pieces(root: Any, judge: Judge | None, omitted: list[Omission]) -> Iterator[str]:
    walker: Any = etree.iterwalk(root, events=("start", "end"))
    preserving = [False]
    for event, element in walker:
        tag, style = str(element.tag), element.get("style", "")
        edge = _BLOCK if tag in BLOCKS else f" {_LINE}" if tag in LINES else ""
        if event == "end":
            preserving.pop()
            yield "\n" if tag == "br" else " " if tag in ("td", "th") else edge
            text = element.tail if element is not root else ""
        else:
            preserving.append(preserving[-1] or tag == "pre" or bool(_PRESERVED.search(style)))
            yield edge
            if element is not root and _leave_out(element, judge, omitted):
                walker.skip_subtree()
                continue
            text = element.text
        if text:
            yield text if preserving[-1] else _SPACES.sub(" ", text)


def _leave_out(element: Any, judge: Judge | None, omitted: list[Omission]) -> bool:
    if element.tag == "script":
        code = (element.text or "").strip()
        omitted.append(Omission("script", code[:_SCRIPT_KEPT] + "…" * (len(code) > _SCRIPT_KEPT)))
    elif element.tag not in UNSEEN:
        if not (reason := unshown(element) or (judge and judge(element))):
            return False
        omitted.append(Omission(reason, flat_text(element)))
    return True


def unshown(element: Any) -> str | None:
    """Why a reader of the finished text would not see an element."""
    style, names = element.get("style", ""), element.get("class", "").lower()
    if element.tag == "body":
        return None
    if element.get("hidden") is not None or HIDDEN.search(style):
        return "hidden text"
    if element.tag == "del" or names == "msodel":
        return "deleted text"
    is_comment = names.startswith("msocom") or "mso-element:comment" in style
    return "comment" if is_comment else None


def flat_text(element: Any) -> str:
    parts = element.xpath(".//text()[not(parent::script or parent::style)]", smart_strings=False)
    return " ".join(" ".join(parts).split())


def moved_to_end(root: Any, notes: list[Any]) -> None:
    """A footnote or text box is anchored in a sentence, which it must not break in two."""
    for note in notes:
        parent, before, tail = note.getparent(), note.getprevious(), note.tail or ""
        if before is None:
            parent.text = (parent.text or "") + tail
        else:
            before.tail = (before.tail or "") + tail
        note.tag, note.tail = "section", None
        root.append(note)
