"""The plots: what they show, that their labels can be read, and their files."""

import uuid
from itertools import combinations, groupby

import numpy as np
import pytest
from lxml import etree
from matplotlib.colors import to_hex

from authclust import AuthclustError, Corpus, Document, LinkOptions, TooLargeError, UsageError
from authclust.analysis import delta
from authclust.outputs.labels import shortened
from authclust.outputs.plots import scatter, selection, trees
from authclust.outputs.plots.figure import look
from tests.corpora import documents, written

AWKWARD = "$x_{$ <script>&\u202e猫"


@pytest.fixture(scope="module")
def twenty(server):
    corpus = Corpus(f"test-{uuid.uuid4().hex[:12]}")
    texts = documents(20, words=300)
    for number, text in enumerate(texts):
        text.metadata.update(year=1900 + number, desk=AWKWARD)
    corpus.add(texts, linking=LinkOptions(methods=["style"]))
    yield corpus
    corpus.drop()


def words_in(plot):
    return list(etree.fromstring(plot.svg()).itertext("{*}text", with_tail=False))


@pytest.mark.parametrize(("kind", "method"), [("dendrogram", None), ("consensus", "delta")])
def test_a_tree_keeps_each_author_together_in_one_colour(twenty, kind, method):
    figure = twenty.plot(kind, colour="author", method=method).figure()
    labels = [text for text in figure.axes[0].texts if text.get_text().startswith("d00")]
    looks = [(label.get_text().split()[1], label.get_color()) for label in labels]
    assert len(labels) == 20 and len(list(groupby(looks))) == len(dict(looks)) == 4
    assert len(set(dict(looks).values())) == 4


def test_any_field_colours_and_its_values_stay_text(twenty):
    assert "1900 to 1903" in "".join(words_in(twenty.plot("map", colour="year")))
    letter = Document("letter", written(1, 99, 300), language="en")
    shown = [w.strip() for w in words_in(twenty.plot("map", colour="desk", questioned=letter))]
    assert {"letter", "questioned", AWKWARD.replace("\u202e", r"\u202e")} <= {*shown}


def test_a_field_with_too_many_values_for_the_key_has_one_for_the_commonest(twenty, monkeypatch):
    monkeypatch.setattr(selection, "_MOST_IN_LEGEND", 2)
    figure = twenty.plot("map", colour="author").figure()
    [key] = figure.legends
    assert [text.get_text().strip() for text in key.texts] == ["a0", "a1", "2 others"]
    drawn = {to_hex(points.get_facecolor()[0]) for points in figure.axes[0].collections}
    assert drawn == {line.get_color() for line in key.get_lines()}


def test_a_rolling_plot_shows_where_a_text_changes_hands(twenty):
    joint = Document("joint", f"{written(1, 99, 600)} {written(2, 99, 600)}", language="en")
    plot = twenty.plot("rolling", questioned=joint, by="author", window=200, step=100)
    lines = plot.figure().axes[0].lines[1:]
    leaders = np.argmax([line.get_ydata() for line in lines], axis=0)
    places = lines[0].get_xdata()
    assert places.tolist() == list(range(100, 1101, 100))
    assert ({*leaders[places < 600]}, {*leaders[places > 600]}) == ({1}, {2})


def test_a_tippett_plot_crosses_one_at_the_rates_of_misleading_evidence(twenty):
    against, _, for_another, _ = twenty.validate(by="author").ratios.misleading
    _, same, different = twenty.plot("tippett", by="author").figure().axes[0].lines
    steps = same.get_xdata()
    assert same.get_ydata()[steps < 1][-1] == pytest.approx(against.rate)
    assert different.get_ydata()[steps == 1] == pytest.approx([for_another.rate])


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<svg"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_the_suffix_chooses_the_format(twenty, run, tmp_path, suffix, start):
    file = tmp_path / f"tree.{suffix}"
    assert run("plot", "dendrogram", "-o", file, "--corpus", twenty.name).status == 0
    assert file.read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("kind", "options", "error", "said"),
    [
        ("pie", {}, UsageError, "choose from"),
        ("map", {"file": "map.jpg"}, UsageError, "end it in"),
        ("map", {"window": 100}, UsageError, "no use for window"),
        ("map", {"colour": "nothing"}, AuthclustError, "no field"),
        ("map", {"ids": ["d0000", "d0001"]}, AuthclustError, "needs 3 texts"),
        ("tippett", {}, UsageError, "needs --by"),
        ("rolling", {"by": "author"}, UsageError, "needs a text"),
        ("rolling", {"by": "author", "questioned": "d0000", "window": 300}, AuthclustError, "few"),
    ],
)
def test_bad_requests(twenty, kind, options, error, said):
    with pytest.raises(error, match=said):
        twenty.plot(kind, **options)


def test_too_many_texts_are_refused_unless_sampled(twenty, monkeypatch):
    monkeypatch.setattr(selection, "MOST", 10)
    with pytest.raises(TooLargeError, match="--sample"):
        twenty.plot("map")
    assert "of 10 texts" in twenty.plot("map", sample=10).title


@pytest.mark.parametrize("count", [20, 500])
@pytest.mark.parametrize("draw", [trees.dendrogram, scatter.text_map])
def test_labels_are_inside_the_picture_and_clear_of_each_other(draw, count):
    scores = np.random.default_rng(0).normal(size=(count, 30))
    labels = [f"complaint-letter-{n:03}.txt" for n in range(count)]
    looks = [look(f"author {n % 8}", n % 8) for n in range(count)]
    chosen = selection.Selection(
        labels, looks, looks[:8], "a", delta.distances(scores), scores, "", []
    )
    figure = draw(chosen).figure()
    figure.draw_without_rendering()
    texts = figure.axes[0].texts
    boxes = [text.get_window_extent() for text in (*texts, *figure.texts)]
    assert len(texts) == count if draw is trees.dendrogram else len(texts) >= 12
    assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes)
    if any(text.get_rotation() for text in texts):
        starts = np.array([text.get_transform().transform(text.get_position()) for text in texts])
        gaps = np.hypot(*np.diff(starts, axis=0).T) * 72 / figure.dpi
        assert gaps.min() >= texts[0].get_fontsize() >= 8
    else:
        assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in combinations(boxes, 2))


def test_short_labels_differ_wherever_the_ids_do():
    inbox = [f"2024-03-inbox/complaint-letter-{n:03}.txt" for n in (26, 27)]
    assert shortened(inbox, 20) == ["…026.txt", "…027.txt"]
    assert len({*shortened(["b", *(f"{'a' * 30}{n}{'z' * 30}" for n in range(3))], 20)}) == 4
