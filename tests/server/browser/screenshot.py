"""Retake the picture of the demo in Browser: python -m tests.server.browser.screenshot"""

import uuid
from pathlib import Path

from authclust import Corpus
from authclust.queries.browsing import browser_link
from tests.corpora import SAMPLE
from tests.server.browser.driving import log_in, new_page

PICTURE = Path(__file__).parents[3] / "docs" / "images" / "browser.png"
_SETTLING_MS = 3_000


def main():
    # Not `demo`, to which the user may have added texts of their own.
    corpus = Corpus(f"screenshot-{uuid.uuid4().hex[:8]}")
    corpus.ingest(SAMPLE, language="en")
    try:
        with new_page() as page:
            log_in(page, browser_link(corpus.name).link)
            page.wait_for_selector("g.node")
            page.wait_for_timeout(_SETTLING_MS)
            page.screenshot(path=PICTURE)
    finally:
        corpus.drop()


if __name__ == "__main__":
    main()
