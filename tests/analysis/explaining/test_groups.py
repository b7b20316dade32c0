import math

import pytest

from authclust import AuthclustError


def test_the_factors_add_up_to_the_stored_score_of_two_groups(case):
    links = case.links(by="account")
    for rank in (0, len(links) // 2):
        link = links[rank]
        found = case.explain(link.document1, link.document2, by="account")
        log_odds = sum(factor.log_odds for factor in found.style.factors)
        assert 0.999 / (1 + math.exp(-log_odds)) == pytest.approx(link.score, abs=1e-4)
        assert (found.standings[0].score, found.standings[0].joins) == (link.score, link.accepted)
        assert [side.documents for side in found.sides] == [4, 4]


def test_habits_are_marked_in_the_pooled_texts(case):
    found = case.explain("u0", "u4", by="account")
    assert "~~" in [habit.text for habit in found.style.habits]
    for side in found.sides:
        assert [side.text[m.start : m.end] for m in side.marks].count("~~") == 3


def test_shared_text_is_separate_evidence(case, run):
    found = case.explain("u1", "u2", by="account")
    assert found.shared_words == 50 and not any("quoted" in side.text for side in found.sides)
    ran = run("explain", "u1", "u2", "--by", "account", "--corpus", case.name)
    assert "50 words of the same text" in ran.out and "4 documents" in ran.out


def test_groups_that_cannot_be_compared(case):
    assert "different languages" in case.explain("u0", "nl", by="account").summary
    with pytest.raises(AuthclustError, match="'nobody' as its account"):
        case.explain("u0", "nobody", by="account")
