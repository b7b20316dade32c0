"""Find the code, logs and tables that were pasted into a text, which show no writer's style.

They are known by their density of symbols and numbers, and not by their lines, since many sources
lose line breaks. One file name or figure in a sentence is therefore kept.
"""

import re

_FENCED = re.compile(
    r"```[^`]+```|\[code[^\]]{0,20}\](?:(?!\[code).)+?\[/code\]|<pre>(?:(?!<pre>).)+?</pre>",
    re.DOTALL,
)
# Each match runs to the end of its whitespace-separated token, so a token matches once at most.
_TECHNICAL = re.compile(
    r"""(?![A-Za-z ,])                                              # a quick way out for prose
        (?: [={}\\|] | (?<!\S)(?:<-|->|[>#%$+*/]+|\)[;,]?)(?!\S)   # operators and prompts
          | (?<=[A-Za-z0-9])(?:[_(\[$]|[./]|::?)(?=[\w"')])        # identifiers, calls and paths
          | (?<!\S)[-+(\["']*\d[-\d.,:%)\]"']*(?!\S)               # numbers
        )\S*""",
    re.VERBOSE | re.ASCII,
)
_SYMBOL = re.compile(r"[=_{}\\|(\[<>#$%/0-9]")
"""A text with hardly any of these is prose, and is spared the slower search."""
# So many technical tokens among so many in a row are no prose.
_TECHNICAL_TOKENS, _WINDOW = 5, 9
_SHORTEST_PROSE = 6
"""Fewer tokens than this between two pasted spans belong to them."""


def pasted_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each pasted passage, in order and without overlaps."""
    fenced = "```" in text or "[code" in text or "<pre>" in text
    spans = [match.span() for match in _FENCED.finditer(text)] if fenced else []
    if len(_SYMBOL.findall(text)) >= _TECHNICAL_TOKENS:
        found = [match.span() for match in _TECHNICAL.finditer(text)]
        places, tokens, previous = [], 0, 0
        for start, end in found:
            passed = text[previous:end].split()
            tokens, previous = tokens + len(passed), end
            places.append((tokens, min(start, end - len(passed[-1])), end))
        spans += [
            (first[1], last[2])
            for first, last in zip(places, places[_TECHNICAL_TOKENS - 1 :], strict=False)
            if last[0] - first[0] < _WINDOW
        ]
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and len(text[merged[-1][1] : start].split()) < _SHORTEST_PROSE:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
