"""A problem's documents as a linking method takes them, with no graph in between."""

from authclust.core.document import Document
from authclust.datasets.dataset import Problem
from authclust.linking.method import Text
from authclust.text.tokens import parse


def linking_order(problem: Problem) -> list[int]:
    """Return the documents' positions in a corpus's linking order, so that ties fall alike."""
    keys = [(document.sha256, document.id) for document in problem.documents]
    return sorted(range(len(keys)), key=keys.__getitem__)


def in_linking_order(problem: Problem) -> list[Document]:
    return [problem.documents[position] for position in linking_order(problem)]


def texts_of(problem: Problem, *, pipeline: str | None = None) -> list[Text]:
    """Return the parsed documents, in linking order."""
    texts = [document.text for document in in_linking_order(problem)]
    parsed = parse(texts, language=problem.language, pipeline=pipeline)
    return [
        Text(
            text,
            language=problem.language,
            genre=problem.genre,
            tokens=words.tokens,
            lemmas=words.lemmas,
            tags=words.tags,
        )
        for text, words in zip(texts, parsed, strict=True)
    ]
