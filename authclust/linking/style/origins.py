"""From places in what `style` read of a text, back to places in the text as it is stored."""

import re
from bisect import bisect
from collections.abc import Iterable

from authclust.linking.evidence import Mark
from authclust.linking.method import Text
from authclust.linking.style.tokens import normalise

_RUN = re.compile(r"\S+")


def restored(marks: Iterable[Mark], text: Text) -> list[Mark]:
    """`marks` are of `normalise(text)`."""
    whole, spans = _characters(text)
    places = _followed(normalise(text), whole)
    return [Mark(spans[places[m.start]][0], spans[places[m.end - 1]][1], m.kind) for m in marks]


def _characters(text: Text) -> tuple[str, list[tuple[int, int]]]:
    """All of the text, normalised, and the stored span of each of its characters."""
    visible = list(text.text)
    for start, end in text.ignored:
        visible[start:end] = " " * (end - start)
    pieces, spans = [], []
    for run in _RUN.finditer("".join(visible)):
        plain = run[0].isascii() and run[0].isprintable()
        if piece := run[0] if plain else normalise(Text(run[0])):
            pieces.append(piece)
            if len(piece) == len(run[0]):
                spans += [(at, at + 1) for at in range(*run.span())]
            else:
                spans += [run.span()] * len(piece)
            spans.append((run.end(), run.end()))
    return " ".join(pieces), spans


def _followed(read: str, whole: str) -> list[int]:
    """Of a long text, only passages were read. For each of their characters, its place."""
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
