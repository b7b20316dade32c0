"""The command contract."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from authclust import Document, LinkOptions, collect_warnings, corpora
from authclust.cli.app import app
from tests.corpora import SAMPLE, cypher, documents, write_files, written
from tests.surface import commands


def test_help_imports_nothing_heavy():
    check = "import sys, authclust.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert not {"neo4j", "numpy", "spacy", "scipy", "pydantic", "rich.console"} & set(loaded)


def test_demo(run, corpus):
    ran = run("demo", "--corpus", corpus.name)
    assert ran.status == 0
    for expected in ("model-written", "letter-01.txt", "The strongest links", "/browser/"):
        assert expected in ran.out
    assert ran.out.endswith("authclust serve\n")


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
    assert "0.9 or more" not in run("clusters", "--method", "spatium", "--corpus", corpus.name).out


def test_refused_files_are_named_and_the_rest_go_in(run, corpus, tmp_path):
    write_files(tmp_path, documents(3))
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    ran = run("ingest", tmp_path, "--corpus", corpus.name)
    assert ran.status == 3
    assert "3 added, 1 refused, 1 skipped" in ran.out
    assert f"Refused {tmp_path / 'empty.txt'}: " in ran.err


@pytest.fixture(scope="module")
def two(module_corpus):
    long = replace(documents(1, start=1)[0], metadata={"author": "a1", "body": "x" * 9_000})
    module_corpus.add([*documents(1), long])
    return module_corpus


@pytest.mark.parametrize(
    ("arguments", "kind", "status"),
    [
        (["show", "absent"], "not-found", 1),
        (["links", "--top", "0"], "usage", 2),
        (["links", "--top", "many"], "usage", 2),
        (["links", "--colour"], "usage", 2),
        (["ingest", "/no/such/folder"], None, 1),
    ],
)
def test_a_failure_is_json_if_json_was_asked_for(run, two, arguments, kind, status):
    ran = run(*arguments, "--json", "--corpus", two.name)
    assert ran.status == status
    assert ran.json["error"]["message"] in ran.err
    assert kind in (None, ran.json["error"]["kind"])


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
        (["links", "--by", "body"], 1, "9,000 characters"),
        (["clusters", "--authors", "3"], 2, "from 1 to 2"),
        (["clusters", "--authors", "1", "--min-score", "0.5"], 2, "not both"),
        (["changes", "--since", "yesterday"], 2, "2026-03-31"),
        (["verdict", "undo", "d0000", "d0001"], 1, "no verdict"),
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
def test_bad_input_gets_one_sentence(run, two, arguments, status, said):
    ran = run(*arguments, "--corpus", two.name)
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


def test_help_lists_every_command_under_a_heading():
    page = CliRunner().invoke(app, ["--help"]).output
    assert page.index("Results:") < page.index("  clusters ") < page.index("Upkeep:")
    for name, _ in commands():
        assert f"\n  {name.split()[0]} " in page


def test_a_known_number_of_authors_obeys_the_verdicts(run, corpus, tmp_path):
    corpus.add(documents(24), linking=LinkOptions(methods=["style"]))
    truth = [[f"d{number:04}" for number in range(author, 24, 4)] for author in range(4)]
    assert corpus.clusters(authors=4) == truth
    corpus.verdict("different", "d0000", "d0004")
    corpus.verdict("same", "d0001", "d0002")
    for count in (2, 4, 9):
        cluster = {id_: ids[0] for ids in corpus.clusters(authors=count) for id_ in ids}
        assert (len(set(cluster.values())), len(cluster)) == (count, 24)
        assert cluster["d0000"] != cluster["d0004"]
        assert cluster["d0001"] == cluster["d0002"]
    named = ("--authors", 3, "--corpus", corpus.name)
    assert "3 clusters, as asked" in run("clusters", *named).out
    assert len(run("clusters", "--by", "author", "--json", *named).json) == 3
    assert run("export", "-o", tmp_path, *named).status == 0
    exported = json.loads((tmp_path / "clustering.json").read_bytes())
    assert exported == run("clusters", "--json", *named).json


def test_a_daily_ingest_says_what_changed_among_accounts(run, corpus, tmp_path):
    corpus.add(documents(40, authors=8), linking=LinkOptions(methods=["style"]))
    corpus.prepare(by="author")
    rows = [{"id": f"x{n}", "author": "alias", "text": written(0, 100 + n)} for n in range(5)]
    (file := tmp_path / "day.jsonl").write_text("\n".join(map(json.dumps, rows)))
    named = ("--by", "author", "--corpus", corpus.name)
    told = run("ingest", file, "--language", "en", "--corpus", corpus.name).out
    assert re.search(r"by author changed.*new +no link +0\.\d{3} +a0 +alias", told, re.S)
    [first] = run("changes", "--top", 1, "--json", *named).json
    assert (first["document2"], first["change"], first["before"]) == ("alias", "new", None)
    assert run("changes", "--since", corpus.info().revision, "--json", *named).json == []

    run("verdict", "different", "a0", "alias", *named)
    assert re.search(r"new .*alias.* different", run("links", "--since", "2000-01-01", *named).out)
    assert "different" not in run("links", "--undecided", *named).out


def test_short_posts_get_one_warning_and_odd_languages_are_named(run, corpus):
    odd = [Document(code, f"Satu dua tiga {code}.", language=code) for code in ("id", "nl", "tl")]
    with collect_warnings() as said:
        corpus.add([*documents(20), *documents(20, start=20, words=6), *odd])
    assert len(said) == 1
    assert "'id' (id), 'nl' (nl), 'tl' (tl)" in run("links", "--corpus", corpus.name).err
