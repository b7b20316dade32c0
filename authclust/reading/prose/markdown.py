"""Markdown: the text that it renders to, without code, quotations and editors' extensions."""

import re
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from authclust.core.document import Omission
from authclust.reading import limits
from authclust.reading.dates import parse_date
from authclust.reading.ownwords import markup
from authclust.reading.prose import whole
from authclust.reading.source import Results, Source

# YAML between --- lines, or TOML between +++ lines. Prose between two rules has no field first.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n((?:[ \t]*(?:#.*)?\n)*(?:[\"']?[\w-]+[\"']? *[:=]|\[)(?s:.*?)\n)"
    r"(?:\1|\.\.\.)[ \t]*(?:\n|\Z)"
)
_FIELD = re.compile(r"^([\w-]+) *(?:: |=) *(\S.*)$", re.MULTILINE)

# What Obsidian, Hugo, Jekyll and Pandoc add. Code comes first, so that nothing in it is touched.
_EXTENSION = re.compile(
    r"(?P<code>^(?P<fence>```+|~~~+)(?s:.*?)(?:^(?P=fence)|\Z)|`[^`\n]+`)"
    r"|(?P<comment>%%(?s:.{0,5000}?)%%|\{% ?comment ?%\}(?s:.{0,5000}?)\{% ?endcomment ?%\})"
    r"|(?P<listing>\{(?:%|\{[<%]) ?highlight(?:[^{]|\{(?![{%])){0,20000}+"
    r"\{[{%][<%]? ?(?:end|/ ?)highlight ?[%>]\}\}?)"
    r"|!\[\[[^\]\n]{1,300}\]\]|\{\{[^{}]{1,500}\}\}|\{%[^{}]{1,500}%\}|\{(?::|[#.]\w)[^{}\n]{0,200}\}"
    r"|^:::+.*|^\[TOC\]$| \^[\w-]{4,12}$"
    r"|\[\[(?:[^\]|\n]{1,300}\|)?(?P<label>[^\]\n]{1,300})\]\]|==(?P<marked>\w[^=\n]{0,500})==",
    re.MULTILINE,
)

# Indented text stays prose: people indent paragraphs far more often than they leave code unfenced.
_RENDERER = (
    MarkdownIt("commonmark", {"maxNesting": limits.NESTING + 1})
    .enable(["table", "strikethrough"])
    .disable("code")
    .use(footnote_plugin, move_to_end=False, always_match_refs=True)
)
for _rule in ("ref", "anchor", "reference_open", "reference_close"):
    _RENDERER.add_render_rule(f"footnote_{_rule}", lambda *_: "")
_RENDERER.disable("footnote_inline")


def read(source: Source) -> Results:
    typed = source.text()
    text = typed.lstrip("\n")
    omitted: list[Omission] = []
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        omitted.append(Omission("front matter", front[2].strip()))
        fields = {name: value.strip(" \"'") for name, value in _FIELD.findall(front[2])}
    metadata = {name: parse_date(value[:50]) or value for name, value in fields.items()}
    if source.options.verbatim:
        yield source.document(typed, metadata=metadata)
        return
    context: dict[str, object] = {}
    tokens = _RENDERER.parse(_without_extensions(text, omitted), context)
    depth = max((token.level + 1 for token in tokens), default=0)
    limits.require(depth, limits.NESTING, "its lists or quotations are {} deep", "flatten them")
    root = markup.parse(_RENDERER.renderer.render(tokens, _RENDERER.options, context))
    text = markup.visible_text(root, _judge, omitted)
    yield whole.document(source, text, omitted, metadata, is_plain=True)


def _judge(element: Any) -> str | None:
    return "code" if element.tag == "pre" else markup.quotations(element)


def _without_extensions(text: str, omitted: list[Omission]) -> str:
    def shown(found: re.Match[str]) -> str:
        if kept := found["code"] or found["label"] or found["marked"]:
            return kept
        reason = "comment" if found["comment"] else "code" if found["listing"] else "markup"
        omitted.append(Omission(reason, found[0]))
        return ""

    return _EXTENSION.sub(shown, text)
