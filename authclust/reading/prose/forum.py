"""A page of a forum's thread, with a document a post.

Forums differ in their markup, but all repeat one kind of element that names an author and holds a
text. A blog's comments do too, so a page with an article beside them stays that article.
"""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from authclust.core.document import Omission
from authclust.reading import stamps
from authclust.reading.chats.message import Message, document
from authclust.reading.dates import parse_date
from authclust.reading.ids import content_id
from authclust.reading.ownwords import markup, posts
from authclust.reading.source import Results, Source

Named = Callable[[Any], str | None]
"""Gives the reason that an element's name gives to leave it out."""

_AUTHOR = re.compile(
    r"author|user.?name|poster|creator|nick|\b(?:hn)?user\b|\bname\b|\bmember\b|profile.?link", re.I
)
_BODY = re.compile(
    r"(?:post|message|comment|entry|reply|topic|msg|comm)[-_]*(?:body|content|text|message)"
    r"|\b(?:content|body|text|message|post|cooked|bbwrapper|md|articlebody)\b(?![-_])",
    re.IGNORECASE,
)
_ABOUT = re.compile(
    r"date|time|meta|info|head|foot|profile|avatar|button|action|edit|notice|attach", re.I
)
_QUOTED = ("quotation", "signature")
_LONGEST_NAME = 60
_MOST_ELEMENTS = 100_000
_PARAGRAPH = 60  # characters


class Post(NamedTuple):
    element: Any
    author: str
    body: Any


def posts_of(root: Any, named: Named) -> list[Post]:
    """Empty unless the page is a thread of several writers."""
    elements = list(root.iter())
    if len(elements) > _MOST_ELEMENTS:
        return []
    names = {e: names for e in elements if (names := _names(e)) and e.tag not in ("html", "body")}
    authors = {
        element: name
        for element in names
        if (element.get("data-author") or _AUTHOR.search(names[element]))
        and (name := _author_name(element))
        and not any(
            up.tag == "blockquote" or named(up) in _QUOTED for up in element.iterancestors()
        )
    }
    if len(set(authors.values())) < 2:
        return []
    bodies = [e for e in names if _BODY.search(names[e]) and e.tag not in ("a", "input")]
    threads = [_thread(group, authors, are_bodies=True) for group in _alike(bodies)]
    threads = list(filter(None, threads)) or [
        _thread(group, authors, are_bodies=False) for group in _alike(list(authors))
    ]
    sizes = [sum(len(markup.flat_text(post.body)) for post in thread) for thread in threads]
    # Of the wrappers that hold most of the text, the innermost has the least else in it.
    enough = [
        (-len(t), size, at)
        for at, (t, size) in enumerate(zip(threads, sizes, strict=True))
        if t and 4 * size >= max(sizes)
    ]
    thread = threads[min(enough)[2]] if enough else []
    return [] if thread and _has_article(root, thread, named) else thread


def documents(source: Source, thread: list[Post], title: str, judge: markup.Judge) -> Results:
    for number, post in enumerate(thread, 1):

        def in_post(element: Any, is_whole: bool = post.body is post.element) -> str | None:
            names = _names(element)
            is_about = is_whole and (
                element.tag == "time" or _ABOUT.search(names) or _AUTHOR.search(names)
            )
            return judge(element) or ("about the post" if is_about else None)

        omitted: list[Omission] = []
        raw, date = markup.visible_text(post.body, None, []), _date(post)
        text = posts.without_quoted_lines(markup.visible_text(post.body, in_post, omitted), omitted)
        message = Message(
            id=content_id(raw, (post.author, post.element.get("id"))),
            raw=raw,
            text=text,
            author=post.author,
            date=date,
            conversation=title,
            omitted=omitted,
        )
        yield document(source, message, f"post {number}")


def _names(element: Any) -> str:
    return (
        " ".join(
            filter(
                None,
                map(element.get, ("class", "id", "itemprop", "rel", "data-role", "data-author")),
            )
        )
        if element.attrib
        else ""
    )


def _author_name(element: Any) -> str:
    """An element such as "by Ann » 14 March" has the name in a link or in bold."""
    if stated := element.get("data-author"):
        return str(stated)
    if len(element) > 20:
        return ""
    inner = (
        markup.flat_text(each) for each in element.iter("a", "strong", "b") if each is not element
    )
    name = next(
        (
            each
            for each in inner
            if len(each) > 1 and each[0] != "#" and not re.search(r"\d:\d", each)
        ),
        "",
    ) or markup.flat_text(element)
    return name if len(name) <= _LONGEST_NAME and not re.search(r"\d:\d", name) else ""


def _alike(elements: list[Any]) -> Iterator[list[Any]]:
    """Each set of two or more with one tag and one name, apart from its numbers."""
    groups: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for element in elements:
        for name in set(re.sub(r"\d+", "", _names(element)).split()):
            if _BODY.search(name) or _AUTHOR.search(name):
                groups[element.tag, name].append(element)
    return (group for _, group in sorted(groups.items()) if len(group) > 1)


def _thread(anchors: list[Any], authors: dict[Any, str], *, are_bodies: bool) -> list[Post]:
    """A post is the largest element that holds just one of these."""
    holds = Counter(up for anchor in anchors for up in anchor.iterancestors())
    thread = []
    for anchor in (each for each in anchors if each not in holds):
        element = [anchor, *(up for up in anchor.iterancestors() if holds[up] == 1)][-1]
        inside = set(anchor.iter()) if are_bodies else ()
        author = next(
            (authors[e] for e in element.iter() if e in authors and e not in inside), None
        )
        if author and (are_bodies or len(markup.flat_text(element)) > len(author) + 20):
            thread.append(Post(element, author, anchor if are_bodies else element))
    is_thread = len({post.author for post in thread}) > 1 and 2 * len(thread) > len(anchors)
    return thread if is_thread else []


def _has_article(root: Any, thread: list[Post], named: Named) -> bool:
    """Whether the page has prose of its own: any beside comments, or more than the posts have."""
    elements = {post.element for post in thread}

    def judge(element: Any) -> str | None:
        is_furniture = element.tag in (
            "a",
            "nav",
            "header",
            "footer",
            "aside",
            "form",
            "h1",
            "h2",
            "noscript",
        )
        is_around = (
            not elements.isdisjoint(element.iter()) if is_furniture or named(element) else True
        )
        return "post" if element in elements or not is_around else None

    lines = markup.visible_text(root, judge, []).split("\n")
    own = sum(len(line) for line in lines if len(line) > _PARAGRAPH)
    first = thread[0].element
    are_comments = any("comment" in (named(each) or "") for each in (first, *first.iterancestors()))
    posted = sum(len(markup.flat_text(post.body)) for post in thread)
    return own > (0 if are_comments else min(posted / 2, 8 * _PARAGRAPH))


def _date(post: Post) -> datetime.date | None:
    """The last that stands above the text, since a profile says when its owner joined."""
    for stated in post.element.xpath(".//time/@datetime")[:1]:
        return parse_date(stated)
    shown, body = (markup.visible_text(each, None, []) for each in (post.element, post.body))
    above = shown.partition(body[:40] or "\0")[0] or shown.partition("\n")[0]
    timed = [line for line in above.split("\n") if len(line) < 150 and re.search(r"\d:\d\d", line)]
    found = stamps.moment(timed[-1]) if timed else None
    return found if isinstance(found, datetime.date) else None
