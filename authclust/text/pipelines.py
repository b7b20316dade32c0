"""Trained spaCy pipelines, for part-of-speech tags and better lemmas."""

import sys
from functools import cache

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from authclust.core.errors import AuthclustError, UnavailableError

# A model's memory grows with the length of what it reads at once.
_TOKENS_AT_ONCE = 2_000


@cache
def load(name: str) -> Language:
    """Load an installed pipeline, or one saved in a folder."""
    try:
        pipeline = spacy.load(name, exclude=["parser", "ner", "senter"])
    except OSError as error:
        raise UnavailableError(
            f"The spaCy pipeline {name!r} is not installed. "
            f"Install it with: python -m spacy download {name}"
        ) from error
    except (AttributeError, ImportError, TypeError, ValueError) as error:
        raise AuthclustError(
            f"{name!r} could not be loaded as a spaCy pipeline ({str(error).splitlines()[0]}); "
            "name a trained one, such as en_core_web_sm."
        ) from error
    if not {"tagger", "morphologizer"} & set(pipeline.pipe_names):
        raise AuthclustError(
            f"The spaCy pipeline {name!r} has no tagger; name one that has, such as en_core_web_sm."
        )
    return pipeline


def annotate(pipeline: Language, tokens: list[str]) -> tuple[list[str], list[str]]:
    """Return the lemmas, if the pipeline gives any, and the tags of tokens already split."""
    lemmas, tags = [], []
    for start in range(0, len(tokens), _TOKENS_AT_ONCE):
        for token in pipeline(Doc(pipeline.vocab, words=tokens[start : start + _TOKENS_AT_ONCE])):
            lemmas.append(sys.intern(token.lemma_))
            tags.append(sys.intern(token.tag_ or token.pos_))
    if not any(lemmas):
        return [], tags
    return [lemma or token for lemma, token in zip(lemmas, tokens, strict=True)], tags
