"""Hide what is known of some groups of texts, and count the errors by length."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from authclust.analysis.attribution.records import Rates
from authclust.linking.groups.comparing import compare_groups
from authclust.linking.groups.identifying import NAMED, attribute
from authclust.linking.groups.pooling import Groups
from authclust.linking.method import Text

TURNS = 5
_LIMITS = (0, 100, 300, 1000, 3000)
_BANDS = (*(f"{low}-{high - 1}" for low, high in pairwise(_LIMITS)), f"{_LIMITS[-1]}+")


@dataclass(frozen=True)
class Tally:
    counts: Counter[tuple[int, str]] = field(default_factory=Counter)

    def add(self, words: int, **counts: int) -> None:
        band = bisect_right(_LIMITS, words) - 1
        self.counts.update({(band, name): int(count) for name, count in counts.items()})

    def rates(self) -> tuple[Rates, ...]:
        rows = [self._row(label, [band]) for band, label in enumerate(_BANDS)]
        rows.append(self._row("all", range(len(_BANDS))))
        return tuple(row for row in rows if row.same or row.different)

    def _row(self, label: str, bands: Sequence[int]) -> Rates:
        different, false, same, misses, wrong = (
            sum(self.counts[band, name] for band in bands)
            for name in ("different", "false_links", "same", "misses", "wrong")
        )
        return Rates(
            words=label,
            different=different,
            false_links=false,
            false_link_rate=false / different if different else None,
            same=same,
            misses=misses,
            miss_rate=misses / same if same else None,
            wrong=wrong,
        )


def question(
    groups: Groups, background: Sequence[Text], turn: int, *, most: int, tally: Tally
) -> bool:
    """One turn of `identify`: some authors leave the candidates, and the others lose some texts.

    Over all turns each text is questioned once with its author absent, and once with them present
    unless it is their only one. Returns whether more than `most` of either kind had to be sampled.
    """
    absent, present = [], []
    for number, texts in enumerate(groups):
        own = [(number, at) for at in range(len(texts))]
        if number % TURNS == turn:
            absent += own
        elif len(own) > 1:
            present += own[(turn - number - 1) % TURNS :: TURNS - 1]
    random = np.random.default_rng(turn)
    asked = [own[at] for own in (absent, present) for at in random.permutation(len(own))[:most]]
    hidden = set(asked)
    left = [
        [
            text
            for at, text in enumerate(texts)
            if number % TURNS != turn and (number, at) not in hidden
        ]
        for number, texts in enumerate(groups)
    ]
    if asked and any(left):
        texts = [groups[number][at] for number, at in asked]
        found = attribute(texts, left, background=background).probabilities
        for (number, _), text, scores in zip(asked, texts, found, strict=True):
            named, words = scores.max() > NAMED, _words([text])
            if left[number]:
                right = scores[number] > NAMED
                tally.add(words, same=1, misses=not right, wrong=named and not right)
            else:
                tally.add(words, different=1, false_links=named)
    return max(len(absent), len(present)) > most


def halve(groups: Groups, background: Sequence[Text], turn: int, *, tally: Tally) -> None:
    """One turn of comparing groups: some are cut in two, and only those halves belong together.

    Only pairs with a half in them are counted, since the others would recur in every turn.
    """
    cut = [n for n, texts in enumerate(groups) if n % TURNS == turn and len(texts) > 1]
    if not cut:
        return
    parts = [texts[::2] if n in cut else texts for n, texts in enumerate(groups)]
    parts += [groups[n][1::2] for n in cut]
    authors = np.array([*range(len(groups)), *cut])
    pairs = compare_groups(parts, background=background, neighbours=1).pairs
    linked = np.zeros((len(parts), len(parts)), bool)
    linked[pairs.first, pairs.second] = pairs.proposed
    halves, sizes = np.isin(authors, cut), np.array([_words(texts) for texts in parts])
    counted, same = np.triu(halves[:, None] | halves, 1), authors[:, None] == authors
    bands = np.searchsorted(_LIMITS, np.minimum.outer(sizes, sizes), "right") - 1
    for band, words in enumerate(_LIMITS):
        own, other = counted & (bands == band) & same, counted & (bands == band) & ~same
        tally.add(words, same=own.sum(), misses=(own & ~linked).sum())
        tally.add(words, different=other.sum(), false_links=(other & linked).sum())


def clustered(documents: Iterable[tuple[int, str, str]], *, tally: Tally) -> None:
    """Count all pairs of documents, each given as its length, its author and its cluster."""
    authors: Counter[str] = Counter()
    clusters: Counter[str] = Counter()
    both: Counter[tuple[str, str]] = Counter()
    # Longest first, so that each document is the shorter of its pairs with those before it.
    for before, (words, author, cluster) in enumerate(sorted(documents, reverse=True)):
        found = both[author, cluster]
        tally.add(words, same=authors[author], misses=authors[author] - found)
        tally.add(words, different=before - authors[author], false_links=clusters[cluster] - found)
        authors[author] += 1
        clusters[cluster] += 1
        both[author, cluster] += 1


def _words(texts: Iterable[Text]) -> int:
    return sum(len(text.text.split()) for text in texts)
