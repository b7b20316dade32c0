"""The commands that look at the words themselves: `search`, `concordance` and `features`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import authclust
from authclust.cli.arguments import AsJson, CorpusName
from authclust.cli.terminal import print_json, say, table
from authclust.core.errors import UsageError
from authclust.core.formatting import counted

_TOP = 40
_CONTEXT = 36

Top = Annotated[
    int | None, Option(metavar="N", help=f"How many lines; by default {_TOP}, and in JSON all.")
]


def search(
    words: Annotated[list[str], Argument(metavar="WORDS...", help="Quotes make a phrase.")],
    corpus: CorpusName = "default",
    top: Top = None,
    as_json: AsJson = False,
) -> None:
    """List the documents that have all these words.

    Example: authclust search council '"it would appear"'
    """
    if not (wanted := " ".join(words).strip()):
        raise UsageError("Give a word to search for; `authclust documents` lists every document.")
    found = authclust.Corpus(corpus).search(wanted, limit=_limit(top, as_json))
    if as_json:
        return print_json(found)
    title = counted(len(found), "document") + " (the best; --top gives more)" * bool(found.next)
    rows = [(hit.id, " ".join(hit.excerpt.split())) for hit in found]
    return table(["Document", "Excerpt"], rows, title=title)


def concordance(
    phrase: Annotated[str, Argument(metavar="PHRASE", help="A word, a mark or a phrase.")],
    corpus: CorpusName = "default",
    by: Annotated[str | None, Option(metavar="FIELD", help="Give a rate for each value.")] = None,
    top: Top = None,
    as_json: AsJson = False,
) -> None:
    """Show each use of a phrase in its context, and its rates.

    Example: authclust concordance upon --by author
    """
    found = authclust.Corpus(corpus).concordance(phrase, by=by, limit=_limit(top, as_json))
    if as_json:
        return print_json(found)
    rest = "(no value)" if by else "(all)"
    rates = [
        (own.group or rest, f"{own.per_thousand:.2f}", own.uses, own.documents, f"{own.words:,}")
        for own in found.rates[: top or _TOP]
    ]
    columns = [found.by or "Texts", ">Per 1,000 words", ">Uses", ">In documents", ">Words"]
    table(columns, rates, title=f"{counted(found.uses, 'use')} of {phrase!r}")
    print()
    rows = [
        (use.group, use.id, use.before[-_CONTEXT:], use.match, use.after[:_CONTEXT])[not by :]
        for use in found.lines
    ]
    table([found.by or "", "Document", ">Before", "Use", "After"][not by :], rows)
    if len(rows) < found.uses:
        say(f"These are {len(rows):,} of the uses; --top gives more.")
    return None


def features(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The CSV to write.")],
    corpus: CorpusName = "default",
    by: Annotated[str | None, Option(metavar="FIELD", help="Give a row for each value.")] = None,
    words: Annotated[int, Option(metavar="N", help="How many of the commonest words.")] = 300,
) -> None:
    """Write the commonest words' relative frequencies as a table.

    Example: authclust features --by author --words 100 -o words.csv
    """
    found = authclust.Corpus(corpus).features(output, by=by, words=words)
    say(f"Wrote {output}: {counted(len(found.ids), 'row')} of {counted(len(found.words), 'word')}.")


def _limit(top: int | None, as_json: bool) -> int | None:
    return _TOP if top is None and not as_json else top
