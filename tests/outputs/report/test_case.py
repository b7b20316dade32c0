"""A report about questioned texts."""

import hashlib
import shlex
import uuid

import pytest
from lxml import html as parser

from authclust import ConflictError, Corpus, Document, LinkOptions
from authclust.analysis.explaining import wording
from tests.corpora import documents, write_files, written
from tests.server.browser.driving import in_chromium, new_page

ASSUMED = {"by": "author", "language": "en", "prior_none": 0.3}


@pytest.fixture(scope="module")
def case(server, tmp_path_factory):
    """A corpus, the folder of its two questioned letters, and the file of their report."""
    corpus, folder = (
        Corpus(f"test-{uuid.uuid4().hex[:12]}"),
        tmp_path_factory.mktemp("client-smith"),
    )
    corpus.add(documents(20, words=200), linking=LinkOptions(methods=["style"]))
    corpus.add([Document("usual", written(40, 0), language="en")], reference=True)
    letters = [Document("long", written(1, 99, 1200)), Document("stranger", written(30, 0, 200))]
    write_files(folder / "letters", letters)
    corpus.report(folder / "case.html", identify=folder / "letters", **ASSUMED)
    yield corpus, folder / "letters", folder / "case.html"
    corpus.drop()


def section(file, id_):
    return " ".join(parser.parse(file).getroot().get_element_by_id(id_).text_content().split())


def test_it_opens_with_a_statement_the_propositions_the_result_and_a_matched_validation(case):
    corpus, letters, file = case
    order = parser.parse(file).xpath("//section/@id")
    assert [id_ for id_ in order if id_ != "warnings"][:5] == [
        "statement",
        "propositions",
        "questioned",
        "validation",
        "case",
    ]
    assert "chance of 0.3" in section(file, "propositions")
    for text in corpus.identify(letters, **ASSUMED).texts:
        best = text.candidates[0]
        row = f"{best.name} {wording.ratio(best.likelihood_ratio)}{best.support}"
        assert row in section(file, "questioned")
    validated = section(file, "validation")
    assert "Cllr" in validated and "Tippett plot" in validated and "cut or joined" in validated
    assert "long.txt and a1" in section(file, "case") and "Rolling" in section(file, "case")
    assert section(file, "plots").count("stranger.txt") == 3


def test_every_input_has_its_hash_and_no_folder_is_named(case):
    corpus, letters, file = case
    hashes = [hashlib.sha256(letter.read_bytes()).hexdigest() for letter in letters.iterdir()]
    hashes += [document.sha256 for document in corpus.documents()]
    listed = section(file, "provenance")
    assert len(hashes) == 23 and all(one in listed for one in hashes)
    assert "usual" in listed.partition("The reference texts")[2]
    assert "client-smith" not in file.read_text("utf-8")


def test_its_commands_give_it_again(case, run, monkeypatch):
    _, letters, file = case
    monkeypatch.chdir(letters.parent)
    commands = [shlex.split(line)[1:] for line in parser.parse(file).xpath("//pre/text()")]
    assert [(words[0], run(*words).status) for words in commands] == [
        ("identify", 0),
        ("validate", 0),
        ("report", 0),
    ]
    for id_ in ("questioned", "validation", "case", "plots"):
        assert section("report.html", id_) == section(file, id_)


def test_it_does_not_overwrite_a_letter(case):
    corpus, letters, _ = case
    with pytest.raises(ConflictError, match="not an authclust report"):
        corpus.report(letters / "long.txt")


@in_chromium
def test_it_fits_a_phone_and_its_links_lead_somewhere(case):
    with new_page() as page:
        page.set_viewport_size({"width": 400, "height": 800})
        page.goto(case[2].as_uri())
        edges = page.locator("td, th, svg, p").evaluate_all(
            "all => all.map(one => one.getBoundingClientRect().right)"
        )
        assert max(edges) <= 400
        targets = page.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
        assert "#case-1" in targets and all(page.locator(one).count() == 1 for one in targets)
