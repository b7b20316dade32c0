"""Documents as the methods read them: parsed if they are new, and otherwise from the graph."""

import sys
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from authclust.errors import AuthclustError
from authclust.graph.view import Entry, View
from authclust.linking.method import Text
from authclust.pipeline.plan import Incoming
from authclust.text.tokens import parse

_WRITTEN_WITHOUT_SPACES = frozenset({"zh", "ja", "th", "lo", "km", "my", "bo", "dz"})


class Texts:
    """Holds each text once it is known, with only the token lists that the methods need."""

    def __init__(self, view: View, needs: Collection[str]) -> None:
        self._view, self._needs = view, sorted(needs)
        self._known: dict[str, Text] = {}

    def parse(self, items: Sequence[Incoming], pipeline: str | None) -> Iterator[dict[str, Any]]:
        """Yield the properties of each one's node."""
        ordered = sorted(items, key=lambda item: item.entry.language)
        for language, group in groupby(ordered, key=lambda item: item.entry.language):
            batch = list(group)
            parses = parse((item.text for item in batch), language=language, pipeline=pipeline)
            for item, parsed in zip(batch, parses, strict=True):
                words = parsed.tokens if language in _WRITTEN_WITHOUT_SPACES else item.text.split()
                properties = {
                    **item.properties,
                    "corpus": self._view.head.name,
                    "id": item.entry.id,
                    "text": item.text,
                    "words": len(words),
                    "tokens": parsed.tokens,
                    "lemmas": parsed.lemmas,
                    "tags": parsed.tags or None,
                }
                self._remember(item.entry, properties)
                yield properties

    def of(self, entries: Sequence[Entry]) -> list[Text]:
        wanted = {entry.id: entry for entry in entries if entry.id not in self._known}
        for found in self._view.properties(list(wanted), ["text", *self._needs]):
            # A corpus has few distinct tokens, but the driver makes a string for every one.
            lists = {key: list(map(sys.intern, found[key] or ())) for key in self._needs}
            self._remember(wanted.pop(found["id"]), found | lists)
        if wanted:
            raise AuthclustError("Documents were deleted meanwhile; repeat the command.")
        return [self._known[entry.id] for entry in entries]

    def _remember(self, entry: Entry, properties: dict[str, Any]) -> None:
        self._known[entry.id] = Text(
            properties["text"] or "",
            language=entry.language,
            genre=entry.genre,
            reference=entry.reference,
            **{key: properties[key] or () for key in self._needs},
        )
