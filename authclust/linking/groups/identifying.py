"""Which group, if any, has the author of each questioned text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from authclust.linking.groups.comparing import readable_groups, scarcity_warning
from authclust.linking.groups.lineup import Lineup
from authclust.linking.groups.model import shipped
from authclust.linking.groups.pooling import Groups, Pools
from authclust.linking.groups.scoring import HIGHEST, infer
from authclust.linking.method import Text
from authclust.linking.pairs import BoolArray, Floats, Pairs
from authclust.linking.style.scoring import FEW_DOCUMENTS, FEW_WORDS

PRIOR_OF_NONE = 0.5
"""The fitted chance that no group has the author. The groups share the rest equally."""
NAMED = 0.8
"""A group is named if its probability is over this."""

_BATCH = 256


@dataclass(frozen=True)
class Attributed:
    probabilities: Floats
    """By questioned text and group. What a row lacks of 1 is the chance of none."""
    compared: BoolArray
    """Which groups had anything to read. The others have no part in the prior."""
    words: Floats
    """Of each questioned text, how many were read."""
    shared: Pairs
    """See `Pools.shared`."""
    warnings: tuple[str, ...]

    @property
    def prior(self) -> float:
        """Of each compared group."""
        return (1 - PRIOR_OF_NONE) / max(int(self.compared.sum()), 1)

    @property
    def ratios(self) -> Floats:
        """Shape (texts, groups): each candidate's likelihood ratio against a stranger."""
        none = 1 - self.probabilities.sum(axis=1, keepdims=True)
        ratios = self.probabilities / none * PRIOR_OF_NONE / self.prior
        return np.where(self.compared, ratios.clip(*np.moveaxis(self.bounds, 2, 0)), 1)

    @property
    def bounds(self) -> Floats:
        """Shape (texts, groups, 2): the least and the greatest ratio that may be reported."""
        return np.full((*self.probabilities.shape, 2), (1e-3, 1e3))

    @property
    def other_genre(self) -> BoolArray:
        """Shape (texts, groups): where the genres are known to differ. None is detected yet."""
        return np.zeros(self.probabilities.shape, bool)

    @property
    def few_strangers(self) -> BoolArray:
        """Shape (texts,): where too few other writers of its kind show what is usual."""
        return np.full(len(self.words), self.compared.sum() < 2)


def attribute(
    questioned: Sequence[Text], groups: Groups, *, background: Sequence[Text] = ()
) -> Attributed:
    """Compare each text with groups in its language, taken to be by different people."""
    pools = Pools.of(groups, background, questioned)
    compared = np.isin(np.arange(len(groups)), pools.owners)
    scores, words = np.zeros((len(questioned), len(groups))), np.zeros(len(questioned))
    result = Attributed(scores, compared, words, pools.shared, scarcity_warning(pools))
    # With no evidence, the answer is the prior.
    scores[:, compared] = result.prior
    rows = [row for row, text in enumerate(pools.questioned) if text]
    if not (rows and readable_groups(pools) and len(pools.pieces) > 1):
        words[:] = [len(text.split()) for text in pools.questioned]
        return result
    lineup = Lineup.of(pools, neighbours=1)
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        table, words[batch] = lineup.question([pools.questioned[row] for row in batch])
        logits = infer(shipped().questions, table)[0].reshape(len(batch), -1)
        doubtful = np.minimum.outer(words[batch], lineup.words) < FEW_WORDS
        doubtful |= len(pools.pieces) < FEW_DOCUMENTS
        scores[np.array(batch)[:, None], lineup.positions] = np.minimum(
            _exclusive(logits), np.where(doubtful, 0.5, 1)
        )
    return result


def _exclusive(logits: Floats) -> Floats:
    """Each group's own probability, scaled down where together they claim more than is there."""
    alone = np.maximum(special.expit(logits), 1e-3 / logits.shape[1] * (1 - PRIOR_OF_NONE))
    shares: Floats = HIGHEST * alone / np.maximum(alone.sum(axis=1, keepdims=True), 1)
    return shares
