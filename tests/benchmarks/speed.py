"""The figures of docs/evaluation.md: `python -m tests.benchmarks.speed [PART...]`.

Each time is that of a whole command, with the server running. Run nothing else meanwhile.
"""

import argparse
import json
import re
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
from psutil import Process, pid_exists

from authclust import AuthclustWarning, Corpus
from authclust.core import disk
from tests import data
from tests.benchmarks.timing import authclust, fresh_server, timed
from tests.linking.cluster import await_workers, dask, unused_address


def posts(home, count, start=0):
    file = home / f"posts-{start}-{count}.jsonl"
    rows = data.rows("blogs-fit.jsonl.xz", start + count)[start:]
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return file


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 2**20


def say(work, result, reference=None):
    ratio = f", {result.seconds / reference.seconds:.3f} of its reference" if reference else ""
    peaks = f"{result.gigabytes:.2f} GB of memory, {result.disk_gigabytes:.1f} of disk"
    print(f"{work}: {result.seconds:.2f} s, {peaks}{ratio}", flush=True)
    stages = [(n, s / result.seconds) for n, s in result.stages.items() if s > result.seconds / 100]
    if result.seconds > 2 and stages:
        print("   ", "; ".join(f"{name} {share:.0%}" for name, share in stages), flush=True)
    return result


def build(home, name, count, *options, reference=None):
    folders = (home / "neo4j" / "data" / "databases", home / "cache")
    before = list(map(size, folders))
    result = authclust("ingest", posts(home, count), "--corpus", name, *options)
    say(f"ingest {count:,} {' '.join(options)}", result, reference)
    graph, cache = (size(folder) - was for folder, was in zip(folders, before, strict=True))
    print(f"    graph +{graph:.0f} MB, cache +{cache:.0f} MB", flush=True)
    return result


def small(home, _options):
    for _ in range(2):
        say("--help", timed("-m", "authclust", "--help"))
        say("clusters, 20 documents", authclust("clusters", "--corpus", "demo"))
    for method in ("style", "spatium", "beta-compact"):
        suite = data.suite("pan17-train")
        say(f"pan {method}", authclust("pan", "-i", suite, "-o", home / method, "--method", method))


def five(home, options):
    baseline = say("baseline, 5,000", timed(options.baseline, posts(home, 5000)))
    build(home, "style", 5000, "--methods", "style", reference=baseline)
    build(home, "all", 5000, reference=baseline)


def twenty(home, options):
    full = build(home, "twenty", 20_000, "--methods", options.methods)
    named = ("--corpus", "twenty")
    for _ in range(2):
        say("20,000 unchanged", authclust("ingest", posts(home, 20_000), *named), full)
    for start in (20_000, 20_010):
        say("10 added", authclust("ingest", posts(home, 10, start), *named), full)
    sure(Corpus("twenty"))


def fifty(home, options):
    from tests.benchmarks.guide import time_queries

    build(home, "fifty", 50_000, "--methods", options.methods)
    named, first = ("--corpus", "fifty"), data.rows("blogs-fit.jsonl.xz", 1)[0]["id"]
    for _ in range(2):
        say("links ID", authclust("links", first, *named))
        say("clusters", authclust("clusters", *named))
    say("links", authclust("links", *named))
    say("report", authclust("report", "-o", home / "report.html", *named))
    sure(Corpus("fifty"))
    for query, seconds in time_queries("fifty").items():
        print(f"    {query}: {seconds:.2f} s", flush=True)


def ten(home, options):
    build(home, "ten", 10_000, "--methods", options.methods)


def on_dask(home, _options):
    """50,000 posts on a scheduler and two workers of 1 GB, all on this machine."""
    address = unused_address()
    limited = ("worker", address, "--nthreads", "1", "--memory-limit", "1GB")
    with (
        dask(home / "scheduler", "scheduler", "--port", address.rpartition(":")[2]) as scheduler,
        dask(home / "one", *limited) as one,
        dask(home / "other", *limited) as other,
    ):
        await_workers(address, 2)
        before = [cpu_seconds(own) for own in (scheduler, one, other)]
        workers = {own.pid for nanny in (one, other) for own in Process(nanny.pid).children()}
        result = build(home, "dask", 50_000, "--methods", "style", "--scheduler", address)
        between, *theirs = np.subtract(
            [cpu_seconds(own) for own in (scheduler, one, other)], before
        )
        share = sum(theirs) / (sum(theirs) + between + result.cpu_seconds)
        print(
            f"    CPU: workers {sum(theirs):.0f} s ({share:.0%}), scheduler {between:.0f} s, ours "
            f"{result.cpu_seconds:.0f} s; restarted: {sum(not pid_exists(own) for own in workers)}"
        )


def cpu_seconds(started):
    process = Process(started.pid)
    return sum(sum(own.cpu_times()[:4]) for own in (process, *process.children(recursive=True)))


def english_rows():
    files = sorted(file.name for file in (data.folder() / "fit").glob("*.jsonl*"))
    names = ["blogs-fit.jsonl.xz", "news-fit.jsonl.xz", *(f"fit/{file}" for file in files)]
    for name in (name for name in names if "tweets-es" not in name):
        for row in data.rows(name):
            yield {"source": name, "author": f"{name}/{row['author']}", "text": row["text"]}


def large(home, name, rows):
    table, count, words = home / f"{name}.jsonl", 0, 0
    with table.open("w") as lines:
        for count, row in enumerate(rows, 1):
            print(json.dumps({"id": f"{count}", **row}), file=lines)
            words += len(row["text"].split())
    named, free = ("--corpus", name), disk.free(home)
    say(f"ingest {count:,}, of {words / count:.0f} words", authclust("ingest", table, *named))
    print(f"    disk +{(free - disk.free(home)) / 1e9:.1f} GB", flush=True)
    for command in ("clusters", "links"):
        say(command, authclust(command, *named))


def english(home, _options):
    """All the English fitting files in one corpus."""
    large(home, "en", english_rows())
    sure(Corpus("en"))


def million(home, _options, count=1_000_000):
    """Each English fitting author's sentences, shuffled and regrouped. None is used twice."""
    by_author, random = defaultdict(dict), np.random.default_rng(0)
    for row in english_rows():
        by_author[row["author"]] |= dict.fromkeys(re.split(r"(?<=[.!?])\s+|\n\s*\n", row["text"]))
    sentences = {author: [*filter(str.strip, own)] for author, own in by_author.items()}
    del by_author
    # Each author's share of the texts is that of the sentences, and the shares add up exactly.
    ends = np.cumsum([len(own) for own in sentences.values()])
    shares = np.diff(ends * count // ends[-1], prepend=0)

    def rows():
        for author, texts in zip(list(sentences), shares.tolist(), strict=True):
            own = sentences.pop(author)
            for part in np.array_split(random.permutation(len(own)), texts) if texts else ():
                yield {"author": author, "text": " ".join(own[at] for at in part)}

    large(home, "million", rows())


def sure(corpus):
    """Count the right links. One tweeter can have several labels, so tweets are left out."""
    author = {
        document.id: document.metadata["author"]
        for document in corpus.documents()
        if "tweets" not in document.metadata.get("source", "")
    }
    links = [k for k in corpus.links(min_score=0.5) if {k.document1, k.document2} <= author.keys()]
    for least in (0.9, 0.5):
        right = [author[k.document1] == author[k.document2] for k in links if k.score >= least]
        print(f"    links of {least} or more: {len(right):,}, right: {sum(right):,}", flush=True)


PARTS = {
    part.__name__: part for part in (small, five, ten, twenty, fifty, on_dask, english, million)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--baseline", default=Path(__file__).with_name("baseline.py"))
    parser.add_argument("--methods", default="style", help="for twenty and fifty")
    options = parser.parse_args()
    warnings.simplefilter("ignore", AuthclustWarning)
    with fresh_server() as home:
        authclust("demo")
        for part in options.parts:
            PARTS[part](home, options)
