import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from authclust.reading import limits
from authclust.reading.prose import layout as pdf_reader
from authclust.reading.prose.printed import Line, running_text
from tests.reading.savers import as_pdf

SCAN = None


def pdf(*pages, top=760):
    stream = io.BytesIO()
    canvas = Canvas(stream)
    for lines in pages:
        if lines is SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0, 595, 842)
        for row, line in enumerate(lines or ["Exhibit 4"]):
            canvas.drawString(72, top - 14 * row, line)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def test_page_furniture_is_kept_aside(document_of):
    document = document_of("a.pdf", as_pdf("One.\n\nTwo.\n\nThree.", lines_a_page=3))
    assert document.text.split() == ["One.", "Two.", "Three."]
    assert [(part.reason, part.text) for part in document.omitted] == [
        ("page header", "Case file, not for circulation"),
        ("page footer", "Page 1"),
        ("page footer", "Page 2"),
    ]


def test_a_header_with_no_gap_below_it_is_found_by_repeating(document_of):
    pages = [["The Gazette", f"{word} went home.", f"{word} slept."] for word in ("Ann", "Bob")]
    assert "Gazette" not in document_of("a.pdf", pdf(*pages)).text


@pytest.mark.parametrize("count", [1, 2, 9])
def test_a_body_that_repeats_is_not_a_header(document_of, count):
    lines = ["All work and no play."] * count
    assert document_of("a.pdf", pdf(lines, lines, top=800)).text.count("All work") == 2 * count


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["an investi-", "gation"], "an investigation"),
        (["a well-", "known fact"], "a well-known fact"),
        (["the sea-wall, the sea-", "wall"], "the sea-wall, the sea-wall"),
        (["so"] * 40 + ["narrow-", "minded"], "so\n" * 40 + "narrow-minded"),
        (["Anglo-", "Saxon"], "Anglo-Saxon"),
        (["a ﬁne oﬃce"], "a fine office"),
        (["今天天气", "很好"], "今天天气很好"),
    ],
)
def test_typesetting_is_undone(lines, text):
    page = [Line(line, 0.3 + row / 100, 0.015) for row, line in enumerate(lines)]
    assert running_text([page]) == (text, [])


def test_a_right_to_left_word_is_read_from_the_right(monkeypatch):
    # Where PDFium reported the letters of a page printed by Chromium: the second word backwards.
    places = [600, 597, 588, 584, 551, 558, 566, 570, 577, 580]
    monkeypatch.setattr(pdf_reader, "_box", lambda layer, position: (places[position],))
    first, second = "كان", "المتجر"
    assert pdf_reader._in_reading_order(f"{first} {second[::-1]}", None, 0) == f"{first} {second}"


def test_scanned_and_encrypted_files_are_refused(cause_of):
    assert "scanned" in cause_of("a.pdf", pdf(SCAN))
    assert "encrypted" in cause_of("a.pdf", as_pdf("Some words.", encrypt="secret"))


def test_a_scanned_page_among_others_is_reported(reading_of):
    reading = reading_of("a.pdf", pdf(["Some words."], SCAN))
    assert reading.documents[0].text == "Some words."
    assert "1 of 2 pages" in reading.warnings[0]


def test_a_file_that_unpacks_too_large_is_refused(cause_of, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    monkeypatch.setattr("reportlab.rl_config.useA85", 0)
    assert "unpacks to over" in cause_of("a.pdf", pdf(["Some words."] * 50))
