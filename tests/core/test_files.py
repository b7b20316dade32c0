import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from authclust.core import files
from authclust.core.errors import AuthclustError


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    files.write(file := tmp_path / "file", b"old")
    with pytest.raises(AuthclustError, match="no room"), files.replacing(file) as partial:
        partial.write_bytes(b"half")
        raise OSError("no room")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.posix
def test_a_new_file_is_private_from_the_start(tmp_path):
    with files.replacing(file := tmp_path / "file") as partial:
        assert mode(partial) == 0o600
    assert mode(file) == 0o600
    (plain := tmp_path / "plain").touch()
    files.write(public := tmp_path / "public", b"", private=False)
    assert mode(public) == mode(plain)


@pytest.mark.posix
@pytest.mark.parametrize("kept", [0o600, 0o640, 0o644])
def test_the_mode_and_a_link_are_kept(tmp_path, kept):
    (file := tmp_path / "file").touch()
    file.chmod(kept)
    (link := tmp_path / "link").symlink_to(file)
    files.write(link, b"new")
    assert (link.is_symlink(), file.read_bytes(), mode(file)) == (True, b"new", kept)


@pytest.mark.posix
def test_a_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_bytes)
        files.write(pipe, b"through")
    assert (received.result(), pipe.is_fifo()) == (b"through", True)
