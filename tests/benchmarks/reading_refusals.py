"""How many texts of one writer, saved as text files, are taken for a conversation or a table.

python -m tests.benchmarks.reading_refusals
"""

import tempfile
from pathlib import Path

from authclust.reading import read
from tests import data

TABLES = ("blogs-fit", "news-fit", "fit/enron-pan11", "fit/r-lists", "fit/reddit")
SUITES = ("pan17-train", "novels", "fanfic", "languages", "forum", "chat", "reviews")


def misjudged(texts):
    """The number of texts that are refused, or split into several documents."""
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            Path(folder, f"{number}.txt").write_text(text, "utf-8", errors="replace")
        whole = {document.id for document in read([folder]).documents}
    return sum(f"{number}.txt" not in whole for number in range(len(texts)))


def main():
    sets = {name: [row["text"] for row in data.rows(f"{name}.jsonl.xz", 6000)] for name in TABLES}
    for name in SUITES:
        files = sorted(data.suite(name).glob("problem*/*.txt"))
        sets[name] = [file.read_text("utf-8-sig") for file in files]
    counts = {name: misjudged(texts) for name, texts in sets.items()}
    for name, count in counts.items():
        print(f"{name:16} {count:3} of {len(sets[name]):,}")
    print(f"{'all':16} {sum(counts.values()):3} of {sum(map(len, sets.values())):,}")


if __name__ == "__main__":
    main()
