"""Jobs outlive the service that accepted them."""

import multiprocessing
import os
import threading
from contextlib import suppress

import httpx2
import psutil
import pytest

from authclust import Connection, UnavailableError
from authclust import server as local
from authclust.web import limits
from authclust.web.database import Database
from authclust.web.jobs import JobStore
from authclust.web.runner import JobRunner
from tests.corpora import documents, written
from tests.web.running import serving, until


@pytest.fixture
def own_home(server, tmp_path):
    """The environment of a service that keeps its jobs apart, on the tests' Neo4j."""
    connection = Connection.default()
    return {
        "AUTHCLUST_HOME": str(tmp_path),
        "NEO4J_URI": connection.uri,
        "NEO4J_USERNAME": connection.username,
        "NEO4J_PASSWORD": connection.password,
    }


def test_jobs_that_were_running_or_queued_at_a_kill_are_finished_after_it(corpus, own_home):
    texts = [{"id": one.id, "text": one.text, "language": "en"} for one in documents(16)]
    with serving(**own_home) as first:
        sent = [
            first.client.post("/api/v1/documents", params={"corpus": corpus.name}, json=part)
            for part in (texts[:8], texts[8:])
        ]
        until(lambda: first.get(f"/jobs/{sent[0].json()['job']}")["progress"])
        process = psutil.Process(first.process.pid)
        for victim in [process, *process.children(recursive=True)]:
            victim.kill()
    with serving(**own_home) as second:
        jobs = [second.finished(answer) for answer in sent]
    assert [(job["state"], job["attempts"]) for job in jobs] == [("done", 2), ("done", 1)]
    assert len(corpus.documents()) == 16


def test_a_job_that_is_interrupted_again_and_again_is_reported_as_failed(server, tmp_path):
    store = JobStore(tmp_path)
    with store.submitting("any", "relink", {}) as job:
        job.state, job.attempts = "running", 3
    runner = JobRunner(store, Database())
    runner.start()
    try:
        until(lambda: not store.unfinished())
    finally:
        runner.stop()
    assert "interrupted 3 times" in store.get(job.id).error.detail


def test_a_worker_that_died_while_it_waited_costs_no_job_an_attempt(server, tmp_path):
    store, others = JobStore(tmp_path), set(multiprocessing.active_children())
    runner = JobRunner(store, Database())
    runner.start()
    try:
        [waiting] = until(lambda: set(multiprocessing.active_children()) - others)
        waiting.kill()
        waiting.join()
        with store.submitting("any", "relink", {}) as job:
            pass
        runner.wake()
        until(lambda: not store.unfinished())
    finally:
        runner.stop()
    assert store.get(job.id).attempts == 1


def test_the_queue_has_a_limit_and_a_refused_job_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_JOBS", 1)
    store = JobStore(tmp_path)
    with pytest.raises(KeyError), store.submitting("any", "add", {"documents": ["secret"]}):
        raise KeyError
    assert not store.unfinished() and not list(tmp_path.glob("*/arguments.json"))
    with store.submitting("any", "relink", {}):
        pass
    with pytest.raises(UnavailableError), store.submitting("other", "relink", {}):
        pass
    assert len(store.unfinished()) == 1


def test_texts_that_a_crash_left_behind_are_swept_up(tmp_path):
    store = JobStore(tmp_path)
    with store.submitting("any", "relink", {}) as job:
        pass
    for name in ("abandoned", "arriving"):
        (tmp_path / name).mkdir()
    for name in ("abandoned", job.id):
        os.utime(tmp_path / name, (0, 0))
    store.sweep()
    assert {folder.name for folder in tmp_path.glob("*/")} == {"arriving", job.id}


def upload(service, corpus, name, text, **form):
    files = {"files": (name, text)}
    return service.client.post("/api/v1/files", params={"corpus": corpus}, files=files, data=form)


@pytest.mark.restarts
def test_jobs_wait_for_a_neo4j_that_has_died_and_the_service_starts_it(tmp_path, monkeypatch):
    monkeypatch.setenv("AUTHCLUST_HOME", str(tmp_path))
    try:
        with serving() as service:
            sent = [upload(service, "case", f"{at}.txt", written(at, 0)) for at in range(3)]
            psutil.Process(local.status().pid).kill()
            until(lambda: service.client.get("/health").status_code == 503)
            sent.append(upload(service, "case", "3.txt", written(3, 0)))
            jobs = [service.finished(answer) for answer in sent]
            assert [(job["state"], job["error"]) for job in jobs] == [("done", None)] * 4
            assert service.client.get("/health").json() == {"status": "ok"}
            assert len(service.get("/documents", corpus="case")["items"]) == 4
    finally:
        local.stop()


def test_an_upload_keeps_its_own_name_and_a_failed_one_its_files(corpus, own_home, tmp_path):
    text = written(1, 1)
    with serving(**own_home) as service:
        service.finished(upload(service, corpus.name, "in/a.txt", text))
        edited = service.finished(upload(service, corpus.name, "in/a.txt", f"{text} More."))
        assert edited["result"]["updated"] == ["in/a.txt"]
        assert corpus.show("in/a.txt").source == "in/a.txt"

        job = service.finished(upload(service, corpus.name, "b.txt", text, by="account"))
        assert (job["state"], job["can_retry"]) == ("failed", True)
        assert "Not yet stored" in service.client.get("/").text
        again = service.finished(service.client.post(f"/api/v1/jobs/{job['id']}/retry"))
        assert again["result"]["unchanged"] == ["b.txt"] and list(tmp_path.rglob("b.txt"))
        assert not service.client.delete(f"/api/v1/jobs/{job['id']}").json()["can_retry"]
        assert not list(tmp_path.rglob("b.txt"))
        assert service.client.post(f"/api/v1/jobs/{job['id']}/retry").status_code == 409


def test_a_questioned_file_does_not_outlive_the_service(corpus, own_home, tmp_path):
    corpus.add(documents(40))

    def ask(service):
        with suppress(httpx2.TransportError):
            address = {"corpus": corpus.name, "report": "true"}
            service.client.post(
                "/identify", params=address, files={"files": ("q.txt", written(1, 99))}
            )

    with serving(**own_home) as service:
        threading.Thread(target=ask, args=(service,)).start()
        until(lambda: list(tmp_path.rglob("q.txt")))
        service.process.kill()
    with serving(**own_home):
        assert not list(tmp_path.rglob("q.txt"))
