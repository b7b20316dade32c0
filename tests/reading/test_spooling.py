"""A table too large for memory waits on disk, and is read as a small one is."""

import csv
import json
import threading
import tracemalloc
from dataclasses import asdict

import pytest

from authclust import reading
from authclust.core import spool
from authclust.core.document import renamed


def table(folder, suffix, count, text="> Quoted.\n\nMy own words, number {}."):
    rows = [
        {"id": f"r{at}", "author": f"a{at % 7}", "date": "2020-01-31", "text": text.format(at)}
        for at in range(count)
    ]
    with (file := folder / f"posts.{suffix}").open("w", newline="") as stream:
        if suffix == "jsonl":
            stream.writelines(f"{json.dumps(row)}\n" for row in rows)
        else:
            csv.writer(stream).writerows([list(rows[0]), *(row.values() for row in rows)])
    return file


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_the_documents_are_the_same(tmp_path, monkeypatch, suffix):
    file = table(tmp_path, suffix, 60)
    expected = list(map(asdict, reading.read([file]).documents))
    monkeypatch.setattr(spool, "MOST_BYTES_IN_MEMORY", 500)
    found = reading.read([file]).documents
    assert list(map(asdict, found)) == expected and expected[-1]["omitted"]
    assert asdict(renamed(found[-1], id="last")) == expected[-1] | {"id": "last"}


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_the_texts_are_never_in_memory_together(tmp_path, monkeypatch, suffix):
    file = table(tmp_path, suffix, 2500, "Post {} says" + " a lot more" * 1500)
    monkeypatch.setattr(spool, "MOST_BYTES_IN_MEMORY", 500)
    tracemalloc.start()
    try:
        found = reading.read([file], reading.ReadOptions(verbatim=True))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(found.documents) == 2500
    assert peak < file.stat().st_size / 2


def test_a_row_from_a_program_may_hold_what_cannot_be_pickled():
    lock = threading.Lock()
    [document] = reading.read_memory([{"id": "a", "text": "Some words.", "lock": lock}]).documents
    assert document.metadata == {"lock": str(lock)}
