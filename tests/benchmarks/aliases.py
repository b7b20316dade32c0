"""How well second accounts are found: `python -m tests.benchmarks.aliases [NAME ...]`."""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from authclust.linking.activity import Activity
from authclust.linking.groups import compare_groups
from authclust.linking.groups.behaviour import KINDS, SPAN
from authclust.linking.groups.comparing import Comparison
from authclust.linking.groups.traits import SIGNATURE
from authclust.linking.method import Text
from authclust.linking.style.arrays import restore
from authclust.reading import ReadOptions, read
from tests import data

NAMES = ("chat", "forum", "list", "mail", "regulars", "mailbox")


@cache
def accounts(name):
    """Each account's posts as the readers give them, and its author."""
    path = data.suite("python-dev.mbox" if name == "mailbox" else f"aliases-{name}.jsonl")
    people = json.loads(path.with_suffix(".truth.json").read_bytes()) if name == "mailbox" else {}
    found = defaultdict(list)
    for post in read([path], ReadOptions()).documents:
        fields = dict(post.metadata)
        account = fields.get("account") or fields.get("from_address")
        if author := fields.pop("author", None) or people.get(account):
            found[account, author].append(Text(post.text, activity=Activity.of(fields)))
    return list(found.values()), np.array([author for _, author in found])


@dataclass(frozen=True)
class Found:
    scores: np.ndarray
    same: np.ndarray
    pairs: int

    @property
    def precision(self):
        right = self.same[np.argsort(-self.scores, kind="stable")]
        return (np.cumsum(right) / np.arange(1, len(right) + 1))[right].sum() / max(self.pairs, 1)

    def right(self, least):
        """How many links score `least` or more and are right, and how many there are."""
        return int(self.same[self.scores >= least].sum()), int(np.sum(self.scores >= least))

    def __str__(self):
        counts = ("{} of {}".format(*self.right(least)) for least in (0.5, 0.9))
        return " | ".join((f"{self.precision:.2f}", *counts))


def judged(pairs, scores, groups, authors):
    """Only accounts of three posts or more count."""
    counted = np.array([len(posts) > 2 for posts in groups])
    kept = counted[pairs.first] & counted[pairs.second]
    sizes = np.unique(authors[counted], return_counts=True)[1]
    same = authors[pairs.first] == authors[pairs.second]
    return Found(scores[kept], same[kept], int(np.sum(sizes * (sizes - 1) // 2)))


def found(groups, authors):
    """The stored links' result by all the evidence and by style, and the state behind them."""
    linked = compare_groups(groups, neighbours=10)
    columns = linked.pairs.score, linked.pairs.details["style_score"]
    return *(judged(linked.pairs, own, groups, authors) for own in columns), linked.state


def hiding(groups, authors, state):
    """The same without the active span and the signature, which a person who hides withholds."""
    whole = restore(Comparison, state, "groups")
    offsets = np.where(np.isin(KINDS, (SPAN, SIGNATURE)), np.nan, whole.calibration.offsets)
    comparison = replace(whole, calibration=replace(whole.calibration, offsets=offsets))
    pairs = comparison.style.candidates(10)
    scored = comparison.renumbered(comparison.scored(pairs, comparison.style_logits(pairs)))
    return judged(scored, scored.score, groups, authors)


def without_second_accounts(name):
    groups, authors = accounts(name)
    firsts = np.unique(authors, return_index=True)[1]
    return found([groups[at] for at in firsts], authors[firsts])[0]


if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        whole, by_style, state = found(*accounts(name))
        false = without_second_accounts(name).right(0.9)[1]
        print(f"| {name} | {whole.pairs} | all | {whole} | {whole.scores.sum():.0f} | {false} |")
        print(f"| | | without span and signature | {hiding(*accounts(name), state)} | | |")
        print(f"| | | style alone | {by_style} | | |", flush=True)
