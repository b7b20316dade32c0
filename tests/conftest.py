"""One real Neo4j for each test process, started only if a test asks for `server`."""

import os
import signal
import sys
import uuid
from contextlib import suppress

import pytest

from authclust import AuthclustError, Corpus, add_user, cli, remove_user
from authclust import server as local
from tests.corpora import Ran


def pytest_configure():
    # A script's background job inherits an ignored SIGINT, and so would the tests' children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The test processes already fill the cores, and BLAS threads that compete are far slower.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that need Neo4j, before `-m` selects by the marks."""
    for item in items:
        if "server" in item.fixturenames or item.get_closest_marker("restarts"):
            item.add_marker(pytest.mark.server)
        if item.get_closest_marker("posix") and os.name != "posix":
            item.add_marker(pytest.mark.skip("needs a POSIX system"))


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
def new_user(server, name):
    """Makes users who are removed after the test. Each comes with their token."""
    made = []

    def make(given="user", **options):
        made.append(add_user(f"{given} {name}", **options))
        return made[-1]

    yield make
    for user in made:
        with suppress(AuthclustError):  # the test removed them
            remove_user(user.name)


@pytest.fixture
def as_if_large(monkeypatch):
    """Has a corpus of over ten documents treated as one of many thousands is."""
    for constant in (
        "graph.view.LARGE",
        "state.sections._SMALL",
        "updates.regroup.LARGE",
        "updates.revise.EXACT_UP_TO",
    ):
        monkeypatch.setattr(f"authclust.{constant}", 10)
    # A twentieth of so small a corpus would leave no room for additions.
    monkeypatch.setattr("authclust.updates.revise._FROZEN_SHARE", 0.1)


@pytest.fixture(scope="module")
def module_corpus(server):
    """A corpus that the tests of one file share."""
    yield (corpus := Corpus(f"test-{uuid.uuid4().hex[:12]}"))
    with suppress(AuthclustError):
        corpus.drop()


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
