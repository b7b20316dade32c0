"""Add documents to a corpus, and account for each."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from authclust import reading
from authclust.core.document import Document, Refusal
from authclust.core.errors import AuthclustError, warn
from authclust.core.records import Changes
from authclust.graph.connection import connect
from authclust.graph.head import Head, read_head
from authclust.graph.reader import NoSuchCorpus, read
from authclust.graph.view import Entry
from authclust.graph.writer import Switch, Writer, writing
from authclust.linking.options import LinkOptions
from authclust.state import methods
from authclust.text.language import language_code
from authclust.updates.plan import Plan, Stated, languages, missing, plan


def stated(
    language: str | None, genre: str | None, *, reference: bool | None, replace: bool
) -> Stated:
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


def from_memory(documents: Iterable[Document]) -> reading.Reading:
    taken, refused = [], []
    for document in documents:
        try:
            taken.append(reading.checked(document))
        except AuthclustError as error:
            refused.append(Refusal(ascii(document.id)[:200], str(error)))
    return reading.Reading(documents=taken, refused=refused, skipped=[], warnings=[])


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
    def planned(stored: dict[str, Entry]) -> tuple[Plan, list[str]]:
        steps = plan(found.documents, stored, stated)
        gone = missing(stored, paths, steps)
        return (replace(steps, removed=gone), []) if prune else (steps, gone)

    # A mistyped option must not leave an empty corpus behind.
    methods.configured(read_head(connect(), name) or Head(name=name), options)
    for warning in found.warnings:
        warn(warning)
    if dry_run:
        try:
            stored = read(name, lambda view: view.index)
        except NoSuchCorpus:
            stored = {}
        steps, gone = planned(stored)
        changes = Changes(languages=languages(steps.index_after(stored)))
    else:
        with writing(name, create=True) as writer:
            head = methods.configured(writer.head, options)
            steps, gone = planned(writer.index)
            changes = replace(_apply(writer, head, steps), languages=writer.head.languages)
    return replace(
        changes,
        added=tuple(item.entry.id for item in steps.added),
        updated=tuple(steps.updated),
        unchanged=tuple(steps.unchanged),
        removed=tuple(steps.removed),
        missing=tuple(gone),
        refused=(*found.refused, *steps.refused),
        skipped=tuple(found.skipped),
    )


def _apply(writer: Writer, head: Head, steps: Plan) -> Changes:
    untouched = not (steps.incoming or steps.removed or writer.staleness())
    if untouched and methods.linked_alike(writer.head, head):
        if steps.relabelled:
            head = replace(head, groups_stale=bool(head.groups), operation=None)
            writer.switch(Switch(head=head, relabelled=steps.relabelled))
        if head.groups_stale:
            from authclust.updates.regroup import regroup

            regroup(writer, list(head.groups))
        return Changes()
    # Only now are NumPy and SciPy worth their import.
    from authclust.updates.revise import Request, revise

    changes = revise(writer, Request(head=head, plan=steps))
    for warning in writer.head.warnings.get(head.methods[0], ()):
        warn(warning)
    return changes
