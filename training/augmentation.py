"""Data augmentation: make drawn corpora harder, in the ways that other kinds of text are.

A blogger keeps to their own subjects and nobody edits them. A model that saw only that would take
a shared topic for a shared author, and would expect every habit to be as plain.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np

from authclust.linking.pairs import Floats
from authclust.tuning.sampling import Author, Pool, Sampler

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
_MARKS = ("... ", "! ", "!! ", "; ", " - ", ", ", ". ", " ", " , ", ": ", "? ", " (", ".. ")
_THIRD_PERSON = ({"i": "he", "me": "him", "my": "his"}, {"i": "she", "me": "her", "my": "her"})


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


def mannered(texts: Author, strength: float, sampler: Sampler) -> Author:
    """Exaggerate a writer's habits: pet phrases, a favourite mark, and a way of typing."""
    random, words = sampler.random, " ".join(texts).split()
    phrases = [" ".join(words[at : at + 2]) for at in random.integers(len(words), size=12)]
    mark, share = random.choice(_MARKS), strength * random.uniform(0.05, 0.2)
    case = (str, str, str.lower)[random.integers(3)]

    def write(text: str) -> str:
        text = re.sub(r"[.,] ", lambda own: mark if random.random() < strength else own[0], text)
        return case(
            " ".join(
                phrases[random.integers(len(phrases))] if random.random() < share else word
                for word in text.split()
            )
        )

    return [*map(write, texts)]


def on_questions(corpus: Pool, pool: Pool, sampler: Sampler) -> Pool:
    """Let every text answer one of a few set questions, in that question's own words."""
    random, dose = sampler.random, sampler.between(0.03, 0.2)
    questions = [
        re.findall(r"\b(?:\w+ )?\w+ \w{5,}|\w{7,}", _any_text(pool, sampler)) or [""]
        for _ in range(round(sampler.between(3, 9)))
    ]

    def answer(text: str) -> str:
        words, phrases = text.split(), questions[random.integers(len(questions))][:50]
        count = round(len(words) * dose * sampler.between(0.3, 1))
        for place in random.integers(len(words), size=count):
            words[place] += " " + phrases[int(random.random() ** 2 * len(phrases))]
        return " ".join(words)

    return [[answer(text) for text in texts] for texts in corpus]


def at_desks(corpus: Pool, models: Pool, sampler: Sampler, *, count: int) -> Pool:
    """Give each author one of `count` manners, which is that of one writer among the `models`.

    A share of each text's sentences is replaced by that writer's, from a few of their texts.
    """
    random = sampler.random
    desks = sampler.corpus(models, [round(sampler.between(4, 30))] * count)
    most, chances = random.uniform(0.3, 1), random.dirichlet(np.full(len(desks), 1.5))

    def write(text: str, desk: Author) -> str:
        share = most * random.uniform(0.4, 1)
        return " ".join(
            _foreign(own, [desk], sampler) if random.random() < share else own
            for own in _sentences(text)
        )

    chosen = random.choice(len(desks), len(corpus), p=chances)
    return [
        [write(text, desks[at]) for text in own] for own, at in zip(corpus, chosen, strict=True)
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


def narrated(corpus: Pool, registers: Sequence[Pool], sampler: Sampler) -> Pool:
    """Vary the texts as stories vary: in the narrator's person, and in how much is of another
    register, as dialogue is. An author leans one way, but shares that leaning with many others."""
    random = sampler.random
    most, loyalty, third = random.uniform(0.15, 0.7), random.uniform(0.2, 0.9), random.random()

    def tell(text: str, leanings: Floats) -> str:
        *shares, person = loyalty * leanings + (1 - loyalty) * random.random(len(leanings))
        if person < third:
            forms = _THIRD_PERSON[random.integers(2)]
            text = re.sub(r"\b(?:[Ii]|me|[Mm]y)\b", lambda own: forms[own[0].lower()], text)
        sentences = _sentences(text)
        for register, share in zip(registers, shares, strict=True):
            for at in np.flatnonzero(random.random(len(sentences)) < most * share**2).tolist():
                sentences[at] = _foreign(sentences[at], register, sampler)
        return " ".join(sentences)

    leanings = random.random((len(corpus), len(registers) + 1))
    return [
        [tell(text, own) for text in texts] for texts, own in zip(corpus, leanings, strict=True)
    ]


def in_genre(genre: Pool, sampler: Sampler, *, kept: float) -> Callable[[str], str]:
    """Return a stand-in for writing in another genre.

    A share of a text's sentences is `kept`, and each of the others is replaced by words of a
    different writer of that genre. The whole is then typed in one manner for everybody.
    """
    random, manner = sampler.random, sampler.random.integers(4)
    seed = random.integers(1 << 32)

    def move(text: str) -> str:
        text = " ".join(
            own if random.random() < kept else _foreign(own, genre, sampler)
            for own in _sentences(text)
        )
        if manner == 0:
            return edited([[text]])[0][0]
        if manner == 1:
            return re.sub(r"[.,](?= |$)|['’]", "", text.lower())
        if manner == 2:
            return in_houses([[text]], Sampler(np.random.default_rng(seed)))[0][0]
        return text

    return move


def _foreign(sentence: str, pool: Pool, sampler: Sampler) -> str:
    """About as many words by somebody else, too few to be set aside as a quotation."""
    sentences = _sentences(_any_text(pool, sampler)[:1500]) or [""]
    words = " ".join(sentences[sampler.random.integers(len(sentences)) :]).split()
    return " ".join(words[: min(len(sentence.split()), 30)])


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.!?])\s+|\n+", text) if sentence]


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
