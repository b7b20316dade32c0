import csv
import datetime
import io
import json
import random

import openpyxl
import pytest

from tests.reading.savers import saved

ONE, TWO = "Well, it rained; we stayed in and read, as usual.", 'She said "no".\nThen she left.'
ROWS = [["id", "author", "text"], ["007", "Zoë", ONE], ["8", "Bob", TWO]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def delimited(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


SAME_TABLE = {
    "plain.csv": delimited(ROWS),
    "semicolons.csv": delimited(ROWS, ";").encode("cp1252"),
    "hint.csv": "sep=|\n" + delimited(ROWS, "|"),
    "unicode.tsv": delimited(ROWS, "\t").encode("utf-16"),
    "title.csv": "Posts, as exported\nText\n\n" + delimited(ROWS, ";"),
    "padded-title.csv": delimited([["Posts", "", ""], ["Exported", "May", ""], *ROWS]),
    "gaps.csv": delimited([ROWS[0], [], ROWS[1], ["", "", ""], ROWS[0], ROWS[2]]),
    "headings.csv": delimited([["ID ", "Author", " Message"], *ROWS[1:]]),
    "book.xlsx": workbook(Cover=[["Posts"], ["May"]], Posts=[["Posts"], [], *ROWS]),
    "list.json": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"users": [{"id": 1}], "posts": RECORDS}),
    "by-id.json": json.dumps({row[0]: {"author": row[1], "text": row[2]} for row in ROWS[1:]}),
    "lines.jsonl": lines(RECORDS),
    "lines.json": "\n" + lines(RECORDS),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_every_layout_gives_the_same_documents(documents_of, name):
    documents = documents_of(name, SAME_TABLE[name])
    found = [(each.id, each.metadata, each.text) for each in documents]
    assert found == [("007", {"author": "Zoë"}, ONE), ("8", {"author": "Bob"}, TWO)]


@pytest.mark.parametrize("separator", ",;\t")
def test_any_text_survives_a_table(documents_of, separator):
    chance = random.Random(3)
    parts = ["word", " ", ",", ";", "\t", '"', "\n", "|", "é", ', "', "\u2028"]
    for _ in range(40):
        texts = ["x" + "".join(chance.choices(parts, k=12)) for _ in range(4)]
        texts[0] = " " + texts[0]
        rows = [["id", "text"], *enumerate(texts)]
        assert [each.text for each in documents_of("a.csv", delimited(rows, separator))] == texts


def test_a_tsv_needs_no_quoting(documents_of):
    documents = documents_of("a.tsv", 'id\ttext\n1\t"No," she said.\n2\t"Yes\n')
    assert [each.text for each in documents] == ['"No," she said.', '"Yes']


def test_a_lone_column_and_a_very_long_cell(documents_of):
    long = "word, " * 50_000
    assert [d.text for d in documents_of("a.csv", delimited([["text"], [long]]))] == [long]


def test_a_bad_row_is_refused_alone(reading_of):
    rows = 'id,text\n1,Fine\n2,"Never closed\n3,Also fine\n4,Too, many\n5,\n6,"Last"\n'
    reading = reading_of("a.csv", rows)
    assert [each.id for each in reading.documents] == ["1", "3", "6"]
    assert sorted(each.source[-5:] for each in reading.refused) == ["row 3", "row 5", "row 6"]


def test_the_rest_of_a_broken_row_is_not_a_document(reading_of):
    reading = reading_of("a.csv", 'id,text\n1,"He said "no"\nand then, he left"\n2,Fine\n')
    assert [each.id for each in reading.documents] == ["2"]


def test_a_bad_line_is_refused_alone(reading_of):
    deep = '{"text": "x", "a": ' + "[" * 200 + "]" * 200 + "}"
    bad = ['{"id": "cut', "3", '{"text": null}', '{"text": ["a"]}', deep]
    reading = reading_of("a.jsonl", "\n".join([*bad, '{"id": 7.0, "text": "Fine"}']))
    assert [(each.id, each.source[-6:]) for each in reading.documents] == [("7", "line 6")]
    assert len(reading.refused) == len(bad)


def test_unclear_columns_are_listed(cause_of, documents_of):
    table = delimited([["post id", "uuid", "Question", "Answer"], [1, "a", ONE, ONE + "!"]])
    assert "question or answer" in cause_of("a.csv", table)
    assert "post_id or uuid" in cause_of("a.csv", table, text_column="Answer")
    assert "post_id, uuid, question, answer" in cause_of("a.csv", table, text_column="reply")
    (document,) = documents_of("a.csv", table, text_column="Answer", id_column="post id")
    assert (document.id, document.text) == ("1", ONE + "!")


def test_the_only_prose_column_is_taken_with_a_warning(reading_of):
    reading = reading_of("a.csv", delimited([["comment", "bericht"], ["seen", ONE]], ";"))
    assert reading.documents[0].text == ONE
    assert "column bericht" in reading.warnings[0]


@pytest.mark.parametrize("rows", [ROWS[1:], [["a", ONE], ["b", ONE]]])
def test_a_table_with_no_header_loses_no_row_silently(cause_of, rows):
    assert "no header" in cause_of("a.csv", delimited(rows))


def test_rows_without_ids_keep_theirs_from_export_to_export(documents_of):
    first = [["user", "likes", "text"], ["ann", 1, ONE], ["bob", 1, ONE], ["ann", 2, TWO]]
    later = [{"text": TWO, "likes": 9, "user": "ann"}, {"text": "New", "user": "ann"}]
    before = [each.id for each in documents_of("week1.csv", delimited(first))]
    after = [each.id for each in documents_of("week2.jsonl", lines(later))]
    assert len(set(before)) == 3
    assert after[0] == before[2]
    assert after[1] not in before


def test_language_genre_and_nested_fields(documents_of):
    records = [
        {"text": ONE, "lang": "GR", "genre": "reviews", "user": {"screenName": "ann"}},
        {"text": TWO, "lang": "und"},
    ]
    first, second = documents_of("a.jsonl", lines(records))
    assert (first.language, first.genre, second.language) == ("el", "reviews", None)
    assert first.metadata["user_screen_name"] == "ann"


def test_a_workbook_reads_as_excel_shows_it(document_of):
    book = openpyxl.Workbook()
    book.active.append(["id", "day", "share", "text"])
    book.active.append([7, datetime.date(2024, 3, 5), "#DIV/0!", "One_x000D_\ntwo"])
    book.active["A2"].number_format = "000"
    document = document_of("a.xlsx", saved(book))
    assert (document.id, document.text) == ("007", "One\ntwo")
    assert document.metadata == {"day": datetime.date(2024, 3, 5)}
