import zlib
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from authclust.linking.method import Linked, NeedsRelink, NeedsRescoring, Text
from authclust.linking.pairs import Pairs
from authclust.linking.reuse import WithoutSharedText, ignored_spans, inner_state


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


def grown(method, linked, held, texts):
    """Extend as a corpus does, which adds again the stored texts that must be read anew."""
    again = []
    while True:
        try:
            new = [*(held[at] for at in sorted(again)), *texts]
            return extend(method, linked, new, removed=again), [*held, *new]
        except NeedsRescoring as outdated:
            again += outdated.positions
        except NeedsRelink:
            kept = [
                text
                for text, there in zip(held, linked.state["roles.present"], strict=True)
                if there
            ]
            whole = [*dict.fromkeys(text for text in held if text in kept), *texts]
            return link(method, whole), whole


def as_read(linked, texts):
    """For each text, what it is a copy of or else what is ignored in it; and the scores."""
    roles = linked.state["roles.representative"]
    here = np.flatnonzero(linked.state["roles.present"]).tolist()
    read = {
        texts[at]: texts[roles[at]] if roles[at] != at else ignored_spans(linked.state, at)
        for at in here
    }
    scores = {frozenset((texts[a], texts[b])): own for (a, b), own in table(linked.pairs).items()}
    return read, scores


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
            texts.append(Text(copied.text.upper() + "!" * len(texts)))
    whole = link(method, texts)
    first, second = sorted(rng.sample(range(1, len(texts)), 2))
    linked, held = grown(method, link(method, texts[:first]), texts[:first], texts[first:second])
    linked, held = grown(method, linked, held, texts[second:])
    assert len(whole.shared) and as_read(linked, held) == as_read(whole, texts)


def test_an_addition_that_shares_nothing_new_keeps_the_large_arrays(write, method):
    footer = write.text(50)
    texts = [f"{write.text(99 - at)} {footer}" for at in range(4)]
    base = link(method, texts[:2])
    linked = extend(method, base, texts[2:])
    assert table(linked.shared) == table(link(method, texts).shared)
    assert all(linked.state[name] is base.state[name] for name in base.state if "base." in name)


def test_a_stored_text_is_read_again_when_its_footer_is_first_shared_and_last(write, method):
    footer = write.text(16)
    texts = [write.text(60), f"{write.text(60)} {footer}", f"{write.text(50)} {footer}"]
    with pytest.raises(NeedsRescoring) as first:
        extend(method, link(method, texts[:2]), texts[2:])
    with pytest.raises(NeedsRescoring) as last:
        extend(method, link(method, texts), [], removed=[2])
    assert first.value.positions == last.value.positions == [1]
    extend(method, link(method, texts[:2]), [Text(texts[2], questioned=True)])
    assert method.method.given[0].ignored == ((350, 461),)


def test_the_third_note_in_a_template_parts_the_first_two(write, method):
    a, b = write.text(200), write.text(100)
    texts = [f"{a} {write.text(6)} {b}" for _ in range(4)]
    with pytest.raises(NeedsRelink, match="not the copies"):
        extend(method, link(method, texts[:2]), texts[2:3])
    assert not extend(method, link(method, texts[:3]), texts[3:]).shared.proposed.any()


def test_the_words_of_a_removed_text_leave_the_state(write, method):
    linked = extend(method, link(method, [write.text(30), write.text(20)]), [], removed=[0])
    assert np.flatnonzero(linked.state["base.hashes"]).tolist() == list(range(30, 50))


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
    linked, held = link(method, [footer]), [footer]
    for _ in range(3):
        linked, held = grown(method, linked, held, [f"{write.text(10)} {footer}"])
    assert linked.shared.proposed.sum() <= 1
    assert len({*linked.state["roles.representative"][linked.state["roles.present"]]}) >= 3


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
