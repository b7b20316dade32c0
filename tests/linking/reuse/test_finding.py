import random
from collections import defaultdict

import pytest

from authclust.linking.method import Text
from authclust.linking.reuse import find_shared_text, passages
from authclust.linking.reuse.copies import sketch
from authclust.linking.reuse.finding import compare
from authclust.linking.reuse.words import Words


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


def naive_windows(words):
    size = len(words)
    yield from ((at, 40) for at in range(size - 39))
    yield from ((at, 8) for at in range(size - 7) if size <= 96 or at <= 40 or at >= size - 48)
    yield from ((at, n) for n in (5, 6, 7) if n <= size for at in (0, size - n))


def naive_shared_words(texts):
    holders = defaultdict(set)
    for index, words in enumerate(texts):
        for at, size in naive_windows(words):
            holders[tuple(words[at : at + size])].add(index)
    shared = [
        {
            place
            for at, size in naive_windows(words)
            if len(holders[tuple(words[at : at + size])]) > 1
            for place in range(at, at + size)
        }
        for words in texts
    ]
    # These texts are one sentence each, so a short opening is only a phrase.
    return [own if 0 not in own or 7 in own else own - set(range(7)) for own in shared]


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
    # With no dates, no text is known to be the source of another.
    given = [Text(" ".join(words)) for words in texts]
    read = Words.read([text.text for text in given])
    found = compare(given, read, sketch(read), dated=True)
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
def test_a_passage_inside_a_text_has_forty_words(write, length, expected):
    quote = write.text(length)
    found = find(*(f"{write.text(own)} {quote} {write.text(own)}" for own in (99, 80)))
    assert arrows(found) == expected
    assert found.edges.score.tolist() == [0.2] * len(expected)


@pytest.mark.parametrize("length", [5, 7, 8, 16, 39])
@pytest.mark.parametrize("layout", ["{note} {same}", "{same}\n{note}"])
def test_a_footer_or_a_letterhead_is_ignored_however_short(write, layout, length):
    same = write.text(length)
    texts = [layout.format(note=write.text(own), same=same) for own in (200, 30, 3)]
    found = find(*texts)
    assert [
        [text[slice(*span)] for span in own] for text, own in zip(texts, found.spans, strict=True)
    ] == [[same]] * 3
    assert not found.edges.proposed.any()


def test_a_footer_is_found_before_a_line_that_varies(write):
    footer = write.text(12)
    found = find(*(f"{write.text(150)} {footer} {write.text(own)}" for own in (2, 20)))
    assert found.spans == [((1050, 1133),)] * 2


def test_the_first_words_of_a_sentence_that_goes_on_stay(write):
    texts = [f"Is there a way to {write.text(30)}" for _ in range(2)]
    assert find(*texts).spans == [(), ()] and not passages(*texts)


def test_a_greeting_and_a_sign_off_of_a_few_words_stay(write):
    found = find(*(f"Hello there, all! {write.text(30)} Thanks in advance,\nJo" for _ in range(3)))
    assert found.spans == [(), (), ()] and not len(found.edges)


def test_a_text_shares_nothing_with_itself_or_across_its_end(write):
    refrain, half, rest = write.text(50), write.text(4), write.text(4)
    found = find(
        f"{refrain} {refrain} {half}", f"{rest} {write.text(50)}", f"{half} {rest} {write.text(9)}"
    )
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
    assert found.spans == [(), ((0, len(text)),)]


def test_a_quoted_text_keeps_only_the_words_that_it_gave(write):
    footer = write.text(16)
    first = f"{write.text(60)} {footer}"
    second = f"{write.text(50)} {first}"
    found = find(first, second, f"{second} {write.text(70)}", f"{write.text(90)} {footer}")
    assert [places_in(own) for own in found.spans] == [
        set(range(60, 76)),
        set(range(50, 126)),
        set(range(126)),
        set(range(90, 106)),
    ]


@pytest.mark.parametrize(("day", "keeps"), [("2024-03-01", True), ("2024-03-03T10:00Z", False)])
def test_an_excerpt_that_was_posted_later_is_no_evidence(write, day, keeps):
    excerpt = write.text(60)
    found = find(Text(excerpt, date=day), Text(f"{excerpt} {write.text(99)}", date="2024-03-02"))
    assert bool(found.spans[0]) != keeps and found.spans[1]


@pytest.mark.parametrize(
    ("layout", "length"),
    [("{note} {a}", length) for length in (1, 2, 5, 15, 30)]
    + [
        ("Hi all, {note} Thanks {a}", 4),
        ("{a} {note}", 5),
        *(("{a} {note} {b}", length) for length in (3, 10, 25)),
    ]
    + [("{letterhead} {note} {a}", 5), ("{a} {note} {letterhead}", 5)],
)
def test_different_notes_in_the_same_boilerplate_are_not_copies(write, layout, length):
    parts = {"a": write.text(400), "b": write.text(100), "letterhead": write.text(30)}
    found = find(*(layout.format(note=write.text(length), **parts) for _ in range(5)))
    assert len(found.edges) == 4 and not found.edges.proposed.any()


def test_the_same_note_in_a_template_is_still_a_copy(write):
    a, b, notes = write.text(200), write.text(100), [write.text(6) for _ in range(3)]
    found = find(*(f"{a} {note} {b}" for note in [*notes, notes[1]]))
    assert found.representative.tolist() == [0, 1, 2, 1]


def test_a_letter_that_is_sent_to_many_names_is_a_copy(write):
    a, b = write.text(20), write.text(200)
    assert not find(*(f"{a} {write.text(2)} {b}" for _ in range(5))).representative.any()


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
    assert found.spans == [((0, 99_999),), ()]
