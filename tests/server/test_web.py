import shutil
import zipfile
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from authclust import server as local
from authclust.errors import AuthclustError
from authclust.server import web
from authclust.server.layout import Layout

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 120_000


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
def test_browser_logs_in_runs_the_linked_query_and_loads_nothing_from_outside(server):
    query = "// A comment ends with its line.\nRETURN 'a&b#c+d %41 é' + toString(6 * 7) AS answer"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        page.set_default_timeout(PATIENCE_MS)
        requests, sockets = [], []
        page.on("request", lambda request: requests.append(request))
        page.on("websocket", lambda socket: sockets.append(socket.url))
        page.goto(local.browser_link(server, query))
        page.get_by_test_id("password").fill(local.password())
        page.get_by_test_id("connect").click()
        page.wait_for_function(
            "() => JSON.parse(localStorage['neo4j.settings'] ?? '{}').autoComplete === false"
        )
        page.get_by_test_id("editor-Run").first.click()
        expect(page.get_by_text('"a&b#c+d %41 é42"')).to_be_visible(timeout=PATIENCE_MS)
        # Browser does ask for analytics and fonts; the policy stops them before they leave.
        sent = [request.url for request in requests if request.failure != "csp"]
    assert {urlsplit(url).hostname for url in sent + sockets} == {"localhost", "127.0.0.1"}


def test_extras_are_copied_afresh_and_only_those_present_run_at_login(tmp_path, monkeypatch):
    layout, jar, extras = Layout(tmp_path), tmp_path / "browser.jar", tmp_path / "extras"
    with zipfile.ZipFile(jar, "w") as archive:
        archive.writestr("browser/index.html", "")
    monkeypatch.setattr(web, "EXTRAS", extras)
    assert web.login_commands(1) == "config {autoComplete: false}"
    extras.mkdir()
    (extras / "style.grass").write_text("node {}")
    web.unpack(layout, jar)
    (extras / "style.grass").rename(extras / "guide.html")
    web.unpack(layout, jar)
    assert {file.name for file in layout.web.rglob("*.*")} == {"index.html", "guide.html"}
    assert web.login_commands(1) == (
        "config {autoComplete: false}; play http://localhost:1/browser/authclust/guide.html"
    )


def test_a_link_to_another_server_holds_no_password():
    urls = ("https://db.example/browser/", "neo4j+s://me:secret@db.example:7687")
    assert local.browser_link(urls, "RETURN 1", username="ann", database="cases") == (
        "https://db.example/browser/?dbms=neo4j%2Bs://ann@db.example:7687"
        "&db=cases&cmd=edit&arg=RETURN%201"
    )


def test_a_stopped_server_has_no_link(home):
    with pytest.raises(AuthclustError, match="not running"):
        local.browser_link(local.status(), "RETURN 1")
