"""How often a few words get their language, alone and with their account's other texts.

python -m tests.benchmarks.reading_languages

Each account has ten tweets, cut to their first words. The last column shows how many English
texts stay English in an account that is otherwise Spanish.
"""

from collections import defaultdict
from statistics import fmean

from authclust.text.language import detect_language, usual_language
from tests import data


def accounts(language):
    tweets = defaultdict(list)
    for row in data.rows(f"fit/tweets-{language}.jsonl.xz", 30_000):
        if len(words := list(filter(str.isalpha, row["text"].split()))) >= 8:
            tweets[row["author"]].append(words)
    return [each[:10] for each in tweets.values() if len(each) >= 10][:80]


def main():
    spanish, english = accounts("es"), accounts("en")
    print("words  Spanish alone  with its account  English in a Spanish account")
    for size in (2, 4, 8):
        alone, helped = [], []
        for account in spanish:
            texts = [" ".join(words[:size]) for words in account]
            usual = usual_language(texts)
            alone += [detect_language(text) == "es" for text in texts]
            helped += [detect_language(text, usual) == "es" for text in texts]
        others = (" ".join(words[:size]) for account in english for words in account)
        kept = fmean(detect_language(text, "es") == "en" for text in others)
        print(f"{size:5}{fmean(alone):15.0%}{fmean(helped):18.0%}{kept:30.0%}")


if __name__ == "__main__":
    main()
