"""Retake the README's picture, of the demo's sample alone: python -m tests.browser.screenshot"""

import uuid
from pathlib import Path

from authclust import Corpus
from authclust.browsing import invitation
from tests.browser.driving import log_in, new_page
from tests.corpora import SAMPLE

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "browser.png"
_SETTLING_MS = 3_000


def main():
    # Not `demo`, to which the user may have added texts of their own.
    corpus = Corpus(f"screenshot-{uuid.uuid4().hex[:8]}")
    corpus.ingest(SAMPLE, language="en")
    try:
        with new_page() as page:
            log_in(page, invitation(corpus.name).link)
            page.wait_for_selector("g.node")
            page.wait_for_timeout(_SETTLING_MS)
            page.screenshot(path=PICTURE)
    finally:
        corpus.drop()


if __name__ == "__main__":
    main()
