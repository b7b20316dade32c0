"""`identify`, with a field and without."""

import pytest

from authclust import AuthclustError, Document, LinkOptions
from authclust.analysis.attribution.records import StoredId
from authclust.analysis.explaining.wording import ratio
from authclust.core.errors import UsageError
from authclust.graph.connection import connect
from authclust.graph.head import read_head
from authclust.state.cache import folder as cache_folder
from tests.corpora import documents, graph, write_files, written

ALL_BUT_ONE = ["unknown", "a1", "a2", "a3", "a4", "a5"]
BY = {"by": "author", "without": ["unknown"]}


def letter(author, words=300, **fields):
    return Document(f"by-{author}", written(author, 99, words), **{"language": "en"} | fields)


def test_the_table_adds_up_and_may_name_nobody(suspects):
    found = suspects.identify(letter(3), letter(30), top=2, **BY)
    assert [text.named for text in found.texts] == ["a3", None]
    for text in found.texts:
        best, second = text.candidates
        assert best.probability + second.probability + text.others + text.none == pytest.approx(1)
        assert (best.prior, best.documents) == (0.5 / 6, 8)
        odds = best.likelihood_ratio * best.prior / (1 - best.prior)
        assert odds / (1 + odds) == pytest.approx(best.probability)
    assert found.texts[1].none > 0.5


def test_the_closest_is_given_whether_or_not_anybody_is_named(suspects):
    known, stranger = suspects.identify(letter(3), letter(30), **BY).texts
    assert (known.closest.name, stranger.closest.name) == ("a3", stranger.candidates[0].name)
    closed = suspects.identify(letter(3), letter(30), closed=True, **BY).texts
    for text, assumed in zip((known, stranger), closed, strict=True):
        assert text.closest.probability == pytest.approx(assumed.candidates[0].probability)
        assert text.closest == assumed.closest and text.trials > 24
    assert suspects.identify(letter(3)).texts[0].closest is None


def test_a_case_too_small_to_calibrate_on_says_so(suspects):
    [text] = suspects.identify(letter(0), by="author", without=ALL_BUT_ONE).texts
    assert text.trials == 0 and any("calibrate" in caution for caution in text.cautions)


def test_without_a_field_documents_and_clusters_are_ranked(suspects):
    known, stranger = suspects.identify(letter(3), letter(30), top=5).texts
    assert {candidate.name[:2] for candidate in known.candidates} == {"a3"}
    assert known.named == known.clusters[0].name == suspects.show(known.candidates[0].name).cluster
    assert stranger.named is None
    everyone = suspects.identify(letter(40), top=100).texts[0].candidates
    assert "background" not in [candidate.name for candidate in everyone]


def test_nothing_is_stored(suspects, tmp_path):
    def state():
        head = read_head(connect(), suspects.name)
        files = [path for path in cache_folder(head.uid).rglob("*") if path.is_file()]
        return head, graph(suspects.name), {path: path.read_bytes() for path in files}

    before, folder = state(), write_files(tmp_path, [letter(3)])
    suspects.identify(folder, "a0-0", language="en")
    suspects.identify(folder, "a0-0", language="en", **BY)
    suspects.validate(**BY)
    assert before[2] and state() == before


def test_a_stored_text_is_hidden_from_its_own_group(suspects):
    [text] = suspects.identify("a2-0", **BY).texts
    assert (text.stored, text.named, text.candidates[0].documents) == (True, "a2", 7)
    assert text.shared == ()


def test_a_label_that_names_nobody_can_be_left_out(suspects):
    [left_out] = suspects.identify("unsigned-0", **BY).texts
    assert left_out.named == "a1"
    [left_in] = suspects.identify("unsigned-0", by="author").texts
    assert {candidate.name for candidate in left_in.candidates[:2]} == {"a1", "unknown"}
    assert any("--without" in caution for caution in left_in.cautions)
    both = suspects.identify("unsigned-0", "unsigned-1", by="author").texts
    assert [text.named for text in both] == ["a1", "a1"]


@pytest.mark.parametrize("options", [{}, BY], ids=["documents", "authors"])
def test_cautions(suspects, options):
    copy = Document("copy", suspects.show("a4-0").text, language="en")
    questioned = [copy, letter(1, words=12), letter(2, genre="letter"), letter(3, language="de")]
    copied, short, genre, foreign = suspects.identify(*questioned, **options).texts
    assert copied.shared[0].copy and "a copy" in copied.cautions[0]
    assert short.named is None and "too few" in short.cautions[0]
    assert genre.candidates[0].other_genre and "less reliable" in genre.cautions[0]
    assert (foreign.named, foreign.candidates, foreign.none) == (None, (), None)
    assert "nothing was compared" in foreign.cautions[0]
    assert suspects.identify(letter(2, genre="Blog"), **options).texts[0].cautions == ()


def test_a_corpus_without_style_is_compared_all_the_same(corpus):
    corpus.add(documents(32), linking=LinkOptions(methods=["spatium"]))
    [text] = corpus.identify(letter(3)).texts
    assert corpus.show(text.candidates[0].name).metadata == {"author": "a3"}


def test_bad_questions(suspects):
    for questioned, options, error, said in (
        ([], {}, UsageError, "one or more"),
        (["absent"], {}, AuthclustError, "neither a file nor a document"),
        (["a0-0"], {"by": "writer"}, AuthclustError, "no field 'writer'"),
        (["a0-0"], {"without": ["unknown"]}, UsageError, "needs --by"),
        (["a0-0"], {"by": "author", "without": ["unkown"]}, UsageError, "spelling"),
        (["a0-0"], {"top": 0}, UsageError, "1 or more"),
    ):
        with pytest.raises(error, match=said):
            suspects.identify(*questioned, **options)
    assert "reference text" in suspects.identify("background").refused[0].cause


def test_the_command(suspects, run, tmp_path):
    write_files(tmp_path, [letter(3), Document("[bold]=1+1\x1b", written(30, 0, 300))])
    (tmp_path / "empty.txt").touch()
    arguments = ("identify", tmp_path, "--corpus", suspects.name, "--language", "en")
    by = ("--by", "author", "--without", "unknown")
    ran = run(*arguments, *by)
    assert ran.status == 3 and "empty.txt" in ran.err
    rows = {line.split()[0]: line.split()[1:] for line in ran.out.splitlines() if line}
    assert " ".join(rows["Text"]).startswith("Named Closest a0 a1 a2 a3 a4 a5 None of these")
    assert rows["by-3.txt"][:2] == ["a3", "a3"] and float(rows["by-3.txt"][6]) > 0.8
    assert "(nobody)" in ran.out and "[bold]=1+1" in ran.out and "\x1b" not in ran.out
    assert "Best candidates" in run(*arguments, *by, "--top", 2).out
    assert [text["named"] for text in run(*arguments, *by, "--json").json["texts"]] == [None, "a3"]
    out = run(*arguments).out
    assert "by-3.txt: fits with a3-" in out and "none fits" in out


def test_each_labelled_text_is_hidden_in_turn(corpus):
    corpus.add(documents(9, authors=3, words=200), linking=LinkOptions(methods=["spatium"]))
    found = corpus.identify([document.id for document in corpus.documents()], by="author").texts
    for number, text in enumerate(found):
        sizes = {candidate.name: candidate.documents for candidate in text.candidates}
        assert text.label == f"a{number % 3}" and sizes == {
            "a0": 3,
            "a1": 3,
            "a2": 3,
            text.label: 2,
        }
    assert corpus.identify("d0004", by="author").texts == found[4:5]


def test_overlapping_windows_score_as_they_do_alone(suspects):
    words = written(3, 99, 600).split()
    windows = [
        Document(f"w{at}", " ".join(words[at : at + 300]), language="en") for at in (0, 75, 150)
    ]
    batch = suspects.identify(windows, **BY).texts
    [alone] = suspects.identify(windows[1], **BY).texts
    assert [text.candidates[0].name for text in batch] == ["a3"] * 3
    assert [c.probability for c in batch[1].candidates] == pytest.approx(
        [c.probability for c in alone.candidates], abs=1e-5
    )


def test_the_users_assumptions(suspects):
    def asked(**assumed):
        return suspects.identify(letter(3), letter(30), **BY, **assumed)

    usual, closed, doubting = asked(), asked(closed=True), asked(prior_none=0.9, threshold=0.9999)
    assert (usual.prior_of_none, closed.prior_of_none, doubting.prior_of_none) == (0.5, 0, 0.9)
    for text in closed.texts:
        assert text.none == 0 and text.candidates[0].prior == pytest.approx(1 / 6)
        assert sum(candidate.probability for candidate in text.candidates) == pytest.approx(1)
    assert doubting.texts[1].none > usual.texts[1].none
    assert (usual.texts[0].named, doubting.texts[0].named) == ("a3", None)
    assert usual.texts[1].advice and not usual.texts[0].advice


def test_a_closed_set_does_not_rule_out_whom_it_could_not_compare(corpus):
    dutch = Document("nl", written(9, 0), language="nl", metadata={"author": "abroad"})
    corpus.add([*documents(9, authors=3), dutch], linking=LinkOptions(methods=["spatium"]))
    found = corpus.identify(letter(9), by="author", closed=True)
    assert found.texts[0].none > 0.1 and any("abroad" in warning for warning in found.warnings)


@pytest.mark.parametrize("author", range(6))
def test_several_texts_as_one_writers(suspects, author):
    notes = [Document(f"n{n}", written(author, 50 + n, 15), language="en") for n in range(12)]
    [whole] = suspects.identify(notes, together=True, **BY).texts
    assert (whole.named, whole.words, len(whole.parts)) == (f"a{author}", 180, 12)
    assert not any(text.named for text in suspects.identify(notes, **BY).texts)
    again = Document("again", notes[0].text, language="en")
    [repeated] = suspects.identify(again, notes[::-1], together=True, **BY).texts
    assert repeated.candidates == whole.candidates
    [stored] = suspects.identify("a2-0", "a2-1", together=True, **BY).texts
    assert (stored.named, stored.candidates[0].documents) == ("a2", 6)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"closed": True}, "give --by"),
        ({"closed": True, "prior_none": 0.2, **BY}, "only one"),
        ({"prior_none": 1, **BY}, "under 1"),
        ({"threshold": float("nan"), **BY}, "over 0"),
        (
            {
                "by": "author",
                "closed": True,
                "without": ["unknown", *["a1", "a2", "a3", "a4", "a5"]],
            },
            "two",
        ),
    ],
)
def test_bad_assumptions(suspects, options, said):
    with pytest.raises(UsageError, match=said):
        suspects.identify(letter(3), **options)


def test_a_stored_id_is_never_tried_as_a_path(suspects, tmp_path):
    [file] = write_files(tmp_path, [letter(3)]).iterdir()
    with pytest.raises(AuthclustError, match="neither a file nor a document"):
        suspects.identify(StoredId(file), **BY)


def test_the_command_shows_the_ratio_where_nobody_is_named(suspects, run, tmp_path):
    write_files(tmp_path, [letter(30)])
    arguments = ("identify", tmp_path, "--corpus", suspects.name, "--language", "en", "--by")
    arguments += ("author", "--without", "unknown", "--prior-none", 0.7, "--threshold", 0.95)
    best, out = run(*arguments, "--json").json["texts"][0]["candidates"][0], run(*arguments).out
    [row] = [line for line in out.splitlines() if best["support"] in line.lower()]
    assert ratio(best["likelihood_ratio"]) in row.split() and "(nobody)" in out
    assert "chance of 0.7" in out and "over 0.95" in out and "ENFSI" in out


def test_the_report_says_when_what_it_names_is_a_cluster(suspects, tmp_path):
    for options, said in (({}, True), (BY, False)):
        suspects.report(tmp_path / "case.html", identify=letter(3), **options)
        page = (tmp_path / "case.html").read_text("utf-8")
        assert (" is named" in page, "Named: the cluster of" in page) == (not said, said)
