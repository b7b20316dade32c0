import json
import random

import numpy as np
import pytest
from pydantic import TypeAdapter

from authclust.core.errors import AuthclustError, UsageError
from authclust.datasets.measures import bcubed
from authclust.linking.beta import BetaCompact, BetaSettings
from authclust.linking.beta.settings import choice_for
from authclust.linking.thinning import components
from authclust.tuning.beta import grid, plot_curves, save_settings, tune
from authclust.tuning.beta.validation import Trial, held_out
from tests.datasets.datasets import write_dataset
from tests.linking.made_up import corpus, text_of


def rows(seed):
    """Four authors with a vocabulary each, and many words in common."""
    chance = random.Random(seed)
    common = [f"common{number}" for number in range(30)]
    return [
        (author, " ".join(chance.choices(common + [author * k for k in range(2, 12)], k=50)))
        for author in "abcd" * 3
    ]


@pytest.fixture(scope="module")
def tuning(tmp_path_factory):
    kinds = [("en", "articles"), ("en", "articles"), ("nl", "Reviews")]
    problems = [(*kind, rows(seed)) for seed, kind in enumerate(kinds)]
    return tune(write_dataset(tmp_path_factory.mktemp("set"), problems))


def test_each_cell_of_the_grid_is_what_the_method_gives():
    chance, texts = random.Random(0), corpus(0, copies=5)
    authors = [chance.randrange(5) for _ in texts]
    scores = grid.score_grid(texts, authors)
    assert scores.shape == (4 * 5 * 3, 91)
    for row in range(len(scores)):
        column = chance.randrange(91)
        settings = BetaSettings(choices={"en": grid.choice_at(row, column)})
        found = components(BetaCompact(settings).link(texts, neighbours=1).pairs, len(texts))
        expected = bcubed(dict(enumerate(authors)), dict(enumerate(found))).f
        assert scores[row, column] == pytest.approx(expected)


def test_a_problem_is_never_scored_by_a_winner_chosen_on_its_own_texts():
    def trial(words, scores):
        return Trial([text_of(word) for word in words], [], np.array(scores))

    own = trial("ab", [[0.9, 0.2], [np.nan, np.nan]])
    sharing = trial("bc", [[1.0, 0.0], [0.0, 0.0]])
    apart = trial("de", [[0.4, 0.5], [0.9, 0.9]])
    assert held_out(own, [own, sharing, apart]) == 0.2
    assert held_out(own, [own, sharing]) is None


def test_winners_top_their_curves(tuning):
    english, dutch = tuning.winners
    assert {curve.features for curve in english.curves} == {"characters", "words", "lemmas"}
    assert {curve.features for curve in dutch.curves} == {"characters", "words"}
    assert (dutch.genre, dutch.paper.features, dutch.paper.beta) == ("reviews", "words", 0.27)
    for winner in tuning.winners:
        best = max(max(curve.f) for curve in winner.curves)
        assert winner.figures.in_sample == pytest.approx(best)
        assert best > winner.figures.singletons == pytest.approx(0.5)
    assert english.figures.cross_validated <= english.figures.in_sample
    assert dutch.figures.cross_validated is not None
    assert any("tags were skipped" in note for note in tuning.notes)
    assert any(note.startswith("nl/reviews: for 1 of 1") for note in tuning.notes)


def test_the_saved_file_gives_the_winners(tuning, tmp_path):
    save_settings(tuning, tmp_path / "new" / "beta.json")
    saved = json.loads((tmp_path / "new" / "beta.json").read_text())
    settings = TypeAdapter(BetaSettings).validate_python(saved["beta-compact"])
    for winner in tuning.winners:
        assert choice_for(settings, winner.language, winner.genre) == winner.choice
        assert choice_for(settings, winner.language, None) == winner.choice
    with pytest.raises(AuthclustError, match="could not be written"):
        save_settings(tuning, tmp_path / "new")


def test_the_plot_has_a_panel_a_group(tuning, tmp_path):
    plot_curves(tuning, tmp_path / "curves.svg")
    picture = (tmp_path / "curves.svg").read_text()
    assert "en/articles" in picture
    assert "nl/reviews" in picture
    with pytest.raises(UsageError, match=r"\.png"):
        plot_curves(tuning, tmp_path / "curves.txt")


def test_a_users_table(tmp_path):
    table = tmp_path / "texts.jsonl"
    lines = [json.dumps({"author": author, "text": text}) for author, text in rows(0)]
    table.write_text("\n".join(lines))
    tuning = tune(table, language="en")
    assert list(tuning.choices) == ["en"]
    assert tuning.overall.group_held_out is None
    table.write_text(lines[0])
    with pytest.raises(AuthclustError, match="at least 2 authors"):
        tune(table)
