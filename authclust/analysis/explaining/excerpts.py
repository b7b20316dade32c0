"""A marked text as pieces to show, cut down to the places where the marks are."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple
from typing import NamedTuple

from authclust.analysis.explaining.records import Side
from authclust.linking.evidence import Mark

_CONTEXT = 45
_GAP = " […] "


class Piece(NamedTuple):
    text: str
    kind: str
    """A mark's kind, `gap` where text is left out, or empty."""


def written_on(metadata: Mapping[str, object]) -> datetime.date | None:
    """Find the day in a document's metadata: its `date`, or else the first value that is one."""
    for value in (metadata.get("date"), *(metadata[key] for key in sorted(metadata))):
        if isinstance(value, str) and "-" in value:  # JSON has no dates, so they may come as text.
            with suppress(ValueError):
                value = datetime.datetime.fromisoformat(value)
        if isinstance(value, datetime.date):
            return datetime.date(value.year, value.month, value.day)
    return None


def tidied(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Sort marks and end their overlaps. Those of one kind merge, and otherwise the first wins."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if not kept or mark.start >= kept[-1].end:
            kept.append(mark)
        elif mark.end > kept[-1].end:
            last = kept[-1]
            if last.kind == mark.kind:
                kept[-1] = Mark(last.start, mark.end, mark.kind)
            else:
                kept.append(Mark(last.end, mark.end, mark.kind))
    return tuple(kept)


def pieces(side: Side, limit: int | None) -> list[Piece]:
    """Return the whole text if little would be cut, and otherwise about `limit` characters."""
    if limit is None or len(side.text) <= 2 * limit:
        return list(pieces_between(side, 0, len(side.text)))
    found, done = [], 0
    for start, end, _ in map(astuple, tidied(Mark(*at, "shared") for at in _windows(side, limit))):
        found += [Piece(_GAP, "gap")] * (start > done)
        found += pieces_between(side, start, end)
        done = end
    return [*found, Piece(_GAP, "gap")] if done < len(side.text) else found


def _windows(side: Side, limit: int) -> list[tuple[int, int]]:
    """Return spans around each marked string once, and around its repeats while there is room."""
    text = side.text
    firsts = {" ".join(text[m.start : m.end].casefold().split()): m for m in reversed(side.marks)}
    wanted = [*firsts.values(), *side.marks]
    context = min(_CONTEXT, limit // (3 * len(firsts))) if firsts else 0
    windows: list[tuple[int, int]] = []
    for mark in wanted:
        start = max(mark.start - context, 0)
        end = min(min(mark.end, mark.start + limit // 4) + context, len(text))
        if any(low <= mark.start and mark.end <= high for low, high in windows):
            continue
        if sum(high - low for low, high in windows) + end - start <= limit:
            windows.append(_at_spaces(text, start, end))
    return windows or [_at_spaces(text, 0, limit)]


def _at_spaces(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a span to whole words, in a script that has spaces."""
    starts = (at for at in range(start, max(start - 15, 0), -1) if text[at - 1].isspace())
    ends = (at for at in range(end, min(end + 15, len(text))) if text[at].isspace())
    return next(starts, 0 if start < 15 else start), next(ends, min(end + 15, len(text)))


def pieces_between(side: Side, start: int, end: int) -> Iterator[Piece]:
    """Yield a span of the side's text, such as one of its `parts`, cut at the marks."""
    for mark in side.marks:
        low, high = max(mark.start, start), min(mark.end, end)
        if low < high:
            if start < low:
                yield Piece(side.text[start:low], "")
            yield Piece(side.text[low:high], mark.kind)
            start = high
    if start < end:
        yield Piece(side.text[start:end], "")
