"""Turns texts into tokens, lemmas and part-of-speech tags, with spaCy."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Parsed:
    """Parallel lists with no whitespace in them. `tags` is empty without a trained pipeline."""

    tokens: list[str]
    lemmas: list[str]
    tags: list[str]


def parse(texts: Iterable[str], *, language: str, pipeline: str | None = None) -> Iterator[Parsed]:
    """Parse each text on its own. A `pipeline` that is trained for another language is not used."""
    # spaCy takes most of a second to import, so only the commands that parse pay for it.
    from authclust.text import lemmas, pipelines, splitting

    split = splitting.splitter(language)
    trained = pipelines.load(pipeline) if pipeline else None
    if trained and trained.lang not in (language, splitting.spacy_language(language).lang):
        trained = None
    for text in texts:
        tokens = split(text)
        if trained:
            better, tags = pipelines.annotate(trained, tokens)
            yield Parsed(tokens, better or lemmas.look_up(tokens, language), tags)
        else:
            yield Parsed(tokens, lemmas.look_up(tokens, language), [])


def parse_joined(
    texts: Iterable[str], *, language: str, pipeline: str | None = None
) -> Iterator[dict[str, str | None]]:
    """Parse as `parse` does, but join each list into lines, which are far quicker to pass on."""
    for parsed in parse(texts, language=language, pipeline=pipeline):
        yield {name: "\n".join(words) or None for name, words in vars(parsed).items()}


def pipeline_language(pipeline: str) -> str:
    """Return the language of a trained pipeline, and refuse one that is not installed."""
    from authclust.text import pipelines

    return str(pipelines.load(pipeline).lang)
