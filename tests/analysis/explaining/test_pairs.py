"""An explanation is of the score that was stored, and its parts add up."""

import math
import shutil
from dataclasses import replace

import pytest

from authclust import AuthclustError, LinkOptions, UsageError
from authclust.graph.reader import read
from authclust.linking.evidence import likelihood_ratio
from authclust.linking.style.model import shipped
from authclust.state import cache
from tests.corpora import cypher, documents


def score_from_factors(found):
    return 0.999 / (1 + math.exp(-sum(factor.log_odds for factor in found.style.factors)))


def marked(side, kind):
    return [side.text[mark.start : mark.end] for mark in side.marks if mark.kind == kind]


@pytest.mark.parametrize("method", ["style", "spatium", "beta-compact"])
def test_the_standing_is_that_of_the_listings(case, method):
    links, clusters = case.links(method=method), case.clusters(method=method)
    for link in links[:: len(links) // 3]:
        found = case.explain(link.document1, link.document2)
        [standing] = [s for s in found.standings if s.method == method]
        assert (standing.score, standing.joins) == (pytest.approx(link.score), link.accepted)
        assert standing.rank == 1 + sum(other.score > link.score for other in links)
        assert standing.together == any({link.document1, link.document2} <= {*c} for c in clusters)


def test_styles_factors_lead_from_the_prior_to_the_stored_score(case):
    links = [link for link in case.links() if "short" not in (link.document1, link.document2)]
    prior = case.info().prior["en"]
    for link in links[:: len(links) // 6]:
        found = case.explain(link.document1, link.document2)
        assert score_from_factors(found) == pytest.approx(link.score, abs=1e-4)
        assert found.style.factors[0].log_odds == pytest.approx(math.log(prior / (1 - prior)))
        assert not any("add up" in warning for warning in found.warnings)


def test_the_order_of_the_ids_only_swaps_the_sides(case):
    one, other = case.explain("d0000", "d0004"), case.explain("d0004", "d0000")
    assert one.sides == other.sides[::-1] and one.style.factors == other.style.factors
    assert one.beta.sizes == other.beta.sizes[::-1]
    assert [s.places for s in one.standings] == [s.places[::-1] for s in other.standings]
    assert {h.text: h.uses for h in one.style.habits} == {
        h.text: h.uses[::-1] for h in other.style.habits
    }


def test_a_pair_too_weak_to_store_gets_the_score_that_it_would_have_had(new_corpus):
    thin, whole = new_corpus(), new_corpus()
    thin.add(documents(16), linking=LinkOptions(neighbours=1))
    whole.add(documents(16), linking=LinkOptions(neighbours="all"))
    standings = thin.explain("d0000", "d0001").standings
    assert all(standing.rank is None for standing in standings)
    for standing in standings:
        links = whole.links("d0000", method=standing.method)
        [place] = [n for n, link in enumerate(links, 1) if link.document2 == "d0001"]
        assert standing.score == pytest.approx(links[place - 1].score, abs=1e-5)
        assert standing.places[0] == 1 + sum(k.score > links[place - 1].score for k in links)


def test_a_document_added_later_is_explained_as_it_was_scored(corpus, as_if_large):
    corpus.add(documents(40), linking=LinkOptions(methods=["style"]))
    corpus.add(documents(1, start=40))
    corpus.add(documents(1, start=44))
    assert corpus.info().changed_share > 0
    for link in [*corpus.links("d0040", top=3), *corpus.links("d0044", top=3)]:
        found = corpus.explain(link.document1, link.document2)
        assert score_from_factors(found) == pytest.approx(link.score, abs=1e-4)

    shutil.rmtree(cache.folder(read(corpus.name, lambda view: view.head.uid)))
    assert "scored anew" in corpus.explain("d0040", "d0044").warnings[0]


def test_spatiums_terms_add_up_to_the_distance_behind_the_stored_z(case):
    [(first, second, *stored)] = cypher(
        "MATCH (a {corpus: $name})-[r:Z_LINK]->(b) WHERE a.id < 'e' > b.id "
        "RETURN a.id, b.id, r.z_forward, r.z_backward ORDER BY r.score DESC SKIP 3 LIMIT 1",
        name=case.name,
    )
    distances = case.explain(first, second).spatium
    assert [distance.z for distance in distances] == pytest.approx(stored, abs=1e-4)
    for distance in distances:
        parts = [abs(term.frequencies[0] - term.frequencies[1]) for term in distance.terms]
        assert sum(parts) == pytest.approx(distance.distance)
        assert parts == pytest.approx([term.distance for term in distance.terms])


def test_betas_overlap_gives_its_similarity(case):
    overlap = case.explain("d0000", "d0004").beta
    assert overlap.measure == "dice"
    assert overlap.similarity == pytest.approx(2 * overlap.shared / sum(overlap.sizes), abs=1e-5)


def test_planted_habits_are_found_and_marked_in_both_texts(case):
    found = case.explain("d0000", "d0004")
    habits = {habit.text: habit for habit in found.style.habits}
    assert (habits["~~"].kind, habits["~~"].uses, habits["~~"].holders) == (
        "punctuation",
        (3, 3),
        2,
    )
    for side in found.sides:
        assert marked(side, "punctuation").count("~~") == 3
        assert any("toodle" in text for text in marked(side, "content words"))
        assert any(side.text[: mark.end].endswith("didn’t") for mark in side.marks)


def test_a_quotation_is_set_apart_and_gives_no_habit(case):
    found = case.explain("d0001", "d0002")
    assert found.shared_words == 50 and "50 words of the same text" in " ".join(found.warnings)
    assert not any("quoted" in habit.text for habit in found.style.habits)
    # It is not counted against a third text either.
    for side in (*found.sides, case.explain("d0001", "d0005").sides[0]):
        assert [len(text.split()) for text in marked(side, "shared")] == [50]


@pytest.mark.parametrize(
    ("other", "said"),
    [("copy", "the same text"), ("dutch", "different languages"), ("reference", "reference text")],
)
def test_a_pair_that_style_does_not_compare_says_why(case, run, other, said):
    found = case.explain("d0003", other)
    assert said in found.summary and found.style is None and found.standings[0].score is None
    assert said in run("explain", "d0003", other, "--corpus", case.name).out


def test_a_halved_score_is_said_to_be(case):
    found = case.explain("short", "d0000")
    assert found.standings[0].score == pytest.approx(score_from_factors(found) / 1.998, abs=1e-5)
    assert "halved" in " ".join(found.warnings)


def test_a_verdict_is_shown_and_changes_no_score(corpus):
    corpus.add(documents(12))
    before = corpus.explain("d0000", "d0004")
    corpus.verdict("different", "d0004", "d0000", note="an alibi")
    after = corpus.explain("d0000", "d0004")
    assert "different authors" in after.summary and after.verdicts[0].note == "an alibi"
    assert after.style == before.style and not any(s.together for s in after.standings)


def test_your_own_method_has_only_a_score(corpus):
    corpus.add(documents(9), linking=LinkOptions(methods=["spatium"]))
    corpus.store_links("mine", [("d0000", "d0001", 0.7)])
    found = corpus.explain("d0000", "d0001")
    assert (found.standings[1].score, found.standings[1].joins) == (0.7, True)
    assert found.style is None and "no probability" in found.summary


def test_bad_ids_are_refused(case):
    with pytest.raises(AuthclustError, match="no document 'nobody'"):
        case.explain("d0000", "nobody")
    with pytest.raises(UsageError, match="twice"):
        case.explain("d0000", "d0000")


def test_the_command_shows_the_evidence_with_marks_that_survive_a_pipe(case, run):
    arguments = "explain", "d0000", "d0004", "--corpus", case.name
    out = run(*arguments).out
    assert "⟦~~⟧" in out and "likelihood ratio" in out and "SPATIUM from B" in out
    assert " more)" in out and " more)" not in run(*arguments, "--full").out
    assert run(*arguments, "--json").json["sides"][1]["id"] == "d0004"


def test_a_short_footer_links_no_strangers(corpus):
    footer = (
        "Sent from the mail of the town hall, which answers any letter within ten working days."
    )
    given = documents(40, authors=40, words=30)
    for at in (0, 1):
        given[at] = replace(given[at], text=f"{given[at].text}\n\n{footer}")
    corpus.add(given)
    found = corpus.explain("d0000", "d0001")
    assert found.standings[0].score < 0.1 and found.shared_words == 16
    assert any("16 words of the same text" in warning for warning in found.warnings)


def test_no_ratio_passes_what_validation_supports(corpus):
    least, most = bounds = shipped().calibration.bounds
    assert [likelihood_ratio(score, 1 / 5000, bounds) for score in (1e-9, 0.999)] == [least, most]
    corpus.add(documents(48, authors=8, words=600), linking=LinkOptions(methods=["style"]))
    weakest = corpus.links("d0000")[-1]
    for pair in (("d0000", "d0008"), (weakest.document1, weakest.document2)):
        found = corpus.explain(*pair).style
        assert least <= found.likelihood_ratio <= most
        assert found.bounded == (found.likelihood_ratio in bounds)
