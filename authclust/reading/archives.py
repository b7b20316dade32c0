"""Archives and compressed files. Each member goes back to the registry to be read.

No member is ever written under its own name. A large one is held in a nameless temporary file in
the home, or read as it is unpacked if it is a mailbox or JSON Lines. All that comes out of one file
on disk counts against one `Budget`.
"""

import bz2
import gzip
import io
import lzma
import posixpath
import sys
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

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

_IN_MEMORY, _BLOCK = 1 << 24, 1 << 20
_ENCRYPTED = 0x1
_NAMES_IN_UTF8 = 0x800


class _Packed(NamedTuple):
    open: Callable[[], Any]
    size: int = 0
    """As its archive states it, if that does."""


def read_zip(source: Source) -> Results:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & _ENCRYPTED:
            raise AuthclustError("it is encrypted; unpack the archive with its password")
        if member.external_attr >> 28 == 0xA:
            raise AuthclustError("it is a link, not a regular file")
        return archive.open(member)

    with zipfile.ZipFile(source.open()) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        yield from _members(
            source, ((_zip_name(m), _Packed(partial(open_member, m), m.file_size)) for m in files)
        )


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
        return archive.extractfile(member)

    def listed() -> Iterator[tuple[str, _Packed]]:
        for member in archive:
            if not member.isdir():
                yield member.name, _Packed(partial(open_member, member), member.size)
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
    inner = source.member(name, source.stream, source.tree)
    yield from _read(source, replace(inner, id=source.id, path=source.path), _Packed(opener))


def _members(source: Source, listing: Iterable[tuple[str, _Packed]]) -> Results:
    members: list[tuple[str, _Packed]] = []
    damage: Exception | None = None
    try:
        for name, packed in listing:
            source.budget.spend(members=1)
            parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
            members.append((printable(PurePosixPath(*parts)), packed))
    except tarfile.TarError as error:  # it was cut short, and the members before that are whole
        damage = error
    tree = _tree(source, dict(members))
    for name, packed in sorted(members, key=lambda member: member[0]):
        path, unopened = f"{source.path}/{name}", source.member(name, source.stream, tree)
        if is_litter(name):
            yield Skipped(path)
        elif exports.is_asset(unopened):
            yield unopened.skip(exports.NO_MESSAGES)
        else:
            try:
                yield from _read(source, unopened, packed)
            except Exception as error:
                if source.budget.is_spent:
                    raise
                yield Refusal(path, cause(error))
    if damage:
        raise damage
    source.notes.members[source.path] = {f"{source.path}/{name}" for name, _ in members}


def _tree(source: Source, members: dict[str, _Packed]) -> Tree:
    def load(name: str) -> bytes:
        data = io.BytesIO()
        with members[name].open() as stream:
            _copy(stream, data, source, limits.JSON_CHARACTERS)
        return data.getvalue()

    children: dict[str, set[str]] = defaultdict(set)
    for name in members:
        for path in (PurePosixPath(name), *PurePosixPath(name).parents[:-1]):
            children[str(path.parent)].add(path.name)
    return Tree(
        lambda name: name in members or name in children,
        load,
        lambda folder: children.get(folder or ".", ()),
    )


def _read(outer: Source, member: Source, packed: _Packed) -> Results:
    """Counts the bytes as they come, since the size that an archive states may be false."""
    with SpooledTemporaryFile(_IN_MEMORY, dir=str(folders.home())) as data, packed.open() as stream:
        largest = limits.JSON_CHARACTERS  # of anything that the readers of streams load whole
        if not _copy(stream, data, outer, _IN_MEMORY if packed.size > largest else largest):
            start = replace(member, stream=data)
            outer.budget.unpacked -= start.size
            if formats.is_stream(start):
                whole = io.BufferedReader(_Counted(stream, outer), _BLOCK)
                size = max(start.size, packed.size)
                yield from formats.read(start.continued(whole, size=size, sha256=outer.sha256))
                return
            limits.require(
                packed.size, limits.ARCHIVE_UNPACKED_BYTES, "it unpacks to {} bytes", "split it"
            )
            outer.budget.spend(unpacked=data.seek(0, io.SEEK_END))
            _copy(stream, data, outer, limits.ARCHIVE_UNPACKED_BYTES)
        yield from formats.read(replace(member, stream=data))


def _copy(stream: Any, data: IO[bytes], outer: Source, most: int) -> bool:
    """Stops just past `most` bytes, and returns whether the stream ended before that."""
    try:
        while block := stream.read1(_BLOCK):
            outer.budget.spend(unpacked=len(block))
            if data.tell() <= _IN_MEMORY < data.tell() + len(block):
                folders.home().mkdir(mode=0o700, parents=True, exist_ok=True)
            data.write(block)
            if data.tell() > most:
                return False
    except EOFError:
        # A tar that was cut short still has whole members, and its reader reports the cut.
        data.seek(257)
        if data.read(5) != b"ustar":
            raise
    return True


class _Counted(io.RawIOBase):
    """A member as it is unpacked. To go back, it is unpacked again from its start."""

    def __init__(self, stream: Any, outer: Source) -> None:
        self._stream, self._budget = stream, outer.budget

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return int(self._stream.seek(offset, whence))

    def readinto(self, buffer: Any) -> int:
        block = self._stream.read1(len(buffer))
        self._budget.spend(streamed=len(block))
        buffer[: len(block)] = block
        return len(block)
