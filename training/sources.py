"""The labelled texts that the shipped models are fitted on, as the product's readers give them.

The encoder and the scorers are fitted on different authors. Otherwise a scorer would learn how
well the encoder knows its own training authors, and would trust it too much on anyone else.
"""

import hashlib
import json
import tarfile
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from authclust.core.document import Document
from authclust.core.errors import NotFoundError
from authclust.datasets.labelled import load_labelled
from authclust.linking.activity import Activity
from authclust.reading import ReadOptions, read
from authclust.tuning.sampling import Pool, pool_of
from training.parallel import in_parallel

GENRES = {
    "mail": ("r-lists", "python-dev", "enron-pan11"),
    "forum": ("reddit", "reddit-college", "forum-urho3d"),
    "chat": ("gitter", "irc-ubuntu", "sms-en"),
    "reviews": ("reviews-amazon", "lesswrong"),
}
"""The sources in `fit/` whose authors are split between the encoder and the scorers."""
MAILBOXES = {"r-lists.mbox": "r-lists", "python-dev.mbox": "python-dev"}
"""The uncleaned mail of two of those sources. It has their authors, and occasional writers too."""

# One account can recur under several labels among the tweets, which would miscalibrate a scorer.
_ENCODER_ONLY = ("blogs-more", "tweets-en")
# Its few authors teach more as a kind of text that the encoder has never seen.
_SCORERS_ONLY = ("lesswrong",)
_PAN = ("pan16-train", "pan17-train")
_POSTS = [name for names in GENRES.values() for name in names]

_TABLES = {
    "blogs": "blogs-fit.jsonl.xz",
    "news": "news-fit.jsonl.xz",
    **{name: f"fit/{name}.jsonl.xz" for name in (*_ENCODER_ONLY, *_POSTS)},
}
_MAIL, _SUITES = "fit/mailboxes.tar.xz", "suites.tar.xz"
FILES = (*_TABLES.values(), _MAIL, _SUITES)
"""All that training reads from the folder of labelled corpora."""


class Post(NamedTuple):
    text: str
    author: str
    thread: str | None
    topic: str | None
    date: str | None
    address: str | None = None
    activity: Activity = Activity.of({})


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
    mailboxes: dict[str, list[Post]] = field(default_factory=dict)


def is_reserved(author: str) -> bool:
    """Whether an author is in the third that is set aside.

    Of `blogs-fit`, no model is fitted on that third. Of the sources in `GENRES`, only the scorers.
    """
    return int(hashlib.sha256(author.encode()).hexdigest(), 16) % 3 == 0


def check_folder(folder: Path) -> None:
    for name in FILES:
        if not (folder / name).is_file():
            raise NotFoundError(f"{folder} has no {name}. Name the folder of labelled corpora.")


def load_sources(folder: Path) -> tuple[dict[str, Pool], Sources]:
    """Return each source's authors for the encoder, and the texts for the scorers."""
    tasks = {name: partial(_mailbox, folder / _MAIL, name) for name in MAILBOXES}
    tasks |= {name: partial(_table, folder / file) for name, file in _TABLES.items()}
    posts = dict(zip(tasks, in_parallel([*tasks.values()]), strict=True))

    def part(name: str, *, reserved: bool) -> list[Post]:
        whole = name in (*_ENCODER_ONLY, *_SCORERS_ONLY)
        return [post for post in posts[name] if whole or is_reserved(post.author) == reserved]

    for_encoder = {
        name: _pool(part(name, reserved=False))
        for name in (*_ENCODER_ONLY, *_POSTS, *MAILBOXES)
        if name not in _SCORERS_ONLY
    }
    return for_encoder, Sources(
        _pool(part("blogs", reserved=False)),
        _pool(posts["news"]),
        _pan(folder / _SUITES),
        {name: part(name, reserved=True) for name in _POSTS},
        {name: part(name, reserved=True) for name in MAILBOXES},
    )


def _pool(posts: Iterable[Post]) -> Pool:
    return pool_of((post.text, post.author) for post in posts)


def _table(file: Path) -> list[Post]:
    rows = read([file], ReadOptions()).documents
    return [
        _post(row, str(row.metadata["author"]), row.metadata.get("address"))
        for row in rows
        if row.language in (None, "en")
    ]


def _mailbox(archive: Path, name: str) -> list[Post]:
    with tempfile.TemporaryDirectory() as unpacked, tarfile.open(archive) as files:
        files.extractall(unpacked, filter="data")
        people = json.loads(Path(unpacked, name).with_suffix(".truth.json").read_bytes())
        return [
            _post(mail, people[address], address)
            for mail in read([Path(unpacked, name)], ReadOptions()).documents
            if (address := mail.metadata.get("from_address")) in people
        ]


def _post(document: Document, author: str, address: object) -> Post:
    fields: Mapping[str, object] = document.metadata
    thread, topic, date, address = (
        None if value is None else str(value)
        for value in (*map(fields.get, ("thread", "topic", "date")), address)
    )
    activity = Activity.of({**fields, "channel": topic} if topic else fields)
    return Post(document.text, author, thread, topic, date, address, activity)


def _pan(archive: Path) -> list[PanProblem]:
    with tempfile.TemporaryDirectory() as unpacked, tarfile.open(archive) as suites:
        # The archive's other suites are for measuring only, so they are not even unpacked.
        wanted = (member for member in suites if set(Path(member.name).parts) & set(_PAN))
        suites.extractall(unpacked, wanted, filter="data")
        return [
            PanProblem(
                suite,
                f"{problem.language} {problem.genre}",
                pool_of((document.text, truth[document.id]) for document in problem.documents),
            )
            for suite in _PAN
            for problem, truth in load_labelled(Path(unpacked, suite))
        ]
