"""The examples of the tutorial and of the Python guide run, and do what their pages say."""

import shlex
from pathlib import Path

import pytest

from authclust import Connection
from tests.reference import code_blocks
from tests.web.running import serving

DOCS = Path(__file__).parents[1] / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text("utf-8")
PYTHON_GUIDE = (DOCS / "research.md").read_text("utf-8").partition("## Trying your own method")[0]


def letters(*numbers):
    return {f"letter-{number:02}.txt" for number in numbers}


@pytest.fixture(autouse=True)
def _in_the_tutorials_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [copying] = code_blocks(TUTORIAL, "python")
    exec(copying, {})


def test_the_tutorial(run, corpus, tmp_path):
    *lines, last = "".join(code_blocks(TUTORIAL, "sh")).splitlines()
    said = {}
    for line in lines:
        command = line.removeprefix("authclust ")
        ran = run(*shlex.split(command), "--corpus", corpus.name)
        assert ran.status == 0, (line, ran.err)
        said[command] = ran.out

    assert said["shared"].startswith("0 pairs")
    assert said["clusters"].startswith("5 clusters, and 3 documents alone")
    assert not any(letter in said["clusters"] for letter in letters(6, 14, 20))
    assert said["clusters --min-score 0.9"].startswith("5 clusters")
    assert "different senders" in said["verdicts"]
    assert "new-letter.txt" in said["changes"]
    [joined] = corpus.clusters(containing="new-letter.txt")
    assert set(joined) == {"new-letter.txt", *letters(1, 8, 13)}
    report = Path("case.html").read_text("utf-8")
    assert "letter-08.txt" in report and "letter-02.txt" not in report
    assert Path("case.jsonl.gz").stat().st_size

    assert last == "authclust serve"
    connection = Connection.default()
    with serving(
        AUTHCLUST_HOME=str(tmp_path / "home"),
        NEO4J_URI=connection.uri,
        NEO4J_PASSWORD=connection.password,
    ) as service:
        page = service.client.get("/documents", params={"corpus": corpus.name})
    assert "new-letter.txt" in page.text


def test_the_python_guide(corpus, capsys):
    connection = Connection.default()
    names = {key: getattr(connection, key) for key in ("uri", "username", "password")}
    for example in code_blocks(PYTHON_GUIDE, "python"):
        exec(example.replace('"case-7"', repr(corpus.name)), names)

    assert "letter-08.txt" in capsys.readouterr().out
    assert len(names["hits"]) == len(corpus.search('"of the"')) > 3
    assert names["links"] == corpus.links()
    assert [group.value for group in names["reader"].groups("account")] == ["ann"]
