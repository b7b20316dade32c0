"""Web pages: the main text, without the site around it.

Trafilatura finds where the main text lies. Its own output is not used, since it gives no record
of what it dropped and loses more of the author's text: here, a paragraph that it passed over
stays if it stands among those that it took. What the markup itself calls a menu, a comment or a
quotation is left out either way.
"""

import posixpath
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import lxml.html
from lxml import etree

from authclust.core.document import Omission
from authclust.core.errors import AuthclustError
from authclust.reading.chats import exports, telegram
from authclust.reading.ownwords import htmlmail, introductions, markup
from authclust.reading.ownwords.hidden import Hidden
from authclust.reading.prose import forum, plain, whole
from authclust.reading.source import Results, Source

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # about proxies, though it is never given an address to fetch
    import trafilatura

_OUTSIDE = "outside the main content"
_COMMENTS = "readers' comments"
_BY_TAG = {
    **dict.fromkeys(("button", "select", "textarea", "dialog", "label"), "form"),
    **{"nav": "navigation", "header": "page header", "footer": "page footer", "aside": "sidebar"},
    **{"blockquote": "quotation", "figcaption": "caption"},
}
# A word of an element's role, id or class, as in `CommentBox` or `jp-relatedposts`.
_BY_WORD = {
    "navigation": r"(?:site|main|top)?(?:nav|navbar|navigation|menu)|breadcrumbs?|pagination",
    "page header": r"banner|masthead|(?:site|page)header",
    "page footer": r"(?:site|page)?footer|contentinfo",
    _COMMENTS: r"comments?(?:list|area|section|box|body)?|commentaires?|kommentare?|comentarios?"
    r"|disqus|respond|replies|responses|reactions|talkback",
    "sidebar": r"sidebar|complementary|advert(?:isement)?|ads?|promo|related\w*|recommend\w+|yarpp",
    "form": r"cookies?|consent|newsletter|subscribe|subscription|signup|mc4wp",
    "sharing buttons": r"share(?:daddy|this|s)?|sharing|social|addtoany",
    "signature": r"sig\d*|signatures?(?:container)?",
    "quotation": r"(?:bbcode|block|pull)?quote(?:box|header|content|main|top)?|quoted",
    "caption": r"caption|credits?",
    "byline": r"byline|bio",
}
_WORD = re.compile("|".join(f"({words})" for words in _BY_WORD.values()))
_REASONS = list(_BY_WORD)
# Such a class describes an element's contents or state, and does not name the element.
_DESCRIBES = re.compile(r"(?:^|[-_])(?:has|with|no|is|tag|category|format)[-_]")
_CHAT_PAGE = "//div[@class='chatlog'] | //div[contains(@class, '_a6-g')]"
_OPENING = (
    "(//body//text()[normalize-space()][not(parent::script or parent::style)])[position() < 60]"
)
_AUTHOR = (
    "//meta[translate(@name, 'AUTHORDCE', 'authordce') = 'author' or @property = 'article:author'"
    " or translate(@name, 'AUTHORDCE', 'authordce') = 'dc.creator']/@content"
)
_DESCRIBED_AUTHOR = re.compile(r'"author"\s*:\s*\[?\s*(?:\{[^{}]{0,500}?"name"\s*:\s*)?"([^"\\]+)"')
_LISTS = ("ul", "ol", "li", "dl", "table", "tbody", "tr")
_PARAGRAPH = 60  # letters
_LONGEST_JUDGED = 30_000  # elements; Trafilatura's time grows faster than a page does


def read(source: Source) -> Results:
    root = markup.parse(source.text())
    if telegram.is_page(root):
        yield from telegram.read_page(source, root)
        return
    if root.xpath(_CHAT_PAGE) and not source.options.verbatim:
        raise AuthclustError("it is a chat or account saved as web pages; export it as JSON")
    if exports.contains(source):
        yield source.skip(exports.NO_MESSAGES)
        return
    omitted: list[Omission] = []
    described = " ".join(root.xpath("//script[@type='application/ld+json']/text()"))
    authors = [*root.xpath(_AUTHOR), *_DESCRIBED_AUTHOR.findall(described)]
    authors += map(markup.flat_text, root.xpath("(//*[@rel='author' or @itemprop='author'])[1]"))
    authors = [name for name in authors if name.strip() and not name.startswith("http")]
    metadata = {
        "title": " ".join(root.findtext("head/title", "").split()),
        "file_author": str(authors[0]) if authors else None,
    }
    hidden = Hidden(root, _saved_style_sheets(root, source))

    def unseen(element: Any) -> str | None:
        return "hidden text" if element in hidden else None

    def in_post(element: Any) -> str | None:
        return unseen(element) or _BY_TAG.get(element.tag) or _named_in_post(element)

    if source.options.verbatim:
        text = markup.visible_text(root, None, omitted)
    elif len(
        re.findall("[:：@]", "".join(root.xpath(_OPENING)))
    ) > 1 and introductions.printed_headers(markup.visible_text(root, unseen, [])):
        text = htmlmail.text_of(root, omitted, verbatim=False)
    elif thread := forum.posts_of(root, _named):
        yield from forum.documents(source, thread, str(metadata["title"]), in_post)
        return
    else:
        text = markup.visible_text(root, _Page(root, hidden).judge, omitted)
        text = plain.without_licence(text, omitted)
    yield whole.document(source, text, omitted, metadata)


def _saved_style_sheets(root: Any, source: Source) -> Iterator[str]:
    """A browser saves them in a folder beside the page. Nothing above that is opened."""
    links = root.xpath("//link[@rel='stylesheet'][not(@media='print')]/@href")
    for link in list(dict.fromkeys(links))[:50]:
        name = posixpath.normpath(unquote(link.partition("?")[0]))
        path = posixpath.join(posixpath.dirname(source.name), name)
        if (
            name.endswith(".css")
            and not re.search(r"^/|^\.\.|[:\\\0]", name)
            and source.tree.has(path)
        ):
            with suppress(AuthclustError):
                yield source.tree.load(path).decode("latin-1")


def _named_in_post(element: Any) -> str | None:
    """What wraps a post's text may be called a comment or a reply."""
    reason = _named(element)
    return None if reason == _COMMENTS else reason


def _letters(text: str | None) -> str:
    return re.sub(r"\W+", "", text) if text else ""


class _Page:
    """Decides for each element of a page whether it belongs to the main text."""

    def __init__(self, root: Any, hidden: Hidden) -> None:
        self.root, self.hidden = root, hidden
        self.elements = list(root.iter())
        self.size = self._totals(lambda element: sum(map(len, map(_letters, _own(element)))))
        self.linked = self._totals(lambda e: self.size[e] if e.tag == "a" and e.get("href") else 0)
        # A site that is built by scripts gives its text to readers who have none.
        fallback = [each for each in root.iter("noscript") if self._is_fallback(each)]
        for element in fallback:
            element.tag = "div"
        self.blocks = {block: _letters(" ".join(parts)) for block, parts in _blocks(root).items()}
        self.taken = self._taken()
        self.found = self._totals(lambda element: self.taken.get(element, 0))
        prose = [block for block, size in self.taken.items() if size >= _PARAGRAPH]
        self.homes = {*prose, *(_home(block) for block in prose)}
        lead = next((each for each in prose if not self._is_inside_named(each)), None)
        self.around_lead = {lead, *lead.iterancestors()} if lead is not None else set()
        marked = root.xpath("//main | //*[@role='main']") or list(root.iter("article"))
        if sum(self.size[each] for each in marked) < self.size[root] / 5:  # they are teasers
            marked = []
        self.marked = {each for each in marked if self.size[each]}
        self.around = {up for each in self.marked for up in each.iterancestors()} - self.marked

    def judge(self, element: Any) -> str | None:
        if element.tag in ("body", "head"):
            return None
        size, is_most = self.size[element], 2 * self.found[element] > self.found[self.root]
        is_most = is_most or self.size[element] > 0.8 * self.size[self.root]
        if element.tag == "noscript" or (element in self.hidden and not is_most):
            return "hidden text"
        if element in self.around:
            return None
        reason = _BY_TAG.get(element.tag)
        if reason and not (is_most and element.tag in ("header", "aside", "label")):
            return reason
        # A wrapper of the main text may be named after a part, as in class="page sidebar".
        reason = _named(element)
        is_beside = reason in (_COMMENTS, "signature", "quotation") and bool(self.around_lead)
        is_body = is_most or self.found[element] > 8 * _PARAGRAPH
        if reason and (is_beside or not is_body) and element not in self.around_lead:
            return reason
        if element.tag not in markup.BLOCKS and element.tag not in markup.LINES:
            return None
        if element.getparent() in self.around and element not in self.marked and not is_most:
            return _OUTSIDE
        is_list = element.tag in ("ul", "ol", "div", "p", "table") and len(element) > 1
        if is_list and self.linked[element] > 0.8 * size:
            return "navigation"
        return None if self._is_main(element) else _OUTSIDE

    def _is_main(self, element: Any) -> bool:
        if self.found[element] or not self.homes or element.tag == "h1":
            return True
        # Long paragraphs inside what the page calls its article are too likely the author's.
        if not self.marked.isdisjoint(element.iterancestors()) and any(
            self.size[each] - self.linked[each] > 3 * _PARAGRAPH for each in element.iter("p")
        ):
            return True
        for ancestor in element.iterancestors():
            if self.found[ancestor]:
                return ancestor in self.homes or ancestor.tag in _LISTS
        return False

    def _taken(self) -> dict[Any, int]:
        """The letters in each block that Trafilatura takes for main text."""
        if len(self.elements) > _LONGEST_JUDGED:
            return {block: len(text) for block, text in self.blocks.items()}
        # Its own parser would stop at 256 levels of tags.
        tree = lxml.html.document_fromstring(
            etree.tostring(self.root, method="html"), lxml.html.HTMLParser(huge_tree=True)
        )
        try:
            main = trafilatura.extract(tree, fast=True, favor_recall=True, include_comments=False)
        except RecursionError:
            main = None
        letters, step = _letters(main), 12
        runs = {letters[at : at + step] for at in range(len(letters))}
        lines = set(map(_letters, (main or "").split("\n")))
        taken = {}
        for block, text in self.blocks.items():
            probes = [text[at : at + step] for at in range(0, len(text) - step + 1, step)]
            is_long = len(probes) > 2 and 2 * sum(probe in runs for probe in probes) > len(probes)
            if text and (is_long or text in lines):
                taken[block] = len(text)
        return taken

    def _is_inside_named(self, block: Any) -> bool:
        """Whether a block lies in what is named as furniture, other than a wrapper of the page."""
        return any(
            _BY_TAG.get(each.tag) or (_named(each) and self.found[each] < self.found[self.root])
            for each in (block, *block.iterancestors())
        )

    def _is_fallback(self, noscript: Any) -> bool:
        size = self.size[noscript]
        if size < 5 * _PARAGRAPH and re.search("(?i)script|browser", markup.flat_text(noscript)):
            return False
        return size >= 5 * _PARAGRAPH or 2 * size > self.size[self.root] - self.linked[self.root]

    def _totals(self, own: Any) -> dict[Any, int]:
        """For each element, the sum of `own` over all that it shows."""
        totals: dict[Any, int] = {}
        for element in reversed(self.elements):
            unseen = element.tag == "script" or element.tag in markup.UNSEEN
            totals[element] = 0 if unseen else own(element) + sum(map(totals.__getitem__, element))
        return totals


def _home(block: Any) -> Any:
    """The element whose other children are likely to be the same text's."""
    return next((up for up in block.iterancestors() if up.tag not in _LISTS), block)


def _own(element: Any) -> Iterator[str | None]:
    yield element.text
    yield from (child.tail for child in element)


def _blocks(root: Any) -> dict[Any, list[str]]:
    """The pieces of text that each block holds directly or in its inline elements."""
    blocks: dict[Any, list[str]] = defaultdict(list)
    owners = [root]
    walker: Any = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        if event == "end":
            owners.pop()
            text = element.tail
        else:
            is_block = element.tag in markup.BLOCKS or element.tag in markup.LINES
            owners.append(element if is_block or element.tag in ("td", "body") else owners[-1])
            text = element.text
            if element.tag in ("script", "noscript") or element.tag in markup.UNSEEN:
                walker.skip_subtree()
                continue
        if text and not text.isspace():
            blocks[owners[-1]].append(text)
    return blocks


def _named(element: Any) -> str | None:
    """The reason that an element's role, id or class gives to leave it out."""
    if element.tag in ("html", "body", "main", "q") or element.tag[1:].isdigit():
        return None
    names = f"{element.get('role', '')} {element.get('class', '')}".split()
    # The id of a section is often its heading.
    names += (
        [element.get("id", "")]
        if not element.xpath("h1|h2") or len(element.get("id", "")) < 12
        else []
    )
    is_inline = element.tag not in markup.BLOCKS and element.tag not in markup.LINES
    if is_inline and element.getparent().tag in ("p", "pre", "code"):  # a part of a sentence
        return None
    for name in names:
        words = re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+", name)
        # A paragraph's long class describes it, as in `graf--startsWithDoubleQuote`.
        if not _DESCRIBES.search(name) and (element.tag != "p" or len(words) <= 3):
            for word in words:
                if found := _WORD.fullmatch(word.lower()):
                    return _REASONS[(found.lastindex or 1) - 1]
    return "page header" if {"header", "site-header", "page-header"} & set(names) else None
