"""The corpus as its methods last scored it: from the cache, or else linked again in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from authclust.graph.view import View
from authclust.linking.joins import joined
from authclust.linking.pairs import Ints
from authclust.state import methods, sections, snapshot
from authclust.state.cache import Cache
from authclust.state.deciding import decide
from authclust.state.sections import Scorer, Section, Sections
from authclust.state.texts import Texts
from authclust.state.verdicts import Rules


@dataclass(frozen=True)
class Scored:
    """One method's sections, by language."""

    sections: Sections
    rules: Rules

    def find(self, ids: Sequence[str]) -> tuple[Section, Ints] | None:
        """The section that holds all these documents, if one does, and their positions in it."""
        for language, positions in self._positions.items():
            if all(id_ in positions for id_ in ids):
                return self.sections[language], np.array([positions[id_] for id_ in ids])
        return None

    def rank(self, score: float) -> int:
        """Among all stored links. Equal scores share a rank."""
        return 1 + sum(int((s.linked.pairs.score > score).sum()) for s in self.sections.values())

    def together(self, id1: str, id2: str) -> bool:
        return id1 in self._clusters and self._clusters[id1] == self._clusters.get(id2)

    @cached_property
    def _positions(self) -> dict[str, dict[str, int]]:
        return {
            language: {section.ids[at]: at for at in np.flatnonzero(section.present).tolist()}
            for language, section in self.sections.items()
        }

    @cached_property
    def _clusters(self) -> dict[str, int]:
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


def load(view: View) -> tuple[dict[str, Scored], bool]:
    """By method; and whether the scores are those that the graph has."""
    head = view.head
    rules = Rules.of(view.verdicts().values())
    unchanged = not head.stale and view.counts[0] == head.documents
    current = unchanged and head.versions == methods.versions(head)
    found = snapshot.load(Cache(head.uid), head.snapshot) if current else None
    if found is None:
        found, current = _linked_anew(view, rules), current and not head.changed_documents
    names = (*head.methods, *head.custom)
    return {name: Scored(found.get(name, {}), rules) for name in names}, current


def _linked_anew(view: View, rules: Rules) -> dict[str, Sections]:
    head = view.head
    built = {name: methods.build(head, name) for name in head.methods}
    texts = Texts(view, {need for m in built.values() for need in getattr(m, "needs", ())})
    found = {}
    for name, method in built.items():
        linked = Scorer(name, method, texts, head.neighbours).link(view.index)
        found[name], _ = decide(
            linked, rules, neighbours=head.neighbours, best_pairs=head.best_pairs
        )
    for name, threshold in head.custom.items():
        own = sections.custom(view.custom_links(name), view.index, threshold)
        found[name], _ = decide(own, rules, neighbours=None, best_pairs=None)
    return found
