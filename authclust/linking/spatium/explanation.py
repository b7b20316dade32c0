"""The terms behind one distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from authclust.core.errors import UsageError
from authclust.linking.method import Text
from authclust.linking.ngrams import TermHasher
from authclust.linking.spatium.distances import PARTS
from authclust.linking.spatium.profiles import all_counts, count_terms, profile
from authclust.linking.spatium.settings import SpatiumSettings, recipe_of


@dataclass(frozen=True)
class Contribution:
    term: str
    first: float
    """The term's relative frequency in the first text."""
    second: float
    distance: float


def contributions(
    first: Text, second: Text, settings: SpatiumSettings, *, corpus: Sequence[Text] = ()
) -> list[Contribution]:
    """The terms of the first text's profile, largest first; they add up to Δ(first, second).

    Only the setting `topical_below` needs the `corpus`.
    """
    recipe = recipe_of(settings)
    if recipe.topical_below and not corpus:
        raise UsageError("With topical_below set, explaining a distance needs the corpus's texts.")
    own, other = count_terms(first, recipe), count_terms(second, recipe)
    spread = all_counts(corpus, recipe) if recipe.topical_below else None
    terms = list(profile(first, own, recipe, spread, TermHasher()))
    if not terms:
        return []
    here, there = (
        np.array([counts[term] for term in terms]) / max(counts.total(), 1)
        for counts in (own, other)
    )
    parts = PARTS[recipe.distance](here[None, :, None], there[None, :, None].copy()).ravel()
    rows = map(Contribution, terms, here.tolist(), there.tolist(), parts.tolist())
    return sorted(rows, key=lambda row: (-row.distance, row.term))
