"""The cost of daily work on accounts: `python -m tests.benchmarks.daily [POSTS]`.

The posts are split into accounts of ten, each by one blogger. Run nothing else meanwhile.
"""

import json
import sys
import time
import warnings

import numpy as np

from authclust import AuthclustWarning, Corpus
from tests import data
from tests.benchmarks.groups import bloggers, deal
from tests.benchmarks.speed import say
from tests.benchmarks.timing import authclust, fresh_server
from tests.web.running import serving

NAMED = ("--corpus", "daily")


def written(file, rows):
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return file


def group_scores(corpus):
    return {frozenset((k.document1, k.document2)): k.score for k in corpus.links(by="account")}


def main(count):
    rows = sorted(data.rows("blogs-fit.jsonl.xz", count + 70), key=lambda row: row["author"])
    rows = [row | {"account": f"account-{at // 10}"} for at, row in enumerate(rows)]
    # The posts that come later belong to seventy different accounts.
    later = [rows.pop(at * (count // 70)) for at in range(70)]
    with fresh_server() as home:
        stored = written(home / "stored.jsonl", rows)
        say(f"ingest {count:,}", authclust("ingest", stored, "--methods", "style", *NAMED))
        for day in (later[20:30], later[30:40]):
            alone = authclust("ingest", written(home / "day.jsonl", day), *NAMED)
            say("10 added, with no accounts", alone)
        say("the first --by", authclust("links", "--by", "account", *NAMED))
        corpus = Corpus("daily")
        for day in (later[:10], later[10:20]):
            before, touched = group_scores(corpus), {row["account"] for row in day}
            say("10 added", authclust("ingest", written(home / "day.jsonl", day), *NAMED))
            after = group_scores(corpus)
            moved = [p for p in after if before.get(p, after[p]) != after[p] and not p & touched]
            print(f"    pairs of untouched accounts that moved: {len(moved)}")
        for by in (None, "account") * 2:
            [link] = corpus.links(by=by, undecided=True, limit=1)
            start = time.perf_counter()
            corpus.verdict("different", link.document1, link.document2, by=by)
            print(f"a verdict on {by or 'document'}s: {time.perf_counter() - start:.2f} s")
        for command in ("clusters", "links", "changes"):
            say(command, authclust(command, *NAMED))
        through_serve(later[40:])
        question(home)


def through_serve(rows):
    with serving() as service:
        time.sleep(30)  # The worker warms up while the service is idle.
        for start in range(0, len(rows), 10):
            texts = [
                {"id": row["id"], "text": row["text"], "metadata": {"account": row["account"]}}
                for row in rows[start : start + 10]
            ]
            began = time.perf_counter()
            sent = service.client.post("/api/v1/documents", params={"corpus": "daily"}, json=texts)
            state = service.finished(sent)["state"]
            print(f"10 added through serve: {time.perf_counter() - began:.2f} s, {state}")


def question(home):
    """One post among eight suspects of ten."""
    drawn, named = deal(bloggers(), [11] * 8, np.random.default_rng(0)), ("--corpus", "case")
    known = [{"author": f"a{at}", "text": t} for at, own in enumerate(drawn) for t in own[:10]]
    authclust("ingest", written(home / "known.jsonl", known), *named)
    (letter := home / "letter.txt").write_text(drawn[0][10], "utf-8")
    for label in ("the first question", "the next", "the next"):
        say(label, authclust("identify", letter, "--by", "author", *named))


if __name__ == "__main__":
    warnings.simplefilter("ignore", AuthclustWarning)
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
