"""A pair's Shapley values and habits as one record, for documents and groups alike."""

import math

from authclust.linking.evidence import Factor, FactorKind, Mark, StyleEvidence, likelihood_ratio
from authclust.linking.shapley import Shares
from authclust.linking.style.families import FAMILIES
from authclust.linking.style.habits import Habits

_KINDS: dict[str, FactorKind] = {family.name: family.carries for family in FAMILIES}
_KINDS["learned style encoder"] = "both"


def style_evidence(
    shares: Shares, habits: Habits, *, score: float, prior: float | None
) -> tuple[StyleEvidence, list[list[Mark]]]:
    """Return the record, and the habits' marks in each of the two texts as they were read."""
    start = math.log(prior / (1 - prior)) if prior and prior < 1 else shares.base
    parts = [Factor(name, _KINDS.get(name, "company"), part) for name, part in shares.parts.items()]
    parts.append(Factor("setting", "setting", shares.base - start))
    parts.sort(key=lambda part: -part.log_odds)
    rare, marks = habits.rare()
    evidence = StyleEvidence(
        log_odds=shares.base + sum(shares.parts.values()),
        factors=(Factor("start", "start", start), *parts),
        prior=prior,
        likelihood_ratio=likelihood_ratio(score, prior),
        texts=habits.texts,
        habits=rare,
        rates=habits.rates(),
        words=habits.words,
    )
    return evidence, marks
