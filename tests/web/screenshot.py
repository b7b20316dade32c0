"""Retake the README's picture of the pages: python -m tests.web.screenshot"""

from pathlib import Path

from authclust import Corpus
from tests.benchmarks.timing import fresh_server
from tests.corpora import SAMPLE
from tests.web.running import chromium, serving

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "service.png"


def main():
    Corpus("demo").ingest(SAMPLE, language="en")
    with serving() as service, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(service.page_url("/review", corpus="demo"))
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with fresh_server():  # The user's own demo may hold texts of theirs.
        main()
