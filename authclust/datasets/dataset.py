"""A dataset in PAN's layout: `info.json`, a folder of texts a problem, and `truth/`."""

from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from authclust.core.document import Document, Refusal
from authclust.core.errors import AuthclustError, UsageError
from authclust.datasets.answers import CLUSTERING
from authclust.datasets.files import read_clustering, read_list, text_field
from authclust.reading import ReadOptions, read
from authclust.text.language import language_code

INFO = "info.json"


@dataclass(frozen=True)
class Problem:
    """Documents of one language, to be clustered with no knowledge of any others."""

    name: str
    language: str
    genre: str | None
    documents: tuple[Document, ...] = ()
    refused: tuple[Refusal, ...] = ()
    """Files that could not be read. When scored, each counts as a cluster of one."""


def list_problems(path: Path | str) -> list[Problem]:
    """Return the problems that `info.json` names, without their documents."""
    info = Path(path) / INFO
    problems: dict[str, Problem] = {}
    for number, entry in enumerate(read_list(info), 1):
        place = f"problem {number}"
        name = _folder(info, place, text_field(info, place, entry, "folder"))
        if name in problems:
            raise AuthclustError(f"{info}, {place}: {name!r} is listed twice; remove one.")
        try:
            language = language_code(text_field(info, place, entry, "language"))
        except UsageError as error:
            raise AuthclustError(f"{info}, {place}: {error}") from error
        genre = text_field(info, place, entry, "genre").strip() if entry.get("genre") else None
        problems[name] = Problem(name, language, genre)
    if not problems:
        raise AuthclustError(f"{info} lists no problems.")
    return list(problems.values())


def load_problems(path: Path | str) -> list[Problem]:
    """Return the problems with their documents. This never opens `truth/`."""
    return [_with_documents(Path(path), problem) for problem in list_problems(path)]


def load_truth(path: Path | str, problem: Problem) -> dict[str, int]:
    """Return each document's author, as a number."""
    file = Path(path) / "truth" / problem.name / CLUSTERING
    truth = read_clustering(file)
    if not truth:
        raise AuthclustError(f"{file} lists no documents.")
    for document in problem.documents:
        if document.id not in truth:
            raise AuthclustError(f"{file} leaves out {document.id!r}; add it to a cluster.")
    return truth


def _folder(info: Path, place: str, name: str) -> str:
    # The name also places the answers. Windows' rules take both kinds of slash, and drives.
    folder = PureWindowsPath(name)
    if folder.anchor or ".." in folder.parts or not folder.parts or "\0" in name:
        raise AuthclustError(f"{info}, {place}: {name!r} must name a folder inside the dataset.")
    if folder.parts[0].casefold() == "truth":
        raise AuthclustError(f"{info}, {place}: {name!r} is where the truth is kept, not texts.")
    return folder.as_posix()


def _with_documents(dataset: Path, problem: Problem) -> Problem:
    folder = dataset / problem.name
    if not folder.is_dir():
        raise AuthclustError(f"{dataset / INFO} lists {problem.name!r}, but {folder} is no folder.")
    reading = read([folder], ReadOptions(verbatim=True))
    documents = tuple(
        replace(document, language=problem.language, genre=problem.genre)
        for document in reading.documents
    )
    return replace(problem, documents=documents, refused=tuple(reading.refused))
