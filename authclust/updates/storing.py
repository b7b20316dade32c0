"""How links reach the graph, between documents and between groups alike.

Where the scores were extended, only the links that differ are written, within the switch.
Otherwise all are staged beside the current ones, as the next generation.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from authclust.graph.edges import Edges
from authclust.graph.head import Head
from authclust.graph.writer import Switch, Writer
from authclust.state.cache import Cache
from authclust.state.sections import Sections
from authclust.state.verdicts import ResolvedVerdicts
from authclust.updates import history
from authclust.updates.edges import edges_of
from authclust.updates.lapsing import Lapses


@dataclass(frozen=True, kw_only=True)
class Links:
    """One method's decided links between documents, or those between one field's groups."""

    method: str = ""
    field: str | None = None
    old: Sections
    new: Sections
    present: Collection[str]
    changed: Collection[str]
    """The documents or groups that are new, or whose texts differ."""
    recorded: bool
    """Whether the history is to have the scores that change."""

    def edges(self, sections: Sections, but: Sections) -> Iterator[Edges]:
        for language, section in sections.items():
            yield from edges_of(section, self.method, self.field, but=but.get(language))


def difference(head: Head, every: Iterable[Links]) -> Switch:
    """Return a switch that deletes and creates only the links that differ."""
    deleted, created, log = list[Edges](), list[Edges](), []
    for own in every:
        extended = [language for language, section in own.new.items() if section.extended]
        gone, new = (
            [*own.edges(one, {language: other[language] for language in extended})]
            for one, other in ((own.old, own.new), (own.new, own.old))
        )
        deleted += gone
        created += new
        if own.recorded:
            log.append(
                history.of_difference(
                    gone, new, own.present, own.changed, method=own.method, field=own.field
                )
            )
    return Switch(head=head, deleted_edges=deleted, created_edges=created, history=log)


def next_generation(
    writer: Writer, head: Head, every: Sequence[Links], generation: int, more: Sequence[Edges] = ()
) -> Switch:
    """Stage all the links, and any `more` edges, and return a switch that makes them current."""
    log = [
        history.of_relink(
            writer, own.edges(own.new, {}), own.present, method=own.method, field=own.field
        )
        for own in every
        if own.recorded
    ]
    linked = [section.linked for own in every for section in own.new.values()]
    count = sum(map(len, more)) + sum(len(own.pairs) + len(own.shared) for own in linked)
    edges = chain(*(own.edges(own.new, {}) for own in every), more)
    writer.stage_edges(edges, generation=generation, count=count)
    return Switch(head=head, history=log)


def commit(
    writer: Writer,
    switch: Switch,
    cache: Cache,
    entry: str | None,
    verdicts: Mapping[None, ResolvedVerdicts] | Mapping[str, ResolvedVerdicts],
    lapses: Sequence[Lapses] = (),
) -> None:
    """Make the switch, with its entry of the cache and the verdicts, which come by field."""
    in_force = sum(own.in_force for own in verdicts.values())
    head = (
        replace(switch.head, snapshot=entry, verdicts=in_force)
        if switch.label == "Document"
        else replace(switch.head, group_snapshot=entry, group_verdicts=in_force)
    )
    lapsed = [past.properties() for own in lapses for past in own.lapsed]
    writer.switch(
        replace(
            switch,
            head=head,
            verdicts=[row for field, own in verdicts.items() for row in own.rows(field)],
            deleted_verdicts=[verdict for own in lapses for verdict in own.deleted],
            records={"LapsedVerdict": lapsed, **switch.records},
        )
    )
    cache.keep_only(entry)
