"""What each kind of evidence added to the log-odds of a pair of groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from authclust.core.errors import AuthclustError
from authclust.linking.groups.comparing import readable_groups, scored
from authclust.linking.groups.lineup import Lineup, Table
from authclust.linking.groups.model import shipped
from authclust.linking.groups.pooling import Groups, Pools
from authclust.linking.groups.scoring import Rivals, features, infer, initial_logits
from authclust.linking.method import Text
from authclust.linking.pairs import Floats, Pairs
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.similarities import LEVEL_FAMILIES, LEVELS, SCORES, SECOND_ORDER
from authclust.linking.style.vectoriser import Vectoriser
from authclust.linking.style.vectors import Vectors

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
            self._logits, self._rivals = infer(shipped().pairs, lineup.pairs)
            self._scored = lineup.renumbered(scored(lineup, self._logits))
            self.pairs = Pairs.union([self._scored])
        self._owners = pools.owners

    @property
    def vectoriser(self) -> Vectoriser:
        return self._lineup.featuriser.vectoriser

    def vectors(self, group: int) -> Vectors:
        """Of the group's pieces."""
        return self._lineup.featuriser.documents.vectors[np.flatnonzero(self._owners == group)]

    def words(self, group: int) -> int:
        return round(float(self.vectors(group).lengths.sum()))

    def explain(self, first: int, second: int) -> GroupEvidence:
        pairs = self._scored if len(self.pairs) else self.pairs
        low, high = sorted((first, second))
        found = np.flatnonzero((pairs.first == low) & (pairs.second == high))
        if not len(found):
            raise AuthclustError(
                "These two groups were not scored: one has no text of its own, or many others "
                "are closer to each of them."
            )
        pair, names = int(found[0]), [*(family.name for family in FAMILIES), COMPANY]
        parts = _shapley(self._lineup.pairs, pair, self._rivals)
        return GroupEvidence(
            score=float(pairs.score[pair]),
            log_odds=float(self._logits[pair]),
            base=float(self._logits[pair] - parts.sum()),
            contributions=dict(zip(names, parts.tolist(), strict=True)),
        )


def _shapley(table: Table, pair: int, rivals: Sequence[Rivals]) -> Floats:
    """Reveal the kinds of evidence one by one, in many orders, and average what each changes."""
    kinds, usual = np.zeros(LEVELS.stop, int), np.zeros(LEVELS.stop, np.float32)
    kinds[SCORES], kinds[SECOND_ORDER], kinds[LEVELS] = (
        range(len(FAMILIES)),
        len(FAMILIES),
        LEVEL_FAMILIES,
    )
    usual[LEVELS] = 1
    count = len(FAMILIES) + 1
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(count), (_ORDERS, 1)), axis=1)
    turns = np.vstack((turns, count - 1 - turns))
    revealed = turns[:, None, kinds] < np.arange(count + 1)[:, None]
    values = np.where(revealed, table.values[pair, :17], usual).reshape(-1, len(kinds))
    logits = initial_logits(values)
    for network, seen in zip(shipped().pairs, rivals, strict=True):
        logits = network(features(table, np.full(len(values), pair), values, logits, seen))
    steps = np.diff(logits.astype(float).reshape(len(turns), -1))
    parts: Floats = np.take_along_axis(steps, turns, axis=1).mean(axis=0)
    return parts
