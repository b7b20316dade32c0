"""Documents as the methods read them: from memory if they are new, and otherwise from the graph."""

import sys
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any

from authclust.core.errors import AuthclustError
from authclust.core.progress import stage
from authclust.core.spool import Lazy, Spool
from authclust.graph.view import Entry, View
from authclust.linking.activity import Activity
from authclust.linking.method import Text

_NO_ACTIVITY = Activity()


class Texts:
    """Spools each text once it is known, with only the token lists that the methods need."""

    def __init__(self, view: View, needs: Collection[str], *, activity: bool = False) -> None:
        self._view, self._needs, self._activity = view, sorted(needs), activity
        self._spool = Spool[tuple[str, dict[str, Any]]]()
        self._known: dict[str, int] = {}
        self.parsing: Future[None] | None = None
        """Until this is done, new texts may lack their tokens."""

    def of(self, entries: Sequence[Entry]) -> list[Text]:
        return list(self.lazily(entries, self._needs))

    def lazily(self, entries: Sequence[Entry], needs: Collection[str] = ()) -> Sequence[Text]:
        """Return a sequence that holds no text in memory, and makes each with these lists."""
        wanted = [entry.id for entry in entries if entry.id not in self._known]
        keys = ["text", *self._needs]
        for found in self._view.properties([*dict.fromkeys(wanted)], keys, metadata=self._activity):
            more = {key: found[key] or () for key in self._needs}
            if self._activity:
                more["activity"] = Activity.of(found["metadata"])
            self._known[found["id"]] = self._spool.add((found["text"] or "", more))
        if not all(map(self._known.__contains__, wanted)):
            raise AuthclustError("Documents were deleted meanwhile; repeat the command.")
        return Lazy(partial(self._text, needs), entries)

    def remember(self, entry: Entry, text: str, joined: Mapping[str, str | None]) -> None:
        if self._needs or entry.id not in self._known:
            lists = {key: joined.get(key) or () for key in self._needs}
            self._known[entry.id] = self._spool.add((text, lists))

    def _text(self, needs: Collection[str], entry: Entry) -> Text:
        text, more = self._spool.get(self._known[entry.id])
        lists: dict[str, Any] = {}
        for key in needs:
            # A corpus has few distinct tokens, but each comes as a string of its own.
            own = more[key]
            lists[key] = [*map(sys.intern, own.split("\n") if isinstance(own, str) else own)]
        return Text(
            text,
            language=entry.language,
            genre=entry.genre,
            reference=entry.reference,
            date=entry.date,
            activity=more.get("activity", _NO_ACTIVITY),
            **lists,
        )

    def await_tokens(self) -> None:
        if self.parsing:
            with stage("Parsing and storing"):
                self.parsing.result()
            self.parsing = None
