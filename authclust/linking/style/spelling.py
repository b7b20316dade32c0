"""An n-gram as a reader knows it: by its spelling, and by its place if that is what is rare."""

import re
import unicodedata
from collections.abc import Sequence

from authclust.linking.style.families import Family, Sequences

Spans = Sequence[Sequence[int]]

# `style` reads "didn't" as three tokens, and nobody would know "didn" for a word.
_CUT_BEFORE = re.compile(r"(?<=\w['’])\w")
_CUT_AFTER = re.compile(r"(?<=\w)['’]\w+|(?<=\w['’])\w+")


def spelt(text: str, spans: Spans) -> Spans | None:
    """The occurrences, taking in a contraction that all have. `None` if they are spelt in several
    ways, as a pattern of shapes is: no one spelling is then the habit."""
    own = [(start - bool(_CUT_BEFORE.match(text, start)), end) for start, end in spans]
    whole = [(a, cut.end() if (cut := _CUT_AFTER.match(text, b)) else b) for a, b in own]
    for found in (whole, *[own] * (not _CUT_BEFORE.match(text, own[0][1]))):
        if len({text[start:end].casefold() for start, end in found}) == 1:
            return found
    return None


def place(text: str, spans: Spans, view: Family) -> str:
    """`text` holds several, each of them followed by a zero character."""
    starts, (start, end) = [start for start, _ in spans], spans[0]
    opens = all(text[at - 1] == "\0" for at in starts)
    if view.read is Sequences.edges or (view.read is Sequences.openers and opens):
        early = start - text.rfind("\0", 0, start) <= text.index("\0", end) - end
        return "near the start" if early else "near the end"
    # Spacing is worth a word only where print would have it otherwise.
    spaced = {text[at - 1] in " \0" for at in starts}
    if spaced == {True} and text[start] in ".,;:!?)]":
        return "after a space"
    opening = unicodedata.category(text[start]) == "Ps"
    return "after no space" if spaced == {False} and opening else ""
