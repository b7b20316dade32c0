"""What signing in and the audit log add to a page: `python -m tests.benchmarks.team`.

Two services share one Neo4j. A user is signed in at one. The other is asked with its own token, and
has its look-ups and its logging taken out. Each request goes to both in turn, so that whatever else
the machine does falls on both alike.
"""

import argparse
import statistics
import sys
import time
from dataclasses import replace
from functools import cache

import authclust
from authclust import cli
from authclust.team import audit
from tests.benchmarks.service import seconds
from tests.benchmarks.timing import fresh_server
from tests.corpora import documents
from tests.web.running import serving

TARGET_MILLISECONDS = 20
WARM_UP = 20
PASSWORD = "correct horse"


def bare_command(*arguments):
    return [sys.executable, "-m", __spec__.name, *map(str, arguments)]


def serve_bare():
    from authclust.web import rules

    audit.record = lambda *_, **__: None
    rules.corpus_uid = cache(rules.corpus_uid)
    cli.main()


def fill(corpus, texts, users, entries):
    corpus.add(
        documents(texts, authors=texts // 10), linking=authclust.LinkOptions(methods=["style"])
    )
    corpus.prepare(by="author")
    for number in range(users):
        corpus.grant(authclust.add_user(f"user {number}").name, "editor")
    authclust.set_password("user 0", PASSWORD)
    [model] = corpus.audit(action="compare")
    saved = [replace(model, number=number) for number in range(entries)]
    saved = [replace(one, hash=audit.entries.hash_of(one)) for one in saved]
    audit.restore(corpus.name, model.corpus_uid, saved)


def measure(corpus, repeats):
    link = corpus.links(limit=1)[0]
    pages = [
        ("/links", {}, "signing in"),
        ("/overview", {}, "signing in"),
        ("/document", {"id": link.document1}, "and logging"),
        ("/documents", {"q": "the"}, "and logging"),
        ("/link", {"first": link.document1, "second": link.document2}, "and logging"),
        ("/group", {"by": "author", "id": "a1"}, "and logging"),
        ("/api/v1/document", {"id": link.document1}, "and logging"),
    ]
    with serving(command=bare_command) as bare, serving() as full, full.as_(None) as user:
        start = time.perf_counter()
        user.client.post("/sign-in", data={"name": "user 0", "password": PASSWORD})
        print(f"Checking a password, once at each sign-in: {time.perf_counter() - start:.2f} s")
        for path, parameters, work in pages:
            rounds = []
            for number in range(WARM_UP + repeats):
                order = (bare, user)[:: 1 if number % 2 else -1]
                taken = {id(one): seconds(one.client.get, path, params=parameters) for one in order}
                rounds.append((1000 * taken[id(bare)], 1000 * taken[id(user)]))
            without, with_both = map(statistics.median, zip(*rounds[WARM_UP:], strict=True))
            added = statistics.median(after - before for before, after in rounds[WARM_UP:])
            print(
                f"{path:<18}{work:<13}{without:6.1f} ms bare,{with_both:6.1f} ms signed in,"
                f"{added:5.1f} ms added{'  OVER' * (added > TARGET_MILLISECONDS)}",
                flush=True,
            )
    start, check = time.perf_counter(), authclust.verify_audit()
    print(
        f"Verifying {check.entries:,} entries: {time.perf_counter() - start:.1f} s, {check.intact=}"
    )


if __name__ == "__main__" and sys.argv[1:2] == ["serve"]:
    serve_bare()
elif __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=3_000)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--entries", type=int, default=100_000, help="in the log beforehand")
    parser.add_argument("--repeats", type=int, default=100)
    options = parser.parse_args()
    with fresh_server():
        fill(case := authclust.Corpus(), options.texts, options.users, options.entries)
        measure(case, options.repeats)
