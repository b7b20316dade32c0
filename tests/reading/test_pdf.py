import io

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from authclust.reading import limits
from authclust.reading.prose import layout as pdf_reader
from authclust.reading.prose import ocr
from authclust.reading.prose.printed import Line, running_text
from tests.reading.savers import as_pdf, saved, zipped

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


LINES = [
    "we talked for an hour about",
    "the roof and another about the",
    "money and at the end we",
    "were no wiser than when we",
    "sat down so the builder will",
    "be asked again since his first",
    "price was plainly a guess although",
    "the treasurer thought otherwise and said",
    "so at some length before supper",
]


def drawn(draw, **options):
    stream = io.BytesIO()
    canvas = Canvas(stream, **options)
    canvas.setFont("Helvetica", 9)
    draw(canvas)
    canvas.save()
    return stream.getvalue()


def body(canvas, left=100):
    for row, line in enumerate(LINES):
        canvas.drawString(left, 500 - 12 * row, line)


def three_columns(canvas):
    for row in range(3):
        for column in range(3):
            canvas.drawString(30 + 185 * column, 500 - 12 * row, LINES[3 * column + row])


def numbered_afterwards(canvas):
    body(canvas)
    for row in range(0, 9, 2):
        canvas.drawRightString(90, 500 - 12 * row, str(row + 11))


def numbered_on_the_right(canvas):
    for row, line in enumerate(LINES):
        canvas.drawString(100, 500 - 12 * row, line)
        canvas.drawString(400, 500 - 12 * row, str(row + 1))


def stamped_up_the_margin(canvas):
    body(canvas)
    canvas.rotate(90)
    canvas.drawString(300, -30, "Downloaded on 5 March")


@pytest.mark.parametrize(
    "draw", [three_columns, numbered_afterwards, numbered_on_the_right, stamped_up_the_margin]
)
def test_a_layout_gives_the_words_in_reading_order(document_of, draw):
    assert document_of("a.pdf", drawn(draw)).text.split() == " ".join(LINES).split()


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_keeps_its_paragraphs(document_of, angle):
    def draw(canvas):
        canvas.translate(300, 300)
        canvas.rotate(angle)
        for row, line in enumerate(["One", "two", "three.", "", "Four", "five."]):
            canvas.drawString(-100, 100 - 12 * row, line)

    with pypdfium2.PdfDocument(drawn(draw)) as file:
        file[0].set_rotation(angle)
        assert document_of("a.pdf", saved(file)).text == "One\ntwo\nthree.\n\nFour\nfive."


def test_an_accent_that_was_typed_as_an_apostrophe_stays(document_of):
    assert document_of("a.pdf", pdf(["I don´t use `ls`."])).text == "I don´t use `ls`."


def test_half_a_surrogate_pair_spoils_only_the_title(document_of):
    data = pdf(["Some words."]).replace(b"/Title (untitled)", b"/Title <FEFFD83D>")
    assert document_of("a.pdf", data).text == "Some words."


@pytest.fixture(scope="module")
def picture():
    """A scan of `LINES`."""
    with pypdfium2.PdfDocument(drawn(body, pagesize=(330, 530))) as file:
        return file[0].render(scale=3, crop=(80, 380, 0, 0), grayscale=True).to_pil().copy()


def scanned(picture):
    def draw(canvas):
        canvas.drawImage(ImageReader(picture), 0, 20, 250, 150)
        canvas.setFont("Helvetica", 4)
        canvas.drawString(5, 5, "Case 1:24-cv-00001 Document 12-3 Filed 03/05/24 " * 2)

    return drawn(draw, pagesize=(250, 170))


@pytest.mark.skipif(not ocr.is_available(), reason="Tesseract is not installed")
@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_a_scan_is_read_by_ocr_and_marked(reading_of, picture, name):
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    reading = reading_of(name, scanned(picture) if name == "a.pdf" else stream.getvalue())
    (document,) = reading.documents
    assert document.text.split() == " ".join(LINES).split()
    assert document.metadata["ocr"] is True
    assert "read by OCR" in reading.warnings[0]


def test_without_tesseract_a_scan_is_refused_with_how_to_install_it(cause_of, picture, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install Tesseract" in cause_of("a.pdf", scanned(picture))
    assert "authclust[ocr]" in cause_of("a.png", b"\x89PNG")


@pytest.mark.skipif(not ocr.is_available(), reason="Tesseract is not installed")
@pytest.mark.parametrize(("name", "white"), [("a.png", 65535), ("a.tiff", 4095)])
def test_a_scan_in_16_bits_reads_as_in_8(document_of, picture, name, white):
    stream = io.BytesIO()
    deep = picture.convert("I").point(lambda grey: grey * (white / 255 * 0.9) + white / 10)
    deep.convert("I;16").save(stream, name[2:])
    assert document_of(name, stream.getvalue()).text.split() == " ".join(LINES).split()


def letter(number):
    def draw(canvas):
        canvas.drawString(100, 800, "Harbour Council, Water Lane")
        canvas.drawString(100, 760, "Dear Sir,")
        canvas.drawString(100, 720, f"This is letter {number}.")
        canvas.drawString(100, 40, "Registered in the county, no. 1234")

    return drawn(draw)


def test_a_letterhead_goes_once_several_files_show_it(documents_of):
    letters = {f"{number}.pdf": letter(number) for number in range(3)}
    documents = documents_of("a.zip", zipped(letters))
    assert [d.text.split() for d in documents] == [
        f"Dear Sir, This is letter {n}.".split() for n in range(3)
    ]
    assert documents[0].omitted[0].text == "Harbour Council, Water Lane"
    copies = documents_of("a.zip", zipped(dict.fromkeys(letters, letters["0.pdf"])))
    assert "Harbour" in copies[0].text
