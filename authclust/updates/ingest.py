"""Add documents to a corpus, and account for each."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from authclust import reading
from authclust.core.document import Document
from authclust.core.errors import warn
from authclust.core.formatting import counted
from authclust.core.records import Changes
from authclust.graph.connection import connect
from authclust.graph.head import Head, read_head
from authclust.graph.reader import read
from authclust.graph.view import View
from authclust.graph.writer import Switch, Writer, writing
from authclust.linking.options import LinkOptions
from authclust.state import methods
from authclust.text.language import is_in_another_script, language_code
from authclust.updates import identity
from authclust.updates.plan import Plan, Stated, languages, missing, plan


def stated(
    language: str | None, genre: str | None, *, reference: bool | None, replace: bool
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


def ingest(
    name: str,
    found: reading.Reading,
    stated: Stated,
    options: LinkOptions,
    *,
    paths: Sequence[Path] = (),
    prune: bool = False,
    dry_run: bool = False,
) -> Changes:
    """Store what was read and link it, or with `dry_run` only say what would change."""

    def planned(view: View | None) -> tuple[Plan, list[str], dict[str, int]]:
        stored = view.index if view else {}
        properties: identity.Properties = view.properties if view else lambda *_: ()
        matched = identity.match(found, stored, properties)
        steps = plan(matched.documents, stored, stated, matched.reread)
        seen = {*steps.unchanged, *steps.updated}
        gone = {
            *missing(stored, paths, steps),
            *identity.gone_members(found, stored, seen, properties),
        }
        superseded = set(matched.superseded)
        if view and superseded and not prune:
            superseded -= _with_verdicts(view, superseded)
        steps = replace(steps, removed=sorted(superseded | gone if prune else superseded))
        for warning in (*matched.warnings, *_other_scripts(steps)):
            warn(warning)
        return steps, [] if prune else sorted(gone), languages(steps.index_after(stored))

    # A mistyped option must not leave an empty corpus behind.
    before = read_head(connect(), name)
    methods.configured(before or Head(name=name), options)
    for warning in found.warnings:
        warn(warning)
    if dry_run:
        steps, gone, counts = read(name, planned) if before else planned(None)
        changes = Changes(languages=counts)
    else:
        with writing(name, create=True) as writer:
            head = methods.configured(writer.head, options)
            steps, gone, _ = planned(writer)
            changes = replace(_apply(writer, head, steps), languages=writer.head.languages)
        if found.notes.chats and steps.added and not head.groups:
            corpus = "" if name == "default" else f" --corpus {shlex.quote(name)}"
            warn(
                "Each message is a document, and most are too short to link alone. The next step "
                f"is to compare their authors: `authclust links --by author{corpus}`."
            )
    return replace(
        changes,
        added=tuple(item.entry.id for item in steps.added),
        updated=tuple(steps.updated),
        unchanged=tuple(steps.unchanged),
        removed=tuple(steps.removed),
        missing=tuple(gone),
        refused=(*found.refused, *steps.refused),
        skipped=tuple(found.skipped),
        omitted=_omitted(steps),
    )


def _with_verdicts(view: View, ids: set[str]) -> set[str]:
    """A verdict is the user's own work, so its documents are removed only when the user says so."""
    judged = ids & {
        id_ for each in view.verdicts().values() for id_ in (each.document1, each.document2)
    }
    if judged:
        warn(
            f"{counted(len(judged), 'stored document')}, such as {min(judged)!r}, would now be "
            "split into messages or left out, but stayed for their verdicts; --prune removes them."
        )
    return judged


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
        for reason in dict.fromkeys(item.properties["omitted_reasons"] or ()):
            ids.setdefault(reason, []).append(item.entry.id)
    return {reason: tuple(each) for reason, each in ids.items()}


def _apply(writer: Writer, head: Head, steps: Plan) -> Changes:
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
