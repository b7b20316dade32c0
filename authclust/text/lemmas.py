"""Lemmas from spaCy's lookup tables, which need no trained model."""

import gzip
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.resources import files

from pydantic_core import from_json

from authclust.text.splitting import spacy_language


def look_up(tokens: Sequence[str], language: str) -> list[str]:
    """A token that the language's table lacks, or that has no table, is its own lemma."""
    return list(map(_lemmas(language), tokens))


# Texts come grouped by language, and one table can take hundreds of megabytes.
@lru_cache(maxsize=1)
def _lemmas(language: str) -> Callable[[str], str]:
    table = _table(language)

    @lru_cache(maxsize=1 << 17)
    def lemma(token: str) -> str:
        # The tables spell "n't" with a straight apostrophe, and word processors with a curly one.
        return table.get(token) or table.get(token.replace("’", "'"), token)

    return lemma


def _table(language: str) -> dict[str, str]:
    # Read directly: spaCy's own table hashes every entry, which takes seconds for some languages.
    name = f"{spacy_language(language).lang}_lemma_lookup.json.gz"
    file = files("spacy_lookups_data") / "data" / name
    if not file.is_file():
        return {}
    table: dict[str, str] = from_json(gzip.decompress(file.read_bytes()), cache_strings=False)
    if isinstance(next(iter(table.values())), list):  # a few tables give every word several
        return {word: lemmas[0] for word, lemmas in table.items()}
    return table
