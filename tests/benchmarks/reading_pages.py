"""How much of a web page's main text is read, and how much else, beside Trafilatura alone.

python -m tests.benchmarks.reading_pages PAGES EXPECTED

Both are folders of HTML files with the same names, such as the `source.html` and `expected.html`
of mozilla/readability's test pages. Texts are compared as bags of word trigrams. Quotations,
figures and code in the expected text are not the author's prose, so they need not be found.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

import lxml.html
import trafilatura

from authclust.reading import read

READERS = {
    "authclust": lambda path: " ".join(each.text for each in read([path]).documents),
    "trafilatura": lambda path: trafilatura.extract(path.read_bytes(), include_comments=False),
}


def trigrams(text):
    words = re.findall(r"\w+", (text or "").lower())
    return Counter(zip(words, words[1:], words[2:], strict=False))


def expected(path):
    """The trigrams of the whole expected text, and of its prose."""
    root = lxml.html.fromstring(path.read_text("utf-8"))
    blocks = ("p", "div", "li", "br", "h1", "h2", "h3", "h4", "td", "figcaption", "tr", "dd", "dt")
    for element in root.iter(*blocks):
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    whole = trigrams(root.text_content())
    for element in root.xpath("//blockquote | //figure | //pre"):
        element.drop_tree()
    return whole, trigrams(root.text_content())


def main():
    pages, answers = map(Path, sys.argv[1:])
    for name, reader in READERS.items():
        precisions, recalls = [], []
        for path in sorted(pages.glob("*.html")):
            found, (whole, prose) = trigrams(reader(path)), expected(answers / path.name)
            precisions.append((found & whole).total() / max(found.total(), 1))
            recalls.append((found & prose).total() / prose.total())
        print(f"{name:12} precision {fmean(precisions):.3f}  recall {fmean(recalls):.3f}")


if __name__ == "__main__":
    main()
