"""The common words and marks whose frequencies speak most for one author, and most against.

They are counted anew, so that a reader can check them. The model weighs the same words among
hundreds of others, so these illustrate its factors and do not add up to them. Words are compared
as in Mosteller and Wallace's study of the Federalist papers, by their rates of use.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from scipy import special

from authclust.linking.evidence import Rate
from authclust.linking.style.origins import Source, best_example
from authclust.linking.wordkinds import has_function_words, is_pronoun, kind_of

_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|\.\.+|--+|[!?]+|(?<![\d\s])[,;:](?![\d/])|[(…—&]")
_MOST = 5
_COMMONEST = 100
"""In a language with no list of function words, this many of the commonest stand for them."""
_CHANCE = 0.02
"""A difference is shown only if two texts with equal rates would show it less often than this."""
_ALIKE = 0.2
"""Two rates are called alike only if chance would set them so far apart more often than this."""
_TELLING = math.log(3)
"""A rate is shown only if it makes one writer this much likelier, as a logarithm."""


class _Usage:
    """How often some texts use each word and mark."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.counts = Counter(_TOKEN.findall(" ".join(texts).lower().replace("’", "'")))
        self.words = max(sum(n for token, n in self.counts.items() if token[0].isalnum()), 1)

    def per_thousand(self, token: str) -> float:
        return 1000 * self.counts[token] / self.words


def rates(
    first: Sequence[Source], second: Sequence[Source], others: Sequence[str]
) -> tuple[Rate, ...]:
    """Return the rates for one author and then those against, the most telling first.

    `others` are normalised texts by other writers, which show what is usual. Without them, only
    differences between the two sides can be shown.
    """
    language, usual = first[0].text.language, _Usage(others)
    usages = [_Usage([source.read for source in side]) for side in (first, second)]
    small, large = sorted(usages, key=lambda usage: (usage.words, sorted(usage.counts.items())))
    pooled = small.counts + large.counts + usual.counts
    tokens = sorted(pooled, key=lambda token: (-pooled[token], token))
    if has_function_words(language):
        tokens = [token for token in tokens if kind_of(token, language) != "content words"]
    else:
        tokens = tokens[:_COMMONEST]
    weights = {}
    for token in tokens:
        if is_pronoun(token, language) or token[0].isdigit():
            continue
        chance = _chance_of_difference(token, small, large)
        if others and _chance_of_difference(token, large, usual) < _CHANCE:
            ratio = _log_ratio(token, small, large, usual)
            if abs(ratio) >= _TELLING and (ratio > 0) == (chance > _ALIKE):
                weights[token] = ratio
                continue
        # A word in which one side differs from everybody says less about the other side.
        if chance < (_CHANCE**2 if others else _CHANCE):
            weights[token] = math.log(max(chance, 1e-300)) / (4 if others else 1)
    order = sorted(weights, key=lambda token: -abs(weights[token]))
    return tuple(
        Rate(
            token,
            kind_of(token, language),
            (usages[0].per_thousand(token), usages[1].per_thousand(token)),
            alike,
            (usages[0].counts[token], usages[1].counts[token]),
            usual.per_thousand(token) if others else None,
            (
                best_example([*islice(_uses(token, first), 4)]),
                best_example([*islice(_uses(token, second), 4)]),
            ),
        )
        for alike in (True, False)
        for token in [token for token in order if (weights[token] > 0) == alike][:_MOST]
    )


def chance_of_excess(uses: int, size: float, other_uses: int, other_size: float) -> float:
    """Return the binomial probability of so many uses or more, if two texts have the same rate."""
    return float(special.bdtr(other_uses, uses + other_uses, other_size / (size + other_size)))


def _chance_of_difference(token: str, one: _Usage, other: _Usage) -> float:
    """Return a two-sided p-value, or 1 if the rates differ by less than half."""
    low, high = sorted((one, other), key=lambda usage: usage.per_thousand(token))
    if high.per_thousand(token) <= 1.5 * low.per_thousand(token):
        return 1
    return 2 * chance_of_excess(high.counts[token], high.words, low.counts[token], low.words)


def _log_ratio(token: str, text: _Usage, writer: _Usage, usual: _Usage) -> float:
    """Return how much likelier a text's count is at the writer's rate, for Poisson counts."""
    own, common = ((usage.counts[token] + 0.5) / usage.words for usage in (writer, usual))
    return text.counts[token] * math.log(own / common) - text.words * (own - common)


def _uses(token: str, sources: Sequence[Source]) -> Iterator[tuple[Source, int, int]]:
    pattern = re.compile(re.escape(token).replace("'", "['’]"), re.IGNORECASE)
    for source in sources:
        for found in pattern.finditer(source.read):
            start, whole = found.start(), _TOKEN.match(source.read, found.start())
            inside = token[0].isalnum() and re.search(
                r"\w['’]?$", source.read[max(start - 2, 0) : start]
            )
            if whole and whole.end() == found.end() and not inside:
                yield source, start, found.end()
