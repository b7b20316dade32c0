import uuid
import warnings

import pytest

from authclust import Corpus, Document
from tests.corpora import documents, written


@pytest.fixture(scope="package")
def case(server):
    """Four authors in eight accounts, with a sign-off, a quotation, a copy and some strays."""
    given = documents(32, words=150)
    texts = {document.id: document.text for document in given}
    quotation = " ".join(f"quoted{number}" for number in range(50))
    for id_ in ("d0000", "d0004"):
        texts[id_] = f"Well ~~ ﬁne\u200b, I didn’t {texts[id_]} ~~ and so ~~ toodle pip"
    for id_ in ("d0001", "d0002"):
        texts[id_] += f" {quotation} {written(id_, 0, 20)}"
    corpus = Corpus(f"explain-{uuid.uuid4().hex[:8]}")
    with warnings.catch_warnings(action="ignore"):
        corpus.add(
            [
                *(
                    Document(id_, text, language="en", metadata={"account": f"u{number % 8}"})
                    for number, (id_, text) in enumerate(texts.items())
                ),
                Document("copy", texts["d0003"], language="en"),
                Document("short", "the of and to a in that", language="en"),
                Document("dutch", written(9, 0), language="nl", metadata={"account": "nl"}),
            ]
        )
        corpus.add([Document("reference", written(8, 0), language="en")], reference=True)
        corpus.relink()
    yield corpus
    corpus.drop()
