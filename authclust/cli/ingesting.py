"""`ingest` and `demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import authclust
from authclust.cli import arguments as shared
from authclust.cli import listings, server
from authclust.cli.terminal import print_json, result, say, table
from authclust.core.formatting import counted

if TYPE_CHECKING:
    from authclust.core.records import Changes

_SHOWN = 10
_SAMPLE = Path(authclust.__file__).parent / "sample" / "texts"

Column = Annotated[str | None, Option(metavar="NAME", help="For tables, if it is not obvious.")]


def ingest(
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Files and folders.")],
    corpus: shared.CorpusName = "default",
    language: shared.Language = None,
    genre: Annotated[str | None, Option(metavar="G", help="Such as articles or reviews.")] = None,
    reference: Annotated[
        bool | None, Option(help="These are background texts, which are never findings.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Let a text replace one with its id from another file.")
    ] = False,
    prune: Annotated[
        bool, Option("--prune", help="Remove documents whose files, under these paths, are gone.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Give the account; store nothing.")] = False,
    text_column: Column = None,
    id_column: Column = None,
    id_prefix: Annotated[str | None, Option(metavar="TEXT", help="Put before every id.")] = None,
    metadata: Annotated[
        Path | None, Option(metavar="FILE", help="A table of further fields, keyed by id.")
    ] = None,
    keep_signatures: Annotated[
        bool, Option("--keep-signatures", help="Count e-mail signatures as the author's words.")
    ] = False,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of files that are not Unicode; else detected.")
    ] = None,
    methods: shared.Methods = None,
    neighbours: shared.Neighbours = None,
    settings: shared.SettingsFile = None,
    assignments: shared.Assignments = None,
    model: shared.Model = None,
    pipeline: shared.Pipeline = None,
    as_json: shared.AsJson = False,
) -> None:
    """Add or update documents, and link them.

    Example: authclust ingest letters/ posts.csv --corpus case-7
    """
    target = authclust.Corpus(corpus)
    changes = target.ingest(
        *paths,
        language=language,
        genre=genre,
        reference=reference,
        replace=replace,
        prune=prune,
        dry_run=dry_run,
        reading=authclust.ReadOptions(
            text_column=text_column,
            id_column=id_column,
            id_prefix=id_prefix,
            keep_signatures=keep_signatures,
            metadata=metadata,
            encoding=encoding,
        ),
        linking=shared.link_options(methods, neighbours, settings, assignments, model, pipeline),
    )
    if as_json:
        print_json(changes)
    else:
        _account(changes, dry_run=dry_run)
        news(changes)
    if changes.missing:
        say(
            f"The files of {counted(len(changes.missing), 'stored document')} are gone "
            f"({_some(changes.missing)}); --prune removes such documents.",
            "yellow",
        )
    shared.report_refusals(changes.refused)


def _account(changes: "Changes", *, dry_run: bool) -> None:
    kinds = {kind: getattr(changes, kind) for kind in ("added", "updated", "unchanged", "removed")}
    if dry_run:
        table(["Would be", "Document"], [(kind, id_) for kind in kinds for id_ in kinds[kind]])
    counts = kinds | {"refused": changes.refused, "skipped as system litter": changes.skipped}
    said = [f"{len(ids):,} {kind}" for kind, ids in counts.items() if ids or kind == "added"]
    result(f"{'Dry run, nothing stored: ' if dry_run else ''}{', '.join(said)}.")
    if len(changes.languages) > 1:
        sizes = ", ".join(f"{language} {size:,}" for language, size in changes.languages.items())
        result(f"Documents are linked only within their language: {sizes}.")


def news(changes: "Changes") -> None:
    if changes.clusters:
        shown = changes.clusters[:_SHOWN]
        rest = f" (the largest {_SHOWN})" if len(changes.clusters) > _SHOWN else ""
        print()
        table(
            ["Cluster", "Change", ">Size", "New members"],
            [(c.cluster, c.change, c.size, _some(c.joined)) for c in shown],
            title=f"{counted(len(changes.clusters), 'cluster')} changed{rest}",
        )
    if changes.links:
        print()
        listings.links_table(changes.links, title="The strongest new links")


def _some(ids: tuple[str, ...]) -> str:
    return ", ".join(ids[:6]) + (f" and {len(ids) - 6:,} more" if len(ids) > 6 else "")


def demo(corpus: shared.CorpusName = "demo") -> None:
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
