"""From places in what `style` read of a text, back to the text as it is stored."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property

from authclust.linking.evidence import Example, Mark
from authclust.linking.method import Text
from authclust.linking.style.pasted import pasted_spans
from authclust.linking.style.tokens import normalise

Span = tuple[int, int]

_RUN = re.compile(r"\S+")
# The full stop of an initial, or of a title such as "Mr.", ends no sentence. Nor does a blank
# line beside a lower-case letter, since some files have one after every line.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)[.!?…]+[\"')\]’”]*(?=\s)|[。！？]"
    r"|(?<![a-z,;\s])(?=\s*\n\s*\n\s*[^a-z\s])"
)
_CONTEXT = 220
"""A sentence is cut this many characters before and after the habit."""
_EXAMPLES_TRIED = 4


class Source:
    """A named text, and what `style` read of it."""

    def __init__(self, name: str, text: Text) -> None:
        self.name, self.text, self.read = name, text, normalise(text)

    def restored(self, marks: Iterable[Mark]) -> list[Mark]:
        """Move marks from `read` to the stored text."""
        return [Mark(*self._stored(mark.start, mark.end), mark.kind) for mark in marks]

    def pasted(self) -> list[Mark]:
        """Mark the code, logs and tables that were not read, in the stored text."""
        whole, spans = self._whole
        return [Mark(spans[a][0], spans[b - 1][1], "pasted") for a, b in pasted_spans(whole)]

    def example(self, start: int, end: int) -> Example:
        """Quote the stored sentence around a span of `read`."""
        text, (start, end) = self.text.text, self._stored(start, end)
        low, high = max(start - _CONTEXT, 0), end + _CONTEXT
        if ends := [found.end() for found in _SENTENCE_END.finditer(text, low, start)]:
            before = text[ends[-1] : start]
        else:
            before = "… " + text[low:start].split(" ", 1)[-1] if low else text[:start]
        if found := _SENTENCE_END.search(text, end - 1, high):
            after = text[end : found.end()]
        else:
            after = text[end:high].rsplit(" ", 1)[0] + " …" if high < len(text) else text[end:]
        before, habit, after = (
            re.sub(r"\s+", " ", part) for part in (before.lstrip(), text[start:end], after.rstrip())
        )
        return Example(self.name, before + habit + after, len(before), len(before + habit))

    def _stored(self, start: int, end: int) -> Span:
        return self._spans[start][0], self._spans[end - 1][1]

    @cached_property
    def _spans(self) -> list[Span]:
        """The stored span of each character of `read`."""
        whole, spans = self._whole
        kept = list(whole)
        for start, end in pasted_spans(whole):
            kept[start:end] = "\0" * (end - start)
        return [spans[place] for place in _followed(self.read, "".join(kept))]

    @cached_property
    def _whole(self) -> tuple[str, list[Span]]:
        """All of the text, normalised, and the stored span of each of its characters."""
        visible = list(self.text.text)
        for start, end in self.text.ignored:
            visible[start:end] = " " * (end - start)
        pieces, spans = [], []
        for run in _RUN.finditer("".join(visible)):
            plain = run[0].isascii() and run[0].isprintable() and "&" not in run[0]
            if piece := run[0] if plain else normalise(Text(run[0])):
                pieces.append(piece)
                if len(piece) == len(run[0]):
                    spans += [(at, at + 1) for at in range(*run.span())]
                else:
                    spans += [run.span()] * len(piece)
                spans.append((run.end(), run.end()))
        return " ".join(pieces), spans


def best_example(uses: Sequence[tuple[Source, int, int]]) -> Example | None:
    """Of the first few uses, quote one in a sentence that is whole and quick to read."""
    examples = [source.example(start, end) for source, start, end in uses[:_EXAMPLES_TRIED]]
    return min(examples, key=lambda example: abs(len(example.sentence) - 80), default=None)


def _followed(read: str, whole: str) -> list[int]:
    """Return the place in `whole` of each character read. Of a long text, only passages were."""
    places: list[int] = []
    at = 0
    while len(places) < len(read):
        rest = read[len(places) :]
        if size := _longest_start(rest, whole, at):
            at = whole.find(rest[:size], at) + size
            places += range(at - size, at)
        else:
            places.append(min(at, len(whole) - 1))
    return places


def _longest_start(rest: str, whole: str, at: int) -> int:
    return bisect(range(1, len(rest) + 1), False, key=lambda size: whole.find(rest[:size], at) < 0)
