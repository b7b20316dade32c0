"""One model-written file of each kind that is easily misread. `cases.json` says what it gives."""

import json
from pathlib import Path

import pytest

from authclust.reading import read

FOLDER = Path(__file__).parent / "misread"
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_only_the_authors_words_are_read(case):
    reading = read([FOLDER / name for name in case["files"]])
    text = " ".join(" ".join(document.text for document in reading.documents).split())
    assert reading.refused == []
    assert len({document.id for document in reading.documents}) == case["documents"]
    assert [part for part in case["must_contain"] if part not in text] == []
    assert [part for part in case["must_not_contain"] if part in text] == []
    for field, values in case.get("metadata", {}).items():
        assert sorted(str(each.metadata.get(field)) for each in reading.documents) == sorted(values)
