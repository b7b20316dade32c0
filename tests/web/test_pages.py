"""The pages, in a real Chromium."""

import re
from dataclasses import fields, replace

import pytest
from markupsafe import escape
from playwright.sync_api import expect

from authclust import Connection, ReadOptions
from authclust.server import private_host
from authclust.web.advice import LABELS
from tests.corpora import SAMPLE, cypher, documents
from tests.web.conftest import MARKUP
from tests.web.running import CHROMIUM, DROP, OVERFLOW

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
expect.set_options(timeout=60_000)


@pytest.fixture
def page(new_page):
    return new_page()


def test_a_corpus_is_made_by_dropping_files(page, service, corpus):
    files = {path.name: path.read_text("utf-8") for path in sorted(SAMPLE.iterdir())[:6]}
    reply = "From: a@example.org\n\nI quite agree with you there.\n\n> It was far too loud.\n"
    page.goto(service.page_url("/"))
    page.evaluate(DROP, files | {"broken.pdf": "%PDF-1.4 no", "reply.eml": reply})
    expect(page.locator("output")).to_contain_text("and 5 more")
    page.get_by_label("Name of the corpus").fill(corpus.name)
    page.get_by_role("button", name="Make the corpus").click()
    expect(page.get_by_role("progressbar", name="Progress")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("7 added, 1 refused")
    expect(page.locator("h1 + .facts")).to_contain_text(f"{', '.join([*files][:2])} and 6 more")
    expect(page.get_by_role("listitem").filter(has_text="broken.pdf")).to_contain_text("PDF")
    page.get_by_text(re.compile("Quoted.*in 1 document")).click()
    page.get_by_role("link", name="reply.eml", exact=True).first.click()
    page.get_by_text("Left out").click()
    expect(page.get_by_text("It was far too loud.")).to_be_visible()


def test_search_leads_to_the_document_and_back_and_markup_stays_text(page, service, case):
    page.goto(service.page_url("/overview", corpus=case.name))
    page.keyboard.press("/")
    page.keyboard.type("zebra\n")
    expect(page.locator("mark")).to_have_text("zebra")
    page.locator(".hits a").click()
    expect(page.locator("h1")).to_have_text(f"a/../{MARKUP}#?")
    expect(page.locator("blockquote")).to_contain_text(MARKUP)
    page.go_back()
    expect(page.get_by_label("Words")).to_have_value("zebra")


def test_a_link_shows_both_texts_whole_and_side_by_side(page, service, case):
    link = case.links()[0]
    page.goto(service.page_url("/links", corpus=case.name))
    page.locator(".rows a").first.click()
    page.wait_for_selector(".sides")
    panes = page.locator(".sides blockquote")
    texts = [case.show(id_).text.split() for id_ in (link.document1, link.document2)]
    assert [text.split() for text in panes.all_text_contents()] == texts
    left, right = (pane.bounding_box() for pane in panes.all())
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    assert page.locator(".sides mark").count() > 1
    expect(page.locator(".summary .score")).to_contain_text(f"{link.score:.6f}"[:5])


def test_a_link_between_accounts_shows_each_post_with_its_id_and_date(page, service, case):
    pair = {"first": "writer_1", "second": "writer_2"}
    page.goto(service.page_url("/link", corpus=case.name, by="account", **pair))
    posts = case.documents(where={"account": "writer_1"})
    shown = page.locator(".pane").first.locator(".post").all_text_contents()
    assert [" ".join(line.split()) for line in shown] == [
        f"{post.id} {post.metadata['date']}" for post in posts
    ]


def test_the_queue_is_worked_through_by_keyboard(page, service, corpus):
    corpus.add(documents(12))
    best, second, third = ([k.document1, k.document2] for k in corpus.links()[:3])
    shown = page.locator(".sides h2 a")

    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    def together():
        return any(set(best) <= set(members) for members in corpus.clusters())

    page.goto(service.page_url("/review", corpus=corpus.name))
    assert shown.all_text_contents() == best and together()
    page.get_by_label("Your name").fill("Ann")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    page.keyboard.type("senders differ")
    page.keyboard.press("Escape")
    press("d")
    expect(page.get_by_role("status")).to_contain_text("are apart")
    assert shown.all_text_contents() == second and not together()
    assert [(v.kind, v.note, v.by) for v in corpus.verdicts()] == [
        ("different", "senders differ", "Ann")
    ]

    press("u")
    assert shown.all_text_contents() == best and together()
    press("j")
    press("s")
    expect(page.get_by_role("status")).to_contain_text("are in one cluster")
    assert shown.all_text_contents() == third
    page.get_by_role("link", name="Links", exact=True).click()
    expect(page.locator(".rows li").nth(1)).to_contain_text("Decided: same author")


def test_a_cluster_has_a_graph_its_weakest_links_and_a_timeline(page, service, case):
    members = case.clusters()[0]
    page.goto(service.page_url("/clusters", corpus=case.name))
    weakest = page.locator(".rows .score b").first.text_content()
    page.locator(".rows a").first.click()
    expect(page.locator(".graph circle")).to_have_count(len(members))
    assert len(set(page.locator(".graph .label").all_text_contents())) == len(members)
    expect(page.locator(".rows .score b").first).to_have_text(weakest)
    dated = [one for one in case.documents(ids=members) if "date" in one.metadata]
    expect(page.locator(".timeline circle")).to_have_count(len(dated))
    onward = page.get_by_role("link", name="Open in Neo4j Browser").get_attribute("href")
    assert "view=cluster" in service.client.get(onward).headers["location"]


def test_a_text_is_questioned_and_reported_on(page, service, case):
    page.goto(service.page_url("/identify", corpus=case.name))
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("Paste a text")
    text = "Dear sir, I must once again complain of the noise; it is quite intolerable. " * 4
    file = {"name": "new.txt", "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_label("Or choose files").set_input_files(file)
    page.get_by_label("Keep the text").uncheck()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".sides blockquote").first).to_contain_text("quite intolerable")
    other = page.get_by_role("button", name=re.compile("Show writer.* instead")).first
    candidate = other.locator("bdi").text_content()
    other.click()
    expect(page.locator(".sides h2").last).to_contain_text(candidate)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a report").click()
    assert "new.txt" in download.value.path().read_text("utf-8")


def test_a_habit_leads_to_its_concordance_and_an_answer_to_a_statement(page, service, case):
    page.goto(service.page_url("/identify", corpus=case.name))
    page.get_by_label("Or choose files").set_input_files(min(SAMPLE.iterdir()))
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".answer")).to_contain_text("If it is one of these, which?")
    page.get_by_text("Put your name and opinion").click()
    page.get_by_label("Examiner").fill("The examiner")
    page.get_by_label("Opinion").fill(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the statement").click()
    assert str(escape(MARKUP)) in download.value.path().read_text("utf-8").partition("Signature")[0]

    pair = {"first": "writer_1", "second": "writer_2"}
    page.goto(service.page_url("/link", corpus=case.name, by="account", **pair))
    habit = page.get_by_role("link", name="Every use").first
    habit.click()
    found = case.concordance(page.get_by_label("A word, a mark").input_value(), by="account")
    assert found.uses > 1
    expect(page.locator(".hits mark")).to_have_count(found.uses)
    expect(page.locator("tbody tr")).to_have_count(7)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the table").click()
    assert len(download.value.path().read_text("utf-8").splitlines()) == 8


def test_an_account_is_watched_from_its_page(page, service, case):
    page.goto(service.page_url("/group", corpus=case.name, by="account", id=MARKUP))
    page.get_by_role("button", name="Watch").click()
    expect(page.get_by_text("Watched", exact=True)).to_be_visible()
    assert case.watched() == {"account": [MARKUP]}
    page.get_by_role("button", name="Stop watching").click()
    expect(page.get_by_role("button", name="Watch", exact=True)).to_be_visible()
    assert case.watched() == {}


def test_advice_on_a_questioned_text_can_be_followed_on_the_page(page, service, case):
    page.goto(service.page_url("/identify", corpus=case.name))
    page.get_by_label("Paste the text").fill("Der Lärm in der Nacht ist nicht zu ertragen. " * 6)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#answer")).to_contain_text("give the option “Language”")
    page.get_by_text("How to read the questioned texts").click()
    page.get_by_label("Language", exact=True).fill("en")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".sides blockquote").first).to_contain_text("nicht zu ertragen")


def test_questioned_uploads_are_never_named_by_a_path_on_the_server(service, case):
    def post(name, data, **parameters):
        where = {"corpus": case.name, **parameters}
        return service.client.post("/identify", params=where, files={"files": (name, data)}).text

    letter = ("The café’s noise is a résumé of all that is naïve here. " * 9).encode("cp1252")
    for options in ({}, {"report": "true"}):
        assert ">old.txt: not in Unicode" in post("old.txt", letter, **options)
        refusal = post("broken.pdf", b"%PDF-1.4 no", **options)
        assert "broken.pdf" in refusal and "/files/" not in refusal


def test_the_form_for_adding_files_has_every_reading_option_but_a_path(page, service, corpus):
    page.goto(service.page_url("/"))
    page.get_by_text("Options", exact=True).click()
    for name in {field.name for field in fields(ReadOptions)} - {"metadata"}:
        expect(page.locator(f"label:has([name={name}])")).to_contain_text(LABELS[name])
    reply = b"From: a@example.org\n\nI quite agree with you there.\n\n> It was far too loud.\n"
    file = {"name": "reply.eml", "mimeType": "message/rfc822", "buffer": reply}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_label("Take texts as they are").check()
    page.get_by_label("Name of the corpus").fill(corpus.name)
    page.get_by_role("button", name="Make the corpus").click()
    expect(page.get_by_role("status")).to_contain_text("1 added")
    assert "far too loud" in corpus.show("reply.eml").text


def test_a_plot_is_drawn_or_says_why_not(page, service, case):
    page.goto(service.page_url("/plots", corpus=case.name))
    expect(page.locator(".plot img")).to_be_visible()
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.locator(".plot img").evaluate("img => img.width === img.naturalWidth")
    assert page.evaluate(OVERFLOW) <= 0
    page.goto(service.page_url("/plots", corpus=case.name, by="account", kind="rolling", id="none"))
    expect(page.get_by_role("alert")).to_contain_text("'none'")


def test_stale_links_and_uncompared_groups_offer_their_remedy(page, service, corpus):
    corpus.add(documents(12))
    cypher("MATCH (d:Authclust {corpus: $name, id: 'd0011'}) DETACH DELETE d", name=corpus.name)
    page.goto(service.page_url("/clusters", corpus=corpus.name))
    page.get_by_role("button", name="Relink now").click()
    expect(page.get_by_role("status")).to_contain_text("Done")
    assert not corpus.info().stale
    assert page.goto(service.page_url("/links", corpus=corpus.name, by="author")).ok
    page.get_by_role("button", name="Compare them now").click()
    page.get_by_role("link", name="Authors", exact=True).click()
    expect(page.locator("tbody tr")).to_have_count(4)
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("button", name="Stop comparing authors").click()
    expect(page.get_by_role("status")).to_contain_text("Done")
    assert corpus.info().groups == ()


def test_a_field_that_is_not_compared_can_be_questioned_and_leads_nowhere_dead(
    page, service, corpus
):
    corpus.add(documents(12))
    page.goto(service.page_url("/identify", corpus=corpus.name))
    expect(page.get_by_label("names the known authors")).to_have_value("author")
    for path, more in (("/plots", {"kind": "rolling"}), ("/identify", {"id": "d0000"})):
        page.goto(service.page_url(path, corpus=corpus.name, by="author", **more))
        links = page.locator("header a, nav a, .answer a").evaluate_all(
            "all => all.map(a => a.href)"
        )
        assert len(links) > 15 and not [link for link in links if "by=" in link]
    page.locator(".answer a").first.click()
    expect(page.locator(".hits > li")).to_have_count(3)
    assert corpus.info().groups == ()
    where = {"corpus": corpus.name, "by": "author", "top": 1}
    assert "Authorship report" in service.client.get("/api/v1/report", params=where).text


def test_back_does_not_put_a_note_under_the_next_pair(page, service, corpus):
    corpus.add(documents(12))
    page.goto(service.page_url("/review", corpus=corpus.name))
    first = page.locator(".sides h2 a").all_text_contents()
    page.get_by_label("Note").fill("on the first pair")
    page.get_by_role("button", name="Different").click()
    expect(page.get_by_role("status")).to_be_visible()
    page.go_back()
    assert page.locator(".sides h2 a").all_text_contents() != first
    page.wait_for_timeout(300)
    expect(page.get_by_label("Note")).to_have_value("")


def test_what_is_new_still_has_the_last_addition_after_a_removal(service, corpus):
    corpus.add(documents(12))
    corpus.add([replace(documents(1, start=12)[0], id="newcomer")])
    corpus.remove("d0001")
    for path in ("/changes", "/overview"):
        news = service.client.get(path, params={"corpus": corpus.name}).text
        assert re.search(r'newcomer(?:(?!<li>).)*class="tag new"', news, re.S), path


def test_the_token_can_be_typed_in_and_the_address_is_kept(page, service, case):
    page.goto(service.page_url("/clusters", corpus=case.name).replace(service.token, "old"))
    page.get_by_label("Token").fill(service.token)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Clusters")
    assert "token" not in page.url


def test_every_page_fits_400_pixels_in_the_dark_and_shows_no_markup(page, service, case):
    odd, other = f"a/../{MARKUP}#?", case.clusters()[0][0]
    lists = ["/overview", "/review", "/clusters", "/links", "/changes", "/verdicts", "/shared"]
    visits = [(path, {}) for path in [*lists, "/", "/documents", "/downloads", "/add", "/identify"]]
    visits += [(path, {}) for path in ("/browser", "/members", "/audit", "/delete", "/users")]
    visits += [("/audit/server", {}), ("/sign-in", {}), ("/links", {"by": "date"})]
    visits += [(path, {"by": "account"}) for path in [*lists, "/groups"]]
    visits += [
        ("/document", {"id": odd}),
        ("/cluster", {"id": other}),
        ("/link", {"first": odd, "second": other}),
        ("/group", {"by": "account", "id": MARKUP}),
        ("/identify", {"by": "account", "id": odd}),
        ("/link", {"by": "account", "first": MARKUP, "second": "writer_1"}),
        ("/links", {"by": "account", "best": "true"}),
        ("/words", {"by": "account", "phrase": MARKUP}),
    ]
    page.set_viewport_size({"width": 400, "height": 800})
    page.emulate_media(color_scheme="dark")
    for path, parameters in visits:
        assert page.goto(service.page_url(path, corpus=case.name, **parameters)).ok, path
        assert page.evaluate(OVERFLOW) <= 0, path
        assert page.locator("img[src=x]").count() == 0, path
        assert not re.search("`| --[a-z]", page.locator("main").text_content()), path
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 22, 27)")
    assert page.goto(service.page_url("/document", corpus=case.name, id=MARKUP)).status == 404
    expect(page.get_by_role("alert")).to_contain_text("<img src=x")


def test_the_pages_of_an_empty_corpus_say_so(service, corpus):
    corpus.add(documents(1))
    corpus.remove("d0000")
    for path in (
        "/overview",
        "/review",
        "/clusters",
        "/links",
        "/changes",
        "/documents",
        "/shared",
    ):
        answer = service.client.get(path, params={"corpus": corpus.name})
        assert answer.status_code == 200 and 'class="empty"' in answer.text, path


def test_a_note_that_is_begun_too_early_records_nothing(page, service, corpus):
    corpus.add(documents(12))
    page.goto(service.page_url("/review", corpus=corpus.name))
    for note in ("same desk, says Dan", "both seem odd"):
        page.keyboard.type(note, delay=20)
        expect(page.get_by_label("Note")).to_have_value(note)
        page.get_by_label("Note").clear()
        page.keyboard.press("Escape")
    page.wait_for_timeout(1000)
    assert not corpus.verdicts()


def test_a_report_is_on_what_the_page_showed(page, service, case):
    def report(name):
        with page.expect_download() as downloading:
            page.get_by_text(name).click()
        return downloading.value.path().read_text("utf-8")

    member, *others = case.clusters()[0]
    page.goto(service.page_url("/cluster", corpus=case.name, id=member, min_score=1))
    assert not any(escape(other) in report("Report on this cluster") for other in others[:1])

    page.goto(service.page_url("/identify", corpus=case.name))
    answered = {
        "name": "answered.txt",
        "mimeType": "text/plain",
        "buffer": (SAMPLE / "letter-01.txt").read_bytes()[:700],
    }
    page.get_by_label("Or choose files").set_input_files(answered)
    page.get_by_label("Keep the text").uncheck()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("The answer")).to_be_visible()
    page.get_by_label("Or choose files").set_input_files(answered | {"name": "later.txt"})
    page.get_by_label("Paste the text").fill("Something else entirely.")
    content = report("Download a report on it")
    assert "answered.txt" in content and "later.txt" not in content and "pasted text" not in content


def test_the_cookie_of_a_person_reaches_no_other_port(browser, service):
    host = private_host(Connection.default().password)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(service.page_url("/").replace("127.0.0.1", host))
        expect(page.get_by_role("link", name="authclust").first).to_be_visible()
        assert [cookie["domain"] for cookie in context.cookies()] == [host]
        assert not context.cookies(["http://127.0.0.1:8000", "http://localhost:8000"])
