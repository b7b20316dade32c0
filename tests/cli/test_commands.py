"""The command contract."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from authclust import corpora
from tests.corpora import SAMPLE, cypher, documents, write_files


def test_help_imports_nothing_heavy():
    check = "import sys, authclust.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert not {"neo4j", "numpy", "spacy", "scipy", "pydantic", "rich.console"} & set(loaded)


def test_demo(run, corpus):
    ran = run("demo", "--corpus", corpus.name)
    assert ran.status == 0
    for expected in ("model-written", "letter-01.txt", "The strongest links", "/browser/"):
        assert expected in ran.out


def test_listings_as_json(run, corpus):
    named = ("--corpus", corpus.name, "--json")
    assert len(run("ingest", SAMPLE, *named).json["added"]) == 20
    assert {"id", "language", "words", "sha256"} <= run("documents", *named).json[0].keys()
    assert run("show", "letter-01.txt", *named).json["text"] == corpus.show("letter-01.txt").text
    clusters = run("clusters", "--method", "spatium", *named).json
    assert [[e["document"] for e in c] for c in clusters] == corpus.clusters(method="spatium")
    ranking = run("links", *named).json
    assert len(ranking) == len(corpus.links()) > 20
    assert list(ranking[0]) == ["document1", "document2", "score"]
    assert [k["score"] for k in ranking] == sorted((k["score"] for k in ranking), reverse=True)
    assert run("links", "--top", 3, *named).json == ranking[:3]
    assert run("links", "--min-score", ranking[4]["score"], *named).json == ranking[:5]
    assert {k["document1"] for k in run("links", "letter-02.txt", *named).json} == {"letter-02.txt"}
    assert run("links", "--since", "2999-01-01", *named).json == []
    assert corpus.name in [entry["name"] for entry in run("corpora", "--json").json]


def test_clusters_say_how_much_of_each_is_sure(run, corpus):
    corpus.add(documents(12, authors=3))
    cypher(
        "MATCH (a:Authclust {corpus: $name})-[r:STYLE_LINK]->(b) "
        "SET r.accepted = a.meta_author = b.meta_author, r.score = CASE "
        "WHEN a.meta_author = 'a0' OR a.id IN $pair AND b.id IN $pair THEN 0.9 ELSE 0.89 END",
        name=corpus.name,
        pair=["d0001", "d0004"],
    )
    rows = [line.split()[:3] for line in run("clusters", "--corpus", corpus.name).out.splitlines()]
    assert rows[-3:] == [["4", "all", "d0000,"], ["4", "2", "d0001,"], ["4", "none", "d0002,"]]
    assert "Held" not in run("clusters", "--method", "spatium", "--corpus", corpus.name).out


def test_refused_files_are_named_and_the_rest_go_in(run, corpus, tmp_path):
    write_files(tmp_path, documents(3))
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    ran = run("ingest", tmp_path, "--corpus", corpus.name)
    assert ran.status == 3
    assert "3 added, 1 refused, 1 skipped" in ran.out
    assert f"Refused {tmp_path / 'empty.txt'}: " in ran.err


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["show", "absent"], 1, "no document 'absent'"),
        (["links", "absent"], 1, "no document 'absent'"),
        (["remove", "absent"], 1, "no document 'absent'"),
        (["show", "\udcff"], 2, "not valid text"),
        (["ingest", "/no/such/folder"], 1, "/no/such/folder"),
        (["clusters", "--method", "magic"], 2, "no method 'magic'"),
        (["clusters", "--min-score", "nan"], 2, "from 0 to 1"),
        (["clusters", "--by", "colour"], 1, "it has author"),
        (["links", "--top", "0"], 2, "1 or more"),
        (["links", "--since", "01/02/2024"], 2, "2026-03-31"),
        (["relink", "--methods", "style,magic"], 2, "one or more of"),
        (["relink", "--neighbours", "some"], 2, "whole number"),
        (["relink", "--set", "colour=red"], 2, "no setting 'colour'"),
        (["relink", "--set", "ranking=best"], 2, "ranking"),
        (["relink", "--model", __file__], 1, "test_commands.py"),
        (["relink", "--pipeline", "en_absent_sm"], 1, "en_absent_sm"),
        (["export", "-o", __file__], 1, "could not be written"),
        (["restore", __file__], 1, "no authclust backup"),
    ],
)
def test_bad_input_gets_one_sentence(run, corpus, arguments, status, said):
    corpus.add(documents(2))
    ran = run(*arguments, "--corpus", corpus.name)
    [error] = [line for line in ran.err.splitlines() if not line.startswith("Warning")]
    assert (ran.status, ran.out) == (status, "")
    assert said in error


def test_settings_from_a_file_and_the_command_line(run, corpus, tmp_path):
    corpus.add(documents(8))
    (file := tmp_path / "s.json").write_text(json.dumps({"spatium": {"terms": 9, "threshold": 3}}))
    sets = ("--set", "ranking=paper", "--set", "spatium.terms=30")
    assert run("relink", "--settings", file, *sets, "--corpus", corpus.name).status == 0
    assert corpus.info().settings == {
        "spatium": {"terms": 30, "threshold": 3, "ranking": "paper"},
        "beta-compact": {"ranking": "paper"},
    }
    run("relink", "--set", "ranking=default", "--corpus", corpus.name)
    assert corpus.info().settings["beta-compact"] == {}


def test_drop_must_be_confirmed(run, corpus):
    corpus.add(documents(2))
    assert run("drop", corpus.name).status == 1
    assert corpus.name in [info.name for info in corpora()]
    assert run("drop", corpus.name, "--yes").status == 0
    assert corpus.name not in [info.name for info in corpora()]


@pytest.mark.parametrize("text", ["[bold]x[/]", "'}) DELETE d //", ":smile:", "שלום"])
def test_users_text_stays_text(run, corpus, text):
    noisy = f"{text}\x1b]0;title\x07\u202e"
    given = documents(4, authors=1)
    given[0] = replace(given[0], id=text, text=f"{given[0].text} {noisy}", metadata={"to": noisy})
    corpus.add(given)
    corpus.verdict("same", text, "d0001", note=noisy, who=noisy)
    for arguments in (["documents"], ["show", text], ["clusters"], ["links"], ["verdicts"]):
        ran = run(*arguments, "--corpus", corpus.name)
        assert text in ran.out
        assert not set("\x1b\x07\u202e") & set(ran.out + ran.err)
