"""Reads files, folders and rows in memory, and accounts for each of them."""

import io
import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from authclust.core.document import Document, Refusal
from authclust.core.errors import AuthclustError, NotFoundError, UsageError
from authclust.reading import formats, limits
from authclust.reading.cleaning import checked, clean_metadata, clean_text
from authclust.reading.decoding import is_encoding, load, opened
from authclust.reading.names import file_name, printable
from authclust.reading.sidecar import Sidecar
from authclust.reading.source import Notes, ReadOptions, Results, Skipped, Source, Tree
from authclust.reading.walking import walk
from authclust.text.language import language_in_cell


@dataclass(frozen=True)
class Reading:
    """What became of each input."""

    documents: list[Document] = field(default_factory=list)
    """Two may have one id: whether that is allowed depends on the corpus."""
    refused: list[Refusal] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """What holds nobody's own words: system litter, an export's other files, reposts."""
    warnings: list[str] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)
    id_prefix: str = ""


def read(paths: Sequence[Path], options: ReadOptions = ReadOptions()) -> Reading:  # noqa: B008
    """Everything in these files and folders. A bad file or row is refused and the rest is read."""
    for path in paths:
        try:
            path.stat()
        except FileNotFoundError:
            raise NotFoundError(f"{printable(path)} does not exist.") from None
        except OSError as error:
            raise AuthclustError(f"Cannot open {printable(path)}: {error.strerror}.") from error
    if options.encoding and not is_encoding(options.encoding):
        raise UsageError(f"{options.encoding!r} is not a known encoding. Give one like cp1253.")
    notes = Notes()
    return _collected(_files(paths, options, notes), options, notes)


def read_memory(
    items: Iterable[Document | Mapping[str, Any]],
    options: ReadOptions = ReadOptions(),  # noqa: B008
) -> Reading:
    """Documents as they are, and mappings as the rows of one JSON Lines table."""
    documents: list[Document] = []
    rows: list[tuple[str, Any]] = []
    for number, item in enumerate(items, 1):
        if isinstance(item, Document):
            documents.append(item)
        elif isinstance(item, Mapping):
            rows.append((f"row {number}", {str(key): value for key, value in item.items()}))
        else:
            raise UsageError(
                f"Item {number} is of type {type(item).__name__}. Give Documents, a data frame, or "
                'dictionaries such as {"id": "a", "text": "…"}.'
            )
    reading = Reading()
    if rows:
        from authclust.reading.tables import records

        source = Source("", "", "", "", io.BytesIO(), options, Notes())
        reading = _collected(records.documents(source, rows), options, source.notes)
    for document in documents:
        try:
            reading.documents.append(checked(document))
        except AuthclustError as error:
            reading.refused.append(Refusal(ascii(document.id)[:200], str(error)))
    return reading


def _collected(results: Results, options: ReadOptions, notes: Notes) -> Reading:
    reading = Reading(notes=notes, id_prefix=options.id_prefix or "")
    sidecar = Sidecar(options, notes)
    for result in results:
        if isinstance(result, Refusal):
            reading.refused.append(result)
        elif isinstance(result, Skipped):
            reading.skipped.append(clean_text(result.name))
        else:
            try:
                reading.documents.append(_finished(result, reading, sidecar))
            except AuthclustError as error:
                reading.refused.append(Refusal(result.source, str(error)))
    for message, files in notes.warnings.items():
        others = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
        reading.warnings.append(f"{files[0] or 'The rows'}{others}: {message}.")
    reading.warnings.extend(sidecar.unused())
    return reading


def _files(paths: Sequence[Path], options: ReadOptions, notes: Notes) -> Results:
    sidecar_file = file_name(options.metadata) if options.metadata else None
    disk = Tree(cache(os.path.exists), lambda name: load(Path(name)))
    seen: set[tuple[str, str]] = set()
    for root in paths:
        for found in walk(root):
            if not isinstance(found, Path):
                yield found
                continue
            file = file_name(found)
            name = printable(Path(root.name) if found == root else found.relative_to(root))
            if file == sidecar_file:
                yield Skipped(file)
            elif (file, name) not in seen:
                seen.add((file, name))
                name, place = unicodedata.normalize("NFC", name), found.absolute().as_posix()
                try:
                    with opened(found) as stream:
                        source = Source(name, file, file, place, stream, options, notes, disk)
                        yield from _limited(formats.read_listed(source))
                except AuthclustError as error:
                    yield Refusal(file, str(error))


def _limited(results: Results) -> Results:
    for count, result in enumerate(results, 1):
        limits.require(count, limits.DOCUMENTS, "reading stopped at item {}", "split the file")
        yield result


def _finished(document: Document, reading: Reading, sidecar: Sidecar) -> Document:
    """With the id's prefix, the sidecar's fields, and the language and genre that fields state."""
    prefixed = reading.id_prefix + document.id
    metadata = document.metadata
    origin = reading.notes.origins.get(document.source)
    if extra := sidecar.fields(prefixed, document.id, origin.former_id if origin else ""):
        metadata = clean_metadata(metadata) | extra
    language = metadata.get("language") or metadata.get("lang")
    genre = metadata.get("genre")
    if reading.id_prefix or extra or language or genre:
        document = replace(
            document,
            id=prefixed,
            metadata=metadata,
            language=language_in_cell(str(language)) if language else None,
            genre=str(genre) if genre else None,
        )
    return checked(document)
