"""Markdown: the text that it renders to, without code and quotations."""

import re

from markdown_it import MarkdownIt

from authclust.core.document import Omission
from authclust.reading import html, limits
from authclust.reading.dates import parse_date
from authclust.reading.source import Results, Source

_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+ ?:.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_FIELD = re.compile(r"^([\w-]+) ?: +(\S.*)$", re.MULTILINE)
_NOT_PROSE = {"pre": "code", "blockquote": "quotation"}

# Indented text stays prose: people indent paragraphs far more often than they leave code unfenced.
_RENDERER = (
    MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 1})
    .enable(["table", "strikethrough"])
    .disable("code")
)


def read(source: Source) -> Results:
    text = source.text().lstrip("\n")
    omitted: list[Omission] = []
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        omitted.append(Omission("front matter", front[1].strip()))
        fields = {name: value.strip(" \"'") for name, value in _FIELD.findall(front[1])}
    context: dict[str, object] = {}
    tokens = _RENDERER.parse(text, context)
    depth = max((token.level + 1 for token in tokens), default=0)
    limits.require(depth, limits.NESTING, "its lists or quotations are {} deep", "flatten them")
    root = html.parse(_RENDERER.renderer.render(tokens, _RENDERER.options, context))
    text = html.visible_text(root, lambda element: _NOT_PROSE.get(element.tag), omitted)
    metadata = {name: parse_date(value[:50]) or value for name, value in fields.items()}
    yield source.document(text, omitted=omitted, metadata=metadata)
