"""The commands that look after corpora."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import authclust
from authclust.cli import arguments
from authclust.cli.ingesting import print_changes
from authclust.cli.terminal import one_line, print_json, result, say, table
from authclust.core.errors import AuthclustError
from authclust.core.formatting import counted

_NOT_ERASED = (
    "What is deleted stays in the server's files until its next start, or `authclust erase`."
)

File = Annotated[Path, Argument(metavar="FILE")]


def remove(
    ids: Annotated[list[str], Argument(metavar="ID...")], corpus: arguments.CorpusName = "default"
) -> None:
    """Remove documents. Their verdicts lapse.

    Example: authclust remove a.txt b.txt
    """
    authclust.Corpus(corpus).remove(*ids)
    result(f"Removed {counted(len(set(ids)), 'document')}.")
    say(_NOT_ERASED)


@arguments.with_option_sets
def relink(
    *,
    corpus: arguments.CorpusName = "default",
    linking: arguments.LinkingFlags,
    scheduler: arguments.Scheduler = None,
    forget_groups: Annotated[
        bool, Option("--forget-groups", help="Stop keeping the groups that --by has made.")
    ] = False,
) -> None:
    """Link everything anew, perhaps with other settings.

    Example: authclust relink --neighbours all --set ranking=paper
    """
    changes = authclust.Corpus(corpus).relink(
        linking.options(), forget_groups=forget_groups, scheduler=scheduler
    )
    result(f"Relinked {counted(sum(changes.languages.values()), 'document')}.")
    print_changes(changes)


def corpora(as_json: arguments.AsJson = False) -> None:
    """List the corpora.

    Example: authclust corpora --json
    """
    found = authclust.corpora()
    if as_json:
        return print_json(found)
    return table(
        ["Corpus", ">Documents", "Languages", "Methods", ">Changed since relink", "Links"],
        [
            (
                corpus.name,
                f"{corpus.documents:,}",
                ", ".join(corpus.languages),
                ", ".join(corpus.methods),
                f"{corpus.changed_share:.2%}",
                "stale" if corpus.stale else "current",
            )
            for corpus in found
        ],
        title="" if found else "There are no corpora yet.",
    )


def drop(
    name: Annotated[str, Argument(metavar="NAME")],
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete a corpus for good.

    Example: authclust drop demo --yes
    """
    corpus = authclust.Corpus(name)
    if not yes:
        what = f"the corpus {name!r} and its {counted(corpus.info().documents, 'document')}"
        if not sys.stdin.isatty():
            raise AuthclustError(f"This would delete {what}; give --yes to go ahead.")
        typer.confirm(one_line(f"Delete {what}?"), abort=True, err=True)
    corpus.drop()
    result(f"Dropped {name}.")
    say(_NOT_ERASED)


def backup(file: File, corpus: arguments.CorpusName = "default") -> None:
    """Save a corpus's texts, verdicts, history, settings and log.

    Example: authclust backup case-7.jsonl.gz --corpus case-7
    """
    authclust.Corpus(corpus).backup(file)
    result(f"Saved {corpus} to {file}.")


def restore(
    file: File,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="The new name; by default, the one it had.")
    ] = None,
) -> None:
    """Rebuild a corpus from a backup.

    Example: authclust restore case-7.jsonl.gz --corpus copy
    """
    info = authclust.Corpus.restore(file, name=corpus).info()
    result(f"Restored {info.name}, with {counted(info.documents, 'document')}.")
