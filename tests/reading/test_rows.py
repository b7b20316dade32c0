import csv
import datetime
import io
import json
import random

import openpyxl
import pyarrow.parquet
import pytest
import xlwt

from authclust.core.errors import UsageError
from authclust.reading import decoding, read_memory
from tests.reading.savers import saved, zipped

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
    "unicode.txt": delimited(ROWS, "\t").encode("utf-16"),
    "no-suffix": delimited(ROWS),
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


def test_a_tsv_cell_that_opens_with_a_quote_swallows_no_row(documents_of):
    table = 'id\ttext\n1\t"No\n2\tMaybe\n3\tHe said yes"\n'
    assert [each.text for each in documents_of("a.tsv", table)] == ['"No', "Maybe", 'He said yes"']


def old_workbook(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Posts")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    return saved(book)


def open_workbook(rows):
    def cell(text):
        paragraphs = "".join(f"<text:p>{line}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{paragraphs}</table:table-cell>'

    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": '<office:body xmlns:office="o" xmlns:table="t" xmlns:text="x">'
            f'<table:table table:name="Posts">{table}</table:table></office:body>',
        }
    )


def parquet(records):
    stream = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.xls", lambda: old_workbook(ROWS)),
        ("a.ods", lambda: open_workbook(ROWS)),
        ("a.parquet", lambda: parquet(RECORDS)),
        ("tabs.xls", lambda: delimited(ROWS, "\t")),
        ("status.json", lambda: json.dumps({"text": "OK", "id": 1, "result": {"items": RECORDS}})),
        ("pages.jsonl", lambda: lines({"message": "ok", "data": [each]} for each in RECORDS)),
        ("replies.json", lambda: json.dumps([RECORDS[0] | {"replies": RECORDS[1:]}])),
        ("one.json", lambda: json.dumps(RECORDS[0] | {"comments": RECORDS[1:]})),
        ("two.json", lambda: json.dumps({"posts": RECORDS[:1], "comments": RECORDS[1:]})),
        ("lists.json", lambda: json.dumps([RECORDS[:1], RECORDS[1:]])),
    ],
)
def test_further_layouts_give_the_same_documents(documents_of, name, save):
    found = [(each.id, each.metadata, each.text) for each in documents_of(name, save())]
    assert found == [("007", {"author": "Zoë"}, ONE), ("8", {"author": "Bob"}, TWO)]


def test_a_sheet_with_one_far_cell_is_refused_before_it_fills_the_memory(cause_of):
    far = '<row-group><table-row number-rows-repeated="90000"><table-cell/></table-row></row-group>'
    cell = '<table-cell number-columns-repeated="1000" value-type="float"/>'
    content = f"<table>{far}<table-row>{cell}</table-row></table>"
    assert "span 90,001,000 cells" in cause_of("a.ods", zipped({"content.xml": content}))


def test_rows_in_memory_are_read_as_a_table():
    reading = read_memory([*RECORDS, {"id": "x", "text": 5}])
    assert [(d.id, d.source, d.file) for d in reading.documents] == [
        ("007", "row 1", ""),
        ("8", "row 2", ""),
    ]
    assert reading.refused[0].source == "row 3"
    with pytest.raises(UsageError, match="Item 1 is of type str"):
        read_memory(["A text"])


def test_tags_inside_a_post_are_not_posts(documents_of):
    record = {"text": ONE, "tags": [{"text": "rain"}], "entities": {"urls": [{"text": "x"}]}}
    assert [each.text for each in documents_of("a.json", json.dumps(record))] == [ONE]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<blockquote>Theirs</blockquote><p>Mine &amp; <b>mine</b></p>", "Mine & mine"),
        ("One<br>two <sarcasm>", "One\ntwo <sarcasm>"),
        ("[quote=Bob]Theirs [quote]x[/quote][/quote]\n[b]Mine[/b]", "Mine"),
        ("So true RT @bob: theirs", "So true"),
        ("It\xe2\x80\x99s mine", "It’s mine"),
        *[(same, same) for same in (" a < b > c\n", "?a=1&copy=2", ">be me\n>rain", ">_< é")],
    ],
)
def test_markup_and_quotations_leave_a_cell_but_not_its_id(document_of, cell, text):
    cleaned = document_of("a.jsonl", lines([{"text": cell}]))
    verbatim = document_of("a.jsonl", lines([{"text": cell}]), verbatim=True)
    assert (cleaned.text, verbatim.text, cleaned.id) == (text, cell, verbatim.id)


def test_a_row_that_a_column_calls_a_repost_is_skipped(reading_of):
    reading = reading_of(
        "a.csv", delimited([["is_retweet", "text"], ["TRUE", TWO], ["FALSE", ONE]])
    )
    assert ([each.text for each in reading.documents], len(reading.skipped)) == ([ONE], 1)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_table_reads_the_same_across_the_blocks_of_its_stream(
    documents_of, monkeypatch, line_end
):
    monkeypatch.setattr(decoding, "_BLOCK", 7)
    table = delimited(ROWS).replace("\r\n", "\n").replace("\n", line_end)
    for encoding in ("utf-8", "utf-16"):
        assert [each.text for each in documents_of("a.csv", table.encode(encoding))] == [ONE, TWO]


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        *[(word, None) for word in ("unk", "any", "all", "yes")],
        ("Slovene", "sl"),
        ("English (US)", "en"),
    ],
)
def test_what_a_language_cell_names(document_of, cell, code):
    assert document_of("a.jsonl", lines([{"text": ONE, "lang": cell}])).language == code


def load_file(rows, quote="þ", separator="\x14"):
    cells = ([f"{quote}{cell}{quote}".replace("\n", "®") for cell in row] for row in rows)
    return "".join(f"{separator.join(row)}\r\n" for row in cells)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("marks", ["þ\x14", "þ¶", "^|"])
@pytest.mark.parametrize("heading", ["EXTRACTEDTEXT", "Full Text", "OCR"])
def test_a_load_file_is_a_table(documents_of, encoding, marks, heading):
    rows = [["Control Number", "author", heading], *ROWS[1:]]
    documents = documents_of("a.dat", load_file(rows, *marks).encode(encoding))
    found = [(each.id, each.metadata, each.text) for each in documents]
    assert found == [("007", {"author": "Zoë"}, ONE), ("8", {"author": "Bob"}, TWO)]


def test_spaces_after_the_rows_of_a_load_file(documents_of):
    assert [d.text for d in documents_of("a.dat", load_file(ROWS).replace("\r", "  \r"))] == [
        ONE,
        TWO,
    ]


def test_a_load_file_gives_its_fields_to_the_text_files_that_it_names(reading_of):
    rows = [
        ["BEGDOC", "CUSTODIAN", "TEXTPATH"],
        *([f"A{n}", "Zoë", f".\\TEXT\\A{n}.txt"] for n in (1, 2)),
    ]
    reading = reading_of(
        "a.zip", zipped({"VOL/DATA/a.dat": load_file(rows), "VOL/TEXT/A1.txt": ONE})
    )
    assert [(d.id, d.metadata) for d in reading.documents] == [
        ("a.zip/VOL/TEXT/A1.txt", {"begdoc": "A1", "custodian": "Zoë"})
    ]
    [refusal] = reading.refused
    assert (refusal.source[-12:], "A2.txt" in refusal.cause) == ("a.dat, row 3", True)
