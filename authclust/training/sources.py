"""The labelled texts that the shipped model is fitted on."""

import hashlib
import json
import lzma
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from authclust.core.errors import AuthclustError
from authclust.datasets.dataset import load_problems, load_truth
from authclust.training.sampling import Pool, pool_of

_FILES = ("blogs-fit.jsonl.xz", "news-fit.jsonl.xz", "suites.tar.xz")
_PAN = ("pan16-train", "pan17-train")

Group = tuple[str, str | None]
"""A language and genre of PAN's problems."""


def is_reserved(author: str) -> bool:
    """Whether this blog author is in the third that the shipped model is never fitted on."""
    return int(hashlib.sha256(author.encode()).hexdigest(), 16) % 3 == 0


@dataclass(frozen=True)
class PanProblem:
    suite: str
    group: Group
    pool: Pool


@dataclass(frozen=True)
class Sources:
    blogs: Pool
    news: Pool
    pan: list[PanProblem]


def load_sources(folder: Path) -> Sources:
    for name in _FILES:
        if not (folder / name).is_file():
            raise AuthclustError(f"{folder} has no {name}. Name the folder of labelled corpora.")
    blogs, news, suites = (folder / name for name in _FILES)
    unreserved = pool_of(row for row in _rows(blogs) if not is_reserved(row[1]))
    return Sources(unreserved, pool_of(_rows(news)), _pan(suites))


def _rows(path: Path) -> list[tuple[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [(row["text"], row["author"]) for row in map(json.loads, lines)]


def _pan(archive: Path) -> list[PanProblem]:
    problems = []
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
                problems.append(PanProblem(suite, (problem.language, problem.genre), pool))
    return problems
