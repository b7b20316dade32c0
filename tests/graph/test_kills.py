"""Real kills of the client and of the server, before and after their transactions.

Every third point is tried, before and after a commit in turn. AUTHCLUST_TEST_EVERY_KILL tries all.
"""

import itertools
import os
import signal
import subprocess
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from authclust import AuthclustError, Corpus, LinkOptions
from authclust import server as local
from authclust.graph import batches
from authclust.graph.client import Client
from authclust.graph.writer import writing
from authclust.updates import revise
from tests.corpora import command, cypher, documents, graph, run_apart, shown, write_files, written
from tests.victim import killed_at, striking, switch_point

resource = pytest.importorskip("resource")

STRIDE = 1 if os.environ.get("AUTHCLUST_TEST_EVERY_KILL") else 3
TWO = LinkOptions(methods=["style", "spatium"])
STORED = documents(14)
REWRITTEN = [replace(d, text=written("other", d.id)) for d in STORED[:4]]
CHANGES = {
    "ingest": (Corpus.add, [*REWRITTEN, *documents(4, start=14)]),
    "relink": (Corpus.relink, LinkOptions(neighbours=2)),
    "remove": (Corpus.remove, "d0001", "d0002"),
}


def texts(corpus):
    rows = "MATCH (d:Authclust:Document {corpus: $name}) RETURN d.id, d.text"
    return {tuple(row) for row in cypher(rows, name=corpus.name)}


def survives(new_corpus, stored, change, *arguments):
    """Kill the change at its points in turn. Returns the first point that it finished before."""
    model = new_corpus()
    model.add(stored, linking=TWO)
    old, old_texts = shown(model), texts(model)
    change(model, *arguments)
    new, new_texts, finished = shown(model), texts(model), graph(model.name)
    assert old != new
    for point in itertools.count(0, STRIDE):
        corpus = new_corpus()
        corpus.add(stored, linking=TWO)
        if not killed_at(point, change, corpus, *arguments):
            break
        assert shown(corpus) in (old, new), point
        assert old_texts & new_texts <= texts(corpus) <= old_texts | new_texts, point
        assert corpus.info().stale or texts(corpus) in (old_texts, new_texts), point
        try:
            change(corpus, *arguments)
        except AuthclustError as error:  # a removal killed after its very last commit
            assert "has no document" in str(error)
        assert graph(corpus.name) == finished, point
    return point


@pytest.mark.parametrize("kind", CHANGES)
def test_a_killed_client(new_corpus, kind):
    assert survives(new_corpus, STORED, *CHANGES[kind]) >= 14


def test_a_client_killed_while_extending(new_corpus, monkeypatch):
    monkeypatch.setattr(revise, "EXACT_UP_TO", 10)
    assert survives(new_corpus, documents(30), Corpus.add, documents(2, start=30)) >= 8


def test_a_client_killed_while_renaming_more_clusters_than_a_switch_holds(new_corpus, monkeypatch):
    monkeypatch.setattr(batches, "ROOM", 1_500)
    assert survives(new_corpus, STORED, Corpus.remove, "d0000", "d0001") >= 20


def test_a_killed_restore(new_corpus, tmp_path):
    model = new_corpus()
    model.add(STORED[:8], linking=TWO)
    model.verdict("different", "d0000", "d0004")
    model.backup(file := tmp_path / "backup")
    for point in itertools.count(0, STRIDE):
        corpus = new_corpus()
        if not killed_at(point, Corpus.restore, file, name=corpus.name):
            break
        assert texts(corpus) in (set(), texts(model))
        Corpus.restore(file, name=corpus.name)
        assert graph(corpus.name) == graph(model.name)
    assert point >= 14


def test_ctrl_c_stops_a_waiting_writer(corpus, tmp_path):
    corpus.add(STORED)
    before, folder = graph(corpus.name), write_files(tmp_path, documents(3, start=20))
    waiting = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"
    with writing(corpus.name):
        arguments = command("ingest", folder, "--corpus", corpus.name)
        process = subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True)
        while not cypher(waiting):
            assert process.poll() is None
        assert not psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=60)
    assert (process.returncode, "Stopped" in said, "Traceback" in said) == (130, True, False)
    assert graph(corpus.name) == before
    assert len(corpus.ingest(folder).added) == 3


def test_no_room_on_the_clients_disk(corpus, tmp_path, monkeypatch):
    def cramped():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would leave cut-off files
    folder, file = write_files(tmp_path / "texts", STORED), tmp_path / "backup"
    ingest = ("ingest", folder, "--corpus", corpus.name)
    # The language identifier unpacks itself to a temporary file.
    refused = run_apart(*ingest, preexec_fn=cramped)
    assert (refused.status, "The disk is full" in refused.err) == (1, True)
    ingested = run_apart(*ingest, "--language", "en", preexec_fn=cramped)
    assert (ingested.status, "cache could not be written" in ingested.err) == (0, True)
    corpus.backup(file)
    last = file.read_bytes()
    saved = run_apart("backup", file, "--corpus", corpus.name, preexec_fn=cramped)
    assert (saved.status, "could not be written" in saved.err) == (1, True)
    assert file.read_bytes() == last
    assert sorted(tmp_path.iterdir()) == [file, folder]


@pytest.mark.restarts
@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit another process's files")
def test_a_killed_server_and_one_with_no_room(tmp_path, monkeypatch):
    monkeypatch.setenv("AUTHCLUST_HOME", str(tmp_path))
    change, arguments = CHANGES["ingest"]

    def kill():
        (process := psutil.Process(local.status().pid)).kill()
        with suppress(psutil.TimeoutExpired):
            process.wait(2)

    def fill():
        psutil.Process(local.status().pid).rlimit(resource.RLIMIT_FSIZE, (1, 1))

    try:
        model = Corpus("model")
        model.add(STORED, linking=TWO)
        old = shown(model)
        switch = switch_point(change, model, arguments)
        # Inside the switch, just after it, and as documents are staged.
        for point, strike, expected in (
            (switch, kill, old),
            (switch + 1, kill, shown(model)),
            (2, fill, old),
        ):
            corpus = Corpus(f"struck-{point}")
            corpus.add(STORED, linking=TWO)
            with monkeypatch.context() as patch:
                patch.setattr(Client, "write", striking(strike, point))
                with pytest.raises(AuthclustError, match="nothing stored is lost"):
                    change(corpus, arguments)
            local.stop()
            assert shown(corpus) == expected, point
            change(corpus, arguments)
            assert graph(corpus.name) == graph(model.name), point
    finally:
        local.stop()
