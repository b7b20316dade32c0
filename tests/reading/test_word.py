import io
import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from authclust.reading import limits
from tests.reading.savers import saved, zipped


def test_a_document_reads_with_its_changes_accepted(document_of):
    package = docx.Document()
    package.sections[0].footer.paragraphs[0].text = "Draft"
    paragraph = package.add_paragraph("It was ")
    paragraph.paragraph_format.tab_stops.add_tab_stop(100)
    for change, run in (("del", "<w:delText>warm</w:delText>"), ("ins", "<w:t>cold</w:t>")):
        paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}><w:r>{run}</w:r></w:{change}>"))
    paragraph.add_run("secret").font.hidden = True
    package.add_comment(paragraph.add_run("."), "Was it?")
    package.add_table(1, 1).cell(0, 0).text = "In a cell."
    document = document_of("a.docx", saved(package))
    assert document.text == "It was cold.\n\nIn a cell."
    assert {(part.reason, part.text) for part in document.omitted} == {
        ("deleted text", "warm"),
        ("hidden text", "secret"),
        ("page footer", "Draft"),
        ("comment", "Was it?"),
    }


def test_a_protected_file_is_refused(cause_of):
    assert "encrypted" in cause_of("a.docx", b"\xd0\xcf\x11\xe0" + bytes(100))


def test_a_file_that_unpacks_too_large_is_refused(cause_of, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 1001)
    for name in ("a.docx", "a.xlsx"):
        assert "unpacks to 1,001 bytes" in cause_of(name, stream.getvalue())


@pytest.mark.parametrize("name", ["letter.doc", "letter.docx", "letter.rtf", "letter.odt"])
def test_one_letter_reads_alike_in_each_office_format(document_of, name):
    """LibreOffice saved the samples from one model-written letter."""
    document = document_of("no-suffix", (Path(__file__).parent / "samples" / name).read_bytes())
    # Only the formats whose styles can be read say which paragraph is a quotation.
    quotation = "Hinges shall be oiled. " if name.endswith((".doc", ".rtf")) else ""
    assert " ".join(document.text.split()) == (
        "It was cold at the café, and I didn’t stay. See the map or the list first. Καλημέρα 😀 "
        f"{quotation}In a cell. The end. It has closed since."
    )
    omitted = {(part.reason, part.text) for part in document.omitted}
    assert omitted >= {("page header", "Not for circulation"), ("comment", "Was it?")}
    assert omitted >= {("deleted text", "warm and"), ("hidden text", "secret")}


def word(body, **parts):
    spaces = 'xmlns:w="w" xmlns:w16se="se" xmlns:mc="mc" xmlns:r="r"'
    links = "".join(f'<Relationship Id="c" Type="x/aFChunk" Target="/word/{n}"/>' for n in parts)
    return zipped(
        {
            "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{name}": content for name, content in parts.items()},
        }
    )


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def field(mark):
    return f'<w:r><w:fldChar w:fldCharType="{mark}"/></w:r>'


BIBLIOGRAPHY = f"{field('begin')}<w:r><w:instrText> ADDIN ZOTERO_BIBL </w:instrText></w:r>"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (
            '<w:r><mc:AlternateContent><mc:Choice><w16se:symEx w16se:char="1F600"/></mc:Choice>'
            "<mc:Fallback><w:t>😀</w:t></mc:Fallback></mc:AlternateContent></w:r>",
            "a😀z",
        ),
        (run("b", '<w:vanish w:val="off"/>'), "abz"),
        (
            f"<w:ruby><w:rt>{run('かん')}</w:rt><w:rubyBase>{run('漢')}</w:rubyBase></w:ruby>",
            "a漢z",
        ),
        (f"{BIBLIOGRAPHY}{run('Lee 2020')}{field('end')}", "az"),
        (f"{BIBLIOGRAPHY}{run('b')}", "abz"),
    ],
    ids=["emoji", "not hidden", "ruby", "bibliography", "field never closed"],
)
def test_runs(document_of, content, text):
    assert document_of("a.docx", word(f"<w:p>{run('a')}{content}{run('z')}</w:p>")).text == text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.mht", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Merged in.</p>"),
        ("c.rtf", r"{\rtf1 Merged in.}"),
        ("c.docx", word(f"<w:p>{run('Merged in.')}</w:p>")),
    ],
    ids=["mht", "rtf", "docx"],
)
def test_an_embedded_file_is_part_of_the_text(document_of, name, content):
    assert (
        document_of("a.docx", word('<w:altChunk r:id="c"/>', **{name: content})).text
        == "Merged in."
    )


def test_rtf_that_a_script_wrote_in_utf_8(document_of):
    assert document_of("a.rtf", r"{\rtf1\ansi Très bien, merci.}").text == "Très bien, merci."


def test_another_persons_insertions_get_a_warning(reading_of):
    reading = reading_of("a.docx", word(f'<w:p><w:ins w:author="Bob">{run("His")}</w:ins></w:p>'))
    assert "insertions by Bob" in reading.warnings[0]
