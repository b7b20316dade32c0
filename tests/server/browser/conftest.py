import uuid
import warnings
from dataclasses import replace

import pytest

from authclust import Corpus, Document
from tests.corpora import SAMPLE, cypher


@pytest.fixture(scope="session")
def case(server):
    """The sample and a copy, in six accounts, under a name that must stay text."""
    corpus = Corpus(f"""browser-{uuid.uuid4().hex[:8]} '"}}) \\u0022 &#;%41 <b>é""")
    letters = [
        Document(path.name, path.read_text("utf-8"), language="en")
        for path in sorted(SAMPLE.iterdir())
    ]
    letters.append(replace(letters[0], id="the-copy"))
    with warnings.catch_warnings(action="ignore"):
        corpus.add(
            replace(letter, metadata={"account": f"a{number % 6}"})
            for number, letter in enumerate(letters)
        )
        corpus.verdict("same", "letter-20.txt", "letter-04.txt", who="Ann")
        corpus.verdict("same", "a0", "a1", by="account")
    corpus.prepare()
    # What a relink under way has written so far, which no query may show.
    cypher(
        "MATCH (a:Authclust {corpus: $name, id: $a}), (b:Authclust {corpus: $name, id: $b}) "
        "UNWIND ['STYLE_LINK', 'Z_LINK', 'BETA_SIMILAR', 'SHARES_TEXT'] AS type "
        "CREATE (a)-[:$(type) {generation: 99, accepted: true, score: 1.0, share: 1.0}]->(b)",
        name=corpus.name,
        a="letter-01.txt",
        b="letter-02.txt",
    )
    yield corpus
    corpus.drop()
