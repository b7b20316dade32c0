import uuid

import pytest

from authclust import Corpus, Document, LinkOptions
from tests.corpora import written


@pytest.fixture(scope="package")
def suspects(server):
    """Six authors of eight posts, two unsigned texts by `a1`, and a reference text. Read only."""

    def document(id_, author, number, label):
        text = written(author, number, 200)
        return Document(id_, text, language="en", genre="blog", metadata={"author": label})

    corpus, style = Corpus(f"test-{uuid.uuid4().hex[:12]}"), LinkOptions(methods=["style"])
    known = [document(f"a{a}-{n}", a, n, f"a{a}") for a in range(6) for n in range(8)]
    unsigned = [document(f"unsigned-{n}", 1, 20 + n, "unknown") for n in range(2)]
    corpus.add([*known, *unsigned], linking=style)
    corpus.add([document("background", 40, 0, "a0")], reference=True)
    yield corpus
    corpus.drop()
