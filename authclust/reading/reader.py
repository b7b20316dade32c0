"""Reads files and folders, and accounts for every file."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from authclust.core.document import Document, Refusal
from authclust.core.errors import AuthclustError, UsageError
from authclust.reading import formats
from authclust.reading.cleaning import checked, clean_metadata
from authclust.reading.decoding import is_encoding, load
from authclust.reading.names import file_name, printable
from authclust.reading.sidecar import Sidecar
from authclust.reading.source import ReadOptions, Results, Source
from authclust.reading.walking import Skipped, walk
from authclust.text.language import language_code


@dataclass(frozen=True)
class Reading:
    documents: list[Document] = field(default_factory=list)
    """Two may have one id: whether that is allowed depends on the corpus."""
    refused: list[Refusal] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """System litter, links to folders that were read anyway, and the metadata file."""
    warnings: list[str] = field(default_factory=list)


def read(paths: Sequence[Path], options: ReadOptions = ReadOptions()) -> Reading:  # noqa: B008
    """Everything in these files and folders. A bad file or row is refused and the rest is read."""
    for path in paths:
        try:
            path.stat()
        except FileNotFoundError:
            raise AuthclustError(f"{printable(path)} does not exist.") from None
        except OSError as error:
            raise AuthclustError(f"Cannot open {printable(path)}: {error.strerror}.") from error
    if options.encoding and not is_encoding(options.encoding):
        raise UsageError(f"{options.encoding!r} is not a known encoding. Give one like cp1253.")
    reading = Reading()
    warnings: dict[str, list[str]] = {}
    sidecar = Sidecar(options, warnings)
    for result in _results(paths, options, sidecar.file, reading.skipped, warnings):
        if isinstance(result, Refusal):
            reading.refused.append(result)
            continue
        try:
            reading.documents.append(_finished(result, options, sidecar))
        except AuthclustError as error:
            reading.refused.append(Refusal(result.source, str(error)))
    for message, files in warnings.items():
        others = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
        reading.warnings.append(f"{files[0]}{others}: {message}.")
    reading.warnings.extend(sidecar.unused())
    return reading


def _results(
    paths: Sequence[Path],
    options: ReadOptions,
    sidecar_file: str | None,
    skipped: list[str],
    warnings: dict[str, list[str]],
) -> Iterator[Document | Refusal]:
    seen: set[tuple[str, str]] = set()
    for root in paths:
        for found in walk(root):
            if isinstance(found, Skipped):
                skipped.append(found.name)
            elif isinstance(found, Refusal):
                yield found
            elif (file := file_name(found)) == sidecar_file:
                skipped.append(file)
            else:
                name = printable(Path(root.name) if found == root else found.relative_to(root))
                if (file, name) not in seen:
                    seen.add((file, name))
                    yield from _read_file(found, name, file, options, warnings)


def _read_file(
    path: Path, name: str, file: str, options: ReadOptions, warnings: dict[str, list[str]]
) -> Results:
    try:
        data = load(path, formats.size_limit(path.suffix))
        source = Source(unicodedata.normalize("NFC", name), file, data, options, warnings)
        yield from formats.reader(path.suffix, data)(source)
    except Exception as error:  # a damaged file makes a format's library raise anything at all
        yield Refusal(file, formats.cause(error))


def _finished(document: Document, options: ReadOptions, sidecar: Sidecar) -> Document:
    prefixed = (options.id_prefix or "") + document.id
    metadata = document.metadata
    if extra := sidecar.fields(prefixed, document.id):
        metadata = clean_metadata(metadata) | extra
    language = metadata.get("language") or metadata.get("lang")
    genre = metadata.get("genre")
    if options.id_prefix or extra or language or genre:
        document = replace(
            document,
            id=prefixed,
            metadata=metadata,
            language=_stated_language(str(language)) if language else None,
            genre=str(genre) if genre else None,
        )
    return checked(document)


@lru_cache(maxsize=256)
def _stated_language(value: str) -> str | None:
    """Exports write `und` or `unknown` where they could not tell. The text decides then."""
    try:
        return None if value.lower() in ("na", "nan") else language_code(value)
    except UsageError:
        return None
