"""The HTTP API of a running service."""

import io
import zipfile
from dataclasses import asdict

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from authclust import remove_user, users
from authclust.core.folders import home
from tests.corpora import SAMPLE, cypher, documents
from tests.web.running import until


def as_json(given):
    keys = ("id", "text", "language", "metadata")
    return [{key: asdict(document)[key] for key in keys} for document in given]


def every_item(service, route, **parameters):
    items, after = [], {}
    while True:
        page = service.get(route, limit=7, **parameters, **after)
        assert set(page) == {"items", "next"} and len(page["items"]) <= 7
        items += page["items"]
        if page["next"] is None:
            return items
        after = {"after": page["next"]}


def together(service, corpus, first, second, **parameters):
    found = every_item(service, "/clusters", corpus=corpus.name, **parameters)
    return any({first, second} <= {member["document"] for member in ids} for ids in found)


@pytest.mark.parametrize("listing", ["documents", "clusters", "links", "shared", "changes"])
def test_the_pages_of_a_listing_add_up_to_what_the_command_prints(service, case, run, listing):
    printed = run(listing, "--corpus", case.name, "--json").json
    assert printed or listing in ("shared", "changes")
    assert every_item(service, f"/{listing}", corpus=case.name) == printed


def test_records_are_those_of_the_commands(service, case, run):
    link, where = case.links()[0], ("--corpus", case.name, "--json")
    first, second = link.document1, link.document2
    assert service.get("/document", corpus=case.name, id=first) == run("show", first, *where).json
    explained = service.get("/explain", corpus=case.name, first=first, second=second)
    assert explained == run("explain", first, second, *where).json
    by_account = every_item(service, "/links", corpus=case.name, by="account")
    assert by_account == run("links", "--by", "account", *where).json != []
    assert case.name in [info["name"] for info in every_item(service, "/corpora")]


def test_search_finds_whole_words_within_metadata(service, case):
    [hit] = service.get("/search", corpus=case.name, words="ZEBRA")["items"]
    assert [hit["excerpt"][start:stop] for start, stop in hit["marks"]] == ["zebra"]
    narrowed = {"words": "zebra", "field": "account", "value": "writer_1"}
    assert service.get("/search", corpus=case.name, **narrowed)["items"] == []
    assert service.get("/search", corpus=case.name, words="zebr")["items"] == []


def test_jobs_run_in_the_order_given_and_keep_no_texts(service, corpus):
    where = {"corpus": corpus.name}
    sent = [
        service.client.post("/api/v1/documents", params=where, json=as_json(documents(12))),
        service.client.delete("/api/v1/documents", params=where | {"id": ["d0000", "d0001"]}),
        service.client.delete("/api/v1/documents", params=where | {"id": "d0000"}),
    ]
    added, removed, again = map(service.finished, sent)
    assert (added["state"], len(added["result"]["added"])) == ("done", 12)
    assert (removed["state"], removed["result"]["removed"]) == ("done", ["d0000", "d0001"])
    assert (again["state"], again["error"]["status"]) == ("failed", 404)
    assert len(corpus.documents()) == 10
    until(lambda: not list(home().glob(f"jobs/*/{added['id']}")))


def test_uploaded_files_keep_their_names_and_never_replace_others_unasked(service, corpus):
    def upload(files, **fields):
        parts = [("files", file) for file in files.items()]
        data = {"corpus": corpus.name, "language": "en", **fields}
        return service.finished(service.client.post("/api/v1/files", files=parts, data=data))

    one, other = (path.read_bytes() for path in sorted(SAMPLE.iterdir())[:2])
    result = upload({"in box/é.txt": one, "broken.pdf": b"%PDF-1.4 no", ".DS_Store": b"0"})[
        "result"
    ]
    assert result["added"] == ["in box/é.txt"]
    assert [refusal["source"] for refusal in result["refused"]] == ["broken.pdf"]
    assert result["skipped"] == [".DS_Store"]
    beside = upload({"in box/é.txt": other})
    assert beside["result"]["kept_beside"] == {"in box/é.txt~2": "in box/é.txt"}
    assert str(home()) not in str(beside)
    third = upload({"in box/é.txt": b"A third text."}, replace="true")
    assert third["result"]["updated"] == ["in box/é.txt~2"]


def test_a_read_does_not_make_groups_but_a_job_does(service, corpus):
    corpus.add(documents(12))
    where, revision = {"corpus": corpus.name, "by": "author"}, corpus.info().revision
    assert service.client.get("/api/v1/links", params=where).status_code == 409
    assert (corpus.info().groups, corpus.info().revision) == ((), revision)
    assert service.finished(service.client.post("/api/v1/groups", params=where))["state"] == "done"
    assert [group["documents"] for group in service.get("/groups", **where)["items"]] == [3] * 4


def test_a_verdict_has_changed_the_clusters_when_it_answers(service, corpus):
    corpus.add(documents(12))

    def post(route, **body):
        return service.client.post(f"/api/v1{route}", json={"corpus": corpus.name, **body})

    pair = {"first": "d0000", "second": "d0001"}
    assert not together(service, corpus, *pair.values())
    given = post("/verdicts", kind="same", note="signed", who="Ann", **pair).json()
    assert (given["kind"], given["note"], given["by"]) == ("same", "signed", "Ann")
    assert together(service, corpus, *pair.values())
    assert post("/verdicts", kind="same", first="d0001", second="d0002").status_code == 200
    assert post("/verdicts", kind="different", first="d0000", second="d0002").status_code == 409
    assert post("/verdicts/undo", **pair).status_code == 200
    assert not together(service, corpus, *pair.values())
    assert len(service.get("/verdicts", corpus=corpus.name)["items"]) == 3


def test_a_verdict_made_in_neo4j_browser_takes_effect_by_itself(service, corpus):
    corpus.add(documents(12))
    assert not together(service, corpus, "d0000", "d0001")
    cypher(
        "MATCH (a:Authclust {corpus: $name, id: 'd0000'}) "
        "MATCH (b:Authclust {corpus: $name, id: 'd0001'}) "
        "CREATE (a)-[:VERDICT {same: true, at: datetime()}]->(b)",
        name=corpus.name,
    )
    until(lambda: together(service, corpus, "d0000", "d0001"), seconds=60)


def test_identify_ranks_the_candidates_and_stores_nothing(service, case):
    revision = case.info().revision
    text = {"id": "new", "text": "Dear sir, I must once again complain of the noise. " * 8}
    body = {"texts": [text], "by": "account"}
    answer = service.client.post("/api/v1/identify", params={"corpus": case.name}, json=body)
    [found] = answer.json()["texts"]
    assert sum(c["probability"] for c in found["candidates"]) + found["none"] == pytest.approx(1)
    assert case.info().revision == revision


def test_downloads(service, case):
    where = {"corpus": case.name}
    report = service.client.get("/api/v1/report", params=where | {"top": 1})
    assert "letter-" in report.text
    assert report.headers["content-disposition"].count('"') == 2
    export = service.client.get("/api/v1/export", params=where)
    assert set(zipfile.ZipFile(io.BytesIO(export.content)).namelist()) >= {"clustering.json"}


@pytest.mark.parametrize(
    ("route", "parameters", "status"),
    [
        ("/documents", {"corpus": "no such corpus"}, 404),
        ("/document", {"id": "no such id"}, 404),
        ("/links", {"by": "no such field"}, 404),
        ("/jobs/nothing", {}, 404),
        ("/nothing", {}, 404),
        ("/documents", {"limit": 1001}, 422),
        ("/documents", {"after": "not a cursor"}, 422),
        ("/links", {"min_score": "nan"}, 422),
        ("/changes", {"since": "yesterday"}, 422),
        ("/explain", {"first": "a"}, 422),
    ],
)
def test_an_error_is_problem_json(service, case, route, parameters, status):
    answer = service.client.get(f"/api/v1{route}", params={"corpus": case.name} | parameters)
    assert answer.headers["content-type"] == "application/problem+json"
    assert (answer.status_code, answer.json()["status"]) == (status, status)
    assert answer.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"\xff",
        b"[" * 50_000,
        b"[]",
        b'[{"id": "a", "txet": "b"}]',
        b'[{"id": "\\ud800"}]',
    ],
    ids=lambda body: repr(body[:20]),
)
def test_a_body_that_does_not_fit_is_refused(service, name, body):
    headers, where = {"Content-Type": "application/json"}, {"corpus": name}
    answer = service.client.post("/api/v1/documents", params=where, content=body, headers=headers)
    assert answer.status_code == 422


def test_generated_requests_get_the_answers_that_the_schema_promises(service, corpus):
    corpus.add(documents(8))
    known = {user.name for user in users()}
    corpus.prepare(by="author")
    schema = schemathesis.openapi.from_dict(service.client.get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 20
    conformance = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    jobs = []

    def try_out(operation):
        @settings(
            max_examples=5,
            deadline=None,
            derandomize=True,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy())
        def check(request):
            # Any other corpus would only be not found, or be created and left behind.
            if any(parameter.name == "corpus" for parameter in operation.query):
                request.query = {**request.query, "corpus": corpus.name}
            if isinstance(request.body, dict):
                request.body.pop("corpus", None)
            headers = {"Authorization": f"Bearer {service.token}"}
            answer = request.call_and_validate(service.url, headers=headers, checks=conformance)
            if answer.status_code == 202:
                jobs.append(answer.json()["job"])

        check()

    for operation in sorted(
        operations, key=lambda operation: 202 in map(int, operation.definition.raw["responses"])
    ):
        try_out(operation)
    for name in {user.name for user in users()} - known:
        remove_user(name)
    for job in jobs:
        ended = until(
            lambda job=job: (found := service.get(f"/jobs/{job}"))["finished_at"] and found
        )
        assert ended["state"] == "done" or ended["error"]["status"] < 500, ended
