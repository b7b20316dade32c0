"""Web pages: the text that a reader sees, without the site around it."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from lxml import etree

from authclust.core.document import Omission
from authclust.core.errors import AuthclustError
from authclust.reading import limits
from authclust.reading.source import Results, Source

Judge = Callable[[Any], str | None]
"""Gives the reason to leave an element out, if there is one."""

_BLOCKS = re.compile(
    r"p|h[1-6]|[uod]l|table|pre|blockquote|hr|article|section|main|header|footer|aside|nav|figure"
)
_LINES = re.compile(r"div|li|tr|d[td]|form|center|address|(?:fig)?caption|details|summary|legend")
_UNSEEN = {"title", "style", "svg", "template", "iframe", "noscript", "rt", "rp", "xml"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_PRESERVED = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\n\r\f]+")
_SCRIPT_KEPT = 500

# By tag, role, id or class.
_FURNITURE = {
    "navigation": r"(?:site|main|top)?[-_]?(?:nav|navbar|navigation|menu)|breadcrumbs?|pagination",
    "page header": r"(?:site|page)?[-_]?header|banner|masthead",
    "page footer": r"(?:site|page)?[-_]?footer|contentinfo",
    "sidebar": r"aside|sidebar|complementary|advert(?:isement)?|ads?|related(?:-posts)?",
    "form": r"button|select|textarea|dialog|cookies?(?:[-_](?:banner|notice|consent|bar))?",
    "readers' comments": r"comments|comments?[-_](?:area|list|section)",
    "quotation": r"blockquote",
}
_FURNITURE_PATTERNS = {reason: re.compile(names) for reason, names in _FURNITURE.items()}

# Marks for the ends of blocks and lines, which the parser lets no text contain.
_BLOCK, _LINE = "\0\0", "\0"


def read(source: Source) -> Results:
    root = parse(source.text())
    omitted: list[Omission] = []
    text = visible_text(root, _page_judge(root), omitted)
    title = " ".join(root.findtext("head/title", "").split())
    yield source.document(text, omitted=omitted, metadata={"title": title})


def parse(markup: str) -> Any:
    parser: Any = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Browsers show what follows a closing tag of the page; the parser would drop it.
    markup = re.sub(r"</(?:body|html)\s*>", "", markup, flags=re.IGNORECASE)
    root = etree.fromstring(markup.encode(errors="replace") or b" ", parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise AuthclustError(f"its tags are nested more than {limits.HTML_NESTING:,} deep")
    return etree.Element("html") if root is None else root


def visible_text(root: Any, judge: Judge, omitted: list[Omission]) -> str:
    """Paragraphs with an empty line between them."""
    text = "".join(_pieces(root, judge, omitted)).replace("\xad", "")
    text = re.sub(r" {2,}", " ", text)
    text = re.sub(r" ?\0[\0 ]*", lambda found: "\n\n" if _BLOCK in found[0] else "\n", text)
    return re.sub(r"\n{3,}", "\n\n", text.replace(" \n", "\n").replace("\n ", "\n")).strip()


def _pieces(root: Any, judge: Judge, omitted: list[Omission]) -> Iterator[str]:
    walker: Any = etree.iterwalk(root, events=("start", "end"))
    preserving = [False]
    for event, element in walker:
        tag, style = str(element.tag), element.get("style", "")
        edge = _BLOCK if _BLOCKS.fullmatch(tag) else f" {_LINE}" if _LINES.fullmatch(tag) else ""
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


def _leave_out(element: Any, judge: Judge, omitted: list[Omission]) -> bool:
    if element.tag == "script":
        code = (element.text or "").strip()
        omitted.append(Omission("script", code[:_SCRIPT_KEPT] + "…" * (len(code) > _SCRIPT_KEPT)))
    elif element.tag not in _UNSEEN:
        hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
        reason = "hidden text" if hidden and element.tag != "body" else judge(element)
        if not reason:
            return False
        omitted.append(Omission(reason, flat_text(element)))
    return True


def flat_text(element: Any) -> str:
    parts = element.xpath(".//text()[not(parent::script or parent::style)]", smart_strings=False)
    return " ".join(" ".join(parts).split())


def _page_judge(root: Any) -> Judge:
    """Where a page marks its main content, that is all there is. Otherwise names and links tell."""
    size, linked = _sizes(root)
    marked = root.xpath("//main | //*[@role='main']") or list(root.iter("article"))
    main = [each for each in marked if size[each]]
    if sum(size[each] for each in main) < size[root] / 5:  # teasers, not the page's own text
        main = []
    around = {ancestor for each in main for ancestor in each.iterancestors()}
    inside = set(main)

    def judge(element: Any) -> str | None:
        if element.tag == "body" or element in around:
            return None
        names = f"{element.get('role', '')} {element.get('id', '')} {element.get('class', '')}"
        # A wrapper of nearly everything may be named after a part, as in class="page sidebar".
        trusted = names.lower().split() if size[element] < 0.8 * size[root] else []
        for reason, pattern in _FURNITURE_PATTERNS.items():
            if any(map(pattern.fullmatch, [str(element.tag), *trusted])):
                return reason
        if element.getparent() in around and element not in inside:
            return "outside the main content"
        is_list = element.tag in ("ul", "ol", "div", "p", "table") and len(element) > 1
        return "navigation" if is_list and linked[element] > 0.8 * size[element] else None

    around -= inside
    return judge


def _sizes(root: Any) -> tuple[dict[Any, int], dict[Any, int]]:
    """How many characters each element shows, and how many of them are in links."""
    size: dict[Any, int] = {}
    linked: dict[Any, int] = {}
    for element in reversed(list(root.iter())):
        own = [element.text, *(child.tail for child in element)]
        shown = sum(len(text.strip(" \t\n|·")) for text in own if text)
        unseen = element.tag == "script" or element.tag in _UNSEEN
        size[element] = 0 if unseen else shown + sum(size[child] for child in element)
        is_link = element.tag == "a" and element.get("href")
        linked[element] = size[element] if is_link else sum(linked[child] for child in element)
    return size, linked
