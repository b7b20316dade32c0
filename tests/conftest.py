"""One real Neo4j for each test process, started only if a test asks for `server`."""

import os
import sys
import uuid
from contextlib import suppress

import pytest

from authclust import AuthclustError, Corpus, cli
from authclust import server as local
from tests.corpora import Ran


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """Keep every test, and every command that one runs, away from the user's own data."""
    home = os.environ.get("AUTHCLUST_TEST_HOME") or tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for variable in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(variable)
        patch.setenv("AUTHCLUST_HOME", str(home))
        yield
        if not os.environ.get("AUTHCLUST_TEST_HOME"):
            local.stop()


@pytest.fixture(scope="session")
def server(_isolated):
    """The running server's `Status`. With AUTHCLUST_TEST_HOME set, it outlives the run."""
    return local.start()


@pytest.fixture
def name():
    """A corpus name that no other test uses."""
    return f"test-{uuid.uuid4().hex[:12]}"


@pytest.fixture
def new_corpus(server, name):
    """Makes corpora that are dropped after the test."""
    made = []

    def make():
        made.append(Corpus(f"{name}-{len(made)}"))
        return made[-1]

    yield make
    for corpus in made:
        with suppress(AuthclustError):  # it was never created, or the test dropped it
            corpus.drop()


@pytest.fixture
def corpus(new_corpus):
    return new_corpus()


@pytest.fixture
def run(server, monkeypatch, capsys):
    """Runs the command in this process, which saves its imports."""

    def ran(*arguments):
        monkeypatch.setattr(sys, "argv", ["authclust", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return Ran(ended.value.code, *capsys.readouterr())

    return ran
