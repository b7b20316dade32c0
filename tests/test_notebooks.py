"""Data frames in and out, the score matrix, and records as tables."""

import datetime
import uuid

import numpy as np
import pandas
import polars
import pytest
from lxml import html

from authclust import Corpus, LinkOptions, TooLargeError, UsageError
from authclust.analysis import scores
from tests.corpora import written

ROWS = [
    {
        "id": f"<b>{n:02}",
        "text": written(n % 4, n, 200),
        "language": "en",
        "author": f"a{n % 4}",
        "day": datetime.datetime(2024, 3, 1 + n) if n else None,
    }
    for n in range(16)
]
QUICK = LinkOptions(methods=["spatium"])


@pytest.fixture(scope="module")
def framed(server):
    corpus = Corpus(f"test-{uuid.uuid4().hex[:12]}")
    corpus.ingest(pandas.DataFrame(ROWS), linking=LinkOptions(methods=["style"], neighbours=2))
    yield corpus
    corpus.drop()


@pytest.mark.parametrize(
    "table",
    [ROWS, polars.DataFrame(ROWS), pandas.DataFrame(ROWS).set_index("id")],
    ids=["dictionaries", "polars", "index"],
)
def test_every_kind_of_table_gives_the_same_documents(framed, corpus, table):
    corpus.add(table, linking=QUICK)
    own, expected = (
        [(d.id, d.sha256, d.metadata) for d in c.documents()] for c in (corpus, framed)
    )
    assert own == expected and "day" not in own[0][2] and own[1][2]["day"].day == 2


def test_a_row_without_a_text_is_refused_alone(corpus):
    changes = corpus.add(pandas.DataFrame({"body": [written(0, 0), np.nan]}), linking=QUICK)
    assert (len(changes.added), len(changes.refused)) == (1, 1)


def test_identify_takes_frames_series_and_lists(framed):
    letters = pandas.DataFrame({"id": ["q"], "text": [written(2, 99, 300)], "language": "en"})
    found = framed.identify(letters, pandas.Series(["<b>01"]), ["<b>03"], by="author")
    frame = found.to_frame()
    best = frame.loc[frame.groupby("text", sort=False).probability.idxmax()]
    assert best[["text", "candidate"]].values.tolist() == [
        ["q", "a2"],
        ["<b>01", "a1"],
        ["<b>03", "a3"],
    ]
    assert found.to_frame("polars").shape == frame.shape == (12, 10)
    assert len(repr(found)) < 100 and len(html.fromstring(found._repr_html_()).xpath("//tr")) == 4
    with pytest.raises(UsageError, match="cannot be given as int"):
        framed.identify([7])


def test_listings_become_frames(framed):
    assert framed.documents().to_frame().author.tolist() == [row["author"] for row in ROWS]
    assert framed.links().to_frame("polars")["score"].to_list() == [k.score for k in framed.links()]
    assert framed.clusters().to_frame().groupby("cluster").ngroups == len(framed.clusters())


def test_the_matrix_has_every_pair_and_agrees_with_the_stored_links(framed, monkeypatch):
    matrix, links = framed.scores(), framed.links()
    frame = matrix.to_frame()
    assert len(links) < 16 * 15 / 2 and np.array_equal(np.isnan(matrix), np.eye(16))
    assert np.allclose(matrix, matrix.values.T, equal_nan=True, atol=1e-5)
    assert [frame.loc[k.document1, k.document2] for k in links] == pytest.approx(
        [link.score for link in links], abs=1e-5
    )
    assert framed.scores(["a2", "a0"], by="author").to_frame("polars").columns == ["", "a2", "a0"]
    monkeypatch.setattr(scores, "MOST", 15)
    with pytest.raises(TooLargeError, match="at most 15"):
        framed.scores()


def test_records_show_as_tables_in_which_ids_stay_text(framed):
    explanation = framed.explain("<b>00", "<b>04")
    listings = framed.documents(), framed.links(), framed.clusters(), framed.scores()
    for shown in (*listings, framed.show("<b>00"), explanation):
        page = html.fromstring(shown._repr_html_())
        assert page.xpath("//table") and not page.xpath("//b") and "<b>00" in page.text_content()
