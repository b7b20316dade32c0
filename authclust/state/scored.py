"""A corpus as one method last scored it. Every reader of scores loads it here.

It comes from the feature cache if that fits the documents, and is otherwise linked again in
memory. Either way it is kept until the next revision, and nothing is written.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from authclust.graph.view import View
from authclust.linking.joins import joined
from authclust.linking.method import Method
from authclust.linking.pairs import Floats, Ints, grid
from authclust.state import cache, methods, sections, snapshot
from authclust.state.deciding import decide
from authclust.state.sections import Section, Sections
from authclust.state.verdicts import Rules


@dataclass(frozen=True)
class Scored:
    """One method's scores and clusters. Threads may share it, so nothing may change it."""

    name: str
    method: Method | None
    """`None` for a user's own method, of which only the scores are known."""
    sections: Sections
    rules: Rules
    as_stored: bool
    """Whether these are the scores that the graph has."""

    def find(self, ids: Sequence[str]) -> tuple[Section, Ints] | None:
        """Return the section that holds all these documents, if one does, and their positions."""
        for language, positions in self._positions.items():
            if all(id_ in positions for id_ in ids):
                return self.sections[language], np.array([positions[id_] for id_ in ids])
        return None

    def scores(self, section: Section, rows: Ints, columns: Ints) -> Floats:
        """Return the stored score of each row with each column, or else the method's, or NaN."""
        scores = grid(section.linked.pairs, rows, columns)
        missing = np.isnan(scores) & (rows[:, None] != columns)
        if self.method and missing.any():
            scores[missing] = self.method.score_pairs(section.linked, rows, columns)[missing]
        return scores

    def table(self, ids: Sequence[str]) -> Floats:
        """Return each document's score with each, as (n, n), with NaN where there is none."""
        table = np.full((len(ids), len(ids)), np.nan)
        for language, known in self._positions.items():
            inside = [at for at, id_ in enumerate(ids) if id_ in known]
            if len(inside) > 1:
                rows = np.array([known[ids[at]] for at in inside])
                table[np.ix_(inside, inside)] = self.scores(self.sections[language], rows, rows)
        return table

    def rank(self, score: float) -> int:
        """Return a score's place among all stored links. Equal scores share a place."""
        return 1 + sum(int((s.linked.pairs.score > score).sum()) for s in self.sections.values())

    def together(self, id1: str, id2: str) -> bool:
        """Whether two documents are in one cluster."""
        return id1 in self.clusters and self.clusters[id1] == self.clusters.get(id2)

    @cached_property
    def clusters(self) -> dict[str, int]:
        """A number for each document's cluster, by the accepted links and the verdicts."""
        place: dict[str, int] = {}
        ends, size = [np.zeros((2, 0), np.int64)], 0
        for language, section in self.sections.items():
            place |= {id_: size + at for id_, at in self._positions[language].items()}
            linked = section.linked
            for joins in (linked.pairs[section.accepted], linked.shared[section.copies_accepted]):
                ends.append(size + np.array([joins.first, joins.second]))
            size += len(section.ids)
        same = [(place[a], place[b]) for a, b in self.rules.same if a in place and b in place]
        first, second = np.hstack(ends)
        component = joined(first, second, size, same=same).tolist() if size else []
        return {id_: component[at] for id_, at in place.items()}

    @cached_property
    def _positions(self) -> dict[str, dict[str, int]]:
        return {
            language: {section.ids[at]: at for at in np.flatnonzero(section.present).tolist()}
            for language, section in self.sections.items()
        }


def load(view: View, name: str) -> Scored:
    """Return a method's scores of this revision. A built-in method need not be a stored one."""
    head, (documents, verdicts) = view.head, view.counts
    fits = not head.stale and documents == head.documents
    fits = fits and head.versions == methods.versions(head)
    store = cache.Cache(head.uid)
    # Browser can delete documents and verdicts, and a user the cache, with no new revision.
    version = (head.revision, fits, documents, verdicts["current"], store.has(head.snapshot))

    def compute() -> Scored:
        rules = Rules.of(view.verdicts().values())
        method = None if name in head.custom else methods.build(head, name)
        stored = name in head.methods or name in head.custom
        found = snapshot.load(store, head.snapshot, only=name) if fits and stored else None
        if found is not None:
            return Scored(name, method, found.get(name, {}), rules, as_stored=True)
        # Additions were scored against older statistics, which a new link does not reproduce.
        same = fits and stored and not head.changed_documents
        return Scored(name, method, _linked_anew(view, name, rules), rules, as_stored=same)

    return cache.remembered(head.uid, ("scores", name), version, compute)


def _linked_anew(view: View, name: str, rules: Rules) -> Sections:
    head = view.head
    if name in head.custom:
        own = sections.custom(view.custom_links(name), view.index, head.custom[name])
        return decide(own, rules, neighbours=None, best_pairs=None)[0]
    [scorer], _ = sections.scorers(view, head, [name])
    linked = scorer.link(view.index)
    return decide(linked, rules, neighbours=head.neighbours, best_pairs=head.best_pairs)[0]
