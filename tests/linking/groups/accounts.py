"""Made-up groups of texts."""

from authclust.linking.method import Text
from tests.corpora import written


def posts(author, count=5, *, start=0, words=120):
    return [Text(written(author, number, words)) for number in range(start, start + count)]


def accounts(count=12):
    """The last account has the first one's author."""
    return [*(posts(author) for author in range(count - 1)), posts(0, start=100)]
