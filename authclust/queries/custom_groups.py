"""A field's groups as the user's own scores link them. Verdicts are applied as they are read."""

from collections.abc import Collection
from datetime import datetime
from functools import cached_property

import numpy as np

from authclust.core.errors import UsageError
from authclust.core.records import Link
from authclust.graph.groups import GroupView
from authclust.graph.view import View
from authclust.linking.joins import accept, joined
from authclust.linking.pairs import BoolArray, Pairs
from authclust.state.verdicts import Rules


class CustomGroups(GroupView):
    def __init__(self, view: View, field: str, method: str) -> None:
        super().__init__(view, field)
        self.method = method

    def links(
        self,
        *,
        value: str | None = None,
        among: Collection[str] | None = None,
        top: int | None = None,
        min_score: float = 0,
        since: datetime | None = None,
        best: bool = False,
    ) -> list[Link]:
        if since or best:
            raise UsageError("--since and --best do not apply to links of your own.")
        pairs, accepted = self._decided
        found, wanted = [], set(self._values if among is None else among)
        for first, second, score, joins in zip(
            pairs.first, pairs.second, pairs.score.tolist(), accepted.tolist(), strict=True
        ):
            ends = sorted((self._values[first], self._values[second]), key=lambda end: end != value)
            if score >= min_score and value in (None, *ends) and wanted.issuperset(ends):
                found.append(self.decisions.link(ends[0], ends[1], score, joins))
        return found[:top]

    def clusters(self, *, min_score: float = 0) -> list[list[str]]:
        pairs, accepted = self._decided
        pairs, members = pairs[accepted & (pairs.score >= min_score)], dict[int, list[str]]()
        numbers = joined(pairs.first, pairs.second, len(self._values), same=self._rules[0])
        for value, number in zip(self._values, numbers.tolist(), strict=True):
            members.setdefault(number, []).append(value)
        return sorted(members.values(), key=lambda own: (-len(own), own[0]))

    @cached_property
    def _values(self) -> list[str]:
        return sorted(self.groups())

    @cached_property
    def _places(self) -> dict[str, int]:
        return {value: at for at, value in enumerate(self._values)}

    @cached_property
    def _rules(self) -> list[list[tuple[int, int]]]:
        rules, at = Rules.of(self.verdicts().values()), self._places
        return [[(at[a], at[b]) for a, b in own] for own in (rules.same, rules.different)]

    @cached_property
    def _decided(self) -> tuple[Pairs, BoolArray]:
        at, threshold = self._places, self.view.head.group_custom[self.field][self.method]
        rows = [(at[a], at[b], score) for a, b, score in self.custom_links(self.method)]
        first, second, scores = np.array(rows, float).reshape(-1, 3).T
        pairs = Pairs(first.astype(np.int64), second.astype(np.int64), scores, scores >= threshold)
        same, different = self._rules
        return pairs, accept(pairs, len(at), same=same, different=different)
