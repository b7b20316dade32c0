"""An n-gram as a reader knows it: its spelling, its place, and whether it is worth showing."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from authclust.linking.style.families import Family, Sequences

Spans = Sequence[Sequence[int]]

# `style` reads "didn't" as three tokens, and nobody would know "didn" for a word.
_CUT_BEFORE = re.compile(r"(?<=\w['’])\w")
_CUT_AFTER = re.compile(r"(?<=\w)['’]\w+|(?<=\w['’])\w+")
_MARKS_THEN_WORD = re.compile(r"([^\w\s]+)( ?)(\w[\w'’]*)")
_WORD = re.compile(r"['’]?[^\W\d_]+(?:['’][^\W\d_]+)?")
_PHRASE = re.compile(r"\w[\w'’]*(?: \w[\w'’]*|[,;:!?]+|\.\.+)")
_ORDINARY_MARKS = frozenset(".,;:!?()\"'‘’“”-/ ")
_SMILEY = re.compile(r"[:;]-?[()]")


class Shown(NamedTuple):
    spans: Spans
    place: str
    striking: bool
    """Whether one use in each of two short texts is already worth a reader's notice."""


def spelt(text: str, spans: Spans) -> Spans | None:
    """Return the occurrences, widened to a contraction that they all have.

    The result is `None` if they are spelt in several ways, as a pattern of shapes is.
    """
    own = [(start - bool(_CUT_BEFORE.match(text, start)), end) for start, end in spans]
    whole = [(a, cut.end() if (cut := _CUT_AFTER.match(text, b)) else b) for a, b in own]
    for found in (whole, *[own] * (not _CUT_BEFORE.match(text, own[0][1]))):
        if len({text[start:end].casefold() for start, end in found}) == 1:
            return found
    return None


def shown(text: str, spans: Spans, family: Family) -> Shown | None:
    """Describe an n-gram's occurrences, or return `None` if nobody would call it a habit.

    `text` holds several texts, each followed by a zero character. Numbers are facts and no
    habits, and a mark that only happens to stand beside a word is no part of that word.
    """
    (start, end), gram = spans[0], text[slice(*spans[0])]
    if any(character.isdigit() for character in gram):
        return None
    if family.read is Sequences.edges:
        early = start - text.rfind("\0", 0, start) <= text.index("\0", end) - end
        telling = bool(_WORD.fullmatch(gram)) or not _ORDINARY_MARKS.issuperset(gram)
        place = "near the start" if early else "near the end"
        return Shown(spans, place, len(gram) > 3) if telling else None
    if not any(character.isalpha() for character in gram):
        return _marks(text, spans, gram)
    if family.read in (Sequences.word_shapes, Sequences.punctuation):
        return None  # What is rare there is the word's shape, and not the word.
    if _WORD.fullmatch(gram):
        opens = all(text[at - 1] == "\0" for at, _ in spans) and family.read is Sequences.openers
        if opens:
            return Shown(spans, "as the first word", True)
        if gram.istitle() and family.read is Sequences.skeleton:
            return Shown(spans, "with a capital", False)
        return Shown(spans, "", len(gram) > 3)
    if opener := _MARKS_THEN_WORD.fullmatch(gram):
        marks, space, word = opener.groups()
        if not space:
            return Shown(spans, "with no space", False) if marks in ",;!?" else None
        words = [(stop - len(word), stop) for _, stop in spans]
        if marks == ".":
            lower = all(text[at].islower() for at, _ in words)
            return Shown(words, "opening a sentence" + " in lower case" * lower, False)
        return Shown(words, "after a comma", False) if marks == "," else None
    return Shown(spans, "", False) if _PHRASE.fullmatch(gram) else None


def _marks(text: str, spans: Spans, gram: str) -> Shown | None:
    if " " in gram:
        return None
    # Spacing is worth a word only where print would have it otherwise.
    spaced = {text[at - 1] in " \0" for at, _ in spans}
    unusual = not _ORDINARY_MARKS.issuperset(gram) or len(set(gram)) < len(gram)
    if _SMILEY.fullmatch(gram):
        return Shown(spans, "", True)
    if spaced == {True} and gram[0] in ".,;:!?)]":
        return Shown(spans, "after a space", unusual)
    tight = spaced == {False} and unicodedata.category(gram[0]) == "Ps"
    return Shown(spans, "with no space before it" * tight, unusual)
