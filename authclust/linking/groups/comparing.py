"""The probability that two groups of texts have one author."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from authclust.linking.groups.lineup import Lineup
from authclust.linking.groups.model import shipped
from authclust.linking.groups.pooling import BACKGROUND, Groups, Pools
from authclust.linking.groups.scoring import HIGHEST, infer
from authclust.linking.method import Linked, Text
from authclust.linking.pairs import Floats, Pairs
from authclust.linking.style.scoring import FEW_DOCUMENTS, FEW_WORDS
from authclust.linking.thinning import thin

JOINED = 0.5
"""A pair that scores more than this is proposed."""
FEW_GROUPS = 5


def compare_groups(
    groups: Groups, *, background: Sequence[Text] = (), neighbours: int | None
) -> Linked:
    """Score groups of texts in one language. One with nothing to read is in no scored pair."""
    pools = Pools.of(groups, background)
    size = readable_groups(pools)
    if size < 2:
        short = len(groups) - size
        return Linked(Pairs.empty(), {}, pools.shared, warnings=_short_warning(short))
    lineup = Lineup.of(pools, neighbours=neighbours)
    pairs = scored(lineup, infer(shipped().pairs, lineup.pairs)[0])
    # Thinned under the lineup's numbers, so that no tie is broken by the caller's order.
    kept = lineup.renumbered(thin(pairs, neighbours))
    short = len(groups) - int(np.sum(lineup.words >= FEW_WORDS))
    return Linked(
        Pairs.union([kept]),
        {},
        pools.shared,
        prior=max(float(pairs.score.sum()), 1e-6) / (size * (size - 1) / 2),
        warnings=(*scarcity_warning(pools), *_short_warning(short)),
    )


def readable_groups(pools: Pools) -> int:
    return len(set(pools.owners.tolist()) - {BACKGROUND})


def scored(lineup: Lineup, logits: Floats) -> Pairs:
    """As in `style`, a score is halved where too little was seen to call a link likely."""
    first, second = lineup.pairs.first, lineup.pairs.second
    words = np.minimum(lineup.words[first], lineup.words[second])
    doubtful = (words < FEW_WORDS) | (len(lineup.owners) < FEW_DOCUMENTS)
    scores = (special.expit(logits) * np.where(doubtful, 0.5, HIGHEST)).round(6)
    return Pairs(first, second, scores, scores > JOINED)


def scarcity_warning(pools: Pools) -> tuple[str, ...]:
    remedy = "Add texts of the same kind by other people, with `ingest --reference`."
    if len(pools.pieces) < FEW_DOCUMENTS:
        return (
            f"Too few texts to tell what is usual: {len(pools.pieces)}, and comparing groups needs "
            f"{FEW_DOCUMENTS} in a language. No score passes 0.5. {remedy}",
        )
    if readable_groups(pools) < FEW_GROUPS and BACKGROUND not in pools.owners:
        return (
            f"With fewer than {FEW_GROUPS} groups, a habit of their kind of text can pass for a "
            f"habit of one writer. {remedy}",
        )
    return ()


def _short_warning(count: int) -> tuple[str, ...]:
    if not count:
        return ()
    subject = "1 group has" if count == 1 else f"{count:,} groups have"
    return (
        f"{subject} too little text to judge, with under {FEW_WORDS} words that are not shared. "
        "No link of such a group scores over 0.5.",
    )
