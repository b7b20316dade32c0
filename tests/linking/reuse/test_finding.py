import random
from collections import defaultdict

import pytest

from authclust.linking.method import Text
from authclust.linking.reuse import find_shared_text, passages


def find(*texts):
    return find_shared_text([Text(text) if isinstance(text, str) else text for text in texts])


def arrows(found):
    """Each edge as (holder, representative, words, whether it is a copy)."""
    edges = found.edges
    return {
        (*((a, b) if holds else (b, a)), words, copy)
        for a, b, holds, words, copy in zip(
            edges.first.tolist(),
            edges.second.tolist(),
            edges.details["first_holds"].tolist(),
            edges.details["words"].tolist(),
            edges.proposed.tolist(),
            strict=True,
        )
    }


def naive_shared_words(texts):
    holders = defaultdict(set)
    for index, words in enumerate(texts):
        for at in range(len(words) - 39):
            holders[tuple(words[at : at + 40])].add(index)
    return [
        {
            place
            for at in range(len(words) - 39)
            if len(holders[tuple(words[at : at + 40])]) > 1
            for place in range(at, at + 40)
        }
        for words in texts
    ]


def places_in(spans):
    """The writer's words take seven characters each."""
    return {place for start, end in spans for place in range(start // 7, (end + 1) // 7)}


def patchwork(write, count):
    source, rng = write.words(500), write.random
    texts = []
    for _ in range(count):
        words = write.words(rng.randrange(60))
        for _ in range(rng.randrange(4)):
            start = rng.randrange(450)
            words += source[start : start + rng.randrange(30, 90)] + write.words(rng.randrange(3))
        texts.append(words)
    return texts


@pytest.mark.parametrize("seed", range(30))
def test_spans_match_a_naive_search(write, seed):
    write.random.seed(seed)
    texts = patchwork(write, 12)
    found = find(*map(" ".join, texts))
    kept = [at for at in range(12) if found.representative[at] == at]
    expected = naive_shared_words([texts[at] for at in kept])
    assert any(expected)
    assert [places_in(found.spans[at]) for at in kept] == expected
    assert len(set(found.edges.keys().tolist())) == len(found.edges)
    for holder, source, words, copy in arrows(found):
        if not copy:
            assert words <= len(naive_shared_words([texts[holder], texts[source]])[0])


@pytest.mark.parametrize("seed", range(30))
def test_passages_match_a_naive_search(write, seed):
    write.random.seed(seed)
    a, b = ([word for text in patchwork(write, size) for word in text] for size in (3, 8))
    text_a, text_b = " ".join(a), " ".join(b)
    found = passages(text_a, text_b)
    assert all(text_a[slice(*in_a)] == text_b[slice(*in_b)] for in_a, in_b in found)
    sides = [places_in(pair[side] for pair in found) for side in (0, 1)]
    assert sides == naive_shared_words([a, b])


def test_passages_of_copies_are_the_whole_texts():
    assert passages("See you, then!", " see you then") == [((0, 14), (1, 13))]
    assert passages("", "") == []


@pytest.mark.parametrize(("length", "expected"), [(39, set()), (40, {(1, 0, 40, False)})])
def test_a_passage_has_forty_words(write, length, expected):
    quote = write.text(length)
    found = find(f"{write.text(99)} {quote}", f"{quote} {write.text(60)}")
    assert arrows(found) == expected
    assert found.edges.score.tolist() == [0.4] * len(expected)


def test_a_text_shares_nothing_with_itself_or_across_its_end(write):
    refrain, half, rest = write.text(50), write.text(30), write.text(30)
    found = find(f"{refrain} {refrain} {half}", f"{rest} {write.text(50)}", f"{half} {rest}")
    assert found.spans == [(), (), ()]


def test_scripts_without_spaces():
    rng = random.Random(0)
    a, b, quote = ("".join(chr(0x4E00 + rng.randrange(900)) for _ in range(70)) for _ in range(3))
    found = find(f"{a}“{quote}。”{a[::-1]}", f"{b}{quote[:30]}\n{quote[30:]}")
    assert found.spans == [((70, 143),), ((70, 141),)]


def test_a_footer_makes_a_star(write):
    footer = write.text(60)
    endings = ["thank you", "see you", "bye"]
    found = find(*(f"{write.text(130 - at)} {endings[at % 3]} {footer}" for at in range(50)))
    assert {edge[:2] for edge in arrows(found)} == {(at, 0) for at in range(1, 50)}
    assert all(found.spans) and not found.edges.proposed.any()


def test_a_holder_links_to_the_source_of_each_passage(write):
    quote, footer = write.text(80), write.text(60)
    found = find(
        f"{write.text(400)} {footer}",
        f"{write.text(200)} {quote} {footer}",
        f"{write.text(60)} {quote} {footer}",
    )
    assert arrows(found) == {(1, 0, 60, False), (2, 0, 60, False), (2, 1, 80, False)}


@pytest.mark.parametrize("length", [1, 2, 3, 19, 39, 300])
def test_identical_texts_are_copies_and_keep_their_style(write, length):
    text = write.text(length)
    found = find(text, write.text(length), text.upper() + "!", text)
    assert arrows(found) == {(2, 0, length, True), (3, 0, length, True)}
    assert not any(found.spans)


def test_texts_without_words_are_not_copies():
    assert not arrows(find("", "", "?!", "..."))
    assert not arrows(find())


@pytest.mark.parametrize("length", [30, 100, 400, 5000])
def test_scattered_edits_leave_a_copy(write, length):
    for _ in range(20):
        text = write.text(length)
        edited = write.edited(text, write.random.sample(range(1, length), length // 30))
        assert find(text, edited).representative.tolist() == [0, 0]


def test_a_short_addition_or_a_new_sentence_leaves_a_copy(write):
    text = write.text(300)
    assert find(text, f"{write.text(9)} {text}").representative.tolist() == [1, 1]
    assert find(text, write.edited(text, range(100, 115))).representative.tolist() == [0, 0]


@pytest.mark.parametrize(("quoted", "own"), [(60, 300), (200, 60), (1000, 40)])
def test_a_text_quoted_whole_is_not_a_copy(write, quoted, own):
    text = write.text(quoted)
    found = find(text, f"{text} {write.text(own)}")
    assert arrows(found) == {(0, 1, quoted, False)}
    assert found.spans == [((0, len(text)),)] * 2


@pytest.mark.parametrize(
    ("layout", "length"),
    [("{note} {a}", length) for length in (1, 2, 5, 15, 30)]
    + [("Hi all, {note} Thanks {a}", 4), ("{a} {note}", 5), ("{a} {note} {b}", 25)]
    + [("{letterhead} {note} {a}", 5), ("{a} {note} {letterhead}", 5)],
)
def test_different_notes_in_the_same_boilerplate_are_not_copies(write, layout, length):
    parts = {"a": write.text(400), "b": write.text(100), "letterhead": write.text(30)}
    found = find(*(layout.format(note=write.text(length), **parts) for _ in range(5)))
    assert len(found.edges) == 4 and not found.edges.proposed.any()


def test_a_bare_footer_does_not_join_the_notes_above_it(write):
    footer = write.text(300)
    found = find(footer, f"{write.text(10)} {footer}", f"{write.text(10)} {footer}")
    assert found.representative[1] != found.representative[2]


def test_a_chain_of_edits_does_not_drift(write):
    chain, places = [write.text(300)], write.random.sample(range(300), 300)
    for step in range(30):
        chain.append(write.edited(chain[-1], places[10 * step : 10 * step + 10]))
    representative = find(*chain).representative.tolist()
    assert representative[1] == 0
    assert max(abs(at - source) for at, source in enumerate(representative)) <= 6


def test_reference_texts_are_in_no_edge_and_represent_nothing_else(write):
    text, quote = write.text(100), write.text(50)
    found = find(
        Text(text, reference=True),
        Text(f"{quote} {write.text(300)}", reference=True),
        text,
        f"{write.text(90)} {quote}",
        f"{write.text(80)} {quote}",
    )
    assert found.representative.tolist() == [2, 1, 2, 3, 4]
    assert arrows(found) == {(4, 3, 50, False)}
    assert [bool(spans) for spans in found.spans] == [False, True, False, True, True]


def test_repetition_makes_few_edges(write):
    assert len(find(*[write.text(50)] * 5000).edges) == 4999
    found = find("spam " * 20_000, "spam " * 100)
    assert arrows(found) == {(1, 0, 100, False)}
    assert found.spans == [((0, 99_999),), ((0, 499),)]
