"""Reads files, folders and rows in memory, and accounts for each of them."""

import io
import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from authclust.core.document import Document, Refusal, spooled
from authclust.core.errors import AuthclustError, NotFoundError, UsageError
from authclust.core.spool import Spool
from authclust.reading import authors, drafts, formats, limits
from authclust.reading.cleaning import checked, clean_metadata, clean_text
from authclust.reading.decoding import is_encoding, load, opened
from authclust.reading.drafts import Draft
from authclust.reading.names import StrPath, file_name, printable
from authclust.reading.settling import Context, settled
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
    answered: frozenset[str] = frozenset()
    """The Message-IDs of the mails that were answered, but were not among those read."""
    has_drafts: bool = False
    settle: "Callable[[Context], Reading] | None" = field(default=None, repr=False, compare=False)
    """Gives the reading again, in the light of what a corpus holds."""


def read(paths: Sequence[StrPath], options: ReadOptions = ReadOptions()) -> Reading:  # noqa: B008
    """Everything in these files and folders. A bad file or row is refused and the rest is read."""
    roots = [Path(path) for path in paths]
    for path in roots:
        try:
            path.stat()
        except FileNotFoundError:
            raise NotFoundError(f"{printable(path)} does not exist.") from None
        except OSError as error:
            raise AuthclustError(f"Cannot open {printable(path)}: {error.strerror}.") from error
    if options.encoding and not is_encoding(options.encoding):
        raise UsageError(f"{options.encoding!r} is not a known encoding. Give one like cp1253.")
    notes = Notes()
    return _collected(_files(roots, options, notes), options, notes)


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
    from authclust.reading.tables import records

    source = Source("", "", "", "", io.BytesIO(), options, Notes())
    results = records.documents(source, rows) if rows else iter(())
    return _collected(results, options if rows else ReadOptions(), source.notes, documents)


def _collected(
    results: Results, options: ReadOptions, notes: Notes, given: Sequence[Document] = ()
) -> Reading:
    """`given` are documents from memory, which are taken as they are."""
    sidecar = Sidecar(options, notes)
    spool = Spool[Any]()

    def finish(document: Document) -> Document | Refusal:
        done = _finished(document, prefix=options.id_prefix or "", notes=notes, sidecar=sidecar)
        return spooled(done, spool) if isinstance(done, Document) else done

    found = [finish(each) if type(each) is Document else each for each in results]
    for document in given:
        try:
            found.append(checked(document))
        except AuthclustError as error:
            found.append(Refusal(ascii(document.id)[:200], str(error)))
    unfinished = [each for each in found if isinstance(each, Draft)]
    named = {each.metadata.get("message_id") for each in unfinished}
    answered = frozenset(d.answers for d in unfinished if d.answers and d.answers not in named)

    def settle(context: Context) -> Reading:
        cleaned = drafts.finished(unfinished, options, context.mails, context.shared)
        results = [finish(next(cleaned)) if isinstance(each, Draft) else each for each in found]
        documents = [each for each in results if isinstance(each, Document)]
        documents, refused, skipped = settled(documents, notes, context)
        results += [*refused, *skipped]
        return Reading(
            documents,
            [each for each in results if isinstance(each, Refusal)],
            [clean_text(each.name) for each in results if isinstance(each, Skipped)],
            [
                *_warnings(notes),
                *authors.alike_names(documents, context.accounts),
                *sidecar.unused(),
            ],
            notes,
            options.id_prefix or "",
            answered,
            bool(unfinished),
            settle,
        )

    return settle(Context())


def _warnings(notes: Notes) -> Iterable[str]:
    for message, files in notes.warnings.items():
        others = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
        yield f"{files[0] or 'The rows'}{others}: {message}."


def _listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (only the names are wanted)
    except OSError:
        return []


def _files(paths: Sequence[Path], options: ReadOptions, notes: Notes) -> Results:
    sidecar_file = file_name(options.metadata) if options.metadata else None
    disk = Tree(cache(os.path.exists), lambda name: load(Path(name)), _listing)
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
    characters = 0
    for count, result in enumerate(results, 1):
        limits.require(count, limits.DOCUMENTS, "reading stopped at item {}", "split the file")
        if isinstance(result, Document):
            fields = [value for value in result.metadata.values() if type(value) is str]
            characters += len(result.text) + sum(map(len, fields))
            limits.require(
                characters,
                limits.KEPT_CHARACTERS,
                "reading stopped at {} characters of texts and fields",
                "split the file",
            )
        yield result


def _finished(
    document: Document, *, prefix: str, notes: Notes, sidecar: Sidecar
) -> Document | Refusal:
    """With the id's prefix, the sidecar's fields, and the language and genre that fields state."""
    metadata = document.metadata
    origin = notes.origins.get(document.source)
    if extra := sidecar.fields(
        prefix + document.id, document.id, origin.former_id if origin else ""
    ):
        metadata = clean_metadata(metadata) | extra
    language = metadata.get("language") or metadata.get("lang")
    genre = metadata.get("genre")
    if prefix or extra or language or genre:
        document = replace(
            document,
            id=prefix + document.id,
            metadata=metadata,
            language=language_in_cell(str(language)) if language else None,
            genre=str(genre) if genre else None,
        )
    try:
        return checked(document)
    except AuthclustError as error:
        return Refusal(document.source, str(error))
