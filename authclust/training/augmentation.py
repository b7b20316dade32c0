"""Data augmentation: make drawn corpora harder, in the ways that other kinds of text are.

A blogger keeps to their own subjects and nobody edits them. A model that saw only that would take
a shared topic for a shared author, and would expect every habit to be as plain.
"""

import re

import numpy as np

from authclust.training.sampling import Pool, Sampler

_CONVENTIONS = (
    ("['’]", ("'", "’", "’", "`")),
    ('["“]([^"”]*)["”]', (r"“\1”", r"‘\1’", r"« \1 »", r"'\1'", r",,\1''")),
    (r"\s+[-–—]+\s+|--+", (" - ", " – ", "—", " -- ", " _ ")),
    (r"(?<=\w)-(?=\w)", (" ", "", "–")),
    (r"\s*([:;!?]+)", (r" \1", r"\1", ".")),
    (r"\.{2,}", (".", "...", " . . . ")),
    (r",(?= \w{1,3} )", ("", ",", ";")),
    (r"^(\S+ \S+ \S+) ", (r"\1 - ", r"(\1) ", r"\1: ", r"* \1 ")),
)
"""Each pattern, and the forms that a house may give it."""


def distorted(corpus: Pool, pool: Pool, sampler: Sampler, *, topics: float = 0.5) -> Pool:
    """The corpus, with shared topics at that chance, and now and then edited or diluted."""
    chances = sampler.random.random(3)
    if chances[0] < 0.15:
        corpus = diluted(corpus, pool, sampler)
    if chances[1] < topics:
        corpus = with_topics(corpus, pool, sampler)
    return edited(corpus) if chances[2] < 0.25 else corpus


def with_topics(
    corpus: Pool, pool: Pool, sampler: Sampler, *, run: int = 1, count: int | None = None
) -> Pool:
    """Give texts the names and terms of some subjects, whoever wrote them. With a `run`, so many
    of an author's texts in a row have one subject, as the chapters of a book do."""
    size, random = sum(map(len, corpus)), sampler.random
    if count is None:
        count = size if run > 1 else max(round(size / sampler.between(1.5, max(size / 4, 3))), 2)
    subjects = [_terms(_any_text(pool, sampler), sampler) for _ in range(count)]
    share, dose = random.uniform(0.3, 1.3), sampler.between(0.015, 0.1)

    def steer(text: str, terms: list[str]) -> str:
        words = text.split()
        if terms and words and random.random() < share:
            places = random.integers(
                len(words), size=round(len(words) * dose * sampler.between(0.5, 2))
            )
            # A few terms recur, as a subject's names do.
            for place, term in zip(
                places, random.random(len(places)) ** 2 * len(terms), strict=True
            ):
                words[place] += " " + terms[int(term)]
        return " ".join(words)

    chosen = [np.repeat(random.integers(count, size=len(texts)), run) for texts in corpus]
    return [
        [steer(text, subjects[subject]) for text, subject in zip(texts, own, strict=False)]
        for texts, own in zip(corpus, chosen, strict=True)
    ]


def diluted(corpus: Pool, pool: Pool, sampler: Sampler) -> Pool:
    """Replace the end of each text by someone else's words, so that authors differ less."""
    most = sampler.random.uniform(0.3, 0.8)

    def dilute(text: str) -> str:
        words = text.split()
        foreign = _any_text(pool, sampler).split()[
            : int(len(words) * sampler.random.uniform(0, most))
        ]
        # Shuffled in short runs, or it would be set aside as a quotation.
        runs = [" ".join(foreign[at : at + 6]) for at in range(0, len(foreign), 6)]
        return " ".join([*words[: len(words) - len(foreign)], *runs[::-1]])

    return [[dilute(text) for text in texts] for texts in corpus]


def edited(corpus: Pool) -> Pool:
    """Bring marks, spacing and capitals to a house style."""

    def edit(text: str) -> str:
        text = re.sub(r"urlLink|[^\w\s.,;:!?'\"()-]", "", text.replace("’", "'"))
        text = re.sub(r"\s*([.,;:!?])[\s.,;:!?)(-]*", r"\1 ", text)
        text = re.sub(r"\b(i|[A-Z]{2,})\b", lambda match: match[0].capitalize(), text)
        return re.sub(r"(^|[.!?] )\w", lambda match: match[0].upper(), text)

    return [[edit(text) for text in texts] for texts in corpus]


def in_houses(corpus: Pool, sampler: Sampler) -> Pool:
    """Set the texts in the typography of a few publishers, keyboards or years."""
    random = sampler.random
    houses = [
        [(old, str(random.choice(new))) for old, new in _CONVENTIONS if random.random() < 0.5]
        for _ in range(round(sampler.between(1.5, 5)))
    ]
    loyalty = random.uniform(0.3, 1.3)

    def typeset(text: str, home: int) -> str:
        house = home if random.random() < loyalty else random.integers(len(houses))
        for old, new in houses[house]:
            text = re.sub(old, new, text)
        return text

    homes = random.integers(len(houses), size=len(corpus))
    return [[typeset(text, home) for text in own] for own, home in zip(corpus, homes, strict=True)]


def _any_text(pool: Pool, sampler: Sampler) -> str:
    texts = pool[int(sampler.random.integers(len(pool)))]
    return texts[int(sampler.random.integers(len(texts)))]


def _terms(text: str, sampler: Sampler) -> list[str]:
    """Some of a text's names and long words, a few with the word before."""
    pairs = re.findall(r"(?=\b(\w+) (\w{4,}))", text[:4000])
    terms = [
        f"{before} {word}" if sampler.random.random() < 0.3 else word
        for before, word in pairs
        for _ in range(3 if word[0].isupper() else len(word) > 6)
    ]
    return [terms[at] for at in np.argsort(sampler.random.random(len(terms)))[:60]]
