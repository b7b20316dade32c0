"""What the audit log records, what it must not, and what its check finds."""

import datetime
import gzip
import json
import sys
from dataclasses import replace
from subprocess import PIPE, Popen

import pytest

from authclust import Corpus, Document, LinkOptions, audit, collect_warnings, verify_audit
from authclust.core.actor import Actor, acting, login_name
from authclust.core.errors import ConflictError, DiskFullError
from authclust.graph.connection import connect
from authclust.graph.queries import query
from authclust.team import audit as log
from authclust.team import checkpoint, entries
from tests.corpora import cypher, documents, write_files, written

QUICK = LinkOptions(methods=["spatium"])
SECRET = "zqsecret"
# These show no text and change nothing. Any other public method must be logged.
LISTINGS = {"info", "fields", "documents", "groups", "clusters", "links", "changes", "shared_text"}
LISTINGS |= {"verdicts", "disagreements", "roles", "audit", "watched"}


@pytest.fixture(autouse=True)
def _empty_log(server):
    def empty():
        cypher("MATCH (n:AuthclustEntry|AuthclustLog) DELETE n")
        checkpoint.file_of(connect()).unlink(missing_ok=True)

    empty()
    yield
    empty()


def fill(count):
    for number in range(count):
        log.record("read", "case", [f"d{number}"])


def test_every_method_but_the_listings_is_logged_with_ids_alone(new_corpus, new_user, tmp_path):
    corpus, copy, user = new_corpus(), new_corpus(), new_user()
    folder = write_files(tmp_path / "in", documents(1, start=30))
    (folder / f"{SECRET}.pdf").write_text("%PDF-1.4 no")
    (asked := tmp_path / f"{SECRET}.txt").write_text(f"{written(1, 99)} {SECRET}")
    pasted = Document(SECRET, written(2, 99), language="en")
    texts = [replace(one, text=f"{one.text} {SECRET}") for one in documents(12)]
    ids, pair = [one.id for one in texts], ["d0000", "d0001"]

    def made_in_browser():
        cypher(
            "MATCH (a {corpus: $name, id: 'd0002'}), (b {corpus: $name, id: 'd0003'}) "
            "CREATE (a)-[:VERDICT {same: true, note: $note, at: datetime()}]->(b)",
            name=corpus.name,
            note=SECRET,
        )

    steps = [
        ("add", [texts], {"linking": LinkOptions(methods=["style"])}, "upload", ids),
        ("ingest", [folder], {"language": "en"}, "upload", ["d0030.txt"]),
        ("prepare", [], {"by": "author"}, "compare", []),
        ("show", ["d0003"], {}, "read", ["d0003"]),
        ("search", [SECRET], {"where": {"author": "a1"}}, "search", ids[1::4]),
        ("concordance", [SECRET], {}, "search", ids),
        ("features", [tmp_path / f"{SECRET}.csv"], {}, "export", []),
        ("watch", ["a0"], {"by": "author"}, "watch", ["a0"]),
        ("unwatch", ["a0"], {"by": "author"}, "unwatch", ["a0"]),
        ("explain", pair, {}, "read", pair),
        ("explain", ["a0", "a1"], {"by": "author"}, "read", ["a0", "a1"]),
        ("explain", [str(asked), "a1"], {"by": "author", "language": "en"}, "read", []),
        ("identify", [str(asked), pasted, "d0002"], {"language": "en"}, "question", ["d0002"]),
        ("validate", [], {"by": "author"}, "validate", []),
        ("scores", [pair], {}, "export", pair),
        ("plot", ["map"], {"questioned": [pasted, "d0004"]}, "plot", ["d0004"]),
        ("report", [tmp_path / f"{SECRET}.html"], {"ids": pair, "top": 1}, "report", pair),
        ("export", [tmp_path / SECRET], {}, "export", []),
        ("verdict", ["same", *pair], {"note": SECRET}, "verdict", pair),
        ("undo_verdict", pair, {}, "undo-verdict", pair),
        ("apply_verdicts", [], {}, "verdict", ["d0002", "d0003"]),
        ("forget_groups", ["author"], {}, "forget-groups", []),
        ("store_links", ["mine", [(*pair, 0.7)]], {}, "store-links", []),
        ("remove", ["d0005"], {}, "remove", ["d0005"]),
        ("relink", [], {}, "relink", []),
        ("grant", [user.name, "viewer"], {}, "grant", []),
        ("backup", [tmp_path / "backup"], {}, "backup", []),
        ("restore", [tmp_path / "backup"], {"name": copy.name}, "restore", []),
        ("drop", [], {}, "drop", []),
    ]
    public = {name for name in vars(Corpus) if not name.startswith("_")}
    assert {step[0] for step in steps} == public - LISTINGS
    for method, arguments, options, action, expected in steps:
        if method == "apply_verdicts":
            made_in_browser()
        before = audit(limit=1)[0]
        getattr(corpus, method)(*arguments, **options)
        [entry] = audit(limit=1)
        assert (entry.action, sorted(entry.ids)) == (action, expected), method
        assert entry.number == before.number + 1 or method == "restore"
        assert (entry.user, entry.via) == (login_name(), "python") and entry.corpus_uid
    assert len(audit(corpus=corpus.name)) == len(steps) - 1
    assert SECRET not in str(cypher("MATCH (e:AuthclustEntry) RETURN properties(e)"))
    assert verify_audit().intact


def test_a_report_on_a_questioned_text_is_logged_as_a_question_too(corpus, tmp_path):
    corpus.add(documents(12), linking=LinkOptions(methods=["style"]))
    corpus.report(tmp_path / "report.html", identify=["d0002"], by="author")
    report, question = corpus.audit(limit=2)
    assert (report.action, report.ids) == ("report", ())
    assert (question.action, question.ids) == ("question", ("d0002",))
    assert question.details == {"authors": "author"}


def test_commands_are_logged_and_listed(corpus, run):
    corpus.add(documents(2), linking=QUICK)
    assert run("show", "d0001", "--corpus", corpus.name).status == 0
    Corpus(corpus.name, read_only=True).show("d0000")
    found = run("audit", "--json").json
    assert [(one["action"], one["via"], one["ids"]) for one in found] == [
        ("upload", "python", ["d0000", "d0001"]),
        ("read", "command", ["d0001"]),
        ("read", "python", ["d0000"]),
    ]
    assert [one["previous"] for one in found] == ["", found[0]["hash"], found[1]["hash"]]
    assert "d0001" in run("audit", "--corpus", corpus.name, "--action", "read").out
    tomorrow = datetime.date.today() + datetime.timedelta(1)
    assert run("audit", "--since", tomorrow, "--json").json == []
    assert run("audit", "--action", "peek").status == run("audit", "--since", "soon").status == 2
    checked = run("audit", "--verify")
    assert checked.status == 0 and found[-1]["hash"] in checked.out
    cypher("MATCH (e:AuthclustEntry {number: 2}) SET e.user = 'another'")
    checked = run("audit", "--verify")
    assert checked.status == 1 and "Entry 2 was changed." in checked.out


def test_a_corpus_of_the_same_name_starts_a_log_of_its_own(corpus):
    corpus.add(documents(2), linking=QUICK)
    corpus.drop()
    corpus.add(documents(1, start=5), linking=QUICK)
    assert [entry.ids for entry in corpus.audit()] == [("d0005",)]
    assert [entry.action for entry in audit(corpus=corpus.name)] == ["upload", "drop", "upload"]


ENTRY = "MATCH (e:AuthclustEntry {number: 3})"
LAST = "MATCH (e:AuthclustEntry) WHERE e.number > 3 DELETE e"
HIDDEN = f"{LAST} WITH 1 AS _ {ENTRY}, (log:AuthclustLog) SET log.number = 3, log.hash = e.hash"


@pytest.mark.parametrize(
    ("tampering", "fault"),
    [
        *(
            (f"{ENTRY} SET e.{change}", "Entry 3 was changed.")
            for change in (
                *("user = 'x'", "via = 'api'", "action = 'search'", "corpus_name = 'other'"),
                *("corpus_uid = 'x'", "ids = []", "ids = 7", "count = 2", "details = '[1'"),
                *("at = e.at + duration('PT1S')", "at = 'noon'", "origin = 'x'", "hash = null"),
            )
        ),
        (f"{ENTRY} DELETE e", "Entry 3 is missing."),
        ("MATCH (e:AuthclustEntry) WHERE e.number < 3 DELETE e", "Entries 1 to 2 are missing."),
        (LAST, "Entries 4 to 5 are missing."),
        (HIDDEN, "no longer has entry 5"),
        ("MATCH (n:AuthclustEntry|AuthclustLog) DELETE n", "no longer has entry 5"),
    ],
)
def test_a_changed_or_missing_entry_is_found_and_later_entries_do_not_hide_it(tampering, fault):
    fill(5)
    assert verify_audit() == replace(verify_audit(), intact=True, entries=5, faults=())
    cypher(tampering)
    for _ in range(2):
        check = verify_audit()
        assert not check.intact and fault in " ".join(check.faults)
        fill(3)


def test_a_changed_entry_with_a_new_hash_breaks_the_chain():
    fill(3)
    forged = replace(audit()[1], user="another")
    cypher(
        "MATCH (e:AuthclustEntry {number: 2}) SET e.user = 'another', e.hash = $hash",
        hash=entries.hash_of(forged),
    )
    assert verify_audit().faults == ("Entry 3 does not hold the hash of entry 2.",)


def test_only_a_checkpoint_from_elsewhere_shows_a_cut_if_the_home_is_reached_too():
    fill(5)
    kept = verify_audit().checkpoint
    fill(1)
    assert verify_audit(checkpoint=kept).intact
    cypher(HIDDEN)
    checkpoint.file_of(connect()).unlink()
    assert verify_audit().intact
    assert "cut or rewritten" in verify_audit(checkpoint=kept).faults[0]


WRITER = """
from concurrent.futures import ThreadPoolExecutor
from authclust.team.audit import record
record("read")
print(flush=True), input()
list(ThreadPoolExecutor(2).map(record, ["read"] * 29))
"""


def test_several_processes_add_to_one_chain():
    writers = [Popen([sys.executable, "-c", WRITER], stdin=PIPE, stdout=PIPE) for _ in range(3)]
    for writer in writers:  # They go on together, once all have started.
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0] * 3
    check = verify_audit()
    assert (check.intact, check.entries) == (True, 90)


def test_pages_add_up_and_a_filter_looks_through_a_bounded_part(monkeypatch):
    with acting(Actor("Ann", "pages")):
        fill(2)
    fill(9)
    monkeypatch.setattr(entries, "_MOST_SEARCHED", 4)
    for wanted, numbers in (({}, range(11, 0, -1)), ({"user": "ann"}, [2, 1])):
        pages = [audit(limit=3, **wanted)]
        while pages[-1].next:
            pages.append(audit(limit=3, after=pages[-1].next, **wanted))
        assert [entry.number for page in pages for entry in page] == list(numbers)
        assert [entry.number for entry in audit(**wanted)] == list(numbers)
    assert pages[0] == []


def test_no_request_scans_or_sorts_the_log(new_user):
    new_user()
    names = ["entries", "corpus_entries", "log_append", "user"]
    values = dict.fromkeys(["corpus", "corpus_uid", "user", "action", "key", "token"], "x")
    values["since"] = datetime.datetime.now(datetime.UTC)
    values |= {"before": 9, "searched": 9, "top": 9, "entries": [{}], "noted": [0, ""]}
    fill(40)
    cypher("CALL db.prepareForReplanning()")
    with connect()._session() as session:
        for name in names:
            plan = str(session.run(f"EXPLAIN {query(f'team/{name}')}", values).consume().plan)
            assert "Scan" not in plan and "'Top" not in plan and "'Sort" not in plan, name


def test_a_backup_brings_its_corpus_log_to_the_end_of_the_chain(new_corpus, tmp_path):
    corpus, other, copy, forged = (new_corpus() for _ in range(4))
    corpus.add(documents(3), linking=QUICK)
    other.add(documents(1), linking=QUICK)
    with acting(Actor("Ann", "pages")):
        corpus.show("d0001")
    saved = corpus.audit()
    corpus.backup(file := tmp_path / "backup")
    content = gzip.decompress(file.read_bytes()).decode()
    assert other.name not in content
    for _ in range(2):  # Running it again adds none of the backup's entries again.
        copy.restore(file)
    *own, read, upload = copy.audit()
    assert [entry.action for entry in own] == ["restore"] * 2
    for entry, old in zip((read, upload), saved, strict=True):
        assert (entry.user, entry.at, entry.ids, entry.origin) == (
            old.user,
            old.at,
            old.ids,
            old.hash,
        )
    assert corpus.audit()[1:] == saved and verify_audit().intact

    file.write_bytes(gzip.compress(content.replace(json.dumps("Ann"), '"Bob"').encode()))
    with collect_warnings() as said:
        forged.restore(file)
    assert [entry.user for entry in forged.audit() if "altered" in entry.details] == ["Bob"]
    assert any("marked as altered: 1" in warning for warning in said)


def test_a_backup_is_not_restored_into_a_corpus_that_a_user_holds(new_corpus, new_user, tmp_path):
    corpus, empty = new_corpus(), new_corpus()
    corpus.add(documents(2), linking=QUICK)
    corpus.backup(tmp_path / "backup")
    empty.add([])
    empty.grant(new_user().name, "owner")
    with pytest.raises(ConflictError, match="or users"):
        empty.restore(tmp_path / "backup")


def test_on_a_full_disk_a_user_reads_nothing_and_a_backup_is_still_made(
    corpus, monkeypatch, tmp_path
):
    corpus.add(documents(2), linking=QUICK)
    monkeypatch.setattr("authclust.graph.local._SPARE_BYTES", 10**18)
    with acting(Actor("Ann", "pages", "a user's uid")), pytest.raises(DiskFullError):
        corpus.show("d0000")
    with collect_warnings() as said:
        corpus.backup(tmp_path / "backup")
    assert any("not in the audit log" in warning for warning in said)
    monkeypatch.undo()
