"""A text's terms, and its profile: the most frequent of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from authclust.linking.counts import Counts, Tally
from authclust.linking.method import Text
from authclust.linking.ngrams import TermHasher
from authclust.linking.pairs import Floats
from authclust.linking.spatium.settings import Recipe


@dataclass(frozen=True)
class Profiles:
    """What SPATIUM knows of some documents."""

    counts: Counts
    profiles: Counts
    lengths: Floats

    @classmethod
    def of(cls, texts: Sequence[Text], recipe: Recipe, corpus: Counts | None = None) -> Self:
        """`corpus` tells which terms are topical; by default the texts themselves do."""
        if corpus is None and recipe.topical_below:
            corpus = all_counts(texts, recipe)
        hasher = TermHasher()
        counts, profiles, lengths = [], [], []
        for text in texts:
            terms = count_terms(text, recipe)
            counts.append(_tally(terms, hasher))
            profiles.append(_tally(profile(text, terms, recipe, corpus, hasher), hasher))
            lengths.append(terms.total())
        return cls(Counts.of(counts), Counts.of(profiles), np.array(lengths, np.float64))


def count_terms(text: Text, recipe: Recipe) -> Counter[str]:
    n = recipe.n
    if recipe.features == "characters":
        characters = text.text.lower()
        return Counter(characters[start : start + n] for start in range(len(characters) - n + 1))
    if n == 1:
        return Counter(map(str.lower, text.tokens))
    words = list(map(str.lower, text.tokens))
    return Counter(" ".join(words[start : start + n]) for start in range(len(words) - n + 1))


def all_counts(texts: Sequence[Text], recipe: Recipe) -> Counts:
    hasher = TermHasher()
    return Counts.of(_tally(count_terms(text, recipe), hasher) for text in texts)


def profile(
    text: Text, terms: Counter[str], recipe: Recipe, corpus: Counts | None, hasher: TermHasher
) -> dict[str, int]:
    """The most frequent terms and their counts. Ties go by the term."""
    least = recipe.min_count
    chosen = [term for term, count in terms.items() if count >= least]
    if recipe.names == "skip" and recipe.features == "words":
        names = _names(text.tokens)
        chosen = [term for term in chosen if names.isdisjoint(term.split(" "))]
    if recipe.topical_below and corpus is not None:
        shares = corpus.spread(hasher(chosen)) / max(corpus.documents, 1)
        chosen = [
            t for t, share in zip(chosen, shares, strict=True) if share >= recipe.topical_below
        ]
    if len(chosen) > recipe.terms:
        chosen = sorted(sorted(chosen), key=terms.__getitem__, reverse=True)[: recipe.terms]
    return {term: terms[term] for term in chosen}


def _names(tokens: Sequence[str]) -> set[str]:
    """Words that are capitalised after a word or a comma, and are never in lower case."""
    inside = {
        token.lower()
        for before, token in pairwise(tokens)
        if len(token) > 1 and token.istitle() and (before.isalnum() or before == ",")
    }
    return inside.difference(tokens)


def _tally(terms: dict[str, int], hasher: TermHasher) -> Tally:
    return hasher(terms), np.fromiter(terms.values(), np.uint32, len(terms))
