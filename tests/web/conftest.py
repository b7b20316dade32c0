import uuid
from contextlib import ExitStack
from dataclasses import replace
from datetime import date

import pytest

from authclust import Corpus, Document
from tests.corpora import SAMPLE
from tests.web.running import chromium, serving

MARKUP = """<img src=x onerror="document.title='ran'"> & '{{ 7 * 7 }}"""


@pytest.fixture(scope="module")
def service(server):
    """It ends with the module, since it would apply the verdicts that other tests leave pending."""
    with serving() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser, service):
    """Makes pages with cookies of their own.

    A script error, a breach of the policy or a request to another host fails the test.
    """
    faults = []

    def make():
        context = stack.enter_context(browser.new_context(viewport={"width": 1280, "height": 900}))
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: service.url in sent.url or faults.append(sent.url))
        return page

    with ExitStack() as stack:
        yield make
    assert not faults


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
