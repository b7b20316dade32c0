import random

import pytest


class Writer:
    """Seeded words that never repeat a phrase by chance."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def words(self, count):
        return ["".join(self.random.choices("abcdefghijklmnop", k=6)) for _ in range(count)]

    def text(self, count):
        return " ".join(self.words(count))

    def edited(self, text, places):
        words = text.split()
        for place in places:
            words[place] = self.text(1)
        return " ".join(words)


@pytest.fixture
def write():
    return Writer(0)
