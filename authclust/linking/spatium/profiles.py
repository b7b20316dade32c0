"""A text's terms, and its profile: the most frequent of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from authclust.linking.counts import Tally, TermCounts
from authclust.linking.method import Text
from authclust.linking.ngrams import TermHasher
from authclust.linking.pairs import Floats
from authclust.linking.spatium.settings import Parameters


@dataclass(frozen=True)
class Profiles:
    """Some documents' counts of all terms and of their profiles' terms, and their lengths."""

    counts: TermCounts
    profiles: TermCounts
    lengths: Floats

    @classmethod
    def of(
        cls, texts: Sequence[Text], parameters: Parameters, corpus: TermCounts | None = None
    ) -> Self:
        """`corpus` tells which terms are topical; by default the texts themselves do."""
        if corpus is None and parameters.topical_below:
            corpus = all_counts(texts, parameters)
        hasher = TermHasher()
        counts, profiles, lengths = [], [], []
        for text in texts:
            terms = count_terms(text, parameters)
            counts.append(_tally(terms, hasher))
            profiles.append(_tally(profile(text, terms, parameters, corpus, hasher), hasher))
            lengths.append(terms.total())
        return cls(TermCounts.of(counts), TermCounts.of(profiles), np.array(lengths, np.float64))


def count_terms(text: Text, parameters: Parameters) -> Counter[str]:
    n = parameters.n
    if parameters.features == "characters":
        characters = text.text.lower()
        return Counter(characters[start : start + n] for start in range(len(characters) - n + 1))
    if n == 1:
        return Counter(map(str.lower, text.tokens))
    words = list(map(str.lower, text.tokens))
    return Counter(" ".join(words[start : start + n]) for start in range(len(words) - n + 1))


def all_counts(texts: Sequence[Text], parameters: Parameters) -> TermCounts:
    hasher = TermHasher()
    return TermCounts.of(_tally(count_terms(text, parameters), hasher) for text in texts)


def profile(
    text: Text,
    terms: Counter[str],
    parameters: Parameters,
    corpus: TermCounts | None,
    hasher: TermHasher,
) -> dict[str, int]:
    """Return the most frequent terms and their counts. Ties go by the term."""
    least = parameters.min_count
    chosen = [term for term, count in terms.items() if count >= least]
    if parameters.names == "skip" and parameters.features == "words":
        names = _names(text.tokens)
        chosen = [term for term in chosen if names.isdisjoint(term.split(" "))]
    if parameters.topical_below and corpus is not None:
        shares = corpus.document_frequency(hasher(chosen)) / max(corpus.documents, 1)
        chosen = [
            t for t, share in zip(chosen, shares, strict=True) if share >= parameters.topical_below
        ]
    if len(chosen) > parameters.terms:
        chosen = sorted(sorted(chosen), key=terms.__getitem__, reverse=True)[: parameters.terms]
    return {term: terms[term] for term in chosen}


def _names(tokens: Sequence[str]) -> set[str]:
    """Return the words that are capitalised after a word or a comma, and never in lower case."""
    inside = {
        token.lower()
        for before, token in pairwise(tokens)
        if len(token) > 1 and token.istitle() and (before.isalnum() or before == ",")
    }
    return inside.difference(tokens)


def _tally(terms: dict[str, int], hasher: TermHasher) -> Tally:
    return hasher(terms), np.fromiter(terms.values(), np.uint32, len(terms))
