"""Draw corpora of many sizes, lengths and shares of repeat authors from labelled texts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

Author = Sequence[str]
"""One writer's texts."""
Pool = Sequence[Author]


def pool_of(labelled: Iterable[tuple[str, Hashable]]) -> Pool:
    """Group texts by author, in an order that depends on the texts alone."""
    authors = defaultdict(list)
    for text, author in labelled:
        authors[author].append(text)
    return sorted(sorted(texts) for texts in authors.values())


@dataclass(frozen=True)
class Sampler:
    """Every draw comes from one seeded generator. A drawn corpus is a smaller pool."""

    random: np.random.Generator

    def between(self, low: float, high: float) -> float:
        """Evenly spread on a log scale."""
        return float(np.exp(self.random.uniform(np.log(low), np.log(high))))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def sizes(self, total: int, density: str) -> list[int]:
        """How many texts each author has, in a corpus of about `total`."""
        if density == "strangers":
            sizes = np.ones(total, int)
        elif density == "sparse":
            repeats = self.random.random(total) < self.between(0.04, 0.5)
            sizes = 1 + repeats * self.random.geometric(self.random.uniform(0.5, 1), total)
        elif density == "mixed":
            sizes = self.random.geometric(1 / self.between(1.8, 7), total)
        elif density == "one prolific":
            sizes = np.ones(total, int)
            sizes[0] = self.between(3, max(total / 3, 4))
        elif density == "skewed":
            shares = np.arange(1, total * self.between(0.15, 1) + 2) ** -self.random.uniform(
                0.7, 1.2
            )
            sizes = self.random.multinomial(total, shares / shares.sum())
            sizes = sizes[sizes > 0]
        elif density == "dominant":
            first = round(total * min(self.random.uniform(0.4, 1.05), 1))
            others = self.random.integers(round(self.between(1, 30)), size=total - first)
            sizes = np.append(first, np.unique(others, return_counts=True)[1])
        else:
            authors = int(self.between(max(2, total / 80), max(3, min(total / 3, 40 + total / 40))))
            shares = self.random.dirichlet(np.full(authors, self.between(1, 100)))
            sizes = np.maximum(np.rint(shares * total), 1).astype(int)
        return [int(size) for size in sizes[np.cumsum(sizes) - sizes < total]]

    def density(self, **chances: float) -> str:
        names = [name.replace("_", " ") for name in chances]
        logits = np.array(list(chances.values()))
        return names[self.random.choice(len(names), p=logits / logits.sum())]

    def corpus(self, pool: Pool, sizes: Sequence[int]) -> Pool:
        """Different authors with so many texts each, or as near to that as the pool allows."""
        order = self.random.permutation(len(pool))
        left = np.array([len(pool[author]) for author in order])
        drawn = []
        for size in sorted(sizes, reverse=True)[: len(pool)]:
            chosen = int(np.argmax(np.minimum(left, size)))
            texts, left[chosen] = pool[order[chosen]], 0
            drawn.append([texts[at] for at in self.random.permutation(len(texts))[:size]])
        return drawn

    def joined(self, pool: Pool, sizes: Sequence[int], parts: int, *, excerpts: int = 1) -> Pool:
        """Long texts, each made of `parts` texts. With `excerpts`, so many are cut from the same
        parts, and share their topics as the chapters of a book do."""
        books = [-(-size // excerpts) for size in sizes]
        drawn = []
        for texts in self.corpus(pool, [count * parts for count in books]):
            sources = [
                [text.split() for text in texts[at : at + parts]]
                for at in range(0, len(texts), parts)
            ]
            drawn.append(
                [
                    " ".join(_slice(words, excerpt, excerpts) for words in source)
                    for source in sources
                    for excerpt in range(excerpts)
                ]
            )
        return drawn

    def sized(self, pool: Pool, sizes: Sequence[int], words: float, *, spread: float = 0) -> Pool:
        """Texts of about `words`, for which a pool's short ones are joined."""
        usual = np.median([len(texts[0].split()) for texts in pool])
        drawn = self.joined(pool, sizes, int(np.clip(words / usual, 1, 8)))
        return self.shortened(drawn, words, spread=spread)

    def passages(self, pool: Pool, sizes: Sequence[int], words: int) -> Pool:
        """A corpus of short passages, several of which may come from one text."""
        cut = [
            [
                " ".join(parts[at : at + words])
                for parts in map(str.split, texts)
                for at in range(0, max(len(parts) - words, 1), 2 * words)
            ]
            for texts in pool
        ]
        return self.corpus(cut, sizes)

    def shortened(self, corpus: Pool, words: float, *, spread: float = 0) -> Pool:
        """Each text cut to a passage of about `words`: its start, or from a later sentence on."""
        anywhere = self.random.random() < 0.5

        def cut(text: str) -> str:
            size, parts = max(round(words * np.exp(self.random.normal(0, spread))), 3), text.split()
            starts = [0]
            if anywhere:
                starts += [at + 1 for at, part in enumerate(parts[:-size]) if part[-1] in ".!?"]
            start = starts[self.random.integers(len(starts))]
            return " ".join(parts[start : start + size])

        return [[cut(text) for text in texts] for texts in corpus]

    def varied(self, corpus: Pool) -> Pool:
        """The corpus as it is, or with its texts cut evenly or unevenly."""
        chance = self.random.random()
        if chance < 0.35:
            return corpus
        if chance < 0.7:
            return self.shortened(corpus, self.between(250, 800))
        spread = self.random.choice([0, 0.3, 0.8])
        return self.shortened(corpus, self.between(12, 250), spread=spread)


def _slice(words: list[str], which: int, count: int) -> str:
    return " ".join(words[len(words) * which // count : len(words) * (which + 1) // count])
