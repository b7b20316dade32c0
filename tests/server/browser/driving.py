"""Neo4j Browser in a real Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from authclust import server

CHROMIUM = shutil.which("chromium")
in_chromium = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
PATIENCE_MS = 90_000
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def new_page():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        page = chromium.new_page(viewport={"width": 1500, "height": 950})
        page.set_default_timeout(PATIENCE_MS)
        yield page


def log_in(page, link):
    page.goto(link)
    page.get_by_test_id("password").fill(server.password())
    page.get_by_test_id("connect").click()


def pictured(corpus):
    """The ids in the opening picture, if no cluster is too large for it."""
    return {id_ for cluster in corpus.clusters()[:10] if cluster[1:] for id_ in cluster}
