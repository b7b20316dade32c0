"""The casework guide's figures and pictures: python -m tests.benchmarks.casework federalist mail

`federalist` redraws docs/images/federalist-*.png. `mail` checks that the rates which `validate`
promises hold for the same senders' later mails.
"""

import argparse
import random
import uuid
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

from authclust import Corpus, Document, LinkOptions
from authclust.analysis.attribution import wording
from authclust.cli import identification
from authclust.outputs.plots import ratios
from tests import data

IMAGES = Path(__file__).parents[2] / "docs" / "images"
KNOWN = {"by": "author", "without": ["disputed", "joint"]}
SENDERS, KNOWN_MAILS, LATER_MAILS = 6, 25, 15


@contextmanager
def ingested(rows):
    corpus = Corpus(f"benchmark-{uuid.uuid4().hex[:8]}")
    corpus.add(rows, linking=LinkOptions(methods=["style"]))
    try:
        yield corpus
    finally:
        corpus.drop()


def federalist(_):
    essays = {row["id"]: row for row in data.rows("federalist.jsonl")}
    disputed, joint = (
        [id_ for id_, row in essays.items() if row["author"] == label] for label in KNOWN["without"]
    )
    with ingested(essays.values()) as corpus:

        def draw(kind, **options):
            corpus.plot(kind, IMAGES / f"federalist-{kind}.png", **options)

        print("Sizes of the clusters:", Counter(map(len, corpus.clusters())))
        for kind in ("dendrogram", "map", "consensus"):
            draw(kind, colour="author")
        validation = corpus.validate(like=disputed, **KNOWN)
        identification.show_validation(validation)
        ratios.tippett(validation).save(IMAGES / "federalist-tippett.png")
        for assumed in ({}, {"closed": True}, {"together": True}):
            print(f"\nThe disputed essays, assuming {assumed}")
            identification.show(corpus.identify(disputed, **KNOWN, **assumed))
        print("\nThe disputed essays, with the joint ones as a fourth candidate")
        found = corpus.identify(disputed, by="author")
        print(Counter(text.named for text in found.texts))
        print("\nThe disputed essays, with Madison left out")
        for closed in (False, True):
            without = [*KNOWN["without"], "Madison"]
            found = corpus.identify(disputed, by="author", without=without, closed=closed)
            print(f"closed={closed}", Counter(text.named for text in found.texts))

        # Madison's No. 10 and Hamilton's No. 11 make a text whose change of hands is known.
        halves = [essays[f"federalist-{number}"] for number in (10, 11)]
        corpus.remove(*(half["id"] for half in halves))
        spliced = Document("Nos. 10 and 11, joined", "\n\n".join(half["text"] for half in halves))
        print(f"\nThe joined text changes hands at word {len(halves[0]['text'].split()):,}.")
        draw("rolling", questioned=[spliced, joint[0]], **KNOWN)


def mail(options):
    senders = defaultdict(list)
    for row in data.rows("fit/r-lists.jsonl.xz"):
        senders[row["author"]].append(row)
    ample = [own for own in senders.values() if len(own) >= KNOWN_MAILS + 5]
    print("| Draw | Misses promised | Later mails missed | Cllr promised |\n|---|---|---|---|")
    for draw in range(options.draws):
        chosen = random.Random(draw).sample(ample, SENDERS)
        chosen = [sorted(own, key=lambda row: row["date"]) for own in chosen]
        later = [row for own in chosen for row in own[KNOWN_MAILS:][:LATER_MAILS]]
        with ingested([row for own in chosen for row in own[:KNOWN_MAILS]]) as corpus:
            questioned = [
                Document(str(n), row["text"], language="en") for n, row in enumerate(later)
            ]
            promised = corpus.validate(by="author", like=questioned)
            answers = corpus.identify(questioned, by="author").texts
        missed = sum(text.named != row["author"] for text, row in zip(answers, later, strict=True))
        rates = promised.identify[-1]
        print(
            f"| {draw} | {wording.rate(rates.misses, rates.same, rates.miss_interval)} | {missed} "
            f"of {len(later)} ({missed / len(later):.0%}) | {promised.ratios.cllr:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    parts = {"federalist": federalist, "mail": mail}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--draws", type=int, default=8)
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments)
