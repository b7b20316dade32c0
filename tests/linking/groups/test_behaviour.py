"""Behaviour as evidence between accounts, and the calibration on the corpus."""

import random
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pytest
from scipy import special

from authclust.linking.activity import Activity
from authclust.linking.groups import GroupExplainer, compare_groups, extend_groups
from authclust.linking.groups.behaviour import KINDS
from authclust.linking.groups.calibrating import shift_likelihoods, shipped_weights
from authclust.linking.groups.profiles import Profiles
from authclust.linking.groups.traits import closings
from authclust.linking.method import Text
from tests.benchmarks import aliases
from tests.corpora import written
from tests.linking.groups.accounts import posts
from tests.linking.made_up import by_pair

COUNT = 40
NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)


def strangers(activity, count=COUNT):
    """Accounts by different authors. `activity` gives the fields of an account's nth post."""
    return [
        [replace(post, activity=Activity(**activity(at, n))) for n, post in enumerate(posts(at, 6))]
        for at in range(count)
    ]


def lines(groups, first=0, second=1):
    parts = GroupExplainer(groups, neighbours=None).shares(first, second).parts
    return {kind: parts[kind] for kind in KINDS if kind in parts}


def scores(linked, column=None):
    pairs = linked.pairs
    return by_pair(pairs, (pairs.details[column] if column else pairs.score).tolist())


def on_day(account, number, hour=12, zone=0):
    day = random.Random(f"{account}/{number}").randrange(700)
    return datetime(2022, 1, 1, hour, tzinfo=timezone(timedelta(hours=zone))) + timedelta(day)


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({"created_at": NOON, "user_created_at": date(2001, 1, 1)}, Activity(NOON)),
        ({"date": NOON.date(), "time": NOON}, Activity(NOON)),
        ({"date": NOON.date(), "time": "12:00:00+00:00"}, Activity(NOON)),
        ({"date": "2024-03-05T12:00:00Z"}, Activity(NOON)),
        ({"Timestamp": NOON.timestamp() * 1000}, Activity(NOON)),
        ({"date": "2024-03-05", "time": "99:99"}, Activity(NOON.date())),
        ({"exported_at": NOON, "date": "soon", "time": 3, "file": "a.txt"}, Activity()),
        ({"subreddit": "a", "thread_id": 7, "user_agent": "b"}, Activity(None, "a", "7", "b")),
    ],
)
def test_fields_are_found_by_their_usual_names(metadata, expected):
    assert Activity.of(metadata) == expected


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("hours of activity", lambda at, n, rare: {"time": on_day(at, n, 3 if rare else 15)}),
        ("time zone", lambda at, n, rare: {"time": on_day(at, n, zone=9 if rare else 1)}),
        ("channels", lambda at, n, rare: {"channel": f"{rare}{n % 2}"}),
        ("mail program", lambda at, n, rare: {"mailer": "Mutt/1.5" if rare else "Outlook 16"}),
        ("signature", lambda at, n, rare: {"signature": "Zed of Leeds" if rare else "My phone"}),
    ],
)
def test_an_agreement_weighs_by_how_rare_it_is(kind, fields):
    groups = strangers(lambda at, n: fields(at, n, at < 2))
    rare, usual, differing = (lines(groups, *pair)[kind] for pair in ((0, 1), (2, 3), (0, 2)))
    fifth = lines(strangers(lambda at, n: fields(at, n, at < 8)))[kind]
    assert rare > fifth > usual and rare > 0.15
    assert abs(usual) < 0.4 and differing < 0


def test_one_beginning_as_the_other_ends_counts():
    def fields(at, n):
        start = {0: 300, 1: 352}.get(at, random.Random(at).randrange(700))
        return {"time": NOON + timedelta(start + 10 * n)}

    groups = strangers(fields)
    others = [lines(groups, 0, other)["active span"] for other in (2, 3, 4)]
    assert lines(groups)["active span"] > max(0, *others)


def test_layout_that_style_collapses_counts():
    groups = strangers(lambda *_: {})
    for at, own in enumerate(groups):
        gap = "\n\t" if at < 2 else "\n\n"
        groups[at] = [Text(post.text.replace(" ", gap, 2)) for post in own]
    assert lines(groups)["layout"] > 1 > abs(lines(groups, 2, 3)["layout"])


def test_a_sign_off_recurs_and_is_not_the_end_of_a_wrapped_sentence():
    line = "I should like to know what anybody makes of this in the context"
    ends = (".\nZed", "?\n\nCheers, Zed", "\nof my patch?", "\nof my bug", ".\nThanks")
    assert closings([Text(line + end) for end in ends]) == ["Zed", "Cheers, Zed", "", "", ""]


def test_missing_evidence_counts_for_nothing_and_style_does_not_depend_on_it():
    groups = strangers(lambda at, n: {"time": on_day(at, n, zone=at % 5)} if at else {})
    assert lines(groups).keys() <= {"layout"} < lines(groups, 1, 2).keys() | {"layout"}
    whole = compare_groups(groups, neighbours=None)
    by_style = compare_groups(groups, neighbours=None, evidence="style")
    assert scores(whole, "style_score") == scores(by_style) != scores(whole)


@pytest.mark.parametrize(
    "fields",
    [
        lambda at, n: {"channel": f"export-{at // 2}.json"},
        lambda at, n: {"thread": f"file {at // 2}"},
        lambda at, n: {"time": date(2020 + at // 12, 1 + at % 12, 1 + 5 * n)},
        lambda at, n: {"time": NOON + timedelta(hours=7 * (at // 2))},
        lambda at, n: {"time": NOON + timedelta(at, hours=at // 2 % 11, minutes=n)},
    ],
)
def test_a_field_that_mirrors_the_gathering_links_nobody(fields):
    linked = compare_groups(strangers(fields), neighbours=None)
    assert scores(linked) == pytest.approx(scores(linked, "style_score"), abs=1e-6)


@pytest.mark.parametrize("count", [3, 8, COUNT])
def test_a_copied_signature_alone_makes_no_sure_link(count):
    groups = strangers(lambda at, n: {"signature": f"name{max(at, 1)} place{max(at, 1)}"}, count)
    linked = compare_groups(groups, neighbours=None)
    assert scores(linked, "style_score")[0, 1] < scores(linked)[0, 1] < 0.9


def test_accounts_too_small_to_judge_change_no_other_score():
    groups = strangers(lambda at, n: {"time": on_day(at, n)}, 12)
    crowd = [posts(author, 1, words=8) for author in range(100, 300)]
    before, after = (compare_groups(own, neighbours=None) for own in (groups, groups + crowd))
    assert scores(before).items() < scores(after).items()
    assert len(after.pairs) == 212 * 211 // 2


def test_no_post_fills_a_profile_and_a_large_account_is_read_whole():
    pasted, large = [*posts(0), Text(written("article", 0, 3000))], posts(1, 150)
    texts = {0: pasted, 1: large} | {at: posts(at, 1) for at in range(2, 200)}
    profiles = Profiles.fit(texts)
    words = dict(zip(profiles.positions.tolist(), profiles.words, strict=True))
    assert words[0] < 2 * 600 and words[1] > 0.8 * 150 * 120


@pytest.mark.parametrize("true", [0, 30, 120])
def test_split_accounts_tell_how_many_pairs_are_true(true):
    """The scorer is exact for 30 true pairs among 50,000."""
    chance = np.random.default_rng(true)

    def logits(count, mean):
        return 3.5 * chance.normal(mean, 1, count) - 3.5**2 / 2 + special.logit(30 / 50_000)

    pairs, halves = np.append(logits(50_000, 0), logits(true, 3.5)), logits(100, 3.5)
    sizes = np.full(len(pairs), 500.0)
    shift = shipped_weights().shift(shift_likelihoods(pairs, sizes, halves, sizes[:100]))
    assert special.expit(pairs + shift).sum() == pytest.approx(true, rel=0.4, abs=8)


def test_changed_accounts_score_as_they_would_at_a_relink():
    groups, _ = aliases.accounts("forum")
    groups, changed = groups[:300], 60
    whole = compare_groups(groups, neighbours=None)
    present = np.arange(len(groups)) >= changed
    again = scores(extend_groups(whole, groups[:changed], present=present, neighbours=None))
    again = {tuple(sorted(end % len(groups) for end in pair)): own for pair, own in again.items()}
    both = np.array(
        [(own, again[pair]) for pair, own in scores(whole).items() if pair[0] < changed]
    )
    likely = both[both.max(axis=1) >= 0.2]
    assert len(likely) >= 5 and np.abs(likely[:, 0] - likely[:, 1]).mean() < 0.08
    assert both[:, 1].sum() < 1.2 * both[:, 0].sum()


@pytest.mark.parametrize(
    ("name", "precision", "by_style", "found"),
    [("chat", 0.87, 0.85, 32), ("forum", 0.62, 0.53, 50), ("list", 0.73, 0.64, 27)],
)
def test_second_accounts_of_other_authors_are_found(name, precision, by_style, found):
    whole, style, _ = aliases.found(*aliases.accounts(name))
    assert whole.precision >= precision and by_style <= style.precision < whole.precision
    assert whole.right(0.5)[0] >= found
    for least, share in ((0.5, 0.65), (0.9, 0.85)):
        right, count = whole.right(least)
        assert right >= share * count
    assert whole.scores.sum() == pytest.approx(whole.pairs, rel=0.3)
    assert aliases.without_second_accounts(name).right(0.9)[1] <= 1
