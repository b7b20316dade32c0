"""Documents as the methods read them: from memory if they are new, and otherwise from the graph."""

import sys
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future
from typing import Any

from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.graph.view import Entry, View
from authclust.linking.activity import Activity
from authclust.linking.method import Text


class Texts:
    """Holds each text once it is known, with only the token lists that the methods need."""

    def __init__(self, view: View, needs: Collection[str], *, activity: bool = False) -> None:
        self._view, self._needs, self._activity = view, sorted(needs), activity
        self._known: dict[str, Text] = {}
        self.parsing: Future[None] | None = None
        """Until this is done, new texts may lack their tokens."""

    def of(self, entries: Sequence[Entry]) -> list[Text]:
        wanted = {entry.id: entry for entry in entries if entry.id not in self._known}
        keys = ["text", *self._needs]
        for found in self._view.properties(list(wanted), keys, metadata=self._activity):
            self._keep(wanted.pop(found["id"]), found["text"] or "", found)
        if wanted:
            raise AuthclustError("Documents were deleted meanwhile; repeat the command.")
        return [self._known[entry.id] for entry in entries]

    def remember(self, entry: Entry, text: str, joined: Mapping[str, str | None]) -> None:
        lists = {key: lines.split("\n") for key in self._needs if (lines := joined.get(key))}
        self._keep(entry, text, lists)

    def _keep(self, entry: Entry, text: str, lists: Mapping[str, Any]) -> None:
        # A corpus has few distinct tokens, but each comes as a string of its own.
        needed: dict[str, Any] = {
            key: list(map(sys.intern, lists.get(key) or ())) for key in self._needs
        }
        self._known[entry.id] = Text(
            text,
            language=entry.language,
            genre=entry.genre,
            reference=entry.reference,
            date=entry.date,
            activity=Activity.of(lists["metadata"]) if "metadata" in lists else Activity(),
            **needed,
        )

    def await_tokens(self) -> None:
        if self.parsing:
            with stage("Parsing and storing"):
                self.parsing.result()
            self.parsing = None
