"""The labelled corpora, which are not part of the project: see docs/evaluation.md."""

import atexit
import json
import lzma
import os
import shutil
import tarfile
import tempfile
from functools import cache
from itertools import islice
from pathlib import Path

import pytest


def folder():
    named = os.environ.get("AUTHCLUST_TEST_DATA")
    if not named:
        pytest.skip("AUTHCLUST_TEST_DATA does not name the folder of labelled corpora")
    return Path(named)


@cache
def _unpacked(name):
    archive, unpacked = folder() / name, tempfile.mkdtemp(prefix="authclust-suites-")
    atexit.register(shutil.rmtree, unpacked)
    with tarfile.open(archive) as suites:
        suites.extractall(unpacked, filter="data")
    return Path(unpacked)


def suite(name):
    """A dataset in PAN's layout, a table or a mailbox, from whichever archive has it."""
    archives = ("suites", "genres", "aliases", "mailboxes")
    return next(path for own in archives if (path := _unpacked(f"{own}.tar.xz") / name).exists())


def rows(name, count=None):
    """The first `count` rows of a JSON Lines file, each with `id`, `author` and `text`."""
    path = folder() / name if (folder() / name).exists() else suite(name)
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in islice(lines, count)]
