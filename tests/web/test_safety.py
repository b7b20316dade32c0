"""What the service refuses: strangers, other sites, writes, paths and too much at once."""

import http.client
import socket
from urllib.parse import urlsplit

import httpx2
import pytest

from authclust.web import limits
from authclust.web.safety import Access
from tests.corpora import SAMPLE
from tests.web.running import serving


@pytest.fixture
def stranger(service):
    with httpx2.Client(base_url=service.url, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def read_only(server):
    options = ("--read-only", "--allow-host", "cases.example")
    with serving(*options, AUTHCLUST_TOKEN="a chosen; token") as running:
        yield running


def routes(service):
    paths = service.client.get("/openapi.json").json()["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods]


def test_everything_but_health_needs_the_token(service, stranger):
    pages = [("GET", path) for path in ("/", "/openapi.json", "/static/pages.js", "/nothing")]
    for method, path in [*routes(service), *pages, ("POST", "/verdict")]:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xe9"}):
            answer = stranger.request(method, path, headers=headers)
            assert answer.status_code == (200 if path == "/health" else 401), path
    assert stranger.get("/api/v1/corpora", params={"token": service.token}).status_code == 401


def test_the_printed_address_moves_the_token_into_a_cookie(service, stranger):
    assert stranger.get("/", params={"token": "wrong"}).status_code == 401
    answer = stranger.get(f"{service.url}//links?corpus=a%26b&token={service.token}")
    assert answer.headers["location"] == "/links?corpus=a%26b"
    assert "HttpOnly" in answer.headers["set-cookie"]
    assert stranger.get("/api/v1/corpora").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Host": "["},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "no-cors"},
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused_even_with_the_token(service, headers):
    for method in ("GET", "POST"):
        answer = service.client.request(method, "/api/v1/verdicts", headers=headers)
        assert answer.status_code == 403


def test_our_own_origin_and_a_followed_link_are_let_in(service):
    followed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    for headers in ({"Origin": service.url}, {"Host": "LOCALHOST:1"}, followed):
        assert service.client.get("/api/v1/corpora", headers=headers).status_code == 200
    assert service.client.post("/relink", headers=followed).status_code == 403


def test_only_a_service_beyond_loopback_answers_to_other_addresses():
    local, exposed = Access(token="t"), Access(token="t", host="0.0.0.0")
    assert not local.answers_to("192.0.2.7")
    assert all(map(exposed.answers_to, ("192.0.2.7", "localhost", socket.gethostname().lower())))
    assert not exposed.answers_to("other.example")


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_listening_beyond_loopback_is_warned_of_and_a_taken_port_is_refused(run, host):
    with socket.socket() as taken:
        taken.bind((host, 0))
        ran = run("serve", "--no-browser", "--host", host, "--port", taken.getsockname()[1])
    assert ran.status == 1 and "--port" in ran.err
    assert ("TLS proxy" in ran.err) == (host == "0.0.0.0")


def test_every_answer_has_the_strict_policy(service, stranger):
    for answer in (service.client.get("/"), service.client.get("/nothing"), stranger.get("/")):
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert answer.headers["x-content-type-options"] == "nosniff"


def test_read_only_refuses_every_write_and_answers_questions(read_only, case):
    assert read_only.token == "a chosen; token"
    where, revision = {"corpus": case.name}, case.info().revision
    forms = [("POST", path) for path in ("/add", "/verdict", "/compare", "/relink", "/remove")]
    for method, path in [*routes(read_only), *forms]:
        if method != "GET" and path != "/api/v1/identify":
            assert read_only.client.request(method, path, params=where).status_code == 403, path
    question = {"texts": [{"id": "new", "text": "I must once again complain of the noise. " * 9}]}
    assert read_only.client.post("/api/v1/identify", params=where, json=question).is_success
    assert read_only.client.get("/api/v1/links", params=where | {"by": "date"}).status_code == 409
    review = read_only.client.get("/review", params=where).text
    assert "Skip" in review and 'name="kind"' not in review
    assert case.info().revision == revision


def test_a_proxy_is_answered_by_its_name_and_gets_a_secure_cookie(read_only):
    proxy = {
        "Host": "cases.example",
        "Origin": "https://cases.example",
        "X-Forwarded-Proto": "https",
    }
    answer = read_only.client.get("/", params={"token": read_only.token}, headers=proxy)
    assert (answer.status_code, "Secure" in answer.headers["set-cookie"]) == (303, True)


def test_an_id_is_never_taken_for_a_path(service, case):
    path, where = str(SAMPLE / "letter-01.txt"), {"corpus": case.name, "by": "account"}
    for route, parameters in [
        ("/api/v1/explain", {"first": path, "second": "writer_1"}),
        ("/api/v1/plot", {"kind": "rolling", "questioned": path}),
        ("/identify", {"id": path}),
    ]:
        assert service.client.get(route, params=where | parameters).status_code == 404, route
    assert service.client.post("/identify", params=where, data={"stored": path}).status_code == 404


@pytest.mark.parametrize(
    "file", ["../a.txt", "a/../../b.txt", "/a.txt", "..\\a.txt", ".", "x" * 300]
)
def test_an_upload_stays_in_its_folder(service, name, file):
    files = {"files": (file, b"Some words.")}
    answer = service.client.post("/api/v1/files", params={"corpus": name}, files=files)
    assert answer.status_code == 422


@pytest.mark.parametrize(
    ("route", "most"),
    [
        ("documents", limits.DOCUMENTS_BYTES),
        ("files", limits.UPLOAD_BYTES),
        ("identify", limits.QUESTIONED_BYTES),
        ("verdicts", limits.SMALL_BODY_BYTES),
    ],
)
def test_a_large_body_is_refused_before_it_is_sent(service, route, most):
    connection = http.client.HTTPConnection(urlsplit(service.url).netloc, timeout=60)
    headers = {"Authorization": f"Bearer {service.token}", "Content-Length": str(most + 1)}
    connection.request("POST", f"/api/v1/{route}", headers=headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_an_upload_may_have_thousands_of_files_but_must_be_well_formed(service, name):
    files = [("files", (f"{number}.txt", b"")) for number in range(1_200)]
    last = ("files", ("../last.txt", b""))
    answer = service.client.post("/api/v1/files", params={"corpus": name}, files=[*files, last])
    assert "cannot be named '../last.txt'" in answer.json()["detail"]
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    assert service.client.post("/api/v1/files", content=b"no", headers=headers).status_code == 422


def test_a_body_of_undeclared_length_is_counted(service):
    chunks = iter([b" " * limits.SMALL_BODY_BYTES, b"{}"])
    assert service.client.post("/api/v1/verdicts", content=chunks).status_code == 413
