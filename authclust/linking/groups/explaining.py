"""What each kind of evidence added to the log-odds of a pair of groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from authclust.errors import AuthclustError
from authclust.linking.groups.comparing import probabilities
from authclust.linking.groups.lineup import Lineup, Table
from authclust.linking.groups.model import shipped
from authclust.linking.groups.pooling import Groups, Pools
from authclust.linking.groups.scoring import Rivals, features, infer, opening
from authclust.linking.method import Text
from authclust.linking.pairs import Floats
from authclust.linking.style.evidence import LEVEL_VIEWS, LEVELS, LIKENESS, SCORES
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
    texts: tuple[str, str]
    """What was read of the two groups."""


def explain_groups(
    groups: Groups, first: int, second: int, *, background: Sequence[Text] = ()
) -> GroupEvidence:
    """The evidence behind the score that `compare_groups` gives two of the groups."""
    pools = Pools.of(groups, background)
    texts = pools.texts(len(groups))
    if first == second or not (texts[first] and texts[second]):
        raise AuthclustError(
            "Two different groups are needed, each with some text that no other group shares."
        )
    lineup = Lineup.of(pools, neighbours=None)
    table = lineup.pairs
    ends = np.isin(lineup.positions, (first, second))
    found = np.flatnonzero(ends[table.first] & ends[table.second])
    if not len(found):
        raise AuthclustError(
            "These two groups were not scored, since many others are closer to each of them."
        )
    odds, rivals = infer(shipped().pairs, table)
    pair, names = int(found[0]), [*(view.name for view in VIEWS), COMPANY]
    parts = _shapley(table, pair, rivals)
    return GroupEvidence(
        score=float(probabilities(lineup, odds)[pair]),
        log_odds=float(odds[pair]),
        base=float(odds[pair] - parts.sum()),
        contributions=dict(zip(names, parts.tolist(), strict=True)),
        texts=(texts[first], texts[second]),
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
