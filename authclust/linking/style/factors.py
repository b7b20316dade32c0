"""A pair's Shapley values, habits and rates as one record, for documents and groups alike."""

import math
from collections.abc import Mapping, Sequence

from authclust.linking.evidence import Factor, FactorKind, Mark, StyleEvidence, likelihood_ratio
from authclust.linking.shapley import Shares
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.habits import Habits, Side
from authclust.linking.style.origins import Source
from authclust.linking.style.rates import rates
from authclust.linking.style.vectoriser import Vectoriser

_KINDS: dict[str, FactorKind] = {family.name: family.carries for family in FAMILIES}
_KINDS["learned style encoder"] = "both"


def style_evidence(
    shares: Shares,
    vectoriser: Vectoriser,
    sides: Sequence[Side],
    *,
    score: float,
    prior: float | None,
    bounds: tuple[float, float],
    others: Sequence[str] = (),
    kinds: Mapping[str, FactorKind] = {},
) -> tuple[StyleEvidence, dict[Source, list[Mark]]]:
    """Return the record, and the habits' marks in each text as it was read.

    `others` are normalised texts by other writers, if the sides' authors are known apart from them.
    `kinds` has those of any parts that `style` does not have for two documents.
    """
    start = math.log(prior / (1 - prior)) if prior and prior < 1 else shares.base
    kinds = {**_KINDS, **kinds}
    parts = [Factor(name, kinds.get(name, "company"), part) for name, part in shares.parts.items()]
    parts.append(Factor("setting", "setting", shares.base - start))
    parts.sort(key=lambda part: -part.log_odds)
    habits, marks = Habits(vectoriser, sides, others).rare()
    ratio = likelihood_ratio(score, prior, bounds)
    evidence = StyleEvidence(
        log_odds=shares.base + sum(shares.parts.values()),
        factors=(Factor("start", "start", start), *parts),
        prior=prior,
        likelihood_ratio=ratio,
        texts=int(vectoriser.size[0]),
        habits=habits,
        rates=rates(sides[0].sources, sides[1].sources, others),
        words=(sides[0].words, sides[1].words),
        bounded=ratio in bounds,
    )
    return evidence, marks
