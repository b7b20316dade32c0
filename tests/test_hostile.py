"""Ids, texts, notes and metadata stay text in every output."""

import csv
import json
import re
import sys
import uuid
import warnings

import networkx
import pytest

from authclust import Corpus, ReadOptions
from authclust.cli import terminal
from tests.corpora import written
from tests.server.browser.driving import in_chromium, new_page

AWKWARD = [
    "<script>alert(1)</script><img src=x onerror=alert(1)>",
    "[bold]x[/bold][/nothing] :smile:",
    "\x1b[41mred\x1b]0;title\x07\x9b2J",
    "=1+1",
    "\"'`}) {{7*7}} $id &amp; \\",
    "\u202eשלום مرحبا",
]
SHOWN = [*AWKWARD[:2], r"\x1b[41mred\x1b]0;title\x07\x9b2J", *AWKWARD[3:5], r"\u202eשלום مرحبا"]
# An id is stored with its control characters spelt out; a field keeps them.
IDS = [*AWKWARD[:2], SHOWN[2], *AWKWARD[3:]]
ALL = " ".join(AWKWARD)
# Any control character but the line's end and a tab, or a direction override.
LIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


@pytest.fixture(scope="module")
def hostile(server, tmp_path_factory):
    """Each awkward string is an id, an account, a genre, a note and a judge, and in two texts."""
    rows = [
        {
            "id": awkward if number < 6 else f"{awkward} {number}",
            "text": f"{awkward} {written(number % 6, number, 80)} {awkward}",
            "account": awkward,
            "genre": awkward,
            "language": "en",
            AWKWARD[0]: awkward,
        }
        for number, awkward in enumerate(AWKWARD * 2)
    ]
    rows += [rows[0] | {"id": f"{awkward} copy", "account": awkward} for awkward in AWKWARD]
    file = tmp_path_factory.mktemp("hostile") / "<b>[red]'.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    corpus = Corpus(f"<i>[red]'\"{uuid.uuid4().hex[:8]}")
    with warnings.catch_warnings(action="ignore"):
        assert not corpus.ingest(file, reading=ReadOptions(verbatim=True)).refused
        for by, names in ((None, IDS), ("account", AWKWARD)):
            for at in (0, 2, 4):
                corpus.verdict("same", *names[at : at + 2], note=ALL, who=AWKWARD[at], by=by)
    yield corpus
    corpus.drop()


@pytest.fixture(params=["pipe", "terminal"])
def shows(request, hostile, run, monkeypatch):
    """A command's output. On a terminal, less the colours that authclust itself asked for."""
    if request.param == "terminal":
        monkeypatch.setenv("COLUMNS", "2000")
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("FORCE_COLOR", "1")
        monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)
    monkeypatch.setattr(terminal, "_PIPE_WIDTH", 2_000)
    terminal.console.cache_clear()

    def output(*arguments):
        ran = run(*arguments, *([] if arguments == ("corpora",) else ["--corpus", hostile.name]))
        assert ran.status == 0, ran.err
        assert "\x1b[41m" not in ran.out + ran.err and "\x1b]0" not in ran.out + ran.err
        plain = re.sub(r"\x1b\[[\d;]*m", "", ran.out)
        assert not LIVE.search(plain) and (plain != ran.out) == (request.param == "terminal")
        return plain

    yield output
    terminal.console.cache_clear()


@pytest.mark.parametrize(
    "arguments",
    [
        ["documents"],
        ["clusters"],
        ["links", "--top", 200],
        ["shared"],
        ["verdicts"],
        *([name, "--by", "account"] for name in ("clusters", "links", "shared", "verdicts")),
        ["identify", *IDS],
        ["identify", *IDS, "--by", "account"],
        ["explain", *IDS[2:4]],
        ["explain", *AWKWARD[4:], "--by", "account"],
    ],
    ids=lambda arguments: " ".join(a for a in map(str, arguments) if a not in AWKWARD + IDS),
)
def test_a_listing_prints_them_as_they_are_with_controls_spelt_out(shows, arguments):
    out = shows(*arguments)
    assert [shown for shown in SHOWN if shown not in out] == []


def test_so_do_the_texts_and_the_corpus_name(hostile, shows):
    for id_, shown in zip(IDS, SHOWN, strict=True):
        assert shows("show", id_).splitlines()[-1].startswith(shown)
    _, heading, out = shows("explain", *IDS[1:3], "--full").rpartition("\nA: ")
    out = re.sub("[⟦⟧]", "", out)
    assert heading and out.count(SHOWN[1]) > 1 and out.count(SHOWN[2]) > 1
    assert hostile.name in shows("corpora")


def test_json_gives_them_back_exactly(hostile, run):
    documents = run("documents", "--json", "--corpus", hostile.name).json
    assert {*IDS} <= {document["id"] for document in documents}
    assert {*AWKWARD} == {document["metadata"]["account"] for document in documents}
    found = run("explain", *IDS[2:4], "--json", "--corpus", hostile.name).json
    assert found["sides"][0]["text"].startswith(AWKWARD[2]) and found["verdicts"][0]["note"] == ALL


def test_an_error_spells_them_out_too(hostile, run):
    for arguments in (["explain", ALL, "x"], ["identify", ALL], ["links", "--by", ALL]):
        ran = run(*arguments, "--corpus", hostile.name)
        assert ran.status == 1 and AWKWARD[1] in ran.err and not LIVE.search(ran.err)


@pytest.mark.parametrize("by", [None, "account"])
def test_a_spreadsheet_gets_no_formula_and_a_graph_reads_back(hostile, tmp_path, by):
    for file in hostile.export(tmp_path, format="csv", by=by):
        with file.open(encoding="utf-8-sig", newline="") as table:
            cells = {cell for row in csv.reader(table) for cell in row}
        assert {*(AWKWARD if by else IDS), "'=1+1"} - cells == {"=1+1"}
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    graph = networkx.read_graphml(*hostile.export(tmp_path, format="graphml", by=by))
    # XML can hold U+009B, but no escape or bell.
    assert {*IDS} <= {node.replace("\x9b", r"\x9b") for node in graph}
    pairs = [*hostile.links(by=by), *(v for v in hostile.verdicts(by=by) if v.state == "current")]
    assert graph.number_of_edges() == len({frozenset((p.document1, p.document2)) for p in pairs})


@in_chromium
def test_the_report_runs_nothing_and_shows_them(hostile, tmp_path):
    file = tmp_path / "report.html"
    with new_page() as page:
        events = []
        for event in ("dialog", "console", "pageerror"):
            page.on(event, lambda happened: events.append(happened))
        for by in (None, "account"):
            hostile.report(file, by=by, identify=IDS, top=15)
            page.goto(file.as_uri())
            assert not page.locator("script, img, [onerror]").count() and not events
            assert hostile.name in page.title() and not LIVE.search(file.read_text("utf-8"))
            for section in ("questioned", "clusters", "links", "shared", "verdicts", "provenance"):
                text = page.locator(f"#{section}").text_content()
                assert [shown for shown in SHOWN if shown not in text] == [], (by, section)
        hostile.report(file, ids=IDS)
        page.goto(file.as_uri())
        text = "".join(page.locator("blockquote").all_text_contents())
        assert [shown for shown in SHOWN if shown not in text] == []
        assert not page.locator("script, img, [onerror]").count() and not events
