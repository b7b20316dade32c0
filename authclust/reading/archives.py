"""Archives and compressed files. Each member goes back to the registry to be read.

No member is ever written under its own name. A large one is held in a nameless temporary file in
the home, and all that comes out of one file on disk counts against one `Budget`.
"""

import bz2
import gzip
import lzma
import posixpath
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from authclust.core import folders
from authclust.core.document import Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import formats, limits
from authclust.reading.chats import exports
from authclust.reading.names import printable
from authclust.reading.source import Results, Skipped, Source, Tree, cause
from authclust.reading.walking import is_litter

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Opener = Callable[[], Any]

_IN_MEMORY = 1 << 24
_ENCRYPTED = 0x1
_NAMES_IN_UTF8 = 0x800


def read_zip(source: Source) -> Results:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & _ENCRYPTED:
            raise AuthclustError("it is encrypted; unpack the archive with its password")
        if member.external_attr >> 28 == 0xA:
            raise AuthclustError("it is a link, not a regular file")
        _check_size(member.file_size)
        return archive.open(member)

    with zipfile.ZipFile(source.open()) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        yield from _members(source, ((_zip_name(m), partial(open_member, m)) for m in files))


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS and many Unix programs write UTF-8 names without setting the flag that says so."""
    try:
        if not member.flag_bits & _NAMES_IN_UTF8:
            return member.filename.encode("cp437").decode()
    except UnicodeError:
        pass
    return member.filename


def read_tar(source: Source) -> Results:
    def open_member(member: tarfile.TarInfo) -> IO[bytes] | None:
        if not member.isfile():
            raise AuthclustError("it is not a regular file")
        _check_size(member.size)
        return archive.extractfile(member)

    def listed() -> Iterator[tuple[str, Opener]]:
        for member in archive:
            if not member.isdir():
                yield member.name, partial(open_member, member)
        # tarfile takes a header that is cut short for the end, which two empty blocks should mark.
        if archive.offset + 2 * tarfile.BLOCKSIZE > source.size:
            raise tarfile.ReadError("unexpected end of data")

    if source.depth:  # its members are the bytes that were counted when it was unpacked
        source.budget.unpacked -= source.size
    with tarfile.open(fileobj=source.open(), mode="r:") as archive:
        yield from _members(source, listed())


def read_compressed(source: Source) -> Results:
    """The one file inside keeps the id of the outer file, and is named without its suffix."""
    # Reddit's dumps are compressed with a window of 2 GB, which Zstandard refuses by default.
    window = {zstd.DecompressionParameter.window_log_max: 31}
    openers: dict[bytes, Callable[..., Any]] = {
        b"\x1f": gzip.open,
        b"B": bz2.open,
        b"\xfd": lzma.open,
        b"\x28": partial(zstd.open, options=window),
    }
    stem, suffix = posixpath.splitext(source.name)
    name = stem + ".tar" if suffix.lower() in (".tgz", ".tbz2", ".txz", ".tzst") else stem
    opener = partial(openers.get(source.head[:1], gzip.open), source.open())
    with _unpacked(source, opener) as data:
        inner = source.member(name, data, source.tree)
        yield from formats.read(replace(inner, id=source.id, path=source.path))


def _members(source: Source, listing: Iterable[tuple[str, Opener]]) -> Results:
    members: list[tuple[str, Opener]] = []
    damage: Exception | None = None
    try:
        for name, opener in listing:
            source.budget.spend(members=1)
            parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
            members.append((printable(PurePosixPath(*parts)), opener))
    except tarfile.TarError as error:  # it was cut short, and the members before that are whole
        damage = error
    tree = _tree(source, dict(members))
    for name, opener in sorted(members, key=lambda member: member[0]):
        path, unopened = f"{source.path}/{name}", source.member(name, source.stream, tree)
        if is_litter(name):
            yield Skipped(path)
        elif exports.is_asset(unopened):
            yield unopened.skip(exports.NO_MESSAGES)
        else:
            try:
                with _unpacked(source, opener) as data:
                    yield from formats.read(replace(unopened, stream=data))
            except Exception as error:
                if source.budget.is_spent:
                    raise
                yield Refusal(path, cause(error))
    if damage:
        raise damage
    source.notes.members[source.path] = {f"{source.path}/{name}" for name, _ in members}


def _tree(source: Source, members: dict[str, Opener]) -> Tree:
    def load(name: str) -> bytes:
        with _unpacked(source, members[name]) as data:
            return data.read(limits.JSON_CHARACTERS)

    folders_ = {str(folder) for name in members for folder in PurePosixPath(name).parents}
    return Tree(lambda name: name in members or name in folders_, load)


def _check_size(stated: int) -> None:
    limits.require(stated, limits.ARCHIVE_UNPACKED_BYTES, "it unpacks to {} bytes", "split it")


@contextmanager
def _unpacked(source: Source, opener: Opener) -> Iterator[IO[bytes]]:
    """Counts the bytes as they come, since the size that an archive states may be false."""
    with SpooledTemporaryFile(_IN_MEMORY, dir=str(folders.home())) as data:
        try:
            with opener() as packed:
                while block := packed.read1(1 << 20):
                    source.budget.spend(unpacked=len(block))
                    if data.tell() <= _IN_MEMORY < data.tell() + len(block):
                        folders.home().mkdir(mode=0o700, parents=True, exist_ok=True)
                    data.write(block)
        except EOFError:
            # A tar that was cut short still has whole members, and its reader reports the cut.
            data.seek(257)
            if data.read(5) != b"ustar":
                raise
        data.seek(0)
        yield data
