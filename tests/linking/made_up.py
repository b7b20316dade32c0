"""Small random corpora, and plain views of a method's result."""

import random
from itertools import islice

import networkx as nx
import numpy as np

from authclust.linking.method import Linked, Text
from tests.corpora import written

WORDS = ["the", "The", "a", "of", "and", "I", ",", ".", "!", "cat", "dogs", "ran", "über", "λόγος"]
WORDS += [f"w{number}" for number in range(30)]


def text_of(words, **fields):
    tokens = words.split()
    lemmas = [token.rstrip("s").lower() or token for token in tokens]
    tags = [f"T{len(token)}" for token in tokens]
    return Text(words, tokens=tokens, lemmas=lemmas, tags=tags, **fields)


def corpus(seed, size=24, *, copies=2, **fields):
    """Texts by authors who favour different words; some are tiny, and some are copies."""
    chance = random.Random(seed)
    habits = [[chance.random() ** 4 for _ in WORDS] for _ in range(size // 2 + 1)]
    lengths = [1, 4, 20, 60, 60, 150, 150, 150]
    texts = [
        " ".join(chance.choices(WORDS, chance.choice(habits), k=chance.choice(lengths)))
        for _ in range(size - copies)
    ]
    texts += chance.choices(texts[:2], k=copies)
    chance.shuffle(texts)
    return [text_of(text, **fields) for text in texts]


def voiced(author, number, sentences=12):
    """Gibberish in which an author's sentences also have their own capitals, marks and length."""
    habits, words = random.Random(f"voice {author}"), iter(written(author, number, 400).split())
    openers = habits.sample(["I", "So", "But", "And", "Well", "OK", "Yes", "it", "we", "Oh"], 2)
    pause = habits.choice([",", " ,", ";", " -", ":", " /", "--", " &"])
    stops = habits.sample([".", "..", "...", "!", "!!", " !", "?", "?!", " :)", " ;)", ")."], 2)
    case, length = habits.choice([str.lower, str.title, str.upper]), habits.randint(2, 7)
    return " ".join(
        f"{openers[at % 3 % 2]} {' '.join(islice(words, length))}{pause} {case(next(words))} "
        f"{' '.join(islice(words, length))}{stops[at % 4 == 0]}"
        for at in range(sentences)
    )


def by_pair(pairs, values):
    return dict(
        zip(zip(pairs.first.tolist(), pairs.second.tolist(), strict=True), values, strict=True)
    )


def proposed(pairs):
    return {pair for pair, joined in by_pair(pairs, pairs.proposed).items() if joined}


def clusters(joins, members):
    graph = nx.Graph(list(joins))
    graph.add_nodes_from(members)
    return {frozenset(component) for component in nx.connected_components(graph)}


def refines(finer, coarser):
    return all(any(small <= large for large in coarser) for small in finer)


def as_stored(linked, present, neighbours):
    """What comes back from a corpus: best pairs and a forest among those present, read-only."""
    pairs = linked.pairs
    kept, forest = pairs.among_best(neighbours), nx.utils.UnionFind()
    for at in pairs.best_first():
        if pairs.proposed[at] and forest[pairs.first[at]] != forest[pairs.second[at]]:
            forest.union(pairs.first[at], pairs.second[at])
            kept[at] = True
    for array in linked.state.values():
        array.setflags(write=False)
    present = np.asarray(present)
    return Linked(pairs[kept & present[pairs.first] & present[pairs.second]], linked.state)
