"""The figures of docs/evaluation.md: `python -m tests.benchmarks.speed [PART...]`.

Each time is that of a whole command, with the server running. Run nothing else meanwhile.
"""

import argparse
import json
import warnings
from pathlib import Path

from authclust import AuthclustWarning, Corpus
from tests import data
from tests.benchmarks.timing import authclust, fresh_server, timed


def posts(home, count, start=0):
    file = home / f"posts-{start}-{count}.jsonl"
    rows = data.rows("blogs-fit.jsonl.xz", start + count)[start:]
    file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return file


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 2**20


def say(work, result, reference=None):
    ratio = f", {result.seconds / reference.seconds:.3f} of its reference" if reference else ""
    print(f"{work}: {result.seconds:.2f} s, {result.gigabytes:.2f} GB{ratio}", flush=True)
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


def english(home, _options):
    """All the English fitting files in one corpus."""
    files = sorted(file.name for file in (data.folder() / "fit").iterdir())
    names = ["blogs-fit.jsonl.xz", "news-fit.jsonl.xz", *(f"fit/{file}" for file in files)]
    table, count = home / "english.jsonl", 0
    with table.open("w") as lines:
        for name in (name for name in names if "tweets-es" not in name):
            for number, row in enumerate(data.rows(name)):
                author = f"{name}/{row['author']}"
                own = {"id": f"{name}/{number}", "source": name, "author": author}
                print(json.dumps(own | {"text": row["text"]}), file=lines)
                count += 1
    say(f"ingest {count:,}", authclust("ingest", table, "--methods", "style", "--corpus", "en"))
    for command in ("clusters", "links"):
        say(command, authclust(command, "--corpus", "en"))
    sure(Corpus("en"))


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


PARTS = {part.__name__: part for part in (small, five, twenty, fifty, english)}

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
