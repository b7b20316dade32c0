import hashlib
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from authclust.core.errors import AuthclustError
from authclust.reading import ReadOptions, file_name, is_gone, limits, read
from tests.reading.savers import SAVERS

TEXT = "The ferry was late again, so we walked along the harbour wall and counted gulls."


def fill(folder, *names):
    for name in names:
        path = folder / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(TEXT)


def ids(reading):
    return [document.id for document in reading.documents]


def test_ids_are_relative_paths_in_order(tmp_path):
    fill(tmp_path, "z.txt", "in/my café.TXT", "a", "in/e\u0301.txt")
    assert ids(read([tmp_path])) == ["a", "in/é.txt", "in/my café.TXT", "z.txt"]
    assert ids(read([tmp_path / "z.txt"], ReadOptions(id_prefix="old/"))) == ["old/z.txt"]


def test_a_file_has_one_name_however_it_is_reached(tmp_path, monkeypatch):
    fill(tmp_path, "in/a.txt")
    (tmp_path / "alias").symlink_to("in")
    monkeypatch.chdir(tmp_path)
    (document,) = read([Path("in"), Path("alias"), Path("in/../in/a.txt")]).documents
    assert document.file == document.source == str(tmp_path.resolve() / "in/a.txt")
    assert document.source_sha256 == hashlib.sha256(TEXT.encode()).hexdigest()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_undecodable_names_are_distinct_printable_and_found_again(tmp_path):
    fill(tmp_path, b"caf\xe9.txt", b"caf\xe8.txt", rb"caf\xe9.txt", b"two\nlines.txt")
    reading = read([tmp_path])
    assert len(set(ids(reading))) == 4
    assert all(each.id.isprintable() and not is_gone(each.file) for each in reading.documents)
    removed = tmp_path / os.fsdecode(b"caf\xe9.txt")
    removed.unlink()
    assert [each.file for each in reading.documents if is_gone(each.file)] == [file_name(removed)]


def test_litter_is_skipped_and_counted(tmp_path):
    litter = [".DS_Store", "._x.txt", "Thumbs.db", "~$x.docx", "__MACOSX/a.txt", ".git/HEAD"]
    fill(tmp_path, "x.txt", *litter)
    reading = read([tmp_path])
    assert (ids(reading), len(reading.skipped), reading.refused) == (["x.txt"], 6, [])


def test_a_link_loop_ends_and_real_names_win(tmp_path):
    fill(tmp_path, "real/x.txt")
    (tmp_path / "alias").symlink_to("real")
    (tmp_path / "real/up").symlink_to("..")
    (tmp_path / "self.txt").symlink_to("self.txt")
    reading = read([tmp_path])
    assert ids(reading) == ["real/x.txt"]
    assert [Path(refusal.source).name for refusal in reading.refused] == ["self.txt"]


def test_bad_files_are_named_and_the_rest_goes_in(tmp_path):
    fill(tmp_path, "good.txt", "fake.pdf", "fake.docx", "letter.doc", "d/" * 101 + "x.txt")
    (tmp_path / "empty.txt").touch()
    (tmp_path / "blank.txt").write_text(" \n")
    (tmp_path / "noise.txt").write_bytes(random.Random(1).randbytes(2000))
    (tmp_path / "rich.txt").write_text(r"{\rtf1 Hello}")
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(limits.ONE_TEXT_FILE_BYTES + 1)
    reading = read([tmp_path])
    causes = {Path(refusal.source).name: refusal.cause for refusal in reading.refused}
    expected = {
        "fake.pdf": "damaged",
        "fake.docx": "damaged",
        "letter.doc": "save it as .docx",
        "empty.txt": "empty",
        "blank.txt": "empty",
        "noise.txt": "binary",
        "huge.txt": "the limit is 50,000,000",
        "d": "100 folders deep",
    }
    assert ids(reading) == ["good.txt", "rich.txt"]
    assert reading.documents[1].text == "Hello"
    assert causes.keys() == expected.keys()
    assert all(expected[name] in cause for name, cause in causes.items())


@pytest.mark.posix
def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    assert "not a regular file" in read([tmp_path]).refused[0].cause


def test_a_missing_path_is_an_error(tmp_path):
    with pytest.raises(AuthclustError, match="nowhere does not exist"):
        read([tmp_path, tmp_path / "nowhere"])


@pytest.mark.parametrize("suffix", SAVERS)
def test_every_container_gives_the_same_words(document_of, suffix):
    text = "\n\n".join(
        f"On day {day} something extraordinary happened. {TEXT}" for day in range(25)
    )
    assert document_of(f"a{suffix}", SAVERS[suffix](text)).text.split() == text.split()


@pytest.mark.parametrize("suffix", SAVERS)
def test_damage_anywhere_gives_a_document_or_a_refusal(reading_of, suffix):
    chance, whole = random.Random(2), SAVERS[suffix](TEXT)
    for _ in range(15):
        at = chance.randrange(len(whole))
        data = whole[:at] + chance.choice([b"", chance.randbytes(9) + whole[at + 9 :]])
        reading = reading_of(f"a{suffix}", data)
        assert len(reading.documents) + len(reading.refused) == 1


def test_text_files_load_no_format_library(tmp_path):
    fill(tmp_path, "a.txt")
    code = (
        "import sys, pathlib, authclust.reading as r; r.read([pathlib.Path(sys.argv[1])]);"
        "print(*{'lxml', 'docx', 'openpyxl', 'pypdfium2', 'py3langid'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]).strip() == b""
