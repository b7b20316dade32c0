"""What becomes of each input."""

import datetime
import json
from dataclasses import replace

import pytest

from authclust import (
    AuthclustError,
    AuthclustWarning,
    BetaSettings,
    Document,
    LinkOptions,
    UsageError,
)
from authclust.reading import file_name
from authclust.text import tokens
from authclust.text.lemmas import look_up
from tests.corpora import SAMPLE, cypher, documents, graph, write_files, written
from tests.reading.savers import zipped

METHODS = ("style", "beta-compact", "spatium")


def test_a_document_is_stored_with_tokens_and_lemmas(corpus, tmp_path):
    (tmp_path / "a.txt").write_text("The mice weren't running, and the cats were with them.")
    corpus.ingest(tmp_path)
    stored = corpus.show("a.txt")
    assert stored.tokens[:6] == ("The", "mice", "were", "n't", "running", ",")
    assert (stored.lemmas[1], stored.lemmas[4]) == ("mouse", "run")
    assert (stored.language, stored.words, stored.source) == ("en", 10, str(tmp_path / "a.txt"))


@pytest.mark.parametrize("count", [0, 1, 2])
def test_tiny_corpora(corpus, count):
    corpus.add(documents(count))
    for method in METHODS:
        assert sum(map(len, corpus.clusters(method=method))) == count
        assert len(corpus.links(method=method)) == count // 2
    assert all(link.score < 0.5 for link in corpus.links())


def test_identical_texts_are_copies(corpus):
    corpus.add([Document(id_, written(1, 1)) for id_ in "abc"] + documents(1, start=2))
    assert corpus.clusters() == [["a", "b", "c"], ["d0002"]]
    assert [(s.holder, s.representative, s.copy) for s in corpus.shared_text()] == [
        ("b", "a", True),
        ("c", "a", True),
    ]


def test_texts_with_no_repeated_word(corpus):
    given = ["one two three", "four five six", "seven eight nine", "ten eleven twelve"]
    corpus.add([Document(text, text, language="en") for text in given])
    assert len(corpus.clusters(method="spatium")) == len(corpus.clusters()) == 4


def test_only_new_and_changed_texts_are_parsed(corpus, tmp_path, monkeypatch):
    corpus.ingest(write_files(tmp_path, documents(4)))
    revision = corpus.info().revision
    assert len(corpus.ingest(tmp_path).unchanged) == 4
    assert corpus.info().revision == revision
    edited = f"{written(0, 0)} A changed end."
    write_files(tmp_path, [Document("d0000", edited), Document("new", "A new text.")])
    parse, parsed = tokens.parse, []
    monkeypatch.setattr(
        tokens, "parse", lambda given, **how: parse((parsed.append(t) or t for t in given), **how)
    )
    changes = corpus.ingest(tmp_path)
    assert (changes.added, changes.updated, len(changes.unchanged)) == (
        ("new.txt",),
        ("d0000.txt",),
        3,
    )
    assert sorted(parsed) == sorted([edited, "A new text."])


def test_one_id_from_two_files(corpus, tmp_path):
    one, same, other = (
        write_files(tmp_path / folder, [Document("a", text)])
        for folder, text in (
            ("one", "First text."),
            ("same", "First text."),
            ("other", "Second text."),
        )
    )
    together = corpus.ingest(one, same, other)
    assert (together.added, together.kept_beside) == (("a.txt", "a.txt~2"), {"a.txt~2": "a.txt"})
    assert corpus.ingest(same).unchanged == ("a.txt",)
    assert corpus.ingest(other).unchanged == ("a.txt~2",)
    corpus.remove("a.txt~2")
    assert corpus.show("a.txt").text == "First text."
    (other / "a.txt").write_text("Third text.")
    assert corpus.ingest(other, replace=True).updated == ("a.txt",)
    assert corpus.show("a.txt").text == "Third text."


def test_gone_files_are_reported_or_pruned(corpus, tmp_path):
    here = write_files(tmp_path / "case", documents(3))
    beside = write_files(tmp_path / "case-2", documents(1, start=3))
    corpus.ingest(here, beside)
    (here / "d0001.txt").unlink()
    (beside / "d0003.txt").unlink()
    assert corpus.ingest(here).missing == ("d0001.txt",)
    assert corpus.ingest(here, prune=True, dry_run=True).removed == ("d0001.txt",)
    assert len(corpus.documents()) == 4
    assert corpus.ingest(here, prune=True).removed == ("d0001.txt",)
    assert [d.id for d in corpus.documents()] == ["d0000.txt", "d0002.txt", "d0003.txt"]


def test_a_moved_folder_is_followed(corpus, tmp_path):
    corpus.ingest(old := write_files(tmp_path / "old", documents(2)))
    new = old.rename(tmp_path / "new")
    assert len(corpus.ingest(new).unchanged) == 2
    write_files(new, [Document("d0000", f"{written(0, 0)} Edited since the move.")])
    assert corpus.ingest(new).updated == ("d0000.txt",)


def test_a_dry_run_makes_no_corpus(corpus):
    assert len(corpus.ingest(SAMPLE, dry_run=True).added) == 20
    with pytest.raises(AuthclustError, match="no corpus"):
        corpus.documents()


def test_metadata_keeps_its_types_and_changes_no_link(corpus):
    corpus.add(documents(8))
    before = graph(corpus.name)
    zone = datetime.timezone(datetime.timedelta(hours=2))
    metadata = {
        "code": "007",
        "count": 3,
        "day": datetime.date(2024, 2, 29),
        "local": datetime.datetime(2024, 2, 29, 12),
        "sent": datetime.datetime(2024, 2, 29, 12, tzinfo=zone),
    }
    labelled = [replace(documents(1)[0], metadata=metadata)]
    assert corpus.add(labelled).updated == corpus.add(labelled).unchanged == ("d0000",)
    assert corpus.documents()[0].metadata == metadata | {"author": "a0"}
    assert graph(corpus.name) == before
    found = "MATCH (d:Document {corpus: $name}) WHERE d.meta_day > date('2024-01-01') RETURN d.id"
    assert cypher(found, name=corpus.name) == [["d0000"]]


def test_links_stay_within_a_language(corpus):
    given = [
        replace(d, language=["en", "GR"][at % 2]) for at, d in enumerate(documents(8, authors=1))
    ]
    assert corpus.add(given).languages == {"el": 4, "en": 4}
    language = {d.id: d.language for d in corpus.documents()}
    for method in METHODS:
        links = corpus.links(method=method)
        assert len(links) == 12
        assert all(language[link.document1] == language[link.document2] for link in links)


def test_reference_texts_are_no_findings(corpus):
    corpus.add(documents(6))
    alone = corpus.links()
    corpus.add(documents(12, start=6), reference=True)
    for method in METHODS:
        assert sum(map(len, corpus.clusters(method=method))) == 6
        assert len(corpus.links(method=method)) == 15
    assert corpus.links() != alone
    assert corpus.show("d0010").cluster is None


def test_options_are_remembered(corpus):
    settings = {"beta-compact": BetaSettings(beta=0.9), "spatium": {"terms": "50"}}
    corpus.add(
        documents(8), linking=LinkOptions(methods=METHODS[1:], neighbours=2, settings=settings)
    )
    corpus.add(documents(4, start=8), linking=LinkOptions(settings={"spatium": {"threshold": 1}}))
    info = corpus.info()
    assert (info.methods, info.neighbours) == (METHODS[1:], 2)
    assert info.settings == {
        "beta-compact": {"beta": 0.9},
        "spatium": {"terms": 50, "threshold": 1},
    }
    assert len(corpus.clusters()) == 12
    assert len(corpus.links()) <= 24
    with pytest.raises(AuthclustError, match="relink --methods"):
        corpus.clusters(method="style")


@pytest.mark.parametrize("values", [{"betta": 1}, {"beta": 7}, {"n": "many"}])
def test_a_bad_setting_makes_no_corpus(corpus, values):
    with pytest.raises(UsageError, match=next(iter(values))):
        corpus.add(documents(2), linking=LinkOptions(settings={"beta-compact": values}))
    with pytest.raises(AuthclustError, match="no corpus"):
        corpus.info()


def test_an_ingest_says_what_is_new(corpus):
    first = corpus.add(documents(24))
    assert [(c.change, c.size) for c in first.clusters] == [("appeared", 6)] * 4
    since = datetime.datetime.now()
    second = corpus.add(documents(1, start=24))
    assert [(c.change, c.cluster, c.joined) for c in second.clusters] == [
        ("grew", "d0000", ("d0024",))
    ]
    assert list(second.links) == corpus.links(since=since, top=10)
    assert all("d0024" in (link.document1, link.document2) for link in corpus.links(since=since))


def test_a_genre_is_no_cluster_and_one_that_verdicts_make_gets_a_warning(corpus):
    given = [replace(d, genre="memo" if at % 4 else "poem") for at, d in enumerate(documents(24))]
    poems = [document.id for document in given[::4]]
    corpus.add(given)
    assert set(poems) not in map(set, corpus.clusters())
    for poem in poems[1:]:
        corpus.verdict("same", poems[0], poem)
    corpus.relink()
    with pytest.warns(AuthclustWarning, match="6 of the 6 documents whose genre is 'poem'"):
        corpus.clusters()
    assert 0 < corpus.info().prior["en"] < 1


def test_one_unknown_id_removes_nothing(corpus):
    corpus.add(documents(3))
    with pytest.raises(AuthclustError, match="no document 'absent'"):
        corpus.remove("d0000", "absent")
    assert len(corpus.documents()) == 3


def test_a_users_own_method(corpus):
    corpus.add(documents(4))
    corpus.store_links(
        "mine", [("d0001", "d0000", 0.5), ("d0001", "d0002", 0.9), ("d0002", "d0003", 0.2)]
    )
    corpus.store_links("other", [("d0000", "d0003", 1)])
    assert corpus.clusters(method="mine") == [["d0000", "d0001", "d0002"], ["d0003"]]
    corpus.remove("d0002")
    assert [link.score for link in corpus.links(method="mine")] == [0.5]
    assert corpus.clusters(method="other") == [["d0000", "d0003"], ["d0001"]]


def test_prune_keeps_an_archives_members_until_they_or_it_are_gone(corpus, tmp_path):
    archive, table = tmp_path / "a.zip", "id,text\n1,First row.\n2,Second row.\n"
    archive.write_bytes(zipped({"a.txt": "Stays.", "b.txt": "Goes.", "t.csv": table}))
    corpus.ingest(tmp_path)
    # One member can no longer be read and one row is missing, but both members still exist.
    archive.write_bytes(zipped({"a.txt": "", "t.csv": table.replace("2,Second row.\n", "")}))
    assert corpus.ingest(tmp_path, prune=True).removed == ("a.zip/b.txt",)
    archive.unlink()
    assert corpus.ingest(tmp_path).missing == ("1", "2", "a.zip/a.txt")


def test_tables_that_each_number_their_rows_keep_their_ids(corpus, tmp_path):
    (tmp_path / "b.csv").write_text("id,text\n1,One of b.\n2,Two of b.\n")
    corpus.ingest(tmp_path)
    (tmp_path / "a.csv").write_text("id,text\n1,One of a.\n2,Two of a.\n3,Three of a.\n")
    assert corpus.ingest(tmp_path).added == ("a.csv/1", "a.csv/2", "a.csv/3")
    assert corpus.ingest(tmp_path / "a.csv").unchanged == ("a.csv/1", "a.csv/2", "a.csv/3")


def test_an_edited_row_in_another_export_is_kept_beside_the_first(corpus, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,One.\n2,It was two days ago.\n")
    (tmp_path / "b.csv").write_text("id,text\n1,One.\n2,It was three days ago.\n")
    changes = corpus.ingest(tmp_path)
    assert (changes.added, changes.refused) == (("1", "2", "2~2"), ())
    assert len(corpus.ingest(tmp_path).unchanged) == 3


CHAT = "25/03/2024, 19:05 - Ann: one\n25/03/2024, 19:06 - Bob: two\n"
TELEGRAM = {"id": 101, "type": "message", "date": "2024-03-25", "from_id": "u", "text": "Hello"}
# Each file, and the ids and texts that version 0.1 stored for it.
AS_RELEASED = {
    "chat.txt": (CHAT, {"chat.txt": CHAT}),
    "result.json": (json.dumps({"id": 9, "messages": [TELEGRAM]}), {"101": "Hello"}),
    "posts.csv": (
        'author,date,text\nann,"3/25/2024, 7:02\u202fPM",Fish &amp; chips\n'
        "cy,2024-03-25,RT @bob: theirs\n",
        {"ff3fa526c05a3b5b": "Fish &amp; chips", "eb644f4f3a4c8fb1": "RT @bob: theirs"},
    ),
    "box.mbox": (
        "From a@b Tue Mar  5 09:30:00 2024\nFrom: a@b.org\nSubject: s1\nContent-Type: text/html\n\n"
        '<p>One</p><div class="gmail_quote">x y</div><blockquote>z</blockquote>\n',
        {"66b1c4deb41cc233": "One\n\nx y"},
    ),
}


def test_files_that_an_earlier_version_read_update_their_documents(corpus, tmp_path):
    stored = []
    for name, (content, texts) in AS_RELEASED.items():
        (tmp_path / name).write_text(content, "utf-8")
        stored += [Document(*each, file=file_name(tmp_path / name)) for each in texts.items()]
    corpus.add(stored)
    (tmp_path / "result2.json").write_text(AS_RELEASED["result.json"][0])
    corpus.verdict("same", "101", "eb644f4f3a4c8fb1")
    with pytest.warns(AuthclustWarning) as said:
        changes = corpus.ingest(tmp_path)
    assert any("--by author" in str(each.message) for each in said)
    assert (len(changes.added), changes.removed, changes.refused) == (2, (), ())
    assert changes.updated == ("66b1c4deb41cc233", "ff3fa526c05a3b5b", "101")
    assert changes.omitted == {"quoted reply": ("66b1c4deb41cc233",)}
    assert corpus.show("ff3fa526c05a3b5b").text == "Fish & chips"
    assert [verdict.state for verdict in corpus.verdicts()] == ["current"]
    # The chat and the repost are documents no longer, and go when the user asks.
    again = corpus.ingest(tmp_path, prune=True)
    assert (len(again.unchanged), again.added, again.removed) == (
        5,
        (),
        ("chat.txt", "eb644f4f3a4c8fb1"),
    )


def test_a_language_that_does_not_fit_the_script_gets_a_warning(corpus):
    greek = "Το πρωί πήγαμε στη θάλασσα και μετά φάγαμε όλοι μαζί στην πλατεία."
    with pytest.warns(AuthclustWarning, match="given as en, but the text is in another script"):
        corpus.add([Document("a", greek, language="en")])


def test_a_curly_apostrophe_gives_the_same_lemma():
    assert look_up(["n’t", "n't", "’x"], "en") == ["not", "not", "’x"]
