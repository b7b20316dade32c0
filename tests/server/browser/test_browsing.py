"""`browse`, and what its link opens in Chromium."""

import json
import os
import re
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from authclust import server as local
from authclust.core.folders import home
from authclust.queries.browsing import browser_address, browser_link
from authclust.server import guide
from tests.corpora import documents
from tests.server.browser.driving import PATIENCE_MS, in_chromium, log_in, new_page, pictured

expect.set_options(timeout=PATIENCE_MS)

FIRST = "letter-01.txt"
NOTE = " ".join(["typed at some length"] * 20)
ALL_NODES_IN_VIEW = """() => [...document.querySelectorAll("g.node")].every((node) => {
    const box = node.getBoundingClientRect();
    const frame = node.closest("[data-testid=frame]").getBoundingClientRect();
    return box.top >= frame.top && box.bottom <= Math.min(frame.bottom, innerHeight);
})"""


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
        log_in(page, browser_link(case.name).link)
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


def play(page, title):
    page.locator(".authclust pre", has_text=f"// {title}").first.locator("i").click()
    assert_answered(page, title)


@contextmanager
def served_at(address):
    """Leave the note that `authclust serve` leaves when it starts."""
    (note := home() / "serve.json").write_text(json.dumps({"url": address, "pid": os.getpid()}))
    try:
        local.refresh_guide()
        yield
    finally:
        note.unlink()


def parameter(page, name):
    return page.get_by_label(name, exact=True).first


@in_chromium
def test_from_a_link_to_its_texts_its_evidence_and_a_verdict(corpus, case):
    folder = "2024-03-inbox/" * 5
    corpus.add(replace(d, id=f"{folder}don't #{d.id} & co.txt") for d in documents(12))
    with new_page() as page:
        log_in(page, browser_link(corpus.name).link)
        nodes = page.locator("g.node")
        expect(nodes).to_have_count(len(pictured(corpus)))
        assert len(set(nodes.all_text_contents())) == nodes.count()
        for caption in page.locator("g.relationship text").all_text_contents():
            assert re.fullmatch(r"[01]\.\d{3}|.*…|", caption)
        page.wait_for_function(ALL_NODES_IN_VIEW)

        play(page, "The strongest links")
        newest(page).get_by_text("Read both").first.click()
        texts = page.locator(".authclust-texts td:nth-child(n+5)")
        expect(texts).to_have_count(2)
        pair = [parameter(page, name).input_value() for name in ("id", "other_id")]
        assert corpus.links(pair[0])[0].score == corpus.links()[0].score
        for id_, cell in zip(pair, texts.all(), strict=True):
            assert corpus.show(id_).text in cell.inner_text() and cell.bounding_box()["width"] > 350
        evidence = urlsplit(newest(page).get_by_text("Evidence", exact=True).get_attribute("href"))
        asked = {"corpus": corpus.name, "first": pair[0], "second": pair[1]}
        assert (evidence.path, dict(parse_qsl(evidence.query))) == ("/link", asked)
        assert evidence.hostname == local.private_host(local.password())
        with served_at("http://127.0.0.1:8602"):
            link = newest(page).get_by_text("Evidence", exact=True)
            expect(link).to_have_attribute("href", re.compile("^http://127.0.0.1:8602/link"))

        # Neither a command that names one parameter nor a reload loses the others.
        parameter(page, "same").select_option("false")
        paste(page, f':params {{note: "{NOTE}"}}')
        expect(parameter(page, "note")).to_have_value(NOTE)
        expect(parameter(page, "field")).to_have_value("")
        corpus.prepare(by="author")
        page.reload()
        expect(nodes).to_have_count(len(pictured(corpus)))
        expect(parameter(page, "field")).to_have_value("author")
        play(page, "Record a verdict")
        [verdict] = corpus.verdicts()
        assert [verdict.document1, verdict.document2] == pair
        assert (verdict.kind, verdict.note) == ("different", NOTE)
        play(page, "Around one document, by every method")
        expect(newest(page).locator("g.relationship", has_text="different")).to_have_count(1)
        play(page, "The verdicts")
        note = newest(page).locator("td", has_text="typed").locator("> *").first.bounding_box()
        assert note["width"] < 700 and note["height"] > 60

        # What was said of one pair is not kept for the next.
        parameter(page, "other_id").fill("another")
        parameter(page, "other_id").blur()
        for name in ("same", "note"):
            expect(parameter(page, name)).to_have_value("")

        # Another corpus brings its own examples, and an unknown one the list of corpora.
        for name, example in ((case.name, re.compile("^letter-")), ("no such name", "")):
            parameter(page, "corpus").fill(name)
            parameter(page, "corpus").blur()
            expect(parameter(page, "id")).to_have_value(example)
        expect(parameter(page, "same")).to_have_value("")
        expect(page.get_by_test_id("frameCommand").filter(has_text="// The corpora")).to_have_count(
            1
        )

        page.goto(browser_link(case.name, view="link", id=FIRST, other="the-copy").link)
        expect(texts).to_have_count(2)
        expect(parameter(page, "other_id")).to_have_value("the-copy")


@in_chromium
def test_on_another_server_the_link_names_the_corpus_and_the_files_can_be_pasted(
    case, server, monkeypatch
):
    monkeypatch.setenv("NEO4J_URI", server.bolt_uri)
    monkeypatch.setenv("NEO4J_PASSWORD", local.password())
    found = browser_link(case.name)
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
    assert page.read_text("utf-8") == guide.page(serving=False)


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
