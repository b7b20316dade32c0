"""Several users of one service: what each may do and see, over HTTP and in Chromium."""

import json
import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext, suppress
from datetime import UTC, datetime, timedelta

import pytest
from fastapi import APIRouter, routing
from playwright.sync_api import expect
from starlette.testclient import TestClient

import authclust
from authclust import Corpus, LinkOptions
from authclust.core.folders import home
from authclust.web import limits, questions
from authclust.web.app import create_app
from authclust.web.database import Database
from authclust.web.jobs import JobStore
from authclust.web.rules import GuardedRoute, allow, rule_of
from authclust.web.safety import Access
from authclust.web.service import Service
from tests.corpora import cypher, documents, written
from tests.web.running import CHROMIUM, DROP, OVERFLOW, until

in_chromium = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
expect.set_options(timeout=60_000)

PASSWORD = "correct horse"
SECRET = "zqsecret"
RANKS = ["anybody", "user", "viewer", "editor", "owner", "administrator"]
# Any other GET needs a viewer, and any other write an editor.
NEEDS = {
    "anybody": "/health /sign-in /sign-out /evidence.css /static/pages.css /static/icon.svg",
    "user": "/ /openapi.json /static/pages.js GET:/api/v1/corpora "
    "/account /account/password /account/token /account/revoke",
    "viewer": "/identify /api/v1/identify /answer/delete /answer/statement /new",
    "owner": "/remove DELETE:/api/v1/documents /delete DELETE:/api/v1/corpora /members /audit "
    "/api/v1/audit /api/v1/roles /api/v1/users/grant",
    "editor": "/add",
    "administrator": "/browser /audit/server /api/v1/audit/server /users /users/password "
    "/users/revoke /users/remove /api/v1/users /api/v1/users/password /api/v1/users/token",
}


@pytest.fixture(scope="module")
def team(service, module_corpus):
    """The service as each kind of caller of `module_corpus` sees it. `user` has no role there."""
    module_corpus.add(documents(12), linking=LinkOptions(methods=["style"]))
    module_corpus.prepare(by="author")
    with ExitStack() as stack:
        callers = {"anybody": stack.enter_context(service.as_(None)), "administrator": service}
        for kind in RANKS[1:-1]:
            user = authclust.add_user(f"{kind} {module_corpus.name}")
            stack.callback(authclust.remove_user, user.name)
            callers[kind] = stack.enter_context(service.as_(user.token))
            module_corpus.grant(user.name, "none" if kind == "user" else kind)
        yield callers


@pytest.fixture
def app(server, tmp_path):
    return create_app(Service(Access(token="t"), Database(), JobStore(tmp_path)), nullcontext)


def routes_of(app):
    """Newer versions of FastAPI keep the routers apart, and have a function to go through them."""
    found = getattr(routing, "iter_route_contexts", iter)(app.routes)
    return [getattr(route, "original_route", route) for route in found]


def needs(method, path):
    named = (rank for rank, own in NEEDS.items() if {path, f"{method}:{path}"} & {*own.split()})
    return next(named, "viewer" if method == "GET" else "editor")


def as_json(given):
    return [{"id": d.id, "text": d.text, "language": "en", "metadata": d.metadata} for d in given]


def test_every_route_lets_in_exactly_the_roles_that_it_should(app, team, module_corpus):
    routes, absent = routes_of(app), module_corpus.name[::-1]
    assert len(routes) > 80
    assert not [r for r in routes if not (isinstance(r, GuardedRoute) and rule_of(r))]
    accepted = team["editor"].client.post("/api/v1/relink", params={"corpus": module_corpus.name})
    job = team["editor"].finished(accepted)["id"]

    def ask(caller, method, path, corpus=module_corpus.name, job=job):
        # With the bad `min_score` and no body, most requests that are let in do nothing.
        query = {"corpus": corpus, "min_score": 9} | ({"id": job} if path == "/job" else {})
        return team[caller].client.request(method, path.replace("{id}", job), params=query)

    for route in routes:
        [method], path, about = route.methods, route.path, rule_of(route).about
        lowest = RANKS.index(needs(method, path))
        assert about != "server" or RANKS[lowest] in ("anybody", "user", "administrator"), path
        for rank, caller in enumerate(RANKS):
            answer, case = ask(caller, method, path), (caller, method, path)
            if rank >= lowest:
                is_refused = answer.status_code in (401, 403, 404) and path != "/sign-in"
                assert not is_refused and answer.status_code < 500, (case, answer.text)
            elif caller == "anybody":
                assert answer.status_code == 401, case
            elif caller == "user" and about != "server":
                other = ask(caller, method, path, absent, job[::-1])
                assert answer.status_code == (422 if about == "new corpus" else 404), case
                assert answer.text == other.text.replace(absent, module_corpus.name).replace(
                    job[::-1], job
                ), case
            else:
                assert answer.status_code == 403, case
    until(lambda: "Under way" not in team["owner"].client.get("/").text)


def test_a_route_without_a_rule_lets_in_nobody(app):
    guarded, plain = APIRouter(route_class=GuardedRoute), APIRouter()
    guarded.get("/forgotten")(lambda: "secret")
    plain.get("/unguarded")(allow("user")(lambda: "secret"))
    guarded.get("/proper")(allow("user")(lambda: "fine"))
    app.include_router(guarded)
    app.include_router(plain)
    client = TestClient(app, "http://localhost", headers={"Authorization": "Bearer t"})
    answers = [client.get(path).status_code for path in ("/forgotten", "/unguarded", "/proper")]
    assert answers == [403, 403, 200]


def test_the_corpus_in_a_body_is_the_one_that_is_checked(team, module_corpus, corpus):
    corpus.add(documents(2), linking=LinkOptions(methods=["spatium"]))
    client, own = team["owner"].client, {"corpus": module_corpus.name}
    other, pair = {"corpus": corpus.name}, {"first": "d0000", "second": "d0001", "kind": "same"}
    for path, body in [
        ("/verdicts", {"json": other | pair}),
        ("/identify", {"json": other | {"texts": [{"id": "q", "text": "Words."}]}}),
        ("/users/grant", {"json": other | {"name": "x", "role": "owner"}}),
        ("/files", {"data": other, "files": {"files": ("a.txt", "Words.")}}),
    ]:
        assert client.post(f"/api/v1{path}", params=own, **body).status_code == 404, path
    assert not corpus.verdicts() and len(corpus.documents()) == 2
    refusals = corpus.audit(action="refusal")
    assert [(entry.user.split()[0], entry.via) for entry in refusals] == [("owner", "api")] * 4
    assert refusals[-1].details == {"route": "POST /api/v1/verdicts", "status": "404"}


def test_a_corpus_is_its_makers_and_shows_to_nobody_else(service, team, corpus, new_user):
    where, maker = {"corpus": corpus.name}, new_user()
    outsider, texts = team["user"], as_json(documents(4))
    with service.as_(maker.token) as ann:
        accepted = ann.client.post("/api/v1/documents", params=where | {"by": "none"}, json=texts)
        assert corpus.roles() == {maker.name: "owner"}
        job = ann.finished(accepted)
        assert job["can_retry"] and corpus.name in ann.client.get("/").text
        assert [info["name"] for info in ann.get("/corpora")["items"]] == [corpus.name]

        assert corpus.name not in outsider.client.get("/").text
        assert outsider.get("/corpora")["items"] == []
        # A name that is taken is refused as one that nobody may have, and nothing is stored.
        taken, kept = (
            outsider.client.post("/api/v1/documents", params={"corpus": name}, json=texts)
            for name in (corpus.name, "demo")
        )
        assert taken.status_code == 404 and taken.text == kept.text.replace("demo", corpus.name)

        # Another corpus of the same name inherits no role, job or kept question.
        question = {"text": written(1, 99), "language": "en", "keep": "true"}
        address = ann.client.post("/identify", params=where, data=question).headers[
            "content-location"
        ]
        corpus.drop()
        assert not list(home().glob(f"questions/*/{address[-32:]}"))
        corpus.add(documents(2, start=9), linking=LinkOptions(methods=["spatium"]))
        assert ann.client.get("/api/v1/documents", params=where).status_code == 404
        corpus.grant(maker.name, "owner")
        for path in (f"/api/v1/jobs/{job['id']}", address):
            assert ann.client.get(path).status_code == 404
        assert (
            job["id"]
            not in ann.client.get("/overview", params=where).text + ann.client.get("/").text
        )
    again = service.finished(service.client.post(f"/api/v1/jobs/{job['id']}/retry"))
    assert again["error"]["status"] == 404 and len(corpus.documents()) == 2
    service.client.delete(f"/api/v1/jobs/{job['id']}")


def test_a_first_upload_that_is_discarded_leaves_no_corpus(team, corpus):
    user, files = team["user"], {"files": ("a.txt", "Some words.")}
    sent = {"params": {"corpus": corpus.name}, "files": files}
    assert user.client.post("/api/v1/files", data={"language": "?"}, **sent).status_code == 422
    assert user.get("/corpora")["items"] == []
    job = user.finished(user.client.post("/api/v1/files", data={"encoding": "none"}, **sent))
    assert user.client.delete(f"/api/v1/jobs/{job['id']}").is_success
    assert corpus.name not in [info.name for info in authclust.corpora()]


def test_a_verdict_has_its_users_name_and_only_the_administrator_names_another(team, module_corpus):
    body = {"corpus": module_corpus.name, "first": "d0010", "second": "d0011", "who": "Somebody"}

    def post(caller, route, **more):
        return team[caller].client.post(f"/api/v1/verdicts{route}", json=body | more)

    assert post("administrator", "", kind="same").json()["by"] == "Somebody"
    assert post("editor", "/undo").status_code == 404
    answer = post("editor", "", kind="different", note=SECRET)
    assert answer.json()["by"] == f"editor {module_corpus.name}"
    assert "that user's name" in answer.headers["authclust-warnings"]
    [pair] = team["viewer"].get("/disagreements", corpus=module_corpus.name)["items"]
    assert [verdict["kind"] for verdict in pair["verdicts"]] == ["same", "different"]
    assert post("editor", "/undo").json()["by"] == "Somebody"
    logged = module_corpus.audit(action="verdict", limit=2)
    assert [(entry.user, entry.details["who"]) for entry in logged] == [
        (answer.json()["by"], answer.json()["by"]),
        ("administrator", "Somebody"),
    ]


def test_the_pages_log_ids_and_never_what_was_typed(team, module_corpus):
    viewer, where = team["viewer"].client, {"corpus": module_corpus.name}
    start = datetime.now(UTC)
    viewer.get("/document", params=where | {"id": "d0003"})
    viewer.get("/link", params=where | {"first": "d0001", "second": "d0002"})
    viewer.get("/documents", params=where | {"q": SECRET})
    viewer.get("/audit", params=where | {"user": SECRET})
    viewer.get("/api/v1/export", params=where)
    files = [("files", (f"{SECRET}.txt", f"{written(1, 99)} {SECRET}"))]
    viewer.post("/identify", params=where, data={"language": "en"}, files=files)
    logged = team["owner"].get("/audit", since=start.isoformat(), **where)["items"]
    assert [(entry["action"], entry["ids"], entry["via"]) for entry in reversed(logged)] == [
        ("read", ["d0003"], "pages"),
        ("read", ["d0001", "d0002"], "pages"),
        ("search", [], "pages"),
        ("refusal", [], "pages"),
        ("export", [], "api"),
        ("question", [], "pages"),
    ]
    assert {entry["user"] for entry in logged} == {f"viewer {module_corpus.name}"}
    assert SECRET not in str(cypher("MATCH (e:AuthclustEntry) RETURN properties(e)"))
    assert not [file for file in home().glob("[qs]*/**/*") if SECRET in file.name]


def test_only_the_administrator_is_shown_neo4j_browser(team, module_corpus):
    where = {"corpus": module_corpus.name, "id": "d0000"}
    shown = {kind: team[kind].client.get("/document", params=where).text for kind in RANKS[2:]}
    assert [kind for kind, page in shown.items() if "Neo4j" in page] == ["administrator"]
    assert [kind for kind, page in shown.items() if "Remove it" in page] == RANKS[-2:]


def signed_in(service, name, password=PASSWORD, **more):
    return service.client.post("/sign-in", data={"name": name, "password": password, **more})


def test_what_is_taken_away_is_gone_at_the_next_request(service, module_corpus, team, new_user):
    user = new_user(password=PASSWORD)

    def statuses(*callers):
        where = {"corpus": module_corpus.name}
        return [one.client.get("/api/v1/links", params=where).status_code for one in callers]

    with (
        service.as_(user.token) as program,
        service.as_(None) as by_password,
        service.as_(None) as by_token,
    ):
        callers = program, by_password, by_token
        assert "HttpOnly" in signed_in(by_password, user.name.upper()).headers["set-cookie"]
        # A link must not sign its reader in as its sender.
        assert by_token.client.get("/", params={"token": user.token}).status_code == 401
        assert signed_in(by_token, "", "", token=user.token).status_code == 303
        module_corpus.grant(user.name, "viewer")
        assert statuses(*callers) == [200] * 3
        module_corpus.grant(user.name, "none")
        assert statuses(*callers) == [404] * 3
        authclust.set_password(user.name, PASSWORD)
        assert statuses(*callers) == [404, 401, 404]

        signed_in(by_password, user.name)
        cookies = dict(by_password.client.cookies)
        by_password.client.post("/sign-out")
        by_password.client.cookies.update(cookies)  # A copy of the cookie is of no use either.
        assert statuses(by_password) == [401]

        by_password.client.cookies.clear()
        signed_in(by_password, user.name)
        [token] = next(one for one in authclust.users() if one.name == user.name).tokens
        assert program.client.post("/account/revoke", data={"id": token.id}).status_code == 303
        assert statuses(*callers) == [401, 404, 401]
        authclust.remove_user(user.name)
        new_user(password=PASSWORD)  # Somebody else has the name now.
        assert statuses(*callers) == [401] * 3
    actions = {entry.action for entry in authclust.audit(user=user.name, limit=100)}
    assert actions == {"sign-in", "sign-out", "refusal", "revoke-token"}


def test_repeated_failures_are_slowed_down_and_logged(app, new_user, monkeypatch):
    # With the clock stopped, the wait does not run out however slow the machine is.
    monkeypatch.setattr("authclust.web.throttle.time", type("Stopped", (), {"monotonic": float}))
    client = TestClient(app, "http://localhost", follow_redirects=False)
    user, start = new_user(password=PASSWORD), datetime.now(UTC)

    def attempts(name, passwords):
        forms = ({"name": name, "password": password} for password in passwords)
        return [client.post("/sign-in", data=form).status_code for form in forms]

    for name in (user.name, SECRET):  # An unknown name is treated alike.
        assert attempts(name, ["wrong"] * 5 + [PASSWORD]) == [401] * 5 + [429]
    refusals = authclust.audit(action="refusal", since=start)
    assert [entry.details.get("name") for entry in refusals] == [None] * 5 + [user.name] * 5

    def status(token):
        return client.get(
            "/api/v1/corpora", headers={"Authorization": f"Bearer {token}"}
        ).status_code

    assert status(user.token) == 200
    assert {status("the same wrong one") for _ in range(40)} == {401}
    assert [status(number) for number in range(20)] == [401] * 19 + [429]
    assert (status("t"), status(user.token)) == (429, 200)


@pytest.mark.parametrize("onward", ["//other.example", "/\\other.example", "/\t/x", "http://x", ""])
def test_signing_in_leads_to_no_other_site(service, onward):
    with service.as_(None) as visitor:
        answer = signed_in(visitor, "", "", token=service.token, onward=onward)
    assert answer.headers["location"] == "/"


@pytest.mark.parametrize(
    ("caller", "path", "form", "status", "said"),
    [
        ("anybody", "/sign-in", {"name": "x" * 2_000}, 422, "at most 1000"),
        ("anybody", "/sign-in", {"password": "x" * 200_000}, 413, "over the limit"),
        ("anybody", "/sign-in", {"name": "\0<b>", "password": "\0"}, 401, "is wrong"),
        ("administrator", "/users", {"name": "<b>", "password": PASSWORD}, 422, "cannot be named"),
        ("administrator", "/users", {"name": "new", "password": "short"}, 422, "from 8"),
        ("administrator", "/account/token", {}, 422, "no account"),
        ("user", "/account/password", {"password": PASSWORD, "again": "x"}, 422, "differ"),
        ("user", "/account/token", {"label": "x" * 101}, 422, "up to 100"),
        ("user", "/account/revoke", {"id": "0"}, 404, "no token"),
        ("owner", "/members", {"name": "nobody", "role": "viewer"}, 404, "no user"),
        ("owner", "/members", {"name": "nobody", "role": "king"}, 422, "role"),
        ("owner", "/members", {"name": "owner NAME", "role": "none"}, 422, "only owner"),
        ("owner", "/delete", {"confirm": "another"}, 422, "Nothing was deleted"),
        ("owner", "/delete", {"confirm": "x", "corpus": "x" * 201}, 422, "cannot be named"),
        ("viewer", "/answer/delete?id=../..", {}, 404, "no such question"),
    ],
)
def test_bad_input_to_a_form_is_refused(team, module_corpus, caller, path, form, status, said):
    form = {key: value.replace("NAME", module_corpus.name) for key, value in form.items()}
    address = f"{path}{'&' if '?' in path else '?'}corpus={module_corpus.name}"
    answer = team[caller].client.post(address, data=form, headers={"Accept": "text/html"})
    assert answer.status_code == status and said in answer.text.partition('role="alert"')[2]


def test_a_kept_question_has_limits_and_a_refused_one_is_not_kept(team, module_corpus, monkeypatch):
    def ask(**form):
        form = {"text": written(1, 99), "language": "en", "keep": "true"} | form
        return team["viewer"].client.post(
            "/identify", params={"corpus": module_corpus.name}, data=form
        )

    before = set(home().glob("questions/*/*"))
    assert ask(authors="no such field").status_code == 404
    assert "content-location" not in ask(keep="false").headers
    assert set(home().glob("questions/*/*")) == before
    address = ask().headers["content-location"]
    [folder] = set(home().glob("questions/*/*")) - before
    deleting = address.replace("/answer", "/answer/delete")
    assert team["editor"].client.post(deleting).status_code == 403
    listed = [
        kind
        for kind in RANKS[2:]
        if folder.name
        in team[kind].client.get("/identify", params={"corpus": module_corpus.name}).text
    ]
    assert listed == ["viewer", "owner", "administrator"]

    kept = questions.get(folder.parent.name, folder.name)
    monkeypatch.setattr(limits, "KEPT_QUESTIONS", 1)
    with (
        pytest.raises(authclust.TooLargeError, match="Delete some"),
        questions.keeping(kept.corpus_uid, kept.actor, 0, {}, "More.", []),
    ):
        pass
    kept.at -= timedelta(limits.QUESTION_DAYS)
    (folder / "question.json").write_text(kept.model_dump_json())
    assert team["viewer"].client.get(address).status_code == 404
    questions.sweep()
    assert not folder.exists()


def test_a_verdict_takes_its_turn_while_others_keep_uploading(service, corpus):
    corpus.add(documents(6), linking=LinkOptions(methods=["spatium"]))
    where = {"corpus": corpus.name}

    def add(number):
        texts = as_json(documents(1, start=number))
        return service.client.post("/api/v1/documents", params=where, json=texts)

    def waiting():
        return sum(not service.get(f"/jobs/{one.json()['job']}")["finished_at"] for one in sent)

    sent = [add(number) for number in range(6, 14)]
    # On a page, the texts were there to be seen, so it goes ahead of the queue.
    seen = where | {"first": "d0000", "second": "d0001"}
    assert service.client.post("/verdict", params=seen, data={"kind": "same"}).status_code == 303
    assert waiting()
    # A program's verdict may be on a document that it has only just sent.
    body = where | {"first": "d0002", "second": "d0013", "kind": "same"}
    with ThreadPoolExecutor(1) as pool:
        verdict = pool.submit(service.client.post, "/api/v1/verdicts", json=body)
        while not verdict.done():
            sent += [add(6 + len(sent))] if waiting() < 3 else []
    assert verdict.result().status_code == 200 and len(corpus.verdicts()) == 2
    until(lambda: not waiting())


def test_an_editor_undoes_only_their_own_upload(team, module_corpus):
    where, texts = {"corpus": module_corpus.name}, as_json(documents(1, start=50))
    owner, editor = team["owner"], team["editor"]
    job = owner.finished(owner.client.post("/api/v1/documents", params=where, json=texts))
    undoing = f"/api/v1/jobs/{job['id']}/undo"
    assert editor.client.post(undoing).status_code == 403
    assert owner.finished(owner.client.post(undoing))["result"]["removed"] == ["d0050"]
    assert owner.client.post(undoing).status_code == 409
    assert [(entry.action, entry.ids, entry.user) for entry in module_corpus.audit(limit=3)] == [
        ("undo-upload", ("d0050",), job["actor"]["name"]),
        ("refusal", (), f"editor {module_corpus.name}"),
        ("upload", ("d0050",), job["actor"]["name"]),
    ]


def telegram(title, first, count):
    messages = [
        {"id": at, "type": "message", "date": f"2024-03-{1 + at % 28:02}T10:00:00"}
        | {"from": f"Writer {at % 4}", "from_id": f"user{at % 4}", "text": written(at % 4, at)}
        for at in range(first, first + count)
    ]
    return json.dumps({"name": title, "type": "private_group", "id": first, "messages": messages})


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


@pytest.fixture
def names(server):
    """The names of two users and a corpus, which the test makes on the pages."""
    ann, bob, case = (f"{kind} {uuid.uuid4().hex[:8]}" for kind in ("Ann", "Bob", "result"))
    yield ann, bob, case
    for delete in (lambda: authclust.remove_user(ann), lambda: authclust.remove_user(bob)):
        with suppress(authclust.NotFoundError):
            delete()
    with suppress(authclust.NotFoundError):
        Corpus(case).drop()


@in_chromium
def test_two_users_work_on_one_case_from_its_upload_to_its_deletion(service, new_page, names):
    administrator, ann, bob = new_page(), new_page(), new_page()
    bob.set_viewport_size({"width": 400, "height": 800})
    administrator.goto(service.page_url("/users"))
    for name in names[:2]:
        administrator.get_by_label("Name").fill(name)
        administrator.get_by_label("First password").fill(PASSWORD)
        press(administrator, "Add the user")
        expect(administrator.locator(".hits")).to_contain_text(name)

    # Two exports of one name are dropped one after the other, and their writers are compared.
    ann.goto(service.url)
    sign_in(ann, names[0])
    for first in (100, 200):
        ann.evaluate(DROP, {f"{names[2]}.json": telegram(f"Chat {first}", first, 8)})
    expect(ann.get_by_label("Name of the corpus")).to_have_value(names[2])
    ann.get_by_text("Options", exact=True).click()
    ann.get_by_label("Language", exact=True).fill("en")
    press(ann, "Make the corpus")
    expect(ann.get_by_role("status")).to_contain_text("16 added")
    assert "authclust links" not in ann.content()
    press(ann, "See which authors may be one person", "link")
    expect(ann.locator(".rows li")).to_have_count(6)
    press(ann, "Writer", "link")
    expect(ann.locator(".sides")).to_be_visible()

    # A third export of that name is offered another corpus, and cannot go into this one unasked.
    front = ann.context.new_page()
    front.goto(service.url)
    front.evaluate(DROP, {f"{names[2]}.json": "{}"})
    expect(front.get_by_label("Name of the corpus")).to_have_value(f"{names[2]} 2")
    front.get_by_label("Name of the corpus").fill(f"{names[2]} ")
    press(front, "Make the corpus")
    expect(front.get_by_role("alert")).to_contain_text("already a corpus")

    # Ann sends Bob the address. It leads nowhere until she has let him in.
    bob.goto(pair := ann.url)
    sign_in(bob, names[1])
    expect(bob.get_by_role("alert")).to_contain_text("There is no corpus")
    press(ann, "Same author")
    press(ann, "Members", "link")
    ann.get_by_label("User’s name").fill(names[1])
    ann.get_by_label("Role", exact=False).last.select_option("editor")
    press(ann, "Grant the role")
    expect(ann.locator(".hits li")).to_have_count(2)
    bob.goto(pair)
    press(bob, "Different")
    expect(bob.locator(".disagreement")).to_contain_text(f"{names[0]} says the same author")
    assert bob.evaluate(OVERFLOW) <= 0
    press(ann, "Overview", "link")
    expect(ann.locator("h2:text('Disagreements') + ol")).to_contain_text(names[1])

    # Bob's answer has an address, which Ann can open until he deletes it.
    press(bob, "Question a text", "link")
    bob.get_by_label("Paste the text").fill(f"{written(1, 999)} {SECRET}")
    bob.get_by_text("How to read the questioned texts").click()
    bob.get_by_label("Language", exact=True).fill("en")
    press(bob, "Compare")
    bob.wait_for_url(re.compile("/answer"))
    ann.goto(bob.url)
    assert (
        ann.locator(".answer").inner_text().split() == bob.locator(".answer").inner_text().split()
    )
    expect(ann.locator(".sides blockquote").first).to_contain_text(SECRET)
    press(bob, "Delete the question")
    bob.wait_for_url(re.compile("/identify"))
    assert ann.reload().status == 404

    # Bob adds the wrong file, and takes it out again.
    press(bob, "Add texts", "link")
    expect(bob.locator("h1")).to_have_text("Add texts")
    bob.wait_for_load_state()
    bob.evaluate(DROP, {"wrong.txt": written(9, 9)})
    press(bob, "Add them")
    bob.get_by_text("Undo this upload").click()
    press(bob, "Undo the upload")
    expect(bob.get_by_role("status")).to_contain_text("1 taken out")
    assert Corpus(names[2]).info().documents == 16

    press(ann, "The corpus’s overview", "link")
    press(ann, "Audit log", "link")
    expect(ann.locator(".log li").first).to_contain_text(
        re.compile(f"{names[1]}.*undo-upload", re.S)
    )
    press(ann, "Delete", "link")
    ann.get_by_label("Erase it").uncheck()
    ann.get_by_label("To confirm").fill(names[2])
    press(ann, "Delete it for good")
    expect(ann.get_by_role("status")).to_contain_text("The corpus is deleted")
    assert bob.reload().status == 404
    assert authclust.audit(corpus=names[2], action="drop")[0].user == names[0]
    press(bob, "Sign out")
    expect(bob.locator("h1")).to_have_text("Sign in")
    assert bob.goto(service.url).status == 401


@in_chromium
def test_a_user_with_only_a_token_sets_a_password_and_makes_another_token(
    service, new_page, new_user
):
    user, page = new_user(), new_page()
    page.goto(f"{service.url}/account")
    page.get_by_label("Token").fill(user.token)
    page.keyboard.press("Enter")
    for label in ("New password", "The same again"):
        page.get_by_label(label).fill(PASSWORD)
    press(page, "Set the password")
    expect(page.get_by_role("status")).to_contain_text("Your password is changed")
    for label in ("Present password", "New password", "The same again"):
        page.get_by_label(label).fill("not the present one")
    press(page, "Change the password")
    expect(page.get_by_role("alert")).to_contain_text("present password is not")
    press(page, "Revoke")
    expect(page.get_by_text("There is no API token")).to_be_visible()
    press(page, "Make a token")
    with service.as_(page.locator(".secret").text_content()) as program:
        assert program.get("/corpora")["items"] == []
