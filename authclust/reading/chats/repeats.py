"""Messages that two exports of one chat both hold, under different ids.

Each phone writes the stamps in its own way and time zone, and the names from its own address book.
"""

import datetime
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

from authclust.core.document import Document

_DISTINCTIVE = 15  # characters
_FEW = 5
_ZONE_STEP, _WIDEST_ZONES = 15, 26 * 60  # minutes

Export = tuple[str, object]


def repeats(
    messages: Sequence[Document], stored: Sequence[Document], ids: Container[str]
) -> dict[str, str]:
    """By the source of each repeated message, the id of the message that it repeats.

    `ids` are those in the corpus, whose messages are never taken for repeats.
    """
    exports: dict[Export, list[Document]] = defaultdict(list)
    for message in messages:
        exports[_export(message)].append(message)
    if len(exports) < 2 and not stored:
        return {}
    seen = _Seen()
    seen.add(stored)
    found: dict[str, str] = {}
    for _, export in sorted(exports.items(), key=lambda item: (-len(item[1]), item[0][0])):
        found |= seen.repeats_in(export, ids)
        seen.add(each for each in export if each.source not in found)
    return found


class _Seen:
    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.by_text: dict[str, list[Document]] = defaultdict(list)
        self.by_minute: dict[tuple[str, int], list[Document]] = defaultdict(list)

    def add(self, messages: Iterable[Document]) -> None:
        for message in messages:
            if message.id not in self.ids and (minute := _minute(message)):
                self.ids.add(message.id)
                self.by_text[message.text].append(message)
                self.by_minute[message.text, minute].append(message)

    def repeats_in(self, export: list[Document], stored: Container[str]) -> dict[str, str]:
        """Two distinctive texts at one distance in time show that two exports are of one chat."""
        votes: Counter[tuple[Export, int]] = Counter()
        names: dict[tuple[Export, object], set[object]] = defaultdict(set)
        for message in {
            each.text: each for each in export if len(each.text) >= _DISTINCTIVE
        }.values():
            others = self.by_text.get(message.text, ())
            for other in others if len(others) <= _FEW else ():
                distance = _minute(other) - _minute(message)
                shift = round(distance / _ZONE_STEP) * _ZONE_STEP
                if abs(distance - shift) <= 1 and abs(shift) <= _WIDEST_ZONES:
                    votes[_export(other), shift] += 1
                    names[_export(other), _author(message)].add(_author(other))
        agreed = {vote for vote, count in votes.items() if count > 1}
        distances = [0, *sorted({shift + slip for _, shift in agreed for slip in (-1, 0, 1)})]

        def is_same(message: Document, other: Document, distance: int) -> bool:
            if (_export(other), round(distance / _ZONE_STEP) * _ZONE_STEP) in agreed:
                known = names.get((_export(other), _author(message)))
                return not known or _author(other) in known
            return distance == 0 and _author(message) == _author(other)

        found, taken = {}, {each.id for each in export}
        for message in (
            each for each in export if each.id not in self.ids and each.id not in stored
        ):
            twins = (
                other.id
                for distance in distances
                for other in self.by_minute.get((message.text, _minute(message) + distance), ())
                if other.id not in taken and is_same(message, other, distance)
            )
            if twin := next(twins, None):
                found[message.source] = twin
                taken.add(twin)
        return found


def _export(message: Document) -> Export:
    return message.source.rpartition(", ")[0], message.metadata.get("conversation")


def _author(message: Document) -> object:
    return message.metadata.get("author")


def _minute(message: Document) -> int:
    """0 if it has no time."""
    date = message.metadata.get("date")
    if not isinstance(date, datetime.datetime):
        return 0
    return int((date if date.tzinfo else date.replace(tzinfo=datetime.UTC)).timestamp()) // 60
