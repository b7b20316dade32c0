"""Additions against a relink: `python -m tests.benchmarks.drift [documents] [groups]`."""

import sys
from collections import Counter

import numpy as np

from authclust.core.records import SURE
from authclust.linking.groups import compare_groups, extend_groups
from authclust.linking.method import Text
from authclust.linking.style import Style
from tests import data
from tests.linking.made_up import by_pair


def say(label, grown, anew, authors):
    """The two map pairs to scores. A pair that one of them does not store has the score 0 there."""
    likely = [p for p in grown | anew if max(grown.get(p, 0), anew.get(p, 0)) >= 0.5]
    moved = np.array([abs(grown.get(pair, 0) - anew.get(pair, 0)) for pair in likely])
    print(
        f"{label}: {len(moved)} links of 0.5 or more differ by {moved.mean():.3f} on average, 95%"
        f" by under {np.quantile(moved, 0.95):.3f}, and all by {moved.max():.3f} at most"
    )
    for name, scores in (("added", grown), ("relinked", anew)):
        sure = [authors[a] == authors[b] for (a, b), score in scores.items() if score >= SURE]
        print(f"    {name}: {len(sure)} sure, {sum(sure)} right", flush=True)


def mails(count):
    rows = [row for row in data.rows("fit/r-lists.jsonl.xz") if row["date"]]
    return sorted(rows, key=lambda row: row["date"])[:count]


def documents():
    blogs = data.rows("blogs-fit.jsonl.xz", 5240)
    for label, rows, size, step in (
        ("240 posts at once, to 5,000", blogs, 5000, 240),
        ("the same, 20 at a time", blogs, 5000, 20),
        ("100 posts, 20 at a time, to 2,100", blogs[:2200], 2100, 20),
        ("100 mails by date, 20 at a time, to 2,400", mails(2500), 2400, 20),
    ):
        texts, method = [Text(row["text"]) for row in rows], Style()
        linked = method.link(texts[:size], neighbours=10)
        for start in range(size, len(texts), step):
            more, present = texts[start : start + step], np.ones(start, bool)
            linked = method.extend(linked, more, present=present, neighbours=10)
        both = linked.pairs, method.link(texts, neighbours=10).pairs
        grown, anew = (by_pair(pairs, pairs.score.tolist()) for pairs in both)
        # Each text stores only its best links, so the two keep different ones near the cut.
        stored, authors = grown.keys() & anew.keys(), [row["author"] for row in rows]
        for kind, new in (("new", True), ("earlier", False)):
            chosen = [pair for pair in stored if (pair[1] >= size) == new]
            say(
                f"{label}; {kind}", *({p: own[p] for p in chosen} for own in (grown, anew)), authors
            )


def groups(size=2200, step=10):
    """Each author's texts go to two accounts in turn."""
    for label, rows in (
        ("accounts of posts", data.rows("blogs-fit.jsonl.xz", size + 10 * step)),
        ("accounts of mails", mails(size + 10 * step)),
    ):
        seen, accounts, places, linked = Counter(), {}, [], None
        for end in range(size, len(rows) + 1, step):
            changed = {}
            for row in rows[seen.total() : end]:
                name = row["author"], seen[row["author"]] % 2
                changed[name] = accounts.setdefault(name, [])
                changed[name].append(Text(row["text"]))
                seen[row["author"]] += 1
            places = [None if name in changed else name for name in places]
            present, given = np.array([*map(bool, places)], bool), [*changed.values()]
            places += changed
            if linked:
                linked = extend_groups(linked, given, present=present, neighbours=10)
            else:
                linked = compare_groups(given, neighbours=10)
        anew = compare_groups([accounts.get(name, []) for name in places], neighbours=10)
        scores = (by_pair(own.pairs, own.pairs.score.tolist()) for own in (linked, anew))
        say(label, *scores, [name and name[0] for name in places])


if __name__ == "__main__":
    for name in sys.argv[1:] or ("documents", "groups"):
        globals()[name]()
