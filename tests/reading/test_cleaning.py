import random

import pytest

from authclust.core.document import Document
from authclust.core.errors import AuthclustError
from authclust.reading import checked
from authclust.reading.cleaning import field_names


def test_a_document_from_memory_is_made_storable():
    metadata = {"Posted By": "A\xa0B\ud83d", "big": 2**63, "nan": float("nan"), "tags": ["a"]}
    document = checked(Document("a\n", "\ufeffOne\r\n\ud83d", language="GR", metadata=metadata))
    assert (document.id, document.text, document.language) == (r"a\x0a", "One\n\ufffd", "el")
    assert document.metadata == {"posted_by": "A B\ufffd", "big": str(2**63), "tags": '["a"]'}
    assert checked(document) == document


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (" ", "Text", "id is empty"),
        ("a", "\ufeff \n", "text is empty"),
        ("a" * 1001, "Text", "1,001 characters, and the limit is 1,000"),
        ("a", None, "must be strings"),
    ],
)
def test_what_cannot_be_stored_is_refused(name, text, cause):
    with pytest.raises(AuthclustError, match=cause):
        checked(Document(name, text))


def test_a_proper_name_keeps_its_place():
    assert field_names(("Posted At", "posted_at", "")) == ("posted_at_2", "posted_at", "column")


def test_field_names_are_distinct_identifiers_and_stable():
    chance = random.Random(1)
    parts = ["a", "A", "_", " ", "2", "meta_", "`", "é", "名", "İ", "\ud800", "column"]
    for _ in range(500):
        headings = tuple("".join(chance.choices(parts, k=chance.randrange(4))) for _ in range(6))
        names = field_names(headings)
        assert len(set(names)) == 6
        assert all(f"meta_{name}".isidentifier() for name in names)
        assert field_names(names) == names
