"""Every sample text in these tests is model-written."""

import pytest

from authclust.reading import ReadOptions, read


@pytest.fixture
def reading_of(tmp_path):
    """Saves one file and reads it."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read([path], ReadOptions(**options))

    return save_and_read


@pytest.fixture
def documents_of(reading_of):
    def documents(name, content, **options):
        reading = reading_of(name, content, **options)
        assert reading.refused == []
        return reading.documents

    return documents


@pytest.fixture
def document_of(documents_of):
    def only_document(name, content, **options):
        (document,) = documents_of(name, content, **options)
        return document

    return only_document


@pytest.fixture
def cause_of(reading_of):
    def only_cause(name, content, **options):
        reading = reading_of(name, content, **options)
        (refusal,) = reading.refused
        assert reading.documents == []
        assert name in refusal.source
        return refusal.cause

    return only_cause
