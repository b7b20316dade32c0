"""The commands that show or export what is stored."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import authclust
from authclust.cli.arguments import AsJson, Authors, By, CorpusName, Method, MinScore, moment
from authclust.cli.terminal import one_line, print_json, say, table
from authclust.core.errors import UsageError
from authclust.core.formatting import counted, detection, safe
from authclust.datasets.answers import clustering_json, links_json
from authclust.linking.registry import DEFAULT

if TYPE_CHECKING:
    from authclust.core.records import Link, ScoreChange, SharedText

_TOP = 20
_LONGEST_FIELD = 40


def documents(corpus: CorpusName = "default", as_json: AsJson = False) -> None:
    """List the documents, with their metadata.

    Example: authclust documents --json
    """
    found = authclust.Corpus(corpus).documents()
    if as_json:
        return print_json(found)
    rows = [
        (
            d.id,
            d.language,
            d.words,
            "(reference)" if d.reference else d.cluster,
            _fields(d.metadata),
        )
        for d in found
    ]
    columns = ["Id", "Language", ">Words", "Cluster", "Metadata"]
    width = 5 if any(document.metadata for document in found) else 4
    return table(columns[:width], [r[:width] for r in rows], title=counted(len(rows), "document"))


def _fields(metadata: Mapping[str, object]) -> str:
    texts = {key: one_line(value) for key, value in metadata.items()}
    return "; ".join(
        f"{key}: {text[:_LONGEST_FIELD]}{'…' if len(text) > _LONGEST_FIELD else ''}"
        for key, text in texts.items()
    )


def show(
    id_: Annotated[str, Argument(metavar="ID")],
    corpus: CorpusName = "default",
    as_json: AsJson = False,
) -> None:
    """Show one document whole, and what was left out of it.

    Example: authclust show letter-01.txt --corpus demo
    """
    document = authclust.Corpus(corpus).show(id_)
    if as_json:
        return print_json(document)
    keys = ("language", "genre", "words", "cluster", "reference", "source", "sha256", "added_at")
    rows = [(key, value) for key in keys if (value := getattr(document, key))]
    rows += [(f"meta_{key}", value) for key, value in document.metadata.items()]
    table(["Field", "Value"], rows, title=document.id)
    print(f"\n{safe(document.text)}")
    for omission in document.omitted:
        print(f"\n── Left out: {one_line(omission.reason)} ──\n{safe(omission.text)}")
    return None


def clusters(
    corpus: CorpusName = "default",
    method: Method = None,
    min_score: MinScore = 0,
    by: By = None,
    authors: Authors = None,
    as_json: AsJson = False,
) -> None:
    """List the documents that seem to share an author.

    Example: authclust clusters --min-score 0.9
    """
    source = authclust.Corpus(corpus)
    if as_json:
        found = source.clusters(method=method, min_score=min_score, by=by, authors=authors)
        return print_json(clustering_json(found))
    from authclust.core.records import SURE
    from authclust.queries.overview import overview

    shown = overview(source.name, method=method, min_score=min_score, by=by, authors=authors)
    copies = {id_: f"{id_} (a copy of {original})" for id_, original in shown.copies.items()}
    groups = [members for members in shown.clusters if len(members) > 1 or authors]
    columns = [">Size", by or "Documents"]
    rows = [[len(ids), ", ".join(copies.get(id_, id_) for id_ in ids)] for ids in groups]
    if shown.sure is not None:
        size = {id_: len(ids) for ids in shown.sure for id_ in ids}
        columns.insert(1, f">Linked at {SURE} or more")
        for row, ids in zip(rows, groups, strict=True):
            # A document deleted in Browser meanwhile can be in one answer and not the other.
            held = max(size.get(id_, 1) for id_ in ids)
            row.insert(1, "all" if held >= len(ids) else held if held > 1 else "none")
    alone = counted(len(shown.clusters) - len(groups), "document" if by is None else "value")
    rest = ", as asked, however weak the links" if authors else f", and {alone} alone"
    return table(columns, rows, title=counted(len(groups), "cluster") + rest)


def links(
    id_: Annotated[str | None, Argument(metavar="[ID]", help="Only this document's.")] = None,
    corpus: CorpusName = "default",
    method: Method = None,
    top: Annotated[
        int | None,
        Option(metavar="N", help=f"How many; by default {_TOP}, and all with --json or --best."),
    ] = None,
    min_score: MinScore = 0,
    by: By = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Only the links of documents added since then.")
    ] = None,
    undecided: Annotated[
        bool, Option("--undecided", help="Leave out the pairs that verdicts decide.")
    ] = False,
    best: Annotated[
        bool, Option("--best", help="With --by, list each group's best match, however weak.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Rank the pairs of documents, best first.

    Example: authclust links letter-01.txt --corpus demo --top 5
    """
    source, start = authclust.Corpus(corpus), None if since is None else moment(since)
    found = source.links(
        id_,
        method=method,
        top=_TOP if top is None and not (as_json or best) else top,
        min_score=min_score,
        by=by,
        since=start,
        undecided=undecided,
        best=best,
    )
    if as_json:
        return print_json(links_json(found))
    title = f"Each {by}'s best match" if best else "The strongest links"
    # Only the default method's changes are recorded.
    moved = source.changes(by=by, since=start) if start and not method else None
    links_table(found, title=title if found else "No links", by=by, moved=moved)
    if start:
        say("`authclust changes` takes the same --since and --by, and lists only what has changed.")
    if by is not None and method in (None, DEFAULT):
        groups = sorted(source.groups(by, values=id_ and [id_]), key=lambda group: group.words)
        for group in groups[len(groups) // 2 :][:1]:
            say(detection(group.detection, "this size" if id_ else counted(group.words, "word")))
        shown = {end for link in found for end in (link.document1, link.document2)}
        every = source.shared_text(by=by)
        if passages := [s for s in every if {s.holder, s.representative} <= shown]:
            print()
            _shared_table(passages[:_TOP], "Shared text, which is no part of the scores", by)
    return None


def changes(
    corpus: CorpusName = "default",
    by: By = None,
    since: Annotated[
        str | None,
        Option(
            metavar="REVISION_OR_DATE",
            help="Or `ingest`, for the last one on. By default, only the last change.",
        ),
    ] = None,
    top: Annotated[
        int | None, Option(metavar="N", help=f"How many; by default {_TOP}, and in JSON all.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the pairs that are new, have risen or have fallen.

    Example: authclust changes --by account --since 2026-03-31
    """
    if top is not None and top < 1:
        raise UsageError(f"top is {top}; it must be 1 or more.")
    start = None if since is None else _start(since)
    source = authclust.Corpus(corpus)
    found = source.changes(by=by, since=start)
    if as_json:
        return print_json(found[:top])
    changes_table(found, top=top or _TOP, by=by)
    return say(f"The corpus is at revision {source.info().revision}, which --since also takes.")


def changes_table(found: Sequence["ScoreChange"], *, top: int, by: str | None) -> None:
    def shown(score: float | None) -> str:
        return "no link" if score is None else score_text(score)

    rows = [
        (
            c.change + ", watched" * c.watched,
            shown(c.before),
            shown(c.after),
            c.document1,
            c.document2,
            c.verdict,
        )
        for c in found[:top]
    ]
    rest = f" (the first {top})" if len(found) > top else ""
    _table_with_verdicts(
        ["Change", ">Before", ">Now", by or "Document", by or "Document"],
        rows,
        f"{counted(len(found), 'pair')} {f'by {by}' if by else 'of documents'} changed{rest}",
    )


def _table_with_verdicts(columns: list[str], rows: Sequence[Sequence[object]], title: str) -> None:
    """Each row ends with its pair's verdict, which gets a column only if some pair has one."""
    width = len(columns) + any(row[-1] for row in rows)
    table([*columns, "Verdict"][:width], [row[:width] for row in rows], title=title)


def _start(since: str) -> int | date | Literal["ingest"]:
    # Eight digits are a date in ISO 8601's short form.
    if since.isdecimal() and len(since) < 8:
        return int(since)
    return "ingest" if since == "ingest" else moment(since)


def score_text(score: float) -> str:
    """Cut off and not rounded, so that 0.9996 is never shown as certain."""
    return f"{score:.6f}"[:-3]


def links_table(
    found: Sequence["Link"],
    *,
    title: str,
    by: str | None = None,
    moved: Sequence["ScoreChange"] | None = None,
) -> None:
    """With `moved`, a column says what each of those pairs scored before."""
    by_style = any(link.style_score is not None for link in found)
    before = {
        frozenset((c.document1, c.document2)): "new" if c.before is None else score_text(c.before)
        for c in moved or ()
    }
    rows = [
        [
            score_text(k.score),
            *([score_text(k.style_score or 0)] if by_style else []),
            *([] if moved is None else [before.get(frozenset((k.document1, k.document2)), "")]),
            k.document1,
            k.document2,
            "yes" if k.accepted else "",
            f"{k.verdict} (implied)" if k.implied else k.verdict,
        ]
        for k in found
    ]
    ends = [by or "Document"] * 2
    more = [">By style alone"] * by_style + [">Before"] * (moved is not None)
    _table_with_verdicts([">Score", *more, *ends, "Forms a cluster"], rows, title)


def shared(corpus: CorpusName = "default", by: By = None, as_json: AsJson = False) -> None:
    """List copies, quotations and boilerplate.

    Example: authclust shared --json
    """
    found = authclust.Corpus(corpus).shared_text(by=by)
    if as_json:
        return print_json(found)
    return _shared_table(found, f"{counted(len(found), 'pair')} with shared text", by)


def _shared_table(found: Sequence["SharedText"], title: str, by: str | None) -> None:
    table(
        [by or "Document", "Shares with", ">Words", ">Of its text", "Kind"],
        [
            (s.holder, s.representative, s.words, f"{s.share:.0%}", "copy" if s.copy else "passage")
            for s in found
        ],
        title=title,
    )


def export(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write.")],
    corpus: CorpusName = "default",
    method: Method = None,
    format_: Annotated[
        Literal["pan", "csv", "xlsx", "graphml"],
        Option("--format", help="PAN's JSON, CSV tables, an Excel workbook or a GraphML graph."),
    ] = "pan",
    min_score: MinScore = 0,
    by: By = None,
    authors: Authors = None,
) -> None:
    """Write the clusters and links to files.

    Example: authclust export -o answers --format csv
    """
    for file in authclust.Corpus(corpus).export(
        output, method=method, format=format_, min_score=min_score, by=by, authors=authors
    ):
        say(f"Wrote {file}")
