"""Each document as a bag of character, word, lemma or tag n-grams."""

from collections.abc import Sequence

import numpy as np

from authclust.core.errors import UsageError
from authclust.linking.beta.settings import Features, Weighting
from authclust.linking.counts import Tally, TermCounts
from authclust.linking.method import Text
from authclust.linking.ngrams import TermHasher, code_points, ngrams

FIELDS = {"words": "tokens", "lemmas": "lemmas", "tags": "tags"}
"""The field of `Text` that each kind of feature is read from."""


def count_ngrams(
    texts: Sequence[Text], features: Features, n: int, weighting: Weighting
) -> TermCounts:
    """Count n-grams with their case and punctuation. With binary weighting, every count is 1."""
    if features == "tags" and texts and not any(text.tags for text in texts):
        raise UsageError(
            f"Part-of-speech features need tags, and these {texts[0].language} texts have none; "
            "name a trained spaCy pipeline for the language, or choose other features."
        )
    hasher = TermHasher()

    def tally(text: Text) -> Tally:
        if features == "characters":
            units = code_points(text.text)
        else:
            units = hasher(getattr(text, FIELDS[features]))
        terms = ngrams(units, n)
        return terms, np.ones(len(terms), np.uint8)

    counts = TermCounts.of(map(tally, texts))
    return counts.binary() if weighting == "binary" else counts
