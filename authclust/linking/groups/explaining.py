"""What each kind of evidence added to the log-odds of a pair of groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from authclust.core.errors import AuthclustError
from authclust.linking.groups.comparing import readable_groups, scored
from authclust.linking.groups.lineup import Lineup, Table
from authclust.linking.groups.model import shipped
from authclust.linking.groups.pooling import Groups, Pools
from authclust.linking.groups.scoring import Rivals, features, infer, opening
from authclust.linking.method import Text
from authclust.linking.pairs import Floats, Pairs
from authclust.linking.style.evidence import LEVEL_VIEWS, LEVELS, LIKENESS, SCORES
from authclust.linking.style.space import Space
from authclust.linking.style.vectors import Vectors
from authclust.linking.style.views import VIEWS

COMPANY = "likeness to the same other groups"
"""The one kind of evidence that is no view."""

_ORDERS = 64


@dataclass(frozen=True)
class GroupEvidence:
    score: float
    log_odds: float
    base: float
    """The log-odds if the two were just as alike as strangers, given their sizes and rivals."""
    contributions: Mapping[str, float]
    """By the name of each view, and `COMPANY`. With `base`, they add up to `log_odds`."""


class GroupExplainer:
    """The evidence behind the scores that `compare_groups` gives for the same arguments."""

    def __init__(
        self, groups: Groups, *, background: Sequence[Text] = (), neighbours: int | None
    ) -> None:
        pools = Pools.of(groups, background)
        self.texts = pools.texts(len(groups))
        """What was read of each group."""
        self.pairs = Pairs.empty()
        """Every pair that was scored. The members below need there to be some."""
        if readable_groups(pools) > 1:
            self._lineup = lineup = Lineup.of(pools, neighbours=neighbours)
            self._odds, self._rivals = infer(shipped().pairs, lineup.pairs)
            self._scored = lineup.renumbered(scored(lineup, self._odds))
            self.pairs = Pairs.union([self._scored])
        self._owners = pools.owners

    @property
    def space(self) -> Space:
        return self._lineup.survey.space

    def vectors(self, group: int) -> Vectors:
        """Of the group's pieces."""
        return self._lineup.survey.documents.vectors[np.flatnonzero(self._owners == group)]

    def words(self, group: int) -> int:
        return round(float(self.vectors(group).lengths.sum()))

    def evidence(self, first: int, second: int) -> GroupEvidence:
        pairs = self._scored if len(self.pairs) else self.pairs
        low, high = sorted((first, second))
        found = np.flatnonzero((pairs.first == low) & (pairs.second == high))
        if not len(found):
            raise AuthclustError(
                "These two groups were not scored: one has no text of its own, or many others "
                "are closer to each of them."
            )
        pair, names = int(found[0]), [*(view.name for view in VIEWS), COMPANY]
        parts = _shapley(self._lineup.pairs, pair, self._rivals)
        return GroupEvidence(
            score=float(pairs.score[pair]),
            log_odds=float(self._odds[pair]),
            base=float(self._odds[pair] - parts.sum()),
            contributions=dict(zip(names, parts.tolist(), strict=True)),
        )


def _shapley(table: Table, pair: int, rivals: Sequence[Rivals]) -> Floats:
    """Reveal the kinds of evidence one by one, in many orders, and average what each changes."""
    kinds, usual = np.zeros(LEVELS.stop, int), np.zeros(LEVELS.stop, np.float32)
    kinds[SCORES], kinds[LIKENESS], kinds[LEVELS] = range(len(VIEWS)), len(VIEWS), LEVEL_VIEWS
    usual[LEVELS] = 1
    count = len(VIEWS) + 1
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(count), (_ORDERS, 1)), axis=1)
    turns = np.vstack((turns, count - 1 - turns))
    revealed = turns[:, None, kinds] < np.arange(count + 1)[:, None]
    values = np.where(revealed, table.values[pair], usual).reshape(-1, len(kinds))
    odds = opening(values)
    for network, seen in zip(shipped().pairs, rivals, strict=True):
        odds = network(features(table, np.full(len(values), pair), values, odds, seen))
    steps = np.diff(odds.astype(float).reshape(len(turns), -1))
    parts: Floats = np.take_along_axis(steps, turns, axis=1).mean(axis=0)
    return parts
