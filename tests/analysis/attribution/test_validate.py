"""`validate`, and its counting."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, cycle

import pytest

from authclust import AuthclustError, Document, LinkOptions
from authclust.analysis.attribution import trials
from authclust.linking.method import Text
from tests.corpora import documents, written


def test_every_text_is_tried_with_its_author_and_without(suspects):
    found = suspects.validate(by="author", without=["unknown"])
    assert (found.groups, found.documents, found.sampled) == (6, 48, False)
    band, total = found.identify
    assert (band.words, total.words, total.same, total.different) == ("100-299", "all", 48, 48)
    assert total.miss_rate == total.misses / 48 < 0.2
    assert total.false_link_rate == total.false_links / 48 < 0.2
    assert (found.group_links[-1].same, found.group_links[-1].false_links) == (6, 0)
    assert (found.clusters[-1].same, found.clusters[-1].different) == (6 * 28, 15 * 64)


def test_labels_that_mean_nothing_are_shown_up(corpus):
    mixed = [
        replace(document, metadata={"desk": number // 6})
        for number, document in enumerate(documents(36, authors=6))
    ]
    corpus.add(mixed, linking=LinkOptions(methods=["style"]))
    found = corpus.validate(by="desk")
    assert found.identify[-1].miss_rate > 0.9
    assert found.clusters[-1].miss_rate > 0.5


@pytest.mark.parametrize("seed", range(10))
def test_pairs_are_counted_as_a_loop_over_them_would(seed):
    chance = random.Random(seed)
    lengths = [5, 99, 100, 299, 300, 3000]
    rows = [tuple(map(chance.choice, (lengths, "abcd", "wxyz"))) for _ in range(25)]
    fast, plain = trials.Tally(), trials.Tally()
    trials.clustered(rows, tally=fast)
    for one, other in combinations(rows, 2):
        same, linked = one[1] == other[1], one[2] == other[2]
        words, writer, _ = min(one, other)
        plain.add(words, writer, same=same, misses=same and not linked)
        plain.add(words, writer, different=not same, false_links=linked and not same)
    assert fast.rates() == plain.rates()
    assert [row.words for row in fast.rates()[:2]] == ["0-99", "100-299"]


def test_one_author_is_too_few(suspects):
    with pytest.raises(AuthclustError, match="needs two values"):
        suspects.validate(by="author", without=["unknown", "a0", "a1", "a2", "a3", "a4"])


def test_the_command(suspects, run):
    arguments = ("validate", "--by", "author", "--without", "unknown", "--corpus", suspects.name)
    total, out = run(*arguments, "--json").json["identify"][-1], run(*arguments).out
    assert f"{total['false_links']} of 48" in out and f"{total['misses']} of 48" in out
    assert "There were few trials" in out and "Cllr" in out and "Misleading evidence" in out


def test_the_trials_take_the_questioned_texts_length_and_say_if_not_their_genre(suspects):
    short = Document("short", written(30, 0, 60), language="en", genre="letter")
    found = suspects.validate(by="author", without=["unknown"], like=[short])
    assert [row.words for row in found.identify] == ["0-99", "all"]
    assert (found.like, found.genre_matched) == (("short",), False)
    assert any("do not hold" in warning for warning in found.warnings)
    assert len(found.ratios.same_author) == 48 and found.ratios.cllr_min <= found.ratios.cllr < 1


def test_folds_hide_consecutive_texts_and_keep_the_other_candidates():
    groups = [
        [Text(f"{author} {n}") for n in range(size)] for author, size in enumerate((10, 1, 7))
    ]
    present, absent = [], []
    for turn in range(trials.FOLDS):
        for fold in trials.folds(groups, frozenset(), turn):
            for texts, known, hidden in zip(groups, *fold, strict=True):
                start = texts.index(hidden[0]) if hidden else 0
                assert hidden == texts[start : start + len(hidden)]
                assert known == [text for text in texts if text not in hidden]
                assert all(fold.known) or not (known and hidden)
                (present if known else absent).extend(hidden)
    assert Counter(absent) == Counter(groups[0] + groups[1] + groups[2])
    assert Counter(present) == Counter(groups[0] + groups[2])


def test_folds_question_one_genre_and_try_writers_known_only_from_another():
    mail, chat = (
        [Text(f"{genre} {n}", genre=genre) for n in range(5)] for genre in ("Mail", "chat")
    )
    found = list(trials.folds([mail + chat, chat], frozenset({"mail"}), 0))
    assert [fold.hidden for fold in found] == [[mail[:1], []], [mail, []], [mail, []]]
    assert [fold.known[0] for fold in found] == [mail[1:] + chat, [], chat]


def test_texts_are_cut_or_joined_to_the_wanted_lengths():
    texts = [Text("word " * count) for count in (100, 4, 4, 4, 4, 4, 1)]
    assert [len(t.text.split()) for t in trials.resized(texts, cycle([49, 100]))] == [10, 16]
