"""`identify` and `validate`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import authclust
from authclust.cli.arguments import AsJson, CorpusName, Language, report_refusals
from authclust.cli.ingesting import Column
from authclust.cli.listings import score_text
from authclust.cli.terminal import console, print_json, result, table
from authclust.core.formatting import counted

if TYPE_CHECKING:
    from authclust.analysis.attribution.records import Candidate, Identification, Identified, Rates

_LISTED = 3

Without = Annotated[
    list[str] | None, Option(metavar="VALUE", help="Leave out a value, such as unknown.")
]


def identify(
    questioned: Annotated[
        list[str], Argument(metavar="FILE_OR_ID...", help="Files, folders or stored ids.")
    ],
    corpus: CorpusName = "default",
    by: Annotated[
        str | None, Option(metavar="FIELD", help="The field that names the known authors.")
    ] = None,
    without: Without = None,
    language: Language = None,
    genre: Annotated[str | None, Option(metavar="G", help="The questioned texts' genre.")] = None,
    top: Annotated[int, Option(metavar="N", help="Candidates to list for each text.")] = 10,
    text_column: Column = None,
    id_column: Column = None,
    keep_signatures: Annotated[bool, Option("--keep-signatures", help="As in ingest.")] = False,
    encoding: Annotated[str | None, Option(metavar="NAME", help="As in ingest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say who may have written a text, or that nobody fits. Stores nothing.

    Example: authclust identify letters/ --by author
    """
    found = authclust.Corpus(corpus).identify(
        *questioned,
        by=by,
        without=without or (),
        language=language,
        genre=genre,
        top=top,
        reading=authclust.ReadOptions(
            text_column=text_column,
            id_column=id_column,
            keep_signatures=keep_signatures,
            encoding=encoding,
        ),
    )
    if as_json:
        print_json(found)
    elif found.by is None:
        for text in found.texts:
            _documents(text)
    elif found.texts:
        _authors(found)
    report_refusals(found.refused)


def _documents(text: "Identified") -> None:
    verdict = "none fits" if text.candidates else "not compared"
    if copied := [overlap.name for overlap in text.shared if overlap.copy]:
        verdict = f"the same text as {', '.join(copied)}"
    elif text.named is not None:
        verdict = f"fits with {text.candidates[0].name}, in the cluster named {text.named}"
    table(
        [">Score", "Document", ">Likelihood ratio"],
        [(score_text(c.probability), _name(c), _ratio(c)) for c in text.candidates],
        title=f"{text.id}: {verdict}",
    )
    if clusters := [cluster for cluster in text.clusters if cluster.size > 1]:
        print()
        table(
            [">Best", ">Mean", "Cluster", ">Size"],
            [(score_text(c.best), score_text(c.mean), c.name, c.size) for c in clusters],
        )
    _remarks([text])
    print()


def _authors(found: "Identification") -> None:
    """A column for each candidate if there is room; else for each text its best ones."""
    texts = found.texts
    names = sorted({candidate.name for text in texts for candidate in text.candidates})
    ends = ["Text", "Named", ">None of these", ">Likelihood ratio"]
    rows = [
        (
            text.id,
            _named(text),
            "" if text.none is None else score_text(text.none),
            "" if text.named is None else _ratio(text.candidates[0]),
        )
        for text in texts
    ]
    # Each column also takes three spaces.
    width = sum(max(map(len, column)) + 3 for column in zip(ends, *rows, strict=True))
    width += sum(max(len(name), len("0.000")) + 3 for name in names)
    scores = [{c.name: score_text(c.probability) for c in text.candidates} for text in texts]
    if width <= console().width and not any(text.others for text in texts):
        columns = [f">{name}" for name in names]
        cells = [[own.get(name, "") for name in names] for own in scores]
    else:
        columns = ["Best candidates"]
        cells = [
            [", ".join(f"{_name(c)} {own[c.name]}" for c in text.candidates[:_LISTED])]
            for text, own in zip(texts, scores, strict=True)
        ]
    table(
        [*ends[:2], *columns, *ends[2:]],
        [[*row[:2], *own, *row[2:]] for row, own in zip(rows, cells, strict=True)],
        title=f"{counted(len(texts), 'questioned text')}, by {found.by}",
    )
    print()
    result(
        f"Assumed beforehand: {found.prior_of_none} for none of these, and equal shares of the "
        f"rest. A name needs over {found.threshold}."
    )
    _remarks(texts)


def _remarks(texts: Sequence["Identified"]) -> None:
    cautions: dict[str, list[str]] = {}
    for text in texts:
        for overlap in text.shared:
            result(f"{text.id} shares {counted(overlap.words, 'word')} with {overlap.name}.")
        for caution in text.cautions:
            cautions.setdefault(caution, []).append(text.id)
    for caution, ids in cautions.items():
        result(f"{', '.join(ids)}: {caution}")


def _named(text: "Identified") -> str:
    if text.named is not None:
        return _name(text.candidates[0])
    return "(nobody)" if text.candidates else "(not compared)"


def _name(candidate: "Candidate") -> str:
    return candidate.name + (" (other genre)" if candidate.other_genre else "")


def _ratio(candidate: "Candidate") -> str:
    """Two digits are all that a fitted ratio can claim."""
    ratio = candidate.likelihood_ratio
    return "" if ratio is None else f"{float(f'{ratio:.2g}'):,.10g}"


def validate(
    by: Annotated[str, Option(metavar="FIELD", help="The field that names the known authors.")],
    corpus: CorpusName = "default",
    without: Without = None,
    as_json: AsJson = False,
) -> None:
    """Hide the known labels in turn, and count the errors.

    Example: authclust validate --by author --without disputed
    """
    found = authclust.Corpus(corpus).validate(by=by, without=without or ())
    if as_json:
        return print_json(found)
    result(f"{counted(found.documents, 'document')} in {counted(found.groups, 'group')}")
    _rates(
        found.identify,
        f"identify --by {found.by}: hidden texts, named over {found.threshold}",
        ("Named, author absent", "Missed, author present"),
        wrong=True,
    )
    pairs = ("False links", "Missed links")
    _rates(found.group_links, f"links --by {found.by}: groups cut in halves", pairs)
    _rates(found.clusters, f"clusters, by {found.method}: pairs of documents", pairs)
    print()
    for note in found.notes:
        result(note)
    return None


def _rates(
    rows: Sequence["Rates"], title: str, names: tuple[str, str], *, wrong: bool = False
) -> None:
    def share(errors: int, trials: int) -> str:
        return f"{errors:,} of {trials:,} ({100 * errors / trials:.3g}%)" if trials else "no trials"

    print()
    width = 4 if wrong else 3
    cells = [
        (r.words, share(r.false_links, r.different), share(r.misses, r.same), r.wrong) for r in rows
    ]
    columns = ["Words", *(f">{name}" for name in names), ">Of those, another named"]
    table(columns[:width], [row[:width] for row in cells], title=title + ("" if rows else ": none"))
