"""The author's own words in an exported post: no markup, quoted lines or reposted text."""

import re
from collections.abc import Mapping
from typing import Any

from authclust.core.document import Omission
from authclust.text.entities import unescaped

_BLOCKS = "p|br|div|ul|ol|li|blockquote|pre|h[1-6]|table|tr|td|hr"
_INLINE = "a|b|i|u|s|em|strong|span|font|code|img|sup|sub|small|del|strike|tt|wbr"
_OTHER = (
    r"aside|cite|header|footer|section|article|figure|figcaption|tbody|thead|th|ins|woltlab-\w+"
)
_TAG = re.compile(
    rf"(</?(?:{_BLOCKS}|{_INLINE}|{_OTHER})(?:\s[^<>]{{0,2000}})?/?>|<!--.{{0,2000}}?-->)",
    re.IGNORECASE,
)
_IS_HTML = re.compile(
    rf"</(?:{_BLOCKS}|{_INLINE}|woltlab-\w+)>|<br ?/?>|<p>|<!-- ?\w|<img src=", re.IGNORECASE
)
_QUOTE_CLASS = re.compile(
    r"(?:\b|[a-z_])(?:quote|Quote)(?:main|top|box|title|content|header)?(?:\b|_)"
)
# phpBB 3.2 and Flarum store a post as XML, which keeps the markup that was typed in s, e and i.
_STORED_XML = re.compile(r"\s*<([rt])(?: [^<>]*)?>(.*)</\1>\s*", re.DOTALL)
_TYPED_MARKUP = re.compile(
    r"<([sei])>[^<]*</\1>|<(ATTACHMENT|IMG|UPL-[\w-]+)\b[^<>]*>.{0,2000}?</\2>"
)
# Not >_< and its kin, >5, or the >>> of a Python prompt.
_QUOTED_LINES = re.compile(r"(?:^ {0,3}>(?![._-]+<|:[(\[]|[<=\d]|>> ).*\n?)+", re.MULTILINE)
_FORUM_QUOTE = re.compile(
    r'\[(/?)quote(?:[= :](?:"[^"\n]{0,200}"|[^\]\n]){0,200}+)?\]', re.IGNORECASE
)
# phpBB before 3.2 puts a code of the post into each tag, as in [b:1k2x9].
_FORUM_TAG = re.compile(
    r"\[/?(?:[bius*]|url|email|colou?r|size|font|list|li|i?code|i?spoiler|center|left|right|indent|user"
    r"|mention|sub|sup|strike|highlight|table|t[rdh]|hr|h[1-6]|heading|align|plain|noparse)"
    r"(?:[=: ][^\]\n]{0,500})?\]",
    re.IGNORECASE,
)
_FORUM_MEDIA = re.compile(
    r"\[(img|attach|attachment|media|youtube|video)(?:[=: ][^\]\n]{0,500})?\]"
    r"[^\[\n]{0,2000}\[/\1(?::\w+)?\]",
    re.IGNORECASE,
)
_RETWEET = re.compile(r"(?:^|(?<=\s))RT @\w{1,20}:.*", re.DOTALL)
_REPOST_FIELD = re.compile(
    r"(?:^|_)(?:retweeted_status|reblog)_id(?:_str)?$|(?:^|_)is_(?:retweet|repost|forward(?:ed)?)$"
    r"|^(?:forward(?:ed)?|fwd)_from(?:_|$)"
)
_MAYBE_MARKED = re.compile(r"[<>&\[\xc2-\xf4]|RT @")


def is_repost(text: str, cells: Mapping[str, Any], repost_fields: list[str]) -> bool:
    stated = (str(cells.get(name, "")).lower() for name in repost_fields)
    return bool(_RETWEET.match(text)) or any(v not in ("", "false", "0", "no") for v in stated)


def repost_fields(columns: list[str]) -> list[str]:
    """The columns in which an export says that a row is somebody else's post."""
    return list(filter(_REPOST_FIELD.search, columns))


def own_words(text: str, omitted: list[Omission]) -> str:
    """The text of a cell. One with no markup comes back unchanged, to its last space."""
    if not _MAYBE_MARKED.search(text):
        return text
    text = repaired(text)
    if stored := _STORED_XML.fullmatch(text):
        text = re.sub(r"<(/?)QUOTE\b[^<>]*>", r"<\1blockquote>", _TYPED_MARKUP.sub("", stored[2]))
        text = _from_html(re.sub(r"</?[A-Z][^<>]*>", "", text), omitted)
    else:
        text = _from_html(text, omitted) if is_html(text) else unescaped(text)
    if "[/" in text:
        text = _without_forum_markup(text, omitted)
    # Where every line is marked, the marks are the writer's way of telling a story.
    if _QUOTED_LINES.sub("", text).strip():
        text = without_quoted_lines(text, omitted)
    return without_retweet(text, omitted)


def is_html(text: str) -> bool:
    return bool(_IS_HTML.search(text))


def repaired(text: str) -> str:
    """Facebook and Instagram write each byte of UTF-8 as a character of its own."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def without_quoted_lines(text: str, omitted: list[Omission]) -> str:
    quotations = _QUOTED_LINES.findall(text)
    omitted += [Omission("quotation", each.strip()) for each in quotations]
    return re.sub(r"\n{3,}", "\n\n", _QUOTED_LINES.sub("", text)).strip() if quotations else text


def without_retweet(text: str, omitted: list[Omission]) -> str:
    if found := _RETWEET.search(text):
        omitted.append(Omission("repost", found[0]))
        return text[: found.start()].rstrip()
    return text


def _from_html(text: str, omitted: list[Omission]) -> str:
    from authclust.reading.ownwords import markup

    text = re.sub(r"<!-- s(\S{2,20}) --><img [^<>]*><!-- s\1 -->", r"\1", text)  # a smiley in phpBB
    # What only looks like a tag, such as <sarcasm>, is the writer's.
    parts = [
        part if at % 2 else part.replace("<", "&lt;") for at, part in enumerate(_TAG.split(text))
    ]
    text = re.sub(r"(?i)(<br ?/?>)\n", r"\1", "".join(parts))
    root = markup.parse(f'<div style="white-space: pre-wrap">{text}</div>')
    return markup.visible_text(root, _quotations, omitted)


def _quotations(element: Any) -> str | None:
    is_named = element.tag not in ("span", "a") and _QUOTE_CLASS.search(element.get("class", ""))
    return "quotation" if is_named or element.tag in ("blockquote", "woltlab-quote") else None


def _without_forum_markup(text: str, omitted: list[Omission]) -> str:
    """BBCode. A quotation that is never closed stays, since nothing shows where it ends."""
    kept, depth, start, end = [], 0, 0, 0
    for tag in _FORUM_QUOTE.finditer(text):
        if not tag[1]:
            start, depth = start if depth else tag.start(), depth + 1
        elif depth and not (depth := depth - 1):
            kept.append(text[end:start])
            omitted.append(Omission("quotation", text[start : tag.end()]))
            end = tag.end()
    own = "".join(kept) + text[end:]
    omitted += [Omission("attachment", found[0]) for found in _FORUM_MEDIA.finditer(own)]
    own = _FORUM_MEDIA.sub("", own)
    if any(tag.startswith("[/") for tag in _FORUM_TAG.findall(own)):
        own = _FORUM_TAG.sub("", own)
    return own if own == text else own.strip()
