"""How fast the service answers: `python -m tests.benchmarks.service [--corpus NAME] [--by FIELD]`.

Without `--corpus` it ingests `--texts` blog posts on a fresh server. With it, it uses that corpus
of the usual database, and ends by removing the texts that it added; the verdicts that it gave and
undid stay in the history. Run nothing else meanwhile.
"""

import argparse
import itertools
import statistics
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests import data
from tests.benchmarks.speed import posts
from tests.benchmarks.timing import authclust, fresh_server
from tests.web.running import serving

REPEATS = 7
READERS = 20


def seconds(send, path, **options):
    start = time.perf_counter()
    answer = send(path, **options)
    assert answer.is_success, (path, answer.status_code, answer.text[:300])
    return time.perf_counter() - start


def say(work, times, target):
    """The first time is given apart, since it plans the queries and loads the fitted state."""
    first, *warm = times
    median = statistics.median(warm)
    print(
        f"{work:<44} first {first:5.2f} s, median {median:5.2f} s, worst {max(warm):5.2f} s"
        f"{'' if median <= target else f'  OVER {target} s'}",
        flush=True,
    )


def listings(service, where):
    """Give a label, a path and parameters for each kind of listing."""
    best = service.get("/links", limit=1, **where)["items"][0]["document1"]
    largest = service.get("/clusters", limit=1, **where)["items"][0][0]["document"]
    pages = ["/overview", "/clusters", "/links", "/changes", "/verdicts", "/shared"]
    routes = [f"/api/v1{path}" for path in ("/clusters", "/links", "/changes")]
    found = [(path, path, {}) for path in pages + routes]
    found += [("/cluster, the largest", "/cluster", {"id": largest})]
    if "by" in where:
        found += [("/groups", "/groups", {}), ("/group", "/group", {"id": best})]
    else:
        deep = service.get("/documents", limit=1000, **where)["next"] or ""
        found += [(path, path, {}) for path in ("/", "/documents", "/api/v1/documents")]
        found += [
            ("/document", "/document", {"id": best}),
            (
                "/api/v1/documents, a later page",
                "/api/v1/documents",
                {"after": deep} if deep else {},
            ),
            ("/documents, a rare word", "/documents", {"q": "umbrella"}),
            ("/documents, a common word", "/documents", {"q": "the"}),
            ("/documents, a phrase", "/documents", {"q": '"last night"'}),
        ]
    return [(label, path, where | more) for label, path, more in found]


def alone(service, where):
    get, post = service.client.get, service.client.post
    for label, path, parameters in listings(service, where):
        say(label, [seconds(get, path, params=parameters) for _ in range(REPEATS)], 0.3)
    links = service.get("/links", undecided=True, limit=3 * REPEATS, **where)["items"]
    pairs = [{"first": link["document1"], "second": link["document2"]} for link in links]
    for start, path in enumerate(("/api/v1/explain", "/link")):
        say(path, [seconds(get, path, params=where | pair) for pair in pairs[start::3]], 1)
    rounds = [
        (
            seconds(post, "/api/v1/verdicts", json=where | pair | {"kind": "different"}),
            seconds(get, "/review", params=where),
            seconds(post, "/api/v1/verdicts/undo", json=where | pair),
        )
        for pair in pairs[2::3]
    ]
    labels = ("a verdict that removes a link", "/review, just after it", "undoing it")
    for label, times in zip(labels, zip(*rounds, strict=True), strict=True):
        say(label, times, 1)


def during_an_ingest(service, name, added):
    where, prefix = {"corpus": name}, uuid.uuid4().hex[:8]
    requests = [(path, parameters) for _, path, parameters in listings(service, where)]
    requests.append(("/review", where))
    rows = data.rows("news-fit.jsonl.xz", added)
    texts = [{"id": f"{prefix}/{number}", "text": row["text"]} for number, row in enumerate(rows)]
    answers, job = [], None

    def read(start):
        for path, parameters in itertools.islice(itertools.cycle(requests), start, None):
            if job:
                return
            answers.append(service.client.get(path, params=parameters))

    began = time.perf_counter()
    with ThreadPoolExecutor(READERS) as pool:
        readers = pool.map(read, range(READERS))
        accepted = service.client.post("/api/v1/documents", params=where, json=texts)
        try:
            job = service.finished(accepted, seconds=3600)
        finally:
            job = job or {"state": "unfinished"}
        list(readers)
    times = sorted(answer.elapsed.total_seconds() for answer in answers)
    of_api = [own.elapsed.total_seconds() for own in answers if "/api/" in own.url.path]
    print(
        f"{READERS} readers while {added} texts were added ({job['state']} in "
        f"{time.perf_counter() - began:.0f} s): statuses "
        f"{dict(Counter(answer.status_code for answer in answers))}, "
        f"median {statistics.median(times):.2f} s, worst {times[-1]:.2f} s; "
        f"the API's listings alone, median {statistics.median(of_api):.2f} s"
    )
    ids = {"id": [text["id"] for text in texts]}
    service.finished(service.client.delete("/api/v1/documents", params=where | ids), seconds=3600)


def measure(name, by, added):
    with serving() as service:
        alone(service, {"corpus": name})
        if by:
            where = {"corpus": name, "by": by}
            service.finished(service.client.post("/api/v1/groups", params=where), seconds=3600)
            print(f"By {by}:")
            alone(service, where)
        during_an_ingest(service, name, added)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", help="one that is already ingested")
    parser.add_argument("--texts", type=int, default=50_000)
    parser.add_argument("--by", help="also time the pages on this field's groups")
    parser.add_argument("--added", type=int, default=200, help="texts to add under the readers")
    options = parser.parse_args()
    if options.corpus:
        measure(options.corpus, options.by, options.added)
    else:
        with fresh_server() as home:
            authclust("ingest", posts(home, options.texts), "--methods", "style")
            measure("default", options.by, options.added)
