"""`browse`, and what its link opens in Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from authclust import server as local
from authclust.queries.browsing import browser_address, invitation
from authclust.server import guide
from tests.server.browser.driving import PATIENCE_MS, in_chromium, log_in, new_page, pictured

expect.set_options(timeout=PATIENCE_MS)


def newest(page):
    return page.get_by_test_id("frame").first


def assert_answered(page, start):
    expect(newest(page).get_by_test_id("frameCommand")).to_contain_text(start)
    expect(newest(page).get_by_test_id("frame-loaded-contents")).to_be_visible()
    assert not newest(page).get_by_test_id("cypherFrameErrorMessage").count(), start
    assert "Neo.ClientError" not in newest(page).inner_text(), start


def paste(page, text):
    page.locator("#monaco-main-editor textarea").focus()
    page.keyboard.insert_text(text)
    page.get_by_test_id("editor-Run").first.click()


@in_chromium
def test_the_link_opens_the_picture_and_a_guide_that_works_with_nothing_from_outside(case):
    with new_page() as page:
        requests, sockets = [], []
        page.on("request", lambda request: requests.append(request))
        page.on("websocket", lambda socket: sockets.append(socket.url))
        log_in(page, invitation(case.name).link)
        shown = pictured(case)
        expect(page.locator("g.node")).to_have_count(len(shown))
        assert {caption.strip() for caption in page.locator("g.node").all_text_contents()} == shown
        edges = page.locator("g.relationship .b-outline")
        # The accepted links, the copy and the verdict: Browser has added none of its own.
        expect(edges).to_have_count(sum(link.accepted for link in case.links()) + 2)
        fills = edges.evaluate_all("edges => edges.map(edge => edge.getAttribute('fill'))")
        kinds = ("STYLE_LINK", "SHARES_TEXT", "VERDICT")
        assert {*fills} == {guide.style()[f"relationship.{kind}"]["color"] for kind in kinds}

        for number, query in list(enumerate(guide.queries()))[::-1]:
            button = page.locator(".authclust pre").nth(number)
            assert button.text_content() == query.text
            button.locator("i").click()
            assert_answered(page, query.title)
            newest(page).get_by_title("Close").click()

        page.reload()  # The password is remembered, and the saved queries are not doubled.
        expect(page.locator("g.node")).to_have_count(len(shown))
        page.get_by_test_id("navigationFavorites").click()
        page.get_by_test_id("expandFolder-authclust").click()
        expect(page.get_by_text("Copies and shared text")).to_have_count(1)
        # Browser does ask for analytics and fonts; the policy stops them before they leave.
        sent = [request.url for request in requests if request.failure != "csp"]
    assert {urlsplit(url).hostname for url in sent + sockets} == {"localhost", "127.0.0.1"}
    assert len(case.verdicts()) == 1


@in_chromium
def test_on_another_server_the_link_names_the_corpus_and_the_files_can_be_pasted(
    case, server, monkeypatch
):
    monkeypatch.setenv("NEO4J_URI", server.bolt_uri)
    monkeypatch.setenv("NEO4J_PASSWORD", local.password())
    found = invitation(case.name)
    assert local.password() not in str(found) and str(guide.QUERIES) in found.hints[0]
    with new_page() as page:
        page.route("**/authclust/*", lambda route: route.abort())  # as if it had no guide
        log_in(page, found.link)
        expect(page.get_by_test_id("password")).to_have_count(0)
        page.get_by_test_id("editor-Run").first.click()
        expect(newest(page).get_by_test_id("frameCommand")).to_contain_text(":params")
        paste(page, guide.queries()[0].text)
        expect(page.locator("g.node")).to_have_count(len(pictured(case)))


def test_browse_prints_a_short_link_and_refreshes_the_guide(case, server, run):
    page = server.password_file.parent / "web" / "browser" / "authclust" / "guide.html"
    local.refresh_guide()
    page.write_text("an older version's guide")
    ran = run("browse", "--no-open", "--corpus", case.name)
    assert ran.status == 0 and f" {server.browser_url}?corpus=browser-" in ran.out
    assert local.password() not in ran.out
    assert page.read_text("utf-8") == guide.page()


def test_browse_refuses_a_corpus_that_is_not_there(run, name):
    ran = run("browse", "--no-open", "--corpus", name)
    assert ran.status == 1 and "There is no corpus" in ran.err


@pytest.mark.parametrize(
    ("uri", "settings", "expected"),
    [
        ("bolt://me:secret@db.example:7687", {}, "http://db.example:7474"),
        ("neo4j://[::1]", {"server.http.advertised_address": "x:80"}, "http://[::1]:80"),
        ("neo4j+s://db.example", {}, "https://db.example"),
        ("bolt+ssc://db.example", {"server.https.enabled": "true"}, "https://db.example:7473"),
    ],
)
def test_where_another_server_has_its_browser(uri, settings, expected):
    assert browser_address(uri, settings) == f"{expected}/browser/"
