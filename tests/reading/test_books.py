import pytest

from tests.reading.savers import zipped

HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>Rain</title><author>Lee, Ann</author></titleStmt>"
    "</fileDesc></teiHeader>"
)
TEI = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<text>
<front><p>By the editor</p></front><body><div><head>One</head>
<p>It <choice> <sic>raind</sic> <corr>rained</corr> </choice> all<note>See p. 4</note> after-
<lb break="no"/>noon on the <del>old </del><title>Gazette</title>.</p>
<lg><l>A line</l><l>and another</l></lg></div></body></text></TEI>"""


@pytest.mark.parametrize("name", ["a.xml", "a.txt"])
def test_tei_gives_what_the_author_wrote(document_of, name):
    document = document_of(name, TEI)
    assert document.text == "One\n\nIt raind all afternoon on the Gazette.\n\nA line\nand another"
    assert document.metadata == {"title": "Rain", "author": "Lee, Ann"}
    assert {part.text for part in document.omitted} == {
        "By the editor",
        "rained",
        "See p. 4",
        "old",
    }


def test_a_tei_corpus_gives_a_document_for_each_text(documents_of):
    documents = documents_of("a.xml", f"<teiCorpus>{HEADER}{TEI}{TEI}</teiCorpus>")
    assert [each.id for each in documents] == ["a.xml/1", "a.xml/2"]


def test_xml_reads_no_other_file_and_other_xml_is_refused(cause_of, tmp_path):
    (tmp_path / "secret").write_text("Secret")
    doctype = f'<!DOCTYPE TEI [<!ENTITY s SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert "damaged" in cause_of("a.xml", doctype + TEI.replace("One", "&s;"))
    assert "only if it is TEI" in cause_of("a.xml", "<rows><row>Words</row></rows>")


def test_epub_gives_its_chapters_in_reading_order(document_of):
    names = ["nav", "z one", "a"]
    items = "".join(
        f'<item id="i{n}" href="{name.replace(" ", "%20")}.xhtml" properties="{name}"/>'
        for n, name in enumerate(names)
    )
    spine = "".join(f'<itemref idref="i{n}"/>' for n in range(3))
    book = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="in/b.opf"/></container>',
        "in/b.opf": '<package xmlns:dc="dc"><dc:title>Rain</dc:title><dc:creator>Ann</dc:creator>'
        f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
        "in/nav.xhtml": "<html><body><p>Contents</p></body></html>",
        "in/z one.xhtml": "<html><head><title/></head><body><p>First, café.</p></body></html>",
        "in/a.xhtml": '<p>Second.</p><section epub:type="colophon">Set in Times</section>',
    }
    document = document_of("a.epub", zipped(book))
    assert document.text == "First, café.\n\nSecond."
    assert document.metadata == {"title": "Rain", "author": "Ann"}
    assert [part.text for part in document.omitted] == ["Contents", "Set in Times"]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK\nRAIN***\n\nProduced by Bob\n",
            "*** END OF THIS",
        ),
        ("*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*", "End of the"),
    ],
)
def test_a_gutenberg_text_loses_its_header_and_licence(document_of, start, end):
    text = f"Author: Ann\n\n{start}\n\nIt rained.\n\n{end} Project Gutenberg EBook\n\nTerms."
    document = document_of("a.txt", text)
    assert (document.text, document.metadata) == ("It rained.", {"file_author": "Ann"})
    assert document_of("a.txt", text, verbatim=True).text == text
