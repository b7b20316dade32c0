"""Scoring a corpus: one section for each method and language."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from authclust.core.progress import stage
from authclust.graph.view import Entry
from authclust.linking.method import Linked, Method, Text
from authclust.linking.pairs import BoolArray, Pairs
from authclust.state.texts import Texts

# A language with so few documents is linked anew, even where the corpus as a whole is extended.
_SMALL = 500

ScoredPair = tuple[str, str, float]


def _no_flags() -> BoolArray:
    return np.zeros(0, bool)


@dataclass(frozen=True)
class Section:
    ids: Sequence[str]
    """The document at each position. A removed one keeps its position until the next relink."""
    present: BoolArray
    linked: Linked
    accepted: BoolArray = field(default_factory=_no_flags)
    copies_accepted: BoolArray = field(default_factory=_no_flags)
    extended: bool = False
    """Whether its positions, and its old pairs' scores, are those of the section before it."""


Sections = dict[str, Section]
"""One method's sections, by language."""


def in_linking_order(entries: Iterable[Entry], *, references: bool) -> dict[str, list[Entry]]:
    by_language: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.language, entry.sha256, entry.id)):
        if references or not entry.reference:
            by_language.setdefault(entry.language, []).append(entry)
    return by_language


@dataclass(frozen=True)
class Scorer:
    name: str
    method: Method
    texts: Texts
    neighbours: int | None

    def link(self, index: Mapping[str, Entry]) -> Sections:
        languages = self._ordered(index.values())
        return {language: self._linked(entries) for language, entries in languages.items()}

    def extend(
        self, old: Sections, index: Mapping[str, Entry], rewritten: Collection[str]
    ) -> Sections:
        """Bring sections up to the documents of `index`, against their frozen statistics."""
        return {
            language: self._extended(old.get(language), entries, rewritten)
            for language, entries in self._ordered(index.values()).items()
        }

    def _ordered(self, entries: Iterable[Entry]) -> dict[str, list[Entry]]:
        # The papers' methods stay as published, and know no background texts.
        return in_linking_order(entries, references=self.name == "style")

    def _texts(self, entries: Sequence[Entry]) -> list[Text]:
        if getattr(self.method, "needs", ()):
            self.texts.await_tokens()
        with stage("Fetching texts"):
            return self.texts.of(entries)

    def _linked(self, entries: Sequence[Entry]) -> Section:
        texts = self._texts(entries)
        with stage(f"Linking by {self.name}"):
            linked = self.method.link(texts, neighbours=self.neighbours)
        return Section([entry.id for entry in entries], np.ones(len(entries), bool), linked)

    def _extended(
        self, old: Section | None, entries: Sequence[Entry], rewritten: Collection[str]
    ) -> Section:
        if old is None:
            return self._linked(entries)
        staying = {entry.id for entry in entries}.difference(rewritten)
        present = old.present & np.array([id_ in staying for id_ in old.ids], bool)
        kept = {old.ids[at] for at in np.flatnonzero(present).tolist()}
        new = [entry for entry in entries if entry.id not in kept]
        if not new and np.array_equal(present, old.present):
            return replace(old, extended=True)
        if len(entries) <= _SMALL:
            return self._linked(entries)

        def remaining(pairs: Pairs) -> Pairs:
            return pairs[present[pairs.first] & present[pairs.second]]

        before = replace(
            old.linked, pairs=remaining(old.linked.pairs), shared=remaining(old.linked.shared)
        )
        texts = self._texts(new)
        with stage(f"Linking by {self.name}"):
            linked = self.method.extend(before, texts, present=present, neighbours=self.neighbours)
        ids = [*old.ids, *(entry.id for entry in new)]
        return Section(ids, np.append(present, np.ones(len(new), bool)), linked, extended=True)


def custom(links: Iterable[ScoredPair], index: Mapping[str, Entry], threshold: float) -> Sections:
    """A user's own scores, as one section across all languages."""
    languages = in_linking_order(index.values(), references=False)
    ids = [entry.id for entries in languages.values() for entry in entries]
    at = {id_: position for position, id_ in enumerate(ids)}
    rows = [(*sorted((at[a], at[b])), score) for a, b, score in links if a in at and b in at]
    first, second, score = np.array(rows, float).reshape(-1, 3).T
    pairs = Pairs(first.astype(np.int64), second.astype(np.int64), score, score >= threshold)
    return {"": Section(ids, np.ones(len(ids), bool), Linked(Pairs.union([pairs]), {}))}
