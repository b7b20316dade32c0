"""How often a text's language is guessed wrong, and what a guess costs.

python -m tests.benchmarks.languages
"""

import json
import time
from collections import Counter

from authclust.reading import read
from authclust.text.language import detect_language, language_code
from tests import data

POSTS = 20_000
TARGET = 0.002
# The corpus has no language labels. A post counts as English if these are a tenth of its words,
# which is independent of the identifier and errs towards counting bilingual posts as English.
ENGLISH = {
    *("the", "and", "to", "of", "i", "you", "it", "that", "was", "my", "for", "with", "but"),
    *("this", "have", "not", "is", "so", "be", "are", "at", "she", "they", "we", "just", "go"),
}


def looks_english(text):
    words = [word.strip(".,!?") for word in text.lower().split()]
    return sum(word in ENGLISH for word in words) >= len(words) / 10


def blog_posts():
    texts = [row["text"] for row in data.rows("blogs-fit.jsonl.xz", POSTS)]
    start = time.process_time()
    guesses = [detect_language(text) for text in texts]
    print(f"{POSTS:,} posts took {time.process_time() - start:.1f} s of CPU, with loading")
    english = [guess for guess, text in zip(guesses, texts, strict=True) if looks_english(text)]
    stranded = sum(guess != "en" for guess in english)
    print(f"guessed not English: {sum(guess != 'en' for guess in guesses)}")
    print(f"of the {len(english):,} that look English: {stranded} ({stranded / len(english):.3%})")
    return stranded / len(english)


def labelled_suite(name):
    suite, texts = data.suite(name), {}
    for problem in json.loads((suite / "info.json").read_text(encoding="utf-8-sig")):
        for document in read([suite / problem["folder"]]).documents:
            texts[document.text] = language_code(problem["language"])
    for label, length in (("whole", None), ("first 60 characters", 60)):
        guesses = [(code, detect_language(text[:length])) for text, code in texts.items()]
        wrong = Counter(f"{code} as {guess}" for code, guess in guesses if guess != code)
        print(f"{name}, {label}: {wrong.total()} of {len(texts):,} wrong {dict(wrong)}")


def main():
    stranded = blog_posts()
    for name in ("pan17-train", "pan16-train", "fanfic", "novels"):
        labelled_suite(name)
    if stranded >= TARGET:
        raise SystemExit(f"The target is under {TARGET:.1%} of English posts.")


if __name__ == "__main__":
    main()
