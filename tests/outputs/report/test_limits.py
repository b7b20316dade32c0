"""A limited report exposes nobody uninvolved."""

import re

import pytest

from authclust import AuthclustError, Document
from authclust.analysis.attribution.records import Candidate, Identified
from authclust.outputs.report.questioned import _limited
from tests.corpora import written

INSIDE = [f"in{number}" for number in range(8)]
QUESTIONED = [Document("asked", written(3, 99, 400), language="en"), "in1", "in2"]


def traces(corpus, page):
    hashes = [d.sha256 for d in corpus.documents() if d.id.startswith("SECRET")]
    return {*re.findall(r"(?i)secret[\w-]*", page), *(h for h in hashes if h in page)}


def test_without_a_limit_the_traces_are_there_to_find(tangled, html):
    found = traces(tangled, html(tangled, top=40))
    assert {"SECRET2", "SECRET-addressee", "SECRET"} <= found
    assert any(trace.startswith("SECRETword") for trace in found)
    assert tangled.show("SECRET2").sha256 in found
    assert {s.copy for s in tangled.shared_text()} == {True, False}


@pytest.mark.parametrize(
    "options",
    [
        {"ids": INSIDE, "top": 28, "identify": QUESTIONED, "validate": "account"},
        {"ids": INSIDE, "method": "spatium", "top": 3},
        {"ids": ["ours0", "ours1"], "by": "account", "identify": QUESTIONED},
    ],
    ids=["style", "spatium", "groups"],
)
def test_no_outside_id_text_field_or_hash_is_in_the_file(tangled, html, options):
    page = html(tangled, **options)
    assert not traces(tangled, page)
    assert all(id_ in page for id_ in INSIDE) and "members outside this report" in page


def test_a_cluster_is_shown_with_its_members_alone(tangled, html):
    [members] = [cluster for cluster in tangled.clusters() if "in5" in cluster]
    page = html(tangled, cluster="in5", top=2)
    assert {d.id for d in tangled.documents() if f">{d.id}<" in page} == {*members}


def test_an_author_outside_is_hidden_but_not_denied():
    candidates = [Candidate(n, p, 0.25, 1, 1, False) for n, p in (("out", 0.9), ("in", 0.05))]
    about = {"id": "q", "stored": False, "language": "en", "genre": None, "words": 9}
    text = Identified(**about, named="out", candidates=tuple(candidates), others=0, none=0.05)
    limited = _limited(text, lambda name: name == "in")
    assert (limited.named, limited.others, limited.candidates) == ("", 0.9, (candidates[1],))


def test_two_ids_are_compared_however_weak_their_link(tangled, html):
    linked = {end for link in tangled.links("in7") for end in (link.document1, link.document2)}
    unlinked = min({own.id for own in tangled.documents() if own.language == "en"} - linked)
    page = html(tangled, ids=["in7", unlinked])
    assert page.count("<article") == 1 and "Start: if they" in page


def test_an_unknown_id_is_refused(tangled, html):
    with pytest.raises(AuthclustError, match="no document 'nobody'"):
        html(tangled, ids=["in0", "nobody"])
