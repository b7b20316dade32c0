"""Paging, filtering and searching."""

import datetime
from dataclasses import replace

import pytest

from authclust import Document, LinkOptions, NotFoundError, TooLargeError, UsageError
from tests.corpora import documents

SEARCHED = {
    "cat": "The cat sat on the mat, and I don't mind.",
    "located": "It is located on a mat that the dog sat on. I don’t care.",
    "late": "filler " * 100 + "Cat (AND) title:x* a\\b" + " padding" * 100,
}


@pytest.fixture(scope="module")
def case(module_corpus):
    given = documents(20, authors=5)
    typed = {"day": datetime.date(2024, 2, 29), "count": 7, "code": "007", "seen": True}
    given[0] = replace(given[0], metadata=typed)
    given += [replace(given[n], id=f"copy/{n}?&") for n in (1, 2, 3)]
    given += [Document(i, t, language="en", metadata={"author": i}) for i, t in SEARCHED.items()]
    module_corpus.add(given, linking=LinkOptions(methods=["style"]))
    for other in ("d0006", "d0011", "d0016"):
        module_corpus.verdict("same", "d0001", other)
    return module_corpus


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize(
    ("listing", "options"),
    [
        ("documents", {}),
        ("documents", {"where": {"author": "a1"}}),
        ("search", {"words": "the"}),
        ("search", {"words": " "}),
        ("groups", {"by": "author"}),
        ("clusters", {}),
        ("clusters", {"by": "author"}),
        ("links", {"top": 9}),
        ("links", {"id": "d0001", "undecided": True}),
        ("links", {"by": "author", "top": 5}),
        ("shared_text", {}),
        ("verdicts", {}),
        ("changes", {}),
    ],
)
def test_the_pages_make_up_the_listing(case, monkeypatch, listing, options, large):
    whole = getattr(case, listing)(**options)
    if large:
        monkeypatch.setattr("authclust.graph.view.LARGE", 10)
        monkeypatch.setattr("authclust.graph.view._PAGE", 7)
    limit = max(len(whole) // 3, 2)
    pages = [getattr(case, listing)(**options, limit=limit)]
    while pages[-1].next:
        pages.append(getattr(case, listing)(**options, limit=limit, after=pages[-1].next))
    assert whole.next is None
    assert len(pages) > 1
    assert pages == [whole[at : at + limit] for at in range(0, len(whole), limit)]


@pytest.mark.parametrize("listing", ["documents", "links", "clusters"])
@pytest.mark.parametrize("options", [{"limit": 0}, {"after": "-1"}, {"after": "é!"}])
def test_a_bad_page_is_refused(case, listing, options):
    with pytest.raises(UsageError):
        getattr(case, listing)(**options)


@pytest.mark.parametrize("large", [False, True])
def test_one_cluster(case, monkeypatch, large):
    [expected] = [members for members in case.clusters() if "d0006" in members]
    monkeypatch.setattr("authclust.graph.view.LARGE", 10 if large else 2_000)
    assert case.clusters(containing="d0006") == [expected]
    with pytest.raises(NotFoundError):
        case.clusters(containing="absent")


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ({"day": "2024-02-29", "count": "7", "seen": "True"}, True),
        ({"Count": 7, "code": "007"}, True),
        ({"code": 7}, False),
        ({"count": "007"}, False),
        ({"count": "9" * 30}, False),
    ],
)
def test_metadata_is_compared_as_text(case, where, found):
    assert [d.id for d in case.documents(where=where)] == ["d0000"] * found


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("CAT", {"cat", "late"}),
        ("don't", {"cat", "located"}),
        ("sat mat", {"cat", "located"}),
        ('"sat on the"', {"cat"}),
        ("cat OR dog", set()),
        ("ca*", set()),
        ('(AND) title:x* a\\b " ~', {"late"}),
    ],
)
def test_a_search_is_only_words(case, words, ids):
    assert {hit.id for hit in case.search(words)} == ids


def test_an_excerpt_marks_the_words(case):
    [hit] = case.search("cat", where={"author": "late"})
    assert hit.excerpt.startswith("… filler ")
    assert hit.excerpt.endswith(" padding …")
    assert [hit.excerpt[start:stop] for start, stop in hit.marks] == ["Cat"]
    with pytest.raises(UsageError, match="no word"):
        case.search("?!")
    with pytest.raises(TooLargeError):
        case.search("cat " * 200)


def test_a_name_is_found_with_an_apostrophe_before_or_after_it(corpus):
    texts = ["Jonathan Harker's diary", "Le chien d’Orlov dort", "Harker met Jonathan", "Harkers"]
    corpus.add([Document(str(at), text, language="en") for at, text in enumerate(texts)])
    searches = ["Harker", "orlov", '"Jonathan Harker"', '"orlov dort"', "Harker’s"]
    assert [sorted(hit.id for hit in corpus.search(words)) for words in searches] == [
        ["0", "2"],
        ["1"],
        ["0"],
        ["1"],
        ["0"],
    ]


def test_a_day_or_a_month_matches_the_times_within_it(corpus):
    values = [
        datetime.datetime(2024, 3, 1, 10),
        datetime.datetime(2024, 3, 1, 23, 59, tzinfo=datetime.UTC),
        datetime.date(2024, 3, 1),
        datetime.date(2024, 3, 10),
        "2024-03-01 was a Friday",
    ]
    given = zip(documents(5), values, strict=True)
    corpus.add(replace(one, metadata={"date": value}) for one, value in given)
    for value, numbers in [
        ("2024-03-01", [0, 1, 2]),
        (datetime.date(2024, 3, 10), [3]),
        ("2024-03", [0, 1, 2, 3]),
        ("2024-03-01 10:00", [0]),
        ("2024-03-01T10:00:00", [0]),
        ("2024-03-0", []),
    ]:
        assert [int(one.id[1:]) for one in corpus.documents(where={"date": value})] == numbers
