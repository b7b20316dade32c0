"""A disk that is really full: a small file system of the test's own, where one can be mounted."""

import os
import shutil
import struct
import subprocess

import pytest
from google_crc32c import value as crc32c

from authclust import AuthclustError, AuthclustWarning, Corpus, LinkOptions
from authclust import server as local
from authclust.core.errors import DiskFullError
from authclust.server.repair import torn_at
from tests.corpora import command, documents, run_apart
from tests.web.running import serving

QUICK = LinkOptions(methods=["spatium"])
SIZE = 300_000_000


@pytest.fixture
def disk(tmp_path, monkeypatch):
    (folder := tmp_path / "disk").mkdir()
    mounting = ["mount", "-t", "tmpfs", "-o", f"size={SIZE}", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("no file system can be mounted here")
    try:
        assert os.path.ismount(folder) and shutil.disk_usage(folder).total < 1.01 * SIZE
        monkeypatch.setenv("AUTHCLUST_HOME", str(folder / "home"))
        yield folder
    finally:
        local.stop()
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, *, leaving):
    with (disk / "filler").open("ab") as filler:
        os.posix_fallocate(filler.fileno(), filler.tell(), shutil.disk_usage(disk).free - leaving)


@pytest.mark.posix
@pytest.mark.restarts
def test_a_write_is_refused_or_leaves_a_store_that_opens(disk, monkeypatch):
    case = Corpus("case")
    case.add(documents(8), linking=QUICK)
    case.verdict("same", "d0000", "d0001")
    many = documents(4000, start=8, words=400)

    fill(disk, leaving=60_000_000)
    for corpus in (case, Corpus("new")):
        with pytest.raises(DiskFullError, match="This change needs about"):
            corpus.add(many, linking=QUICK)
    assert [info["name"] for info in run_apart("corpora", "--json").json] == ["case"]

    # Another program takes the room after the write has begun.
    monkeypatch.setattr("authclust.graph.local.require_room", lambda *_, **__: None)
    fill(disk, leaving=3_000_000)
    with pytest.raises(AuthclustError, match="disk is full"):
        case.add(many)
    assert "disk is full" in run_apart("verdict", "same", "d0002", "d0003", "--corpus", "case").err
    assert "its database has failed" in run_apart("server", "status").err

    (disk / "filler").unlink()
    assert [verdict.state for verdict in case.verdicts()] == ["current"]
    assert len(case.add(many[:4]).added) == 4 and len(case.documents()) == 12


@pytest.mark.restarts
def test_a_torn_log_is_repaired_after_a_copy_is_kept(home):
    Corpus("case").add(documents(8), linking=QUICK)
    local.stop()
    [log] = home.glob("neo4j/data/transactions/neo4j/neostore.transaction.db.*")
    # As after a full disk, a transaction begins, breaks off, and goes on with other bytes.
    whole = log.read_bytes()
    whole = whole[: torn_at(whole + b"x")]
    log.write_bytes(torn := whole + whole[128:200] + b"\x7f" * 5000)
    with pytest.warns(AuthclustWarning, match="A copy from before the repair is in"):
        assert len(Corpus("case").documents()) == 8
    [copy] = home.glob(f"neo4j/before-repair/*/data/transactions/neo4j/{log.name}")
    assert copy.read_bytes().startswith(torn)


def transaction(number, content):
    start = b"\x14\x01" + content + b"\x14\x05" + struct.pack("<QQ", number, 1_800_000_000_000)
    return start + struct.pack("<I", crc32c(start))


def test_only_what_was_never_committed_is_cut():
    like_a_commit = transaction(0, b"")[2:]
    whole = bytes(128) + transaction(2, b"one") + transaction(3, b"two" + like_a_commit)
    last = transaction(4, b"three")
    assert torn_at(whole) is torn_at(whole + bytes(999)) is torn_at(bytes(128)) is None
    assert torn_at(whole + last[:9]) == torn_at(whole + last[:4] + last) == len(whole)
    assert torn_at(whole + last[:4] + last + transaction(5, b"four")) is None


@pytest.mark.posix
@pytest.mark.restarts
def test_the_service_and_the_commands_say_that_the_disk_is_full(disk):
    Corpus().add(documents(30), linking=QUICK)
    texts = [{"id": one.id, "text": one.text} for one in documents(40, start=30)]
    with serving() as service:
        fill(disk, leaving=20_000_000)
        job = service.finished(service.client.post("/api/v1/documents", json=texts))
        assert (job["error"]["status"], job["can_retry"]) == (507, True)

        fill(disk, leaving=0)
        upload = {"files": ("a.txt", texts[0]["text"] * 99)}
        for answer in (
            service.client.post("/api/v1/documents", json=texts),
            service.client.post("/api/v1/files", files=upload),
        ):
            assert answer.status_code == 507 and "disk is full" in answer.json()["detail"]
        with (disk / "links.json").open("w") as file:
            ran = subprocess.run(
                command("links", "--json"), stdout=file, stderr=subprocess.PIPE, text=True
            )
        assert ran.returncode == 1 and ran.stderr.startswith("Error: The disk is full")
        assert ran.stderr.count("\n") == 1

        (disk / "filler").unlink()
        again = service.finished(service.client.post(f"/api/v1/jobs/{job['id']}/retry"))
        assert len(again["result"]["added"]) == 40
