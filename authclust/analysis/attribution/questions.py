"""The questioned texts, whether stored, in files or in memory."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from authclust.analysis.attribution.records import Candidate, Identified, StoredId
from authclust.core.document import Document, Refusal
from authclust.core.errors import AuthclustError, UsageError
from authclust.graph.view import View
from authclust.linking.groups import ACROSS_GENRES
from authclust.linking.method import Text
from authclust.linking.options import StrPath
from authclust.linking.style.scoring import FEW_WORDS
from authclust.reading import ReadOptions, file_name, read
from authclust.state.texts import Texts
from authclust.text.language import detect_language
from authclust.updates import ingest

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

    def answer(self, **fields: Any) -> Identified:
        text = self.text
        return Identified(
            id=self.id,
            stored=self.stored,
            language=text.language,
            genre=text.genre,
            words=len(text.text.split()),
            **fields,
        )

    def candidate(
        self, name: str, probability: float, prior: float | None, genres: Collection[str | None]
    ) -> Candidate:
        """`genres` are those of the candidate's documents."""
        ratio = probability / (1 - probability) * (1 - prior) / prior if prior else None
        own = {genre and genre.casefold() for genre in genres}
        other = self.text.genre is not None and own.isdisjoint({self.text.genre.casefold(), None})
        return Candidate(name, probability, prior, ratio, len(genres), other)


@dataclass
class Asked:
    texts: list[Questioned] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def gather(
    view: View,
    items: Sequence[StrPath | Document],
    *,
    language: str | None,
    genre: str | None,
    reading: ReadOptions | None,
) -> Asked:
    """Each text once, in the order given. `language` and `genre` are for those not stored."""
    if not items or isinstance(items, str):
        raise UsageError("Give a list of one or more questioned texts, as files or stored ids.")
    stated = ingest.stated(language, genre, reference=None, replace=False)
    asked, index = Asked(), view.index
    twins = {(entry.file, entry.sha256): entry.id for entry in index.values() if entry.file}
    found: list[str | Document] = []
    for item in items:
        if isinstance(item, str) and item in index:
            found.append(item)
            if _is_path(item) and file_name(Path(item)) != index[item].file:
                asked.warnings.append(
                    f"{item} is both a stored id and another file. The stored document was "
                    f"used; write ./{item} for the file."
                )
            continue
        for document in _documents(view, item, reading, asked):
            # A file that was ingested is that document, and no copy of it.
            own = index.get(document.id)
            same = own and (own.file, own.sha256) == (document.file, document.sha256)
            twin = twins.get((document.file, document.sha256))
            found.append(document.id if same else twin or document)

    ids = [item for item in found if isinstance(item, str)]
    stored = dict(zip(ids, Texts(view, ()).of([index[id_] for id_ in ids]), strict=True))
    for one in found:
        if isinstance(one, Document):
            known = stated.language or one.language or detect_language(one.text)
            text = Text(one.text, language=known, genre=stated.genre or one.genre)
            asked.texts.append(Questioned(one.id, text, stored=False))
        elif index[one].reference:
            asked.refused.append(Refusal(one, "it is a reference text, which is never a finding"))
        else:
            text = replace(stored[one], genre=stored[one].genre or stated.genre)
            asked.texts.append(Questioned(one, text, stored=True))
    asked.texts = list(dict.fromkeys(asked.texts))
    if not (asked.texts or asked.refused):
        raise AuthclustError("No documents were found in the paths given.")
    return asked


def by_language(texts: Iterable[Questioned]) -> dict[str, list[Questioned]]:
    languages: dict[str, list[Questioned]] = {}
    for questioned in texts:
        languages.setdefault(questioned.text.language, []).append(questioned)
    return languages


def _is_path(item: str) -> bool:
    return not isinstance(item, StoredId) and os.path.lexists(item)


def _documents(
    view: View, item: StrPath | Document, options: ReadOptions | None, asked: Asked
) -> list[Document]:
    if isinstance(item, Document):
        reading = ingest.from_memory([item])
    elif isinstance(item, str) and not _is_path(item):
        raise AuthclustError(
            f"{item!r} is neither a file nor a document of the corpus {view.head.name!r}; "
            "`authclust documents` lists the ids."
        )
    else:
        reading = read([Path(item)], options or ReadOptions())
    asked.refused += reading.refused
    asked.warnings += reading.warnings
    return reading.documents
