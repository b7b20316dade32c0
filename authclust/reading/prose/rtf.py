"""Rich Text Format, through striprtf.

striprtf drops footnotes, keeps deleted and hidden text, and gives no record. So the file is first
marked wherever the kind of text changes, and the plain text is split at those marks.
"""

import re
from collections import defaultdict

from striprtf.striprtf import rtf_to_text

from authclust.core.document import Omission
from authclust.reading.cleaning import clean_text
from authclust.reading.decoding import detect
from authclust.reading.prose import whole
from authclust.reading.source import Results, Source

_BODY, _NOTE, _DELETED, _HIDDEN = "", "footnote", "deleted text", "hidden text"
_GROUPS = {
    **{f"header{side}": "page header" for side in ("", "l", "r", "f")},
    **{f"footer{side}": "page footer" for side in ("", "l", "r", "f")},
    **{"annotation": "comment", "footnote": _NOTE},
}
_SWITCHES = {"deleted": _DELETED, "v": _HIDDEN}
_KINDS = [_BODY, _DELETED, _HIDDEN, *dict.fromkeys(_GROUPS.values())]
_FIRST_MARK = 0xFDD0  # Unicode keeps these code points for a program's internal use
_WORDS = "|".join([*_GROUPS, *_SWITCHES, "plain"])
_TOKEN = re.compile(rf"\\[\\{{}}]|[{{}}]|(?:\\\*\s*)?\\({_WORDS})(?![a-z])(\d*) ?")


def read(source: Source) -> Results:
    omitted: list[Omission] = []
    yield whole.document(source, text_of(source.open().read(), omitted), omitted)


def text_of(data: bytes, omitted: list[Omission]) -> str:
    """The body, followed by the footnotes."""
    # The space keeps striprtf from its pattern for links, which is slow and can swallow text.
    rich = data.decode(detect(data) or "cp1252", "replace").replace("{\\field{", "{\\field {")
    plain = clean_text(rtf_to_text(_marked(rich), errors="replace"))  # type: ignore[no-untyped-call]
    texts: dict[str, str] = defaultdict(str)
    previous = _BODY
    for mark, text in re.findall("([\ufdd0-\ufddf])([^\ufdd0-\ufddf]*)", chr(_FIRST_MARK) + plain):
        kind = _KINDS[(ord(mark) - _FIRST_MARK) % len(_KINDS)]
        texts[kind] += ("\n" if kind not in (_BODY, previous) else "") + text
        previous = kind
    body = texts.pop(_BODY, "") + "\n" + texts.pop(_NOTE, "")
    omitted += [Omission(kind, text.strip()) for kind, text in texts.items()]
    return re.sub(r"\n{3,}", "\n\n", body).strip()


def _marked(rich: str) -> str:
    stack = [(_BODY, _BODY)]  # for each open group, its kind and the switch that is on

    def mark(token: re.Match[str]) -> str:
        before, kept = stack[-1], token[0]
        group, switch = before
        if kept == "{":
            stack.append(before)
        elif kept == "}" and len(stack) > 1:
            stack.pop()
        elif token[1] in _GROUPS:
            stack[-1], kept = (_GROUPS[token[1]], switch), ""
        elif token[1] in _SWITCHES:
            stack[-1] = group, _BODY if token[2] == "0" else _SWITCHES[token[1]]
        elif token[1] == "plain":
            stack[-1] = group, _BODY
        if stack[-1] == before:
            return kept
        # In a group, which ends the skipping of characters that follows a \u.
        return f"{kept}{{{chr(_FIRST_MARK + _KINDS.index(stack[-1][1] or stack[-1][0]))}}}"

    return _TOKEN.sub(mark, re.sub(r"\\(?:nest)?cell(?![a-z])", r"\\par", rich))
