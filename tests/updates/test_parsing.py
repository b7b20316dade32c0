"""Many texts are parsed in a second process, while linking goes on."""

import subprocess
import time

import psutil
import pytest

from authclust import AuthclustError, Document
from authclust.server.process import alive
from authclust.text import worker
from authclust.text.tokens import parse_joined
from authclust.updates import parsing
from tests.corpora import command, documents, graph, write_files

GIVEN = [*documents(20), Document("nl", "De kinderen liepen, z'n hond ook.", language="nl")]


def workers(parent):
    return [child for child in parent.children() if worker.__name__ in child.cmdline()]


def test_the_graph_is_the_same(new_corpus, monkeypatch):
    here, apart = new_corpus(), new_corpus()
    here.add(GIVEN)
    monkeypatch.setattr(parsing, "_MANY", 1)
    monkeypatch.setattr(parsing, "parse_joined", None)
    apart.add(GIVEN)
    assert graph(apart.name) == graph(here.name)
    assert not workers(psutil.Process())


def test_refusals_come_back_and_a_death_is_named(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    texts = [f"Text {number}, isn't it?" for number in range(300)]
    with worker.parser() as (parse_apart, _):
        assert list(parse_apart(texts, language="en")) == list(parse_joined(texts, language="en"))
        with pytest.raises(AuthclustError, match="en_absent_sm"):
            list(parse_apart(texts, language="en", pipeline="en_absent_sm"))
        [child] = workers(psutil.Process())
        child.kill()
        with pytest.raises(AuthclustError, match="nothing stored is lost"):
            list(parse_apart(texts, language="en"))


@pytest.mark.posix
@pytest.mark.parametrize("signal", [2, 9], ids=["ctrl-c", "kill"])
def test_a_stopped_ingest_leaves_no_worker(corpus, tmp_path, signal):
    corpus.add(GIVEN)
    before = corpus.documents()
    write_files(tmp_path, documents(parsing._MANY, start=100, words=30))
    ingest = command("ingest", tmp_path, "--language", "en", "--corpus", corpus.name)
    with subprocess.Popen(ingest, stderr=subprocess.PIPE, text=True) as process:
        while not (found := workers(psutil.Process(process.pid))):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    deadline = time.monotonic() + 60
    while alive(found[0]):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert corpus.documents() == before
