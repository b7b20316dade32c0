"""The questioned texts, whether they are stored, in files or in memory."""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from authclust.analysis.attribution.records import OCR, Identified, StoredId
from authclust.core import frames
from authclust.core.document import Document, Refusal, is_ocr
from authclust.core.errors import AuthclustError, NotFoundError, UsageError
from authclust.graph.view import View
from authclust.linking.groups import ACROSS_GENRES
from authclust.linking.method import Text
from authclust.linking.options import StrPath
from authclust.linking.spec import FEW_WORDS
from authclust.reading import Reading, ReadOptions, file_name, read
from authclust.state.texts import Texts
from authclust.text.language import detect_language
from authclust.updates import context, ingest

Item = StrPath | Document | Mapping[str, Any]

OTHER_GENRE = f"Some candidates are known only from another genre. {ACROSS_GENRES}"
TOO_SHORT = f"It has under {FEW_WORDS} words that are not shared, too few to name anybody."
NOT_COMPARED = (
    "{} in its language, {}, so nothing was compared. If that is not its language, give --language."
)
COPY = "It is a copy, whole or nearly. Its style is the original's, and cannot show who copied it."


@dataclass(frozen=True)
class Questioned:
    id: str
    text: Text
    stored: bool
    file_sha256: str = ""
    """The hash of the file that it was read from, if it is not stored."""
    parts: tuple["Questioned", ...] = ()
    """The texts that were joined to make it, if it is several taken as one writer's."""
    ocr: bool = False
    """Whether it was read by OCR. `has_ocr` also asks its parts."""

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.text.encode()).hexdigest()

    @property
    def words(self) -> int:
        return len(self.text.text.split())

    @property
    def stored_ids(self) -> frozenset[str]:
        """The stored documents that must be hidden from the candidates while it is compared."""
        return frozenset(part.id for part in self.parts or [self] if part.stored)

    @property
    def has_ocr(self) -> bool:
        return any(part.ocr for part in self.parts or [self])

    def differs_from(self, genres: Collection[str | None]) -> bool:
        """Whether its genre and all of these are stated, and it has none of them."""
        stated = {genre and genre.casefold() for genre in genres}
        return self.text.genre is not None and stated.isdisjoint({self.text.genre.casefold(), None})

    def answer(self, *, cautions: tuple[str, ...], **fields: Any) -> Identified:
        return Identified(
            id=self.id,
            stored=self.stored,
            language=self.text.language,
            genre=self.text.genre,
            words=self.words,
            parts=tuple(part.id for part in self.parts),
            cautions=(*cautions, OCR) if self.has_ocr else cautions,
            **fields,
        )


@dataclass
class Asked:
    texts: list[Questioned] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def accepted(self) -> list[Questioned]:
        """The texts, for a result that would mislead if one were missing."""
        for refusal in self.refused[:1]:
            raise AuthclustError(f"Refused {refusal.source}: {refusal.cause}.")
        return self.texts


def listed(given: object) -> list[Item]:
    """Flatten lists and data frames into ids, paths, documents and rows."""
    if isinstance(given, str | os.PathLike | Document | Mapping):
        return [given]
    if frames.is_frame(given):
        return [*frames.rows_of(given)]
    if not isinstance(given, Iterable):
        raise UsageError(
            f"A questioned text cannot be given as {type(given).__name__}; give a stored id, a "
            "path, a Document, or a list or data frame of them."
        )
    return [item for inner in given for item in listed(inner)]


def gather(
    view: View,
    items: object,
    *,
    language: str | None = None,
    genre: str | None = None,
    reading: ReadOptions | None = None,
) -> Asked:
    """Each text once, in the order given. `language` and `genre` are for those not stored."""
    if not (given := listed(items)):
        raise UsageError("Give one or more questioned texts, as files or stored ids.")
    stated = ingest.stated(language, genre, reference=None, replace=False)
    asked, index = Asked(), view.index
    found = _ids_and_documents(view, given, reading, asked)
    ids = [item for item in found if isinstance(item, str)]
    stored = dict(zip(ids, Texts(view, ()).of([index[id_] for id_ in ids]), strict=True))
    metadata = {one["id"]: one["metadata"] for one in view.properties(ids, (), metadata=True)}
    for one in found:
        if isinstance(one, Document):
            known = stated.language or one.language or detect_language(one.text)
            text = Text(one.text, language=known, genre=stated.genre or one.genre)
            ocr = is_ocr(one.metadata)
            asked.texts.append(Questioned(one.id, text, False, one.source_sha256, ocr=ocr))
        elif index[one].reference:
            asked.refused.append(Refusal(one, "it is a reference text, which is never a finding"))
        else:
            text = replace(stored[one], genre=stored[one].genre or stated.genre)
            asked.texts.append(Questioned(str(one), text, stored=True, ocr=is_ocr(metadata[one])))
    asked.texts = list(dict.fromkeys(asked.texts))
    if not (asked.texts or asked.refused):
        raise NotFoundError("No documents were found in the paths given.")
    return asked


def by_language(texts: Iterable[Questioned]) -> dict[str, list[Questioned]]:
    languages: dict[str, list[Questioned]] = {}
    for questioned in texts:
        languages.setdefault(questioned.text.language, []).append(questioned)
    return languages


def joined(texts: Sequence[Questioned]) -> list[Questioned]:
    """The texts of each language as one. A repeated text counts once, and the order not at all.

    They are joined, and their ratios are not multiplied, because one writer's texts repeat the
    same habits and are no independent evidence.
    """
    found = []
    for language, parts in by_language(texts).items():
        genres = {part.text.genre for part in parts}
        text = Text(
            "\n\n".join(sorted({part.text.text for part in parts})),
            language=language,
            genre=genres.pop() if len(genres) == 1 else None,
        )
        ids = [part.id for part in parts]
        name = " + ".join(ids) if len(ids) < 4 else f"{ids[0]} + {len(ids) - 1:,} more"
        whole = Questioned(name, text, all(part.stored for part in parts), parts=tuple(parts))
        found.append(whole if len(parts) > 1 else parts[0])
    return found


def _ids_and_documents(
    view: View, given: Sequence[Item], options: ReadOptions | None, asked: Asked
) -> list[str | Document]:
    index = view.index
    twins = {(entry.file, entry.sha256): entry.id for entry in index.values() if entry.file}
    found: list[str | Document] = []

    def take(reading: Reading, folder: str = "") -> None:
        asked.refused += reading.refused
        # A report prints these warnings, and the names of the folders above a file are private.
        asked.warnings += [warning.removeprefix(folder) for warning in reading.warnings]
        for document in reading.documents:
            # A file or row that was ingested is that document, and no copy of it.
            own = index.get(document.id)
            same = own and (own.file, own.sha256) == (document.file, document.sha256)
            twin = twins.get((document.file, document.sha256))
            found.append(document.id if same else twin or document)

    # Rows are read together, since their columns are judged as a table's are.
    for in_memory, run in groupby(given, lambda item: isinstance(item, Document | Mapping)):
        items: list[Any] = list(run)
        if in_memory:
            take(ingest.from_memory(items, options))
            continue
        for item in items:
            if isinstance(item, str) and item in index:
                found.append(item)
                if _is_path(item) and file_name(Path(item)) != index[item].file:
                    asked.warnings.append(
                        f"{item} is both a stored id and another file. The stored document was "
                        f"used; write ./{item} for the file."
                    )
            elif isinstance(item, str) and not _is_path(item):
                raise NotFoundError(
                    f"{item!r} is neither a file nor a document of the corpus {view.head.name!r}; "
                    "`authclust documents` lists the ids."
                )
            else:
                folder = file_name(Path(item)).rpartition("/")[0]
                reading = read([Path(item)], options or ReadOptions())
                take(context.in_context(reading, view), f"{folder}/")
    return found


def _is_path(item: str) -> bool:
    return not isinstance(item, StoredId) and os.path.lexists(item)
