"""No text, correction or verdict goes unless the user asked for that."""

import csv
import random

import pytest

from authclust import AuthclustWarning, Document, LinkOptions, ReadOptions
from authclust.updates.edits import is_edit
from tests.corpora import cypher, written

QUICK = LinkOptions(methods=["spatium"])
FOOTER = " ".join(f"notice{number}" for number in range(90))


def save(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)
    return path


def day(number, count=6, words=40, **more):
    return [
        {
            "id": row,
            "text": written(10 * number + row, 0, words),
            "account": f"u{number}{row % 3}",
            **more,
        }
        for row in range(1, count + 1)
    ]


def ingest(corpus, path, **options):
    return corpus.ingest(path, language="en", linking=QUICK, **options)


def texts(corpus):
    return {document.id: corpus.show(document.id).text for document in corpus.documents()}


@pytest.mark.parametrize("name", ["export.csv", "tomorrow.csv"])
def test_rows_that_are_numbered_from_one_again_are_kept_beside(corpus, tmp_path, name):
    ingest(corpus, save(tmp_path / "export.csv", day(1)))
    corpus.verdict("same", "1", "2")
    before = texts(corpus)
    with pytest.warns(AuthclustWarning, match="6 texts came under the id of another"):
        changes = ingest(corpus, save(tmp_path / name, day(2, 7)))
    assert changes.added == ("1~2", "2~2", "3~2", "4~2", "5~2", "6~2", "7")
    assert before.items() < texts(corpus).items() and corpus.verdicts()[0].state == "current"

    rows = day(2, 7)
    rows[0]["text"] += " One more remark."
    again = ingest(corpus, save(tmp_path / name, rows))
    assert (again.added, again.updated, len(again.unchanged)) == ((), ("1~2",), 6)
    assert ingest(corpus, save(tmp_path / name, day(3))).added[0] == "1~3"


def test_a_common_footer_or_a_common_word_does_not_make_a_strangers_post_an_edit(corpus, tmp_path):
    for number in (1, 2):
        rows = [{"id": r["id"], "text": f"{r['text']} {FOOTER}"} for r in day(number, words=8)]
        assert not ingest(corpus, save(tmp_path / "a.csv", rows)).updated
        rows = [*day(number)[:5], {"id": 6, "text": "Thanks!", "account": f"u{number}"}]
        changes = ingest(corpus, save(tmp_path / "b.csv", rows), reading=ReadOptions(id_prefix="b"))
        assert (len(changes.added), changes.updated) == (6, ())


def test_replacing_ends_the_verdicts_on_the_old_texts(corpus, tmp_path):
    ingest(corpus, save(tmp_path / "export.csv", day(1)))
    corpus.verdict("same", "1", "2")
    assert len(ingest(corpus, save(tmp_path / "export.csv", day(2)), replace=True).updated) == 6
    assert [verdict.state for verdict in corpus.verdicts()] == ["lapsed"]
    assert corpus.clusters(containing="1") == [["1"]]


def test_a_program_that_reuses_an_id_loses_nothing_either(corpus):
    for author in (1, 2):
        corpus.add([Document("note", written(author, 0), language="en")], linking=QUICK)
    assert texts(corpus) == {"note": written(1, 0), "note~2": written(2, 0)}


def test_corrections_outlast_their_source(corpus, tmp_path):
    table = save(tmp_path / "posts.csv", day(1, likes=1))
    side = save(tmp_path / "side.csv", [{"id": 1, "account": "ann"}, {"id": 2, "account": "bob"}])
    ingest(corpus, table, reading=ReadOptions(metadata=side))
    corpus.verdict("same", "ann", "bob", by="account")
    cypher(
        "MATCH (d:Authclust {corpus: $name, id: '3'}) SET d.meta_account = 'cy'", name=corpus.name
    )
    corpus.add([Document("4", corpus.show("4").text, metadata={"account": "di"})])
    assert len(ingest(corpus, table).unchanged) == 6

    rows = [row | {"account": "renamed"} for row in day(1, likes=2)]
    rows[0]["text"] += " One more remark."
    assert len(ingest(corpus, save(table, rows)).updated) == 6
    assert [(d.metadata["account"], d.metadata["likes"]) for d in corpus.documents()] == [
        (name, 2) for name in ("ann", "bob", "cy", "di", "renamed", "renamed")
    ]
    assert [verdict.state for verdict in corpus.verdicts(by="account")] == ["current"]
    ingest(corpus, table, reading=ReadOptions(metadata=save(side, [{"id": 1, "account": "eve"}])))
    assert corpus.show("1").metadata["account"] == "eve"


def test_a_language_that_was_given_outlasts_the_tables_own(corpus, tmp_path):
    table = save(tmp_path / "posts.csv", day(1, language="nl", genre="post"))
    corpus.ingest(table, linking=QUICK)
    corpus.ingest(table, language="en", genre="memo")
    assert len(corpus.ingest(table).unchanged) == 6
    assert {(d.language, d.genre) for d in corpus.documents()} == {("en", "memo")}


def test_a_value_from_before_there_was_a_record_may_be_a_correction(corpus, tmp_path):
    table = save(tmp_path / "posts.csv", day(1))
    ingest(
        corpus,
        table,
        reading=ReadOptions(metadata=save(tmp_path / "s.csv", [{"id": 1, "account": "ann"}])),
    )
    cypher("MATCH (d:Authclust {corpus: $name}) REMOVE d.source_fields", name=corpus.name)
    with pytest.warns(AuthclustWarning, match="the account of '1', may be corrections"):
        ingest(corpus, table)
    assert corpus.show("1").metadata["account"] == "ann"
    assert ingest(corpus, table, replace=True).updated == ("1",)


def test_a_row_that_becomes_a_repost_stays_until_it_is_pruned(corpus, tmp_path):
    ingest(corpus, save(tmp_path / "posts.csv", rows := day(1, is_retweet="false")))
    rows[0]["is_retweet"] = "true"
    with pytest.warns(AuthclustWarning, match="--prune removes"):
        assert not ingest(corpus, save(tmp_path / "posts.csv", rows)).removed
    assert ingest(corpus, tmp_path / "posts.csv", prune=True).removed == ("1",)


def test_a_removed_message_stays_out_and_a_stranger_may_have_its_id(corpus, tmp_path):
    rows = day(1, date="2024-03-01T10:00:00")
    ingest(corpus, table := save(tmp_path / "posts.csv", rows))
    corpus.remove("2")
    changes = ingest(corpus, table)
    assert (changes.kept_out, changes.added) == (("2",), ())
    rows[1]["text"] += " It was edited since."
    assert ingest(corpus, save(table, rows)).kept_out == ("2",)
    assert ingest(corpus, table, replace=True).added == ("2",)
    assert not ingest(corpus, table).kept_out
    corpus.remove("2")
    assert "2" in ingest(corpus, save(table, day(2))).added


@pytest.mark.parametrize("words", [6, 15, 60, 400, 5000])
def test_scattered_changes_are_an_edit_and_another_text_by_the_same_hand_is_none(words):
    chance = random.Random(words)
    vocabulary = [f"w{number}" for number in range(2000)]
    weights = [1 / rank for rank in range(1, 2001)]
    for _ in range(20):
        old, other = (chance.choices(vocabulary, weights, k=words) for _ in range(2))
        new = list(old)
        for place in chance.sample(range(words), max(words // 20, 1)):
            new[place] = "changed"
        assert is_edit(" ".join(old), " ".join(new))
        assert not is_edit(" ".join(old), " ".join(other))
        assert not is_edit(" ".join(old), " ".join(old[: words // 2]))
