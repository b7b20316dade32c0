import io
import zipfile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from authclust.reading import limits
from tests.reading.savers import saved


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
