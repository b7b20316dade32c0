"""`ingest` and `demo`, and the summary of what a change did."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import authclust
from authclust.cli import arguments, listings, server
from authclust.cli.arguments import Column as Column
from authclust.cli.terminal import print_json, result, say, table
from authclust.core.formatting import counted, first_few

if TYPE_CHECKING:
    from authclust.core.records import Changes

_IDS_SHOWN = 6
_SHOWN = 10
_SAMPLE = Path(authclust.__file__).parent / "sample" / "texts"


@dataclass(frozen=True)
class _IngestFlags:
    """The options that `Corpus.ingest` takes under the same names."""

    language: arguments.Language = None
    genre: Annotated[str | None, Option(metavar="G", help="Such as articles or reviews.")] = None
    reference: Annotated[
        bool | None, Option(help="These texts only show what is usual, and are never linked.")
    ] = None
    replace: Annotated[
        bool,
        Option(
            "--replace", help="Let a text replace another with its id, and removed ones come back."
        ),
    ] = False
    prune: Annotated[
        bool, Option("--prune", help="Remove documents whose files, under these paths, are gone.")
    ] = False
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would happen.")] = False
    scheduler: arguments.Scheduler = None


@arguments.with_option_sets
def ingest(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files and folders.")],
    *,
    corpus: arguments.CorpusName = "default",
    flags: _IngestFlags,
    reading: arguments.ReadingFlags,
    linking: arguments.LinkingFlags,
    as_json: arguments.AsJson = False,
) -> None:
    """Add or update documents, and link them.

    Example: authclust ingest letters/ posts.csv --corpus case-7
    """
    from authclust.core.system import expand_wildcards

    changes = authclust.Corpus(corpus).ingest(
        *expand_wildcards(paths),
        **vars(flags),
        reading=reading.options(),
        linking=linking.options(),
    )
    if as_json:
        print_json(changes)
    else:
        _summary(changes, dry_run=flags.dry_run)
        print_changes(changes)
    if changes.missing:
        say(
            f"The files of {counted(len(changes.missing), 'stored document')} are gone "
            f"({first_few(changes.missing, _IDS_SHOWN)}); --prune removes such documents.",
            "yellow",
        )
    arguments.report_refusals(changes.refused)


def _summary(changes: "Changes", *, dry_run: bool) -> None:
    kinds = {kind: getattr(changes, kind) for kind in ("added", "updated", "unchanged", "removed")}
    if dry_run:
        table(["Would be", "Document"], [(kind, id_) for kind in kinds for id_ in kinds[kind]])
    counts = kinds | {
        "kept out": changes.kept_out,
        "refused": changes.refused,
        "skipped": changes.skipped,
    }
    said = [f"{len(ids):,} {kind}" for kind, ids in counts.items() if ids or kind == "added"]
    result(f"{'Dry run, nothing stored: ' if dry_run else ''}{', '.join(said)}.")
    if changes.omitted:
        parts = [f"{why} ({counted(len(ids), 'text')})" for why, ids in changes.omitted.items()]
        result(f"Left out: {', '.join(parts)}. `authclust show ID` shows each part.")
    if len(changes.languages) > 1:
        sizes = ", ".join(f"{language} {size:,}" for language, size in changes.languages.items())
        result(f"Documents are linked only within their language: {sizes}.")


def print_changes(changes: "Changes") -> None:
    """Print what changed. Groups come last, where the eye falls, since they say the most."""
    if changes.clusters:
        shown = changes.clusters[:_SHOWN]
        rest = f" (the largest {_SHOWN})" if len(changes.clusters) > _SHOWN else ""
        print()
        table(
            ["Cluster", "Change", ">Size", "New members"],
            [(c.cluster, c.change, c.size, first_few(c.joined, _IDS_SHOWN)) for c in shown],
            title=f"{counted(len(changes.clusters), 'cluster')} changed{rest}",
        )
    if changes.links:
        print()
        listings.links_table(changes.links, title="The strongest new links")
    shown_links = {frozenset((link.document1, link.document2)) for link in changes.links}
    if moved := [
        pair
        for pair in changes.pairs
        if pair.before is not None
        and frozenset((pair.document1, pair.document2)) not in shown_links
    ]:
        print()
        listings.changes_table(moved, top=_SHOWN, by=None)
    for field, pairs in changes.groups.items():
        print()
        listings.changes_table(pairs, top=_SHOWN, by=field)


def demo(corpus: arguments.CorpusName = "demo") -> None:
    """Cluster a small sample of model-written texts.

    Example: authclust demo
    """
    # With `replace`, the sample may have moved since last time, as on an upgrade.
    authclust.Corpus(corpus).ingest(_SAMPLE, language="en", replace=True)
    result("The sample texts are model-written, so this shows the tool and not its accuracy.")
    print()
    listings.clusters(corpus)
    print()
    listings.links(corpus=corpus, top=_SHOWN)
    print()
    server.browse(corpus, open_browser=False)
    print()
    result("To read the evidence and review the links in your browser, run: authclust serve")
