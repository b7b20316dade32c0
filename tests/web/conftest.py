import uuid
from dataclasses import replace
from datetime import date

import pytest

from authclust import Corpus, Document
from tests.corpora import SAMPLE
from tests.web.running import serving

MARKUP = """<img src=x onerror="document.title='ran'"> & '{{ 7 * 7 }}"""


@pytest.fixture(scope="module")
def service(server):
    """It ends with the module, since it would apply the verdicts that other tests leave pending."""
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def case(server):
    """The sample in seven accounts. A name, an id, an account and a text must all stay text."""
    corpus = Corpus(f"web-{uuid.uuid4().hex[:8]} {MARKUP}")
    letters = [
        Document(
            f"2024-03-inbox/complaints and replies/{path.name}",
            path.read_text("utf-8"),
            language="en",
            metadata={"account": f"writer_{number % 6}", "date": date(2024, 3, 1 + number)},
        )
        for number, path in enumerate(sorted(SAMPLE.iterdir()))
    ]
    last = letters.pop()
    odd = replace(last, id=f"a/../{MARKUP}#?", text=f"{last.text} {MARKUP} zebra")
    corpus.add([*letters, replace(odd, metadata={"account": MARKUP})])
    corpus.prepare(by="account")
    yield corpus
    corpus.drop()
