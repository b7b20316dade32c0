"""The statement that opens a report on questioned texts."""

import hashlib

import pypdfium2
import pytest

from authclust import Document, LinkOptions
from tests.corpora import written
from tests.outputs.report.test_case import section
from tests.server.browser.driving import in_chromium, new_page

NAMES = [f"Candidate {n:02} of the Committee on Ways and Means" for n in range(14)]
OPINION = "<b>In my opinion</b> " + "the habits agree more than I would expect. " * 22


def letter(author):
    return Document(
        f"correspondence/received/2024/letter-{author}", written(author, 99, 150), language="en"
    )


@pytest.fixture(scope="module")
def case(module_corpus):
    texts = [
        Document(f"{a}-{n}", written(a, n, 150), language="en", metadata={"author": name})
        for a, name in enumerate(NAMES)
        for n in range(4)
    ]
    module_corpus.add(texts, linking=LinkOptions(methods=["style"]))
    return module_corpus


def test_it_has_all_that_is_signed_for_and_a_row_for_every_suspect(case, tmp_path):
    file, asked = tmp_path / "case.html", {"by": "author", "without": NAMES[5:]}
    case.report(file, identify=letter(3), top=1, examiner="<i>Examiner", opinion=OPINION, **asked)
    said, [answer] = section(file, "statement"), case.identify(letter(3), **asked).texts
    assert said.index("Is it any of them?") < said.index("If it is one of these, which?")
    assert f"{NAMES[3]} is the closest" in said and f"on {answer.trials} trials" in said
    assert all(said.count(name[:19]) >= 2 for name in NAMES[:5])
    hashes = "".join(sorted(f"{case.show(f'3-{n}').sha256}\n" for n in range(4)))
    for hashed in (letter(3).text, hashes):
        assert hashlib.sha256(hashed.encode()).hexdigest() in said
    assert "With their writer absent, somebody was named in" in said
    assert OPINION.strip() in said and "Examiner: <i>ExaminerDate:Signature:" in said


@in_chromium
@pytest.mark.parametrize("count", [1, 14])
def test_the_fullest_statement_prints_on_two_pages(case, tmp_path, count):
    file, letters = tmp_path / "case.html", [letter(author) for author in range(count)]
    case.report(file, identify=letters, by="author", top=1, examiner="E" * 60, opinion=OPINION)
    with new_page() as page:
        page.goto(file.as_uri())
        for paper in ("A4", "Letter"):
            with pypdfium2.PdfDocument(page.pdf(format=paper)) as printed:
                pages = [printed[at].get_textpage().get_text_range() for at in range(3)]
            assert "Signature:" in pages[1] and "Appendix" in pages[2].splitlines()[:2]
    assert all(name in section(file, "propositions") for name in NAMES)
