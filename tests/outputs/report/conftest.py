import uuid
import warnings

import pytest

from authclust import Corpus, Document
from tests.corpora import written


def _document(id_, text, account):
    fields = {"account": account, "to": f"SECRET-addressee of {id_}"}
    return Document(id_, text, language="en", metadata=fields, source=f"{id_}.txt")


@pytest.fixture(scope="session")
def tangled(server):
    """Eight documents `in0`…, tied in every way to others, all of whose traces say SECRET."""
    quotation = " ".join(f"quoted{number}" for number in range(50))
    inside = [written(number % 2, number, 150) for number in range(8)]
    inside[1] += f" {quotation}"
    outside = [f"{written(number % 4, 10 + number)} SECRETword{number}" for number in range(16)]
    outside += [f"{inside[2]} SECRETtail", " ".join(inside[3].split()[2:])]
    outside[3] += f" {quotation}"
    corpus = Corpus(f"report-{uuid.uuid4().hex[:8]}")
    with warnings.catch_warnings(action="ignore"):
        corpus.add(
            [_document(f"in{n}", text, f"ours{n % 2}") for n, text in enumerate(inside)]
            + [_document(f"SECRET{n}", text, f"SECRET-a{n % 4}") for n, text in enumerate(outside)]
            + [Document("SECRET-nl", written(7, 0), language="nl")]
        )
        for id_, account in (("in0", "ours0"), ("in6", "ours1")):
            corpus.verdict("same", id_, "SECRET2", note="SECRET note", who="SECRET judge")
            corpus.verdict("same", account, "SECRET-a2", by="account", note="SECRET note")
        corpus.verdict("different", "in4", "in5", note="an alibi", who="the desk")
    yield corpus
    corpus.drop()


@pytest.fixture
def html(tmp_path):
    """Writes a corpus's report, and gives its text."""

    def write(corpus, **options):
        corpus.report(tmp_path / "report.html", **options)
        return (tmp_path / "report.html").read_text("utf-8")

    return write
