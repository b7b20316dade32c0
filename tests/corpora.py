"""Made-up documents, a look at the stored graph, and the command as a user runs it."""

import json
import random
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import authclust
from authclust import Document
from authclust.core import progress
from authclust.graph.connection import connect

SAMPLE = Path(authclust.__file__).parent / "sample" / "texts"

_COMMON = "the of and to a in that it is was I for on you he be with as by at have are this not"
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]


def written(author, number, words=120):
    """Gibberish in which each author has their own habits."""
    habits, chance = random.Random(author), random.Random(f"{author}/{number}")
    own = ["".join(habits.choices(_SYLLABLES, k=habits.randint(1, 3))) for _ in range(40)]
    vocabulary = _COMMON.split() + own + habits.sample([",", ";", "!", "...", "-", "?", "."], 3)
    weights = [habits.random() ** 2 for _ in vocabulary]
    return " ".join(chance.choices(vocabulary, weights, k=words))


def documents(count, *, authors=4, start=0, words=120):
    return [
        Document(
            f"d{number:04}",
            written(number % authors, number, words),
            language="en",
            metadata={"author": f"a{number % authors}"},
        )
        for number in range(start, start + count)
    ]


def write_files(folder, given):
    folder.mkdir(parents=True, exist_ok=True)
    for document in given:
        (folder / f"{document.id}.txt").write_text(document.text, "utf-8")
    return folder


def cypher(query, **parameters):
    """Run a query as an investigator would in Browser."""
    with connect()._session() as session:
        return session.run(query, parameters).values()


def graph(name):
    """Every node and edge of a corpus, whatever its generation, less sources and time stamps."""
    nodes = cypher(
        "MATCH (n:Authclust {corpus: $name}) WHERE n.id IS NOT NULL RETURN n.id, n:Document, "
        "n.text, n.sha256, n.language, n.genre, n.tokens, n.lemmas, n.cluster, n.reference",
        name=name,
    )
    edges = cypher(
        "MATCH (a:Authclust {corpus: $name})-[r]->(b) WHERE a.id IS NOT NULL "
        "RETURN a.id, type(r), b.id, r {.*, generation: null, at: null}",
        name=name,
    )
    return sorted(json.dumps(row, sort_keys=True) for row in nodes + edges)


def shown(corpus):
    """All that the listings show."""
    methods = corpus.info().methods
    return [(document.id, document.cluster) for document in corpus.documents()], [
        (corpus.clusters(method=method), corpus.links(method=method)) for method in methods
    ]


@contextmanager
def stages():
    """Collects the names of the stages of work that begin in the block."""
    seen = []
    with progress.listening(
        lambda name, total: (seen.append(name), progress.silence(name, total))[1]
    ):
        yield seen


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def command(*arguments):
    return [sys.executable, "-m", "authclust", *map(str, arguments)]


def run_apart(*arguments, **options):
    """The command in a process of its own."""
    done = subprocess.run(
        command(*arguments), capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Ran(done.returncode, done.stdout, done.stderr)
