"""The labelled texts that the shipped models are fitted on.

The encoder and the scorers are fitted on different authors. Otherwise a scorer would learn how
well the encoder knows its own training authors, and would trust it too much on anyone else.
"""

import hashlib
import json
import lzma
import tarfile
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from authclust.core.errors import NotFoundError
from authclust.datasets.dataset import load_problems, load_truth
from authclust.training.sampling import Pool, pool_of

GENRES = {
    "mail": ("r-lists", "python-dev", "enron-pan11"),
    "forum": ("reddit", "reddit-college", "forum-urho3d"),
    "chat": ("gitter", "irc-ubuntu", "sms-en"),
    "reviews": ("reviews-amazon", "lesswrong"),
}
"""The sources in `fit/` whose authors are split between the encoder and the scorers."""

# One account can recur under several labels among the tweets, which would miscalibrate a scorer.
_ENCODER_ONLY = ("blogs-more", "tweets-en")
# Its few authors teach more as a kind of text that the encoder has never seen.
_SCORERS_ONLY = ("lesswrong",)
_PAN = ("pan16-train", "pan17-train")


class Post(NamedTuple):
    text: str
    author: str
    thread: str | None
    topic: str | None
    date: str | None


@dataclass(frozen=True)
class PanProblem:
    suite: str
    source: str
    """Its language and genre."""
    pool: Pool


@dataclass(frozen=True)
class Sources:
    """What the scorers are fitted on. The encoder has seen none of these authors."""

    blogs: Pool
    news: Pool
    pan: list[PanProblem]
    posts: dict[str, list[Post]]
    """The English texts of each source in `GENRES`."""


def is_reserved(author: str) -> bool:
    """Whether an author is in the third that is set aside.

    Of `blogs-fit`, no model is fitted on that third. Of the sources in `GENRES`, only the scorers.
    """
    return int(hashlib.sha256(author.encode()).hexdigest(), 16) % 3 == 0


def load_sources(folder: Path) -> Sources:
    def pool(posts: list[Post]) -> Pool:
        return pool_of((post.text, post.author) for post in posts)

    blogs = [post for post in _posts(folder, "blogs-fit") if not is_reserved(post.author)]
    posts = {
        name: [
            post
            for post in _posts(folder, f"fit/{name}")
            if name in _SCORERS_ONLY or is_reserved(post.author)
        ]
        for names in GENRES.values()
        for name in names
    }
    return Sources(pool(blogs), pool(_posts(folder, "news-fit")), _pan(folder), posts)


def load_encoder_sources(folder: Path, *, without: Collection[str] = ()) -> dict[str, Pool]:
    """Return each source's authors that the encoder is trained on."""
    shared = [name for names in GENRES.values() for name in names if name not in _SCORERS_ONLY]
    return {
        name: pool_of(
            (post.text, post.author)
            for post in _posts(folder, f"fit/{name}")
            if name in _ENCODER_ONLY or not is_reserved(post.author)
        )
        for name in (*_ENCODER_ONLY, *shared)
        if name not in without
    }


def _file(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise NotFoundError(f"{folder} has no {name}. Name the folder of labelled corpora.")
    return folder / name


def _posts(folder: Path, name: str) -> list[Post]:
    with lzma.open(_file(folder, f"{name}.jsonl.xz"), "rt", encoding="utf-8") as lines:
        rows = (row for row in map(json.loads, lines) if row.get("language", "en") == "en")
        return [Post(*map(row.get, Post._fields)) for row in rows]


def _pan(folder: Path) -> list[PanProblem]:
    problems, archive = [], _file(folder, "suites.tar.xz")
    with tempfile.TemporaryDirectory() as unpacked, tarfile.open(archive) as suites:
        # The archive's other suites are for measuring only, so they are not even unpacked.
        wanted = (member for member in suites if set(Path(member.name).parts) & set(_PAN))
        suites.extractall(unpacked, wanted, filter="data")
        for suite in _PAN:
            for problem in load_problems(Path(unpacked, suite)):
                truth = load_truth(Path(unpacked, suite), problem)
                pool = pool_of(
                    (document.text, truth[document.id]) for document in problem.documents
                )
                problems.append(PanProblem(suite, f"{problem.language} {problem.genre}", pool))
    return problems
