"""The terms behind one distance."""

import numpy as np

from authclust.linking.counts import TermCounts
from authclust.linking.evidence import Term
from authclust.linking.method import Text
from authclust.linking.ngrams import TermHasher
from authclust.linking.spatium.distances import PARTS
from authclust.linking.spatium.profiles import count_terms, profile
from authclust.linking.spatium.settings import Parameters
from authclust.linking.wordkinds import kind_of


def contributions(
    first: Text, second: Text, parameters: Parameters, corpus: TermCounts | None
) -> list[Term]:
    """Return the terms of the first text's profile, largest first. They add up to Δ(first, second).

    Only the setting `topical_below` reads the `corpus`.
    """
    own, other = count_terms(first, parameters), count_terms(second, parameters)
    terms = list(profile(first, own, parameters, corpus, TermHasher()))
    if not terms:
        return []
    here, there = (
        np.array([counts[term] for term in terms]) / max(counts.total(), 1)
        for counts in (own, other)
    )
    parts = PARTS[parameters.distance](here[None, :, None], there[None, :, None].copy()).ravel()
    words = parameters.features == "words"
    found = [
        Term(term, kind_of(term, first.language) if words else "characters", (a, b), part)
        for term, a, b, part in zip(
            terms, here.tolist(), there.tolist(), parts.tolist(), strict=True
        )
    ]
    return sorted(found, key=lambda term: (-term.distance, term.term))
