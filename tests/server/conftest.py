import os
import subprocess
import sys

import pytest

from authclust import server as local


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home of this test's own, with an awkward name. Its server ends with the test."""
    folder = tmp_path / "Zoë's case files #1 (100%)"
    monkeypatch.setenv("AUTHCLUST_HOME", str(folder))
    yield folder
    monkeypatch.setenv("AUTHCLUST_HOME", str(folder))
    local.stop()


@pytest.fixture
def command(home):
    """Runs Python code as a separate command would: own process group, nothing on the PATH."""
    children = []

    def run(code, **variables):
        child = subprocess.Popen(
            [sys.executable, "-c", code],
            env={**os.environ, "PATH": "", **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        children.append(child)
        return child

    yield run
    for child in children:
        with child:
            child.kill()
