"""The scored groups of each field, as the last write left them in the feature cache."""

from collections import Counter
from collections.abc import Sequence

from authclust.graph.head import Head
from authclust.graph.view import Entry, View
from authclust.linking import groups
from authclust.linking.groups.settings import Evidence, GroupSettings
from authclust.state import snapshot
from authclust.state.cache import Cache
from authclust.state.sections import Sections, in_linking_order


def group_cache_name(corpus_uid: str) -> str:
    return f"{corpus_uid}/groups"


def group_cache(corpus_uid: str) -> Cache:
    """Its entries have a field's name where those of the documents have a method's."""
    return Cache(group_cache_name(corpus_uid))


def evidence_of(head: Head) -> Evidence:
    """Which evidence the corpus's links between groups follow."""
    return GroupSettings(**head.settings.get("groups", {})).evidence


def stored_sections(view: View, field: str) -> Sections | None:
    """A field's sections, whose ids are its values, unless the cache does not fit the graph."""
    head = view.head
    if head.groups_stale or head.groups.get(field, {}).get("version") != groups.VERSION:
        return None
    return (snapshot.load(group_cache(head.uid), head.group_snapshot, only=field) or {}).get(field)


def in_main_language(entries: Sequence[Entry]) -> list[Entry]:
    """The documents by which a group is compared: those in its commonest language, in order."""
    [(language, _)] = Counter(sorted(entry.language for entry in entries)).most_common(1)
    return in_linking_order(entries, references=False)[language]
