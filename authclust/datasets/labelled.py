"""Texts with known authors, from a PAN dataset or from a user's own folder or table."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from authclust.core.document import Document, Refusal
from authclust.core.errors import AuthclustError
from authclust.datasets.dataset import INFO, Problem, load_problems, load_truth
from authclust.reading import ReadOptions, file_name, read
from authclust.reading.cleaning import field_name
from authclust.text.language import detect_language, language_code

Labelled = tuple[Problem, dict[str, Hashable]]
"""A problem, and the author of each of its documents by id."""


def load_labelled(
    path: Path | str,
    *,
    by: str = "author",
    language: str | None = None,
    reading: ReadOptions | None = None,
) -> list[Labelled]:
    """Return each problem of a labelled dataset, with its documents' authors by id.

    A PAN dataset gives its own problems, and anything else one problem for each language. A
    document with no author is among the first problem's `refused`.

    Args:
        path: A PAN dataset, a folder with a sub-folder for each author, or a table.
        by: The field that names a document's author. If no document has it, the sub-folder does.
        language: The language of all the texts. By default it is detected for each.
        reading: How to read the files, such as which column holds the text.

    Example:
        >>> [(problem, truth)] = load_labelled("known.csv", by="writer")  # doctest: +SKIP
    """
    path = Path(path)
    if (path / INFO).is_file():
        return [(problem, dict(load_truth(path, problem))) for problem in load_problems(path)]
    found = read([path], reading or ReadOptions())
    authors = _authors(path, found.documents, field_name(by))
    refused, seen = list(found.refused), set()
    languages: dict[str, list[tuple[Document, str]]] = {}
    for document, author in zip(found.documents, authors, strict=True):
        if not author:
            refused.append(Refusal(document.source, "it has no author"))
        elif document.id in seen:
            refused.append(Refusal(document.source, f"the id {document.id!r} is already taken"))
        else:
            seen.add(document.id)
            code = language_code(language or document.language or detect_language(document.text))
            languages.setdefault(code, []).append((replace(document, language=code), author))
    if not languages:
        cause = f" {found.refused[0].source}: {found.refused[0].cause}." if found.refused else ""
        raise AuthclustError(
            f"{path} has no texts with known authors. Give a PAN dataset, a folder with a "
            f"sub-folder for each author, or a table with the column {by!r}.{cause}"
        )
    problems = [_problem(code, languages[code]) for code in sorted(languages)]
    problems[0] = replace(problems[0][0], refused=tuple(refused)), problems[0][1]
    return problems


def _authors(path: Path, documents: Sequence[Document], field: str) -> list[str]:
    named = [str(document.metadata.get(field, "")).strip() for document in documents]
    if any(named) or field != "author" or not path.is_dir():
        return named
    root = file_name(path) + "/"
    # A file reached through a link lies elsewhere, but its id still starts with the link's name.
    places = [d.file.removeprefix(root) if d.file.startswith(root) else d.id for d in documents]
    return [place.partition("/")[0] if "/" in place else "" for place in places]


def _problem(language: str, rows: Sequence[tuple[Document, str]]) -> Labelled:
    documents = tuple(document for document, _ in rows)
    genres = {document.genre for document in documents}
    problem = Problem(language, language, genres.pop() if len(genres) == 1 else None, documents)
    return problem, {document.id: author for document, author in rows}
