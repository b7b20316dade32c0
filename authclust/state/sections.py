"""Scoring a corpus: one section for each method and language."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from authclust.core.errors import warn
from authclust.core.progress import stage
from authclust.graph.head import Head
from authclust.graph.view import Entry, View
from authclust.linking import registry
from authclust.linking.method import Linked, Method, NeedsRescoring, Text
from authclust.linking.pairs import BoolArray, Pairs
from authclust.state import methods
from authclust.state.texts import Texts

# A language with so few documents is linked anew, even where the corpus as a whole is extended.
_SMALL = 500
_MOST_RESCORED = 4_000
_LONG_HOURS = 0.5

ScoredPair = tuple[str, str, float]


def _no_flags() -> BoolArray:
    return np.zeros(0, bool)


@dataclass(frozen=True)
class Section:
    """One method's scores for the documents of one language."""

    ids: Sequence[str]
    """The document at each position. A removed one keeps its position until the next relink."""
    present: BoolArray
    linked: Linked
    accepted: BoolArray = field(default_factory=_no_flags)
    """For each of `linked.pairs`, whether it joins a cluster once the verdicts are obeyed."""
    copies_accepted: BoolArray = field(default_factory=_no_flags)
    """The same, for each of `linked.shared`."""
    extended: bool = False
    """Whether its positions, and its old pairs' scores, are those of the section before it."""


Sections = dict[str, Section]
"""One method's sections, by language."""


def in_linking_order(entries: Iterable[Entry], *, references: bool) -> dict[str, list[Entry]]:
    """Split documents by language, each part ordered by hash so that no name decides a result."""
    by_language: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.language, entry.sha256, entry.id)):
        if references or not entry.reference:
            by_language.setdefault(entry.language, []).append(entry)
    return by_language


@dataclass(frozen=True)
class Scorer:
    """Runs one method on a stored corpus, and fetches the texts that it needs."""

    name: str
    method: Method
    texts: Texts
    neighbours: int | None

    def link(self, index: Mapping[str, Entry]) -> Sections:
        """Fit the method to the documents of `index` and score them, a language at a time."""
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
        return in_linking_order(entries, references=registry.spec(self.name).uses_references)

    def _texts(self, entries: Sequence[Entry]) -> Sequence[Text]:
        if needs := self.method.needs:
            self.texts.await_tokens()
        with stage("Fetching texts"):
            texts = self.texts.lazily(entries, needs)
            # The methods that read tokens compare all pairs, and go through the texts many times.
            return list(texts) if needs else texts

    def _linked(self, entries: Sequence[Entry]) -> Section:
        _warn_if_slow(self.name, len(entries))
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
        try:
            with stage(f"Linking by {self.name}"):
                linked = self.method.extend(
                    before, texts, present=present, neighbours=self.neighbours
                )
        except NeedsRescoring as outdated:
            if len(new) + len(outdated.positions) > _MOST_RESCORED:
                raise
            again = {*rewritten, *(old.ids[at] for at in outdated.positions)}
            return self._extended(old, entries, again)
        ids = [*old.ids, *(entry.id for entry in new)]
        return Section(ids, np.append(present, np.ones(len(new), bool)), linked, extended=True)


def _warn_if_slow(name: str, documents: int) -> None:
    spec = registry.spec(name)
    hours = (spec.seconds_per_million_pairs or 0) * documents**2 / 2e6 / 3600
    if hours >= _LONG_HOURS:
        warn(
            f"{spec.title} compares every pair of these {documents:,} texts, which may take "
            f"{hours:,.1f} hours on two cores. To leave it out, stop with Ctrl-C and repeat the "
            f"command with --methods {registry.DEFAULT}."
        )


def scorers(view: View, head: Head, names: Iterable[str]) -> tuple[list[Scorer], Texts]:
    """Build these methods as `head` configures them, and the one store of texts that they read."""
    built = {name: methods.build(head, name) for name in names}
    texts = Texts(view, {need for method in built.values() for need in method.needs})
    return [Scorer(name, method, texts, head.neighbours) for name, method in built.items()], texts


def custom(links: Iterable[ScoredPair], index: Mapping[str, Entry], threshold: float) -> Sections:
    """Return a user's own scores as one section across all languages."""
    languages = in_linking_order(index.values(), references=False)
    ids = [entry.id for entries in languages.values() for entry in entries]
    at = {id_: position for position, id_ in enumerate(ids)}
    rows = [(*sorted((at[a], at[b])), score) for a, b, score in links if a in at and b in at]
    first, second, score = np.array(rows, float).reshape(-1, 3).T
    pairs = Pairs(first.astype(np.int64), second.astype(np.int64), score, score >= threshold)
    return {"": Section(ids, np.ones(len(ids), bool), Linked(Pairs.union([pairs]), {}))}
