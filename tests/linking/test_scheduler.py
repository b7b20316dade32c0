"""Linking on a Dask cluster of real scheduler and worker processes."""

import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import authclust
from authclust import LinkOptions, UnavailableError, UsageError
from authclust.core import progress
from authclust.linking import blocks
from authclust.linking.scheduler import on_scheduler
from authclust.linking.style import Style, candidates, scoring, similarities
from authclust.linking.style.limits import Limits
from authclust.tuning.measuring import in_order
from tests.corpora import documents, graph, write_files, written
from tests.linking.cluster import await_workers, dask, unused_address, worker

STYLE = LinkOptions(methods=["style"])


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A scheduler with one worker."""
    address, folder = unused_address(), tmp_path_factory.mktemp("cluster")
    with dask(folder, "scheduler", "--port", address.rpartition(":")[2]), worker(folder, address):
        await_workers(address, 1)
        yield address


def test_a_worker_that_is_killed_changes_no_score(address, tmp_path, monkeypatch):
    monkeypatch.setattr(candidates, "_ROWS_A_TASK", 64)
    monkeypatch.setattr(similarities, "_PAIRS_A_TASK", 2000)
    monkeypatch.setattr(scoring, "_PAIRS_A_TASK", 2000)
    texts, _ = in_order([[written(author, at, 40) for at in range(4)] for author in range(100)])
    style, seen = Style(limits=Limits(exact=20, cohort=64)), []
    expected = style.link(texts, neighbours=10).pairs

    @contextmanager
    def killing(name, _total):
        seen.append(name)
        yield lambda _steps: name == "Comparing" and victim.kill()

    with worker(tmp_path, address) as victim:
        await_workers(address, 2)
        with on_scheduler(address), progress.listening(killing):
            blocks.held_bytes.set(200_000)  # Each worker then holds a part of the documents.
            found = style.link(texts, neighbours=10).pairs
        assert victim.wait(10) != 0
    assert {"Counting", "Weighing", "Normalising", "Searching", "Scoring"} <= {*seen}
    for column in ("first", "second", "score", "proposed"):
        assert getattr(found, column).tolist() == getattr(expected, column).tolist()


@pytest.mark.parametrize("local", [False, True])
def test_the_graph_equals_that_of_one_process(address, new_corpus, local):
    given, one, many = documents(260, authors=60, words=30), new_corpus(), new_corpus()
    one.add(given, linking=STYLE)
    many.add(given, linking=STYLE, scheduler="local" if local else address)
    assert graph(many.name) == graph(one.name)


def test_an_unreachable_scheduler_gives_one_sentence_and_changes_nothing(
    run, corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr("authclust.linking.scheduler._CONNECT_SECONDS", 1)
    corpus.add(documents(8), linking=STYLE)
    before, folder = graph(corpus.name), write_files(tmp_path, documents(3, start=8))
    ran = run("ingest", folder, "--corpus", corpus.name, "--scheduler", unused_address())
    assert ran.status == 1
    assert ran.err.startswith("Error: No Dask scheduler answers at")
    assert ran.err.count("\n") == 1
    assert graph(corpus.name) == before


def test_an_address_that_is_none_is_refused():
    with pytest.raises(UsageError, match="give an address"), on_scheduler("nonsense://x"):
        pass


def test_a_worker_of_another_version_is_refused(address, corpus, tmp_path):
    corpus.add(documents(8), linking=STYLE)
    before, other = graph(corpus.name), tmp_path / "other" / "authclust"
    shutil.copytree(Path(authclust.__file__).parent, other)
    (other / "newer.py").write_text("NEWER = True\n")
    with ExitStack() as stack:
        stack.enter_context(worker(tmp_path, address, PYTHONPATH=str(other.parent)))
        await_workers(address, 2)
        with pytest.raises(UnavailableError, match="another version"):
            corpus.relink(scheduler=address)
    assert graph(corpus.name) == before


@pytest.mark.parametrize("address", ["tcp://cluster.invalid:8786", "cluster.invalid:8786"])
def test_texts_do_not_cross_a_network_unencrypted(address):
    with pytest.raises(UsageError, match="unencrypted"), on_scheduler(address):
        pass


def test_tls_that_is_not_set_up_is_named():
    with (
        pytest.raises(UsageError, match="TLS is not set up"),
        on_scheduler(unused_address().replace("tcp", "tls")),
    ):
        pass
