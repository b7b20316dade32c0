import zlib
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from authclust.linking.method import Linked, NeedsRelink, Text
from authclust.linking.pairs import Pairs
from authclust.linking.reuse import WithoutSharedText, inner_state


class Checksums:
    """Scores every pair by its texts' checksums, so that a mixed-up position shows."""

    def link(self, texts, *, neighbours):
        empty = Linked(Pairs.empty(), {"value": np.zeros(0)})
        return self.extend(empty, texts, present=np.zeros(0, bool), neighbours=neighbours)

    def extend(self, linked, texts, *, present, neighbours):
        self.given, self.stored = list(texts), linked.pairs
        assert len(present) == len(linked.state["value"])
        value = np.append(linked.state["value"], [checksum(text) for text in texts])
        paired = np.flatnonzero(np.append(present, np.ones(len(texts))) * value)
        first, second = np.array(list(combinations(paired, 2)), np.int64).reshape(-1, 2).T
        score = value[first] * value[second]
        pairs = Pairs(first, second, score, score > 0.3, {"twice": 2 * score})
        return Linked(pairs, {"value": value}, prior=0.25, warnings=("Inner.",))


def checksum(text):
    return 0.0 if text.reference else zlib.crc32(text.text.encode()) / 2**32


def table(pairs):
    columns = (pairs.score, pairs.proposed, *pairs.details.values())
    rows = zip(pairs.first, pairs.second, *columns, strict=True)
    return {(first, second): tuple(rest) for first, second, *rest in rows}


def stored(linked, present):
    """As the graph and the cache give it back."""
    for array in linked.state.values():
        array.flags.writeable = False
    pairs, shared = (p[present[p.first] & present[p.second]] for p in (linked.pairs, linked.shared))
    return replace(linked, pairs=pairs, shared=shared)


def extend(method, linked, texts, removed=()):
    present = linked.state["roles.present"].copy()
    present[list(removed)] = False
    texts = [Text(text) if isinstance(text, str) else text for text in texts]
    return method.extend(stored(linked, present), texts, present=present, neighbours=None)


def link(method, texts, neighbours=None):
    texts = [Text(text) if isinstance(text, str) else text for text in texts]
    return method.link(texts, neighbours=neighbours)


@pytest.fixture
def method():
    return WithoutSharedText(Checksums())


def test_the_inner_method_gets_no_copies_and_ignores_passages(write, method):
    text, footer = write.text(100), write.text(50)
    signed = Text(f"{write.text(50)} {footer}", genre="mail", ignored=[(0, 6), (343, 400)])
    linked = link(method, [text, text.upper(), signed, f"{footer}. {write.text(70)}"])
    assert [given.ignored for given in method.method.given] == [
        (),
        ((0, 6), (343, 699)),
        ((0, 350),),
    ]
    assert method.method.given[1].genre == "mail"
    assert linked.prior == 0.25
    assert linked.warnings[0] == "Inner." and linked.warnings[1].startswith("1 document is a copy")
    state, positions = inner_state(linked.state)
    assert list(state) == ["value"] and positions.tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize("neighbours", [2, None])
def test_a_copy_inherits_the_best_pairs_unproposed(write, method, neighbours):
    texts = [write.text(50) for _ in range(8)]
    texts[4:4] = [texts[2], texts[0], Text(texts[1], reference=True)]
    pairs = table(link(method, texts, neighbours).pairs)
    value = {at: checksum(Text(texts[at])) for at in (0, 1, 2, 3, 7, 8, 9, 10)}
    expected = {}
    for a, b in combinations(value, 2):
        score = value[a] * value[b]
        expected[a, b] = (score, score > 0.3, 2 * score)
    for copy, source in ((4, 2), (5, 0)):
        for other in sorted(set(value) - {source}, key=value.get, reverse=True)[:neighbours]:
            score = value[source] * value[other]
            expected[min(copy, other), max(copy, other)] = (score, False, 2 * score)
    assert pairs == expected


@pytest.mark.parametrize("seed", range(25))
def test_adding_gives_what_one_link_would(write, method, seed):
    write.random.seed(seed)
    rng, source, texts = write.random, write.words(400), []
    # Falling lengths, so that old texts represent new ones either way.
    for length in range(300, 180, -6):
        start = rng.randrange(350)
        quote = source[start : start + rng.randrange(30, 90)]
        own, cut = write.words(length - len(quote)), rng.randrange(90)
        texts.append(Text(" ".join(own[:cut] + quote + own[cut:]), reference=rng.random() < 0.1))
        if rng.random() < 0.3:
            copied = rng.choice([text for text in texts if not text.reference] or [Text("short")])
            texts.append(Text(copied.text.upper()))
    whole = link(method, texts)
    given = method.method.given
    first, second = sorted(rng.sample(range(1, len(texts)), 2))
    base = link(method, texts[:first])
    grown = extend(method, extend(method, base, texts[first:second]), texts[second:])
    assert len(whole.shared) and table(grown.shared) == table(whole.shared)
    assert table(grown.pairs) == table(whole.pairs)
    assert method.method.given == given[len(given) - len(method.method.given) :]
    assert all(grown.state[name] is base.state[name] for name in base.state if "base." in name)


def test_the_inner_method_gets_its_own_stored_pairs(write, method):
    a, b, c = (write.text(50) for _ in range(3))
    linked = link(method, [a, a, b, c])
    extend(method, linked, [], removed=[2])
    assert list(table(method.method.stored)) == [(0, 2)]


def test_new_texts_can_be_near_copies_of_old_and_new(write, method):
    old, new = write.text(200), write.text(200)
    additions = [write.edited(old, range(9, 200, 20)), new, write.edited(new, [77]), "ok then"]
    linked = extend(method, link(method, [old, "OK, then."]), additions)
    assert list(table(linked.shared)) == [(0, 2), (1, 5), (3, 4)]
    assert linked.shared.proposed.all() and method.method.given == [Text(new)]


def test_a_stored_footer_does_not_join_new_notes(write, method):
    footer = write.text(300)
    linked = link(method, [footer])
    for _ in range(3):
        linked = extend(method, linked, [f"{write.text(10)} {footer}"])
    assert linked.shared.proposed.sum() == 1


def test_a_star_finds_a_new_centre(write, method):
    footer = write.text(40)
    texts = [f"{write.text(99 - at)} {footer}" for at in range(5)]
    linked = extend(method, link(method, [*texts[:4], texts[2]]), texts[4:], removed=[0])
    assert list(table(linked.shared)) == [(1, 2), (1, 3), (1, 5), (2, 4)]
    linked = extend(method, linked, [], removed=[1, 4])
    assert list(table(linked.shared)) == [(2, 3), (2, 5)]


def test_a_removed_text_is_forgotten(write, method):
    text = write.text(100)
    linked = extend(method, link(method, [text, text, write.text(9)]), [], removed=[0, 1])
    linked = extend(method, linked, [text])
    assert not len(linked.shared) and method.method.given == [Text(text)]


def test_a_representative_cannot_change_without_a_relink(write, method):
    text = write.text(100)
    with pytest.raises(NeedsRelink):
        extend(method, link(method, [text, text]), [], removed=[0])
    with pytest.raises(NeedsRelink):
        extend(method, link(method, [Text(text, reference=True)]), [text])
