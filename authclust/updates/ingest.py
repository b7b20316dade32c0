"""Add documents to a corpus, and account for each."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from authclust import reading
from authclust.core.document import Document, Refusal, renamed
from authclust.core.errors import warn
from authclust.core.formatting import counted
from authclust.core.records import Changes
from authclust.graph import local
from authclust.graph.connection import connect
from authclust.graph.head import Head, read_head
from authclust.graph.reader import read
from authclust.graph.view import LARGE, View
from authclust.graph.writer import Switch, Writer, writing
from authclust.linking.options import LinkOptions
from authclust.reading.sidecar import Sidecar
from authclust.reading.source import Notes
from authclust.state import methods
from authclust.text.language import is_in_another_script, language_code
from authclust.updates import context, identity, uploads
from authclust.updates.identity import Stored
from authclust.updates.plan import Plan, Stated, languages, missing, plan


def stated(
    language: str | None = None, genre: str | None = None, *, reference: bool | None, replace: bool
) -> Stated:
    """Check and normalise what the user said of all the incoming documents."""
    return Stated(
        language=None if language is None else language_code(language),
        genre=(genre or "").strip() or None,
        reference=reference,
        replace=replace,
    )


def from_files(paths: Sequence[Path], options: reading.ReadOptions | None) -> reading.Reading:
    found = reading.read(paths, options or reading.ReadOptions())
    if not (found.documents or found.refused):
        warn("No documents were found in the paths given.")
    return found


def from_memory(
    items: Iterable[Document | Mapping[str, Any]], options: reading.ReadOptions | None = None
) -> reading.Reading:
    return reading.read_memory(items, options or reading.ReadOptions())


def from_upload(folder: Path, options: reading.ReadOptions) -> reading.Reading:
    """Read uploaded files under the names that their sender gave, so that one can come again."""
    return _without_folder(from_files([folder], options), f"{reading.file_name(folder)}/")


def _without_folder(found: reading.Reading, prefix: str) -> reading.Reading:
    def own(text: str) -> str:
        return text.replace(prefix, "")

    settle = found.settle
    notes = replace(
        found.notes,
        origins={own(source): origin for source, origin in found.notes.origins.items()},
        superseded=[(own(file), origin) for file, origin in found.notes.superseded],
    )
    return replace(
        found,
        documents=[renamed(d, file=own(d.file), source=own(d.source)) for d in found.documents],
        refused=[Refusal(own(each.source), own(each.cause)) for each in found.refused],
        skipped=list(map(own, found.skipped)),
        warnings=list(map(own, found.warnings)),
        notes=notes,
        settle=settle and (lambda stored: _without_folder(settle(stored), prefix)),
    )


def ingest(
    name: str,
    found: reading.Reading,
    stated: Stated,
    options: LinkOptions,
    *,
    paths: Sequence[Path] = (),
    sidecar: reading.ReadOptions | None = None,
    by_name: bool = False,
    prune: bool = False,
    dry_run: bool = False,
    upload: str | None = None,
) -> Changes:
    """Store what was read and link it, or with `dry_run` only say what would change.

    `by_name` says that a program handed over each document itself, which is not so of an export.
    With the id of an `upload`, what it changes is recorded so that it can be undone.
    """
    table = Sidecar(sidecar or reading.ReadOptions(), Notes())
    folders = [f"{reading.file_name(path).rstrip('/').rpartition('/')[0]}/" for path in paths]

    def planned(view: View | None, found: reading.Reading = found) -> tuple[Plan, Changes]:
        found = context.in_context(found, view) if view else found
        stored = Stored(view.index, view.properties, view.removals()) if view else Stored()
        matched = identity.match(
            found, stored, replacing=stated.replace, readmitting=stated.replace or by_name
        )
        given = {each.source: each.id for each in found.documents} if table.file else {}

        def corrected(each: identity.Match) -> Collection[str]:
            document, old = each.document, stored.index.get(each.document.id)
            if by_name and old and old.file and not document.file:
                return document.metadata
            id_ = given.get(document.source, "")
            return table.fields(id_, id_.removeprefix(found.id_prefix), each.origin.former_id)

        grouped = view.head.groups if view else ()
        said = replace(stated, folders=folders, corrected=corrected, grouped=grouped)
        if not stated.language:
            said = replace(said, usual=context.usual_languages(found.documents, view))
        steps = plan(matched.matches, stored, said)
        seen = {*steps.unchanged, *steps.updated}
        gone = {*missing(stored.index, paths, steps), *identity.gone_members(found, stored, seen)}
        steps.removed = sorted({*gone, *matched.superseded}) if prune else []
        steps.readmitted = matched.readmitted
        kept = _kept(matched, steps, prune)
        for warning in (*found.warnings, *matched.warnings, *kept, *_other_scripts(steps)):
            warn(warning)
        return steps, Changes(
            added=tuple(item.entry.id for item in steps.added),
            updated=tuple(steps.updated),
            unchanged=tuple(steps.unchanged),
            removed=tuple(steps.removed),
            missing=() if prune else tuple(sorted(gone)),
            kept_beside=matched.kept_beside,
            kept_out=tuple(matched.kept_out),
            refused=tuple(found.refused),
            skipped=tuple(found.skipped),
            languages=languages(steps.index_after(stored.index)),
            omitted=_omitted(steps),
        )

    # A mistyped option must not leave an empty corpus behind.
    before = read_head(connect(), name)
    methods.configured(before or Head(name=name), options)
    if dry_run:
        return (read(name, planned) if before else planned(None))[1]
    if before is None:  # A refusal must not leave an empty corpus behind either.
        characters, count = sum(len(each.text) for each in found.documents), len(found.documents)
        local.require_room(connect(), characters=characters, texts=count if count > LARGE else 0)
    with writing(name, create=True) as writer:
        head = methods.configured(writer.head, options)
        steps, taken = planned(writer)
        with uploads.recording(writer, steps, upload):
            news = apply(writer, head, steps)
    if found.notes.chats and steps.added and not head.groups:
        corpus = "" if name == "default" else f" --corpus {shlex.quote(name)}"
        warn(
            "Each message is a document, and most are too short to link alone. The next step "
            f"is to compare their authors: `authclust links --by author{corpus}`."
        )
    return replace(
        taken, clusters=news.clusters, links=news.links, pairs=news.pairs, groups=news.groups
    )


def _kept(matched: identity.Matched, steps: Plan, prune: bool) -> Iterator[str]:
    """Say what was kept that the user may have expected to go, and the reverse."""
    if beside := matched.kept_beside:
        new, old = next(iter(beside.items()))
        yield (
            f"{counted(len(beside), 'text')} came under the id of another text. Both were kept, as "
            f"{new!r} is beside {old!r}; remove those that you do not want."
        )
    if out := matched.kept_out:
        yield (
            f"{counted(len(out), 'document')} that had been removed, such as {out[0]!r}, stayed "
            "out; --replace brings such documents back."
        )
    if (old_ones := matched.superseded) and not prune:
        yield (
            f"{counted(len(old_ones), 'stored document')}, such as {min(old_ones)!r}, would now be "
            "split into messages or left out, but stayed; --prune removes such documents."
        )
    if steps.doubtful:
        id_, field = steps.doubtful[0]
        yield (
            f"{counted(len(steps.doubtful), 'stored value')}, such as the {field} of {id_!r}, may "
            "be corrections, and stayed; --replace takes the values of the files."
        )


def _other_scripts(steps: Plan) -> list[str]:
    wrong = [
        item.entry
        for item in steps.incoming
        if item.entry.language_given and is_in_another_script(item.text, item.entry.language)
    ]
    if not wrong:
        return []
    return [
        f"The language of {counted(len(wrong), 'document')}, such as {wrong[0].id!r}, was given as "
        f"{wrong[0].language}, but the text is in another script; check --language."
    ]


def _omitted(steps: Plan) -> dict[str, tuple[str, ...]]:
    ids: dict[str, list[str]] = {}
    for item in steps.incoming:
        for reason in dict.fromkeys(item.omitted_reasons):
            ids.setdefault(reason, []).append(item.entry.id)
    return {reason: tuple(each) for reason, each in ids.items()}


def apply(writer: Writer, head: Head, steps: Plan) -> Changes:
    """Write a plan, and link again only if it needs that."""
    untouched = not (steps.incoming or steps.removed or writer.staleness())
    if untouched and methods.linked_alike(writer.head, head):
        if steps.relabelled:
            head = replace(head, groups_stale=bool(head.groups), operation=None)
            writer.switch(Switch(head=head, relabelled=steps.relabelled))
        if head.groups_stale:
            from authclust.updates.regroup import regroup

            return Changes(groups=regroup(writer, list(head.groups)))
        return Changes()
    # Only now are NumPy and SciPy worth their import.
    from authclust.updates.revise import Request, announce_warnings, revise

    changes = revise(writer, Request(head=head, plan=steps))
    announce_warnings(writer.head)
    return changes
