import bz2
import gzip
import hashlib
import io
import json
import lzma
import tarfile
from pkgutil import resolve_name

import pytest

from authclust.reading import archives, formats, is_gone, limits
from tests.reading.savers import as_word, mail, mailbox, zipped

TEXT = "The ferry was late again."
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": archives.zstd.compress,
}


def tarred(members, links=()):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return stream.getvalue()


def test_every_format_has_its_reader():
    assert all(callable(resolve_name(each.reader)) for each in formats.FORMATS)


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files(document_of, suffix):
    compress = COMPRESSORS[suffix]
    assert document_of(f"a.csv.{suffix}", compress(f"id,text\n7,{TEXT}".encode())).id == "7"
    document = document_of(f"a.tar.{suffix}", compress(tarred({"./in/b.txt": TEXT.encode()})))
    assert (document.id, document.text) == (f"a.tar.{suffix}/in/b.txt", TEXT)


def test_a_member_is_named_by_its_path_and_belongs_to_the_outer_file(documents_of, tmp_path):
    archive = zipped({"é/a.txt": TEXT, "in.zip": zipped({"a.txt": TEXT}), "word": as_word(TEXT)})
    documents = documents_of("no-suffix", archive)
    assert [each.id for each in documents] == [
        "no-suffix/in.zip/a.txt",
        "no-suffix/word",
        "no-suffix/é/a.txt",
    ]
    assert {(each.text, each.file) for each in documents} == {(TEXT, str(tmp_path / "no-suffix"))}
    assert documents[0].source == f"{tmp_path}/no-suffix/in.zip/a.txt"
    assert not is_gone(documents[0].file)


def test_a_bad_member_is_refused_alone(reading_of):
    members = {"a.pdf": "no", "b.txt": "first " * 99, "c.txt": TEXT, "__MACOSX/._c.txt": "x"}
    archive = bytearray(zipped(members))
    archive[archive.index(b"b.txt") + 8] ^= 0xFF
    reading = reading_of("a.zip", bytes(archive))
    assert [each.id for each in reading.documents] == ["a.zip/c.txt"]
    assert [each.source[-11:] for each in reading.refused] == ["a.zip/a.pdf", "a.zip/b.txt"]
    assert len(reading.skipped) == 1


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_an_archive_that_was_cut_short_gives_its_whole_members(reading_of, compress):
    whole = compress(tarred({"a.txt": TEXT.encode(), "b.txt": bytes(range(256)) * 9000}))
    reading = reading_of("a.tar", whole[: len(whole) * 2 // 3])
    assert [each.text for each in reading.documents] == [TEXT]
    assert "damaged" in reading.refused[-1].cause


def test_no_member_is_written_and_no_link_is_followed(reading_of, tmp_path, monkeypatch):
    monkeypatch.setenv("AUTHCLUST_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(archives, "_IN_MEMORY", 10)
    (tmp_path / "secret.txt").write_text("Secret")
    archive = tarred({"../out.txt": TEXT.encode()}, [("link.txt", str(tmp_path / "secret.txt"))])
    reading = reading_of("a.tar", archive)
    assert [each.text for each in reading.documents] == [TEXT]
    assert "not a regular file" in reading.refused[0].cause
    assert {path.name for path in tmp_path.rglob("*")} == {"a.tar", "secret.txt", "home"}
    assert not (tmp_path.parent / "out.txt").exists()


def test_one_budget_covers_every_level(reading_of, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_UNPACKED_BYTES", 5000)
    inner = gzip.compress(b"word " * 400)
    reading = reading_of("a.zip", zipped({f"{n}.txt.gz": inner for n in range(9)}))
    (refusal,) = reading.refused
    assert len(reading.documents) == 2
    assert refusal.source.endswith("a.zip")
    assert "the limit is 5,000" in refusal.cause


def test_too_many_members_or_levels_are_refused(cause_of, monkeypatch):
    data = TEXT.encode()
    for _ in range(limits.ARCHIVE_NESTING + 1):
        data = zipped({"a.zip": data})
    assert "6 levels deep" in cause_of("a.zip", data)
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 2)
    assert "3 members" in cause_of("a.zip", zipped(dict.fromkeys("abc", TEXT)))


def dump(number):
    post = {"id": number, "subreddit": "a", "created_utc": 1, "body": TEXT * 9}
    return f"{json.dumps(post)}\n"


def letter(number):
    return mailbox(mail(TEXT * 9, message_id=f"<{number}>"))


@pytest.mark.parametrize("item", [dump, letter])
@pytest.mark.parametrize("suffix", [*COMPRESSORS, "zip"])
def test_a_mailbox_or_dump_is_streamed_past_the_limit_on_unpacking(
    reading_of, monkeypatch, item, suffix
):
    monkeypatch.setattr(archives, "_IN_MEMORY", 2000)
    monkeypatch.setattr(archives, "_BLOCK", 1000)
    monkeypatch.setattr(limits, "JSON_CHARACTERS", 2000)
    monkeypatch.setattr(limits, "ARCHIVE_UNPACKED_BYTES", 5000)
    data = "".join(map(item, range(1, 100))).encode()
    packed = zipped({"RC": data}) if suffix == "zip" else COMPRESSORS[suffix](data)
    reading = reading_of(f"RC.{suffix}", packed)
    assert ([int(d.id) for d in reading.documents], reading.refused) == (list(range(1, 100)), [])
    assert reading.documents[0].source_sha256 == hashlib.sha256(packed).hexdigest()
    monkeypatch.setattr(limits, "KEPT_CHARACTERS", 3000)
    reading = reading_of(f"RC.{suffix}", packed)
    assert (8 < len(reading.documents) < 14, "limit is 3,000" in reading.refused[0].cause) == (
        True,
        True,
    )


def test_another_member_past_that_limit_is_refused_alone(reading_of, monkeypatch):
    monkeypatch.setattr(archives, "_IN_MEMORY", 2000)
    monkeypatch.setattr(archives, "_BLOCK", 1000)
    monkeypatch.setattr(limits, "JSON_CHARACTERS", 2000)
    monkeypatch.setattr(limits, "ARCHIVE_UNPACKED_BYTES", 5000)
    reading = reading_of(
        "a.zip", zipped({f"{n}.txt": TEXT * 999 for n in range(5)} | {"z.txt": TEXT})
    )
    assert (len(reading.refused), [each.text for each in reading.documents]) == (5, [TEXT])
