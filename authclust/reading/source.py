"""What every format's reader is given: one open file, the user's options, and its neighbours."""

import fnmatch
import hashlib
import io
import logging
import posixpath
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import IO, Any, NamedTuple

from authclust.core.document import Document, Omission, Refusal
from authclust.core.errors import AuthclustError, UnavailableError
from authclust.reading import decoding, limits
from authclust.reading.authors import Account
from authclust.reading.cleaning import clean_text
from authclust.reading.names import StrPath

_log = logging.getLogger(__name__)
_OPENING_BYTES = 8192

Digest = Callable[[Any], dict[Any, Any]]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How files are read. The defaults suit most files.

    Args:
        text_column: The column of a table that holds the text, where that is not obvious.
        id_column: The column of a table that holds the id, where that is not obvious.
        id_prefix: A text to put before every id, which keeps two sources apart.
        keep_signatures: Count the signatures of e-mail as the author's words.
        metadata: A table of further fields, with a row for each id.
        encoding: The encoding of the files that are not in Unicode. Otherwise it is detected.
        verbatim: Take texts exactly as they are, with quotations, signatures and markup.
        attachments: Read the attachments of e-mail as documents of their own, with no author.
        ocr_language: Tesseract's languages for scans, such as `eng+deu`. The default is `eng`.

    Example:
        >>> corpus.ingest("posts.csv", reading=ReadOptions(text_column="answer"))  # doctest: +SKIP
    """

    text_column: str | None = None
    id_column: str | None = None
    id_prefix: str | None = None
    keep_signatures: bool = False
    metadata: StrPath | None = None
    encoding: str | None = None
    verbatim: bool = False
    attachments: bool = False
    ocr_language: str | None = None


@dataclass(frozen=True)
class Skipped:
    """An input that holds nobody's own words, such as system litter or a repost."""

    name: str


Results = Iterator[Document | Refusal | Skipped]


class Origin(NamedTuple):
    """What lets an ingest find a row or message in a corpus that holds it under another id."""

    table: str = ""
    """The table whose id column gave the id. It qualifies the id if another table has it too."""
    former_id: str = ""
    """The id that an earlier release gave it, if that differs."""
    raw_sha256: str = ""
    """The hash of its text before cleaning, if that differs."""
    former_values: tuple[str, ...] = ()
    """What earlier releases gave as its account's name, number or address, where that differs."""
    account: Account | None = None
    """Who wrote a chat message, which tells namesakes apart."""
    may_repeat: bool = False
    """Whether another export of its chat may hold it under another id."""
    spare_suffix: str = ""
    """What goes after its id if another message has the same."""


# Most rows of a table have the same origin, and so share one object.
_with_fields = lru_cache(maxsize=16)(Origin._replace)


class ListedFile(NamedTuple):
    """A row of a load file whose text lies in a file of its own."""

    name: str
    volume: str
    """The folder under which that file lies."""
    source: str
    fields: Mapping[str, Any]


@dataclass
class Notes:
    """What the readers learn besides documents, over all the files of one call."""

    warnings: dict[str, list[str]] = field(default_factory=dict)
    """The files that each warning is about."""
    origins: dict[str, Origin] = field(default_factory=dict)
    """By `Document.source`."""
    superseded: list[tuple[str, Origin]] = field(default_factory=list)
    """The file and origin of what may be stored, but is now split up or known as a repost."""
    members: dict[str, set[str]] = field(default_factory=dict)
    """The members of each archive that was listed to its end, all named by `Source.path`."""
    chats: int = 0
    """The number of chat messages."""
    listed: dict[str, list[ListedFile]] = field(default_factory=dict)
    """By the file's name, in lower case."""


class Tree:
    """The folder or archive that a file lies in. Exports keep names apart from messages."""

    def __init__(
        self,
        has: Callable[[str], bool],
        load: Callable[[str], bytes],
        listing: Callable[[str], Iterable[str]],
    ) -> None:
        self.has, self.load, self._listing = has, load, listing
        self._matches: dict[tuple[str, str], list[str]] = {}
        self._digests: dict[tuple[str, Digest], dict[Any, Any]] = {}

    def matching(self, folder: str, pattern: str) -> list[str]:
        """The paths below a folder that fit a pattern such as `*/user.json`."""
        if (folder, pattern) not in self._matches:
            paths = [folder]
            for step in pattern.split("/"):
                if "*" in step:
                    paths = [
                        posixpath.join(path, name)
                        for path in paths
                        for name in sorted(fnmatch.filter(self._listing(path), step))
                    ]
                else:
                    paths = [posixpath.normpath(posixpath.join(path, step)) for path in paths]
                    paths = list(filter(self.has, paths))
            self._matches[folder, pattern] = paths
        return self._matches[folder, pattern]

    def digest(self, path: str, digest: Digest) -> dict[Any, Any]:
        """What `digest` makes of a JSON file, once. Empty if the file is absent or damaged."""
        if (path, digest) not in self._digests:
            found = {}
            try:
                if self.has(path):
                    text = decoding.without_assignment(decoding.decode(self.load(path)))
                    found = digest(decoding.parse_json(text))
            except (AuthclustError, LookupError, TypeError, ValueError, AttributeError):
                _log.info("%s is not the file of an export that it was taken for.", path)
            self._digests[path, digest] = found
        return self._digests[path, digest]


_NO_TREE = Tree(lambda _: False, lambda _: b"", lambda _: ())


@dataclass
class Budget:
    """What has come out of one file on disk, over all the archives inside it."""

    unpacked: int = 0
    members: int = 0
    streamed: int = 0
    """The bytes of members that were read as they came, and never held."""

    def spend(self, *, unpacked: int = 0, members: int = 0, streamed: int = 0) -> None:
        self.streamed += streamed
        self.unpacked += unpacked
        self.members += members
        remedy = "unpack it, and ingest a part at a time"
        limits.require(
            self.unpacked, limits.ARCHIVE_UNPACKED_BYTES, "it unpacks to over {} bytes", remedy
        )
        limits.require(self.streamed, limits.ARCHIVE_BYTES, "it unpacks to over {} bytes", remedy)
        limits.require(self.members, limits.ARCHIVE_MEMBERS, "it has {} members or more", remedy)

    @property
    def is_spent(self) -> bool:
        return (
            self.unpacked > limits.ARCHIVE_UNPACKED_BYTES
            or self.members > limits.ARCHIVE_MEMBERS
            or self.streamed > limits.ARCHIVE_BYTES
        )


@dataclass(frozen=True)
class Source:
    """A file on disk, or a member of one."""

    id: str
    """Its path from the ingested folder, such as `case.zip/letters/a.txt`."""
    file: str
    """The file on disk. A member has its archive's, so `--prune` keeps it while that exists."""
    path: str
    """`file`, followed by the member's path."""
    name: str
    """Its path in `tree`, whose suffix hints at the format."""
    stream: IO[bytes]
    options: ReadOptions
    notes: Notes
    tree: Tree = _NO_TREE
    budget: Budget = field(default_factory=Budget)
    depth: int = 0

    def member(self, name: str, stream: IO[bytes], tree: Tree = _NO_TREE) -> "Source":
        """A file inside this one. Its id holds both paths, so that no two members share one."""
        limits.require(
            self.depth + 1, limits.ARCHIVE_NESTING, "it is packed {} levels deep", "unpack it"
        )
        return replace(
            self,
            id=f"{self.id}/{unicodedata.normalize('NFC', name)}",
            path=f"{self.path}/{name}",
            name=name,
            stream=stream,
            tree=tree,
            depth=self.depth + 1,
        )

    def continued(self, stream: IO[bytes], *, size: int, sha256: str) -> "Source":
        """A member that is too large to hold, or to read twice, of which this one has the start."""
        whole = replace(self, stream=stream)
        vars(whole).update(size=size, sha256=sha256, head=self.head, _encoding=self._encoding)
        return whole

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()

    @cached_property
    def size(self) -> int:
        return self.stream.seek(0, io.SEEK_END)

    def open(self) -> IO[bytes]:
        """The stream, at its start. Whoever made the source closes it."""
        self.stream.seek(0)
        return self.stream

    @cached_property
    def sha256(self) -> str:
        position, stream, digest = self.stream.tell(), self.open(), hashlib.sha256()
        while block := stream.read(1 << 20):
            digest.update(block)
        stream.seek(position)  # a reader may be in the middle of it
        return digest.hexdigest()

    @cached_property
    def head(self) -> bytes:
        """The first bytes, by which a binary format is recognised."""
        return self.open().read(_OPENING_BYTES)

    @cached_property
    def opening(self) -> str:
        """The first lines, by which a text format is recognised. Empty for a binary file."""
        text = self.head.decode(self._encoding, "ignore") if self._encoding else ""
        return decoding.unix_lines(text).lstrip("\ufeff \t\n")

    @cached_property
    def _encoding(self) -> str | None:
        return decoding.detect(decoding.sample(self.open()), self.options.encoding)

    def text(self) -> str:
        """The whole text, without the padding and end-of-file mark that old programs leave."""
        text = decoding.decode_as(self._text_encoding(), self.open().read())
        return decoding.unix_lines(text).replace("\0", "").rstrip("\x1a")

    def lines(self) -> Iterator[str]:
        """The text a line at a time, each with its line break. A bad byte spoils only itself."""
        for line in decoding.lines(self._text_encoding(), self.open()):
            if "\ufffd" in line:
                self.warn("some characters could not be read; if many, give --encoding")
            yield line

    def _text_encoding(self) -> str:
        if self._encoding is None:
            raise AuthclustError(decoding.BINARY)
        if not (self.options.encoding or self._encoding.lower().startswith(("utf", "ascii"))):
            self.warn(
                f"not in Unicode, and read as {self._encoding}; if that is wrong, give --encoding"
            )
        return self._encoding

    def near(self, *paths: str, digest: Digest = dict) -> dict[Any, Any]:
        """The digest of the first of these JSON files, from this file's folder, that gives one."""
        folder = posixpath.dirname(self.name)
        names = (posixpath.normpath(posixpath.join(folder, path)) for path in paths)
        return next(filter(None, (self.tree.digest(name, digest) for name in names)), {})

    def warn(self, message: str) -> None:
        files = self.notes.warnings.setdefault(message, [])
        if files[-1:] != [self.path]:
            files.append(self.path)

    def at(self, place: str) -> str:
        return ", ".join(filter(None, (self.path, place)))

    def skip(self, reason: str, place: str = "") -> Skipped:
        return Skipped(f"{self.at(place)} ({reason})")

    def note(self, place: str, **fields: Any) -> None:
        """Adds these fields to the `Origin` of the document from a place."""
        if any(fields.values()):
            key, origins = clean_text(self.at(place)), self.notes.origins
            origins[key] = _with_fields(origins.get(key, Origin()), **fields)

    def document(
        self,
        text: str,
        *,
        id: str = "",
        place: str = "",
        omitted: Sequence[Omission] = (),
        metadata: Mapping[str, Any] | None = None,
    ) -> Document:
        return Document(
            id or self.id,
            text,
            metadata=metadata or {},
            omitted=tuple(part for part in omitted if part.text.strip()) if omitted else (),
            file=self.file,
            source=self.at(place),
            source_sha256=self.sha256 if self.file else "",
        )


def text_sha256(text: str) -> str:
    """The hash that a text has once it is stored."""
    return hashlib.sha256(clean_text(text).encode()).hexdigest()


def cause(error: BaseException) -> str:
    """Why a file or message could not be read, as part of a sentence."""
    if isinstance(error, AuthclustError):
        return str(error)
    _log.debug("An input could not be read.", exc_info=error)
    if isinstance(error, RecursionError):
        return f"its parts are nested more than {limits.NESTING} deep"
    if isinstance(error, MemoryError):
        return "there is not enough memory to read it; split it"
    return f"it is damaged, or not what its name says ({type(error).__name__}: {str(error)!a:.200})"


def missing_extra(extra: str, what: str) -> AuthclustError:
    return UnavailableError(f"reading {what} needs an extra: pip install 'authclust[{extra}]'")
