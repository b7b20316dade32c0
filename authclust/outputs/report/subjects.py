"""What a report is about: documents by one method, or the groups that a field makes."""

import re
from collections.abc import Collection, Sequence

from authclust.analysis.explaining.groups import GroupExaminer
from authclust.analysis.explaining.pair import Examiner
from authclust.analysis.explaining.records import Explanation
from authclust.core.caching import cached_property
from authclust.core.records import Link, SharedText, Verdict
from authclust.graph.groups import GroupView, require_groups
from authclust.graph.view import View
from authclust.linking.pairs import Floats
from authclust.linking.registry import DEFAULT, gives_probabilities
from authclust.queries import listing
from authclust.state import methods


class Documents:
    field = None
    noun = "document"

    def __init__(self, view: View, method: str) -> None:
        self.view, self.method, self.decisions = view, method, view.decisions
        self.priors = view.head.prior if gives_probabilities(method) else {}

    def require(self, ids: Sequence[str]) -> None:
        self.view.require(ids)

    def clusters(self, min_score: float) -> list[list[str]]:
        return self.view.clusters(self.method, min_score=min_score)

    def links(self, among: Collection[str] | None, top: int) -> list[Link]:
        return self.view.links(self.method, among=among, top=top)

    def joins(self, among: Collection[str]) -> list[Link]:
        return [link for link in self.view.links(self.method, among=among) if link.accepted]

    def shared_text(self) -> list[SharedText]:
        return self.view.shared_text()

    def verdicts(self) -> list[Verdict]:
        return self.view.verdict_history()

    def documents(self, ids: Sequence[str]) -> list[str]:
        return list(ids)

    def staleness(self) -> str | None:
        changed = self.view.head.versions != methods.versions(self.view.head)
        return self.view.staleness() or ("another version of authclust made them" * changed or None)

    def warnings(self) -> list[str]:
        return listing.warnings_of(self.view, self.method)

    def explain(self, id1: str, id2: str) -> Explanation:
        return self._examiner.explain(id1, id2, [self.method])

    def table(self, ids: Sequence[str]) -> Floats:
        return self._examiner.scoring.table(self.method, ids)

    def agreeing(self, id1: str, id2: str) -> dict[str, bool]:
        """Whether each other method has the two in one cluster."""
        scored = self._examiner.scoring.methods
        return {m: scored[m].together(id1, id2) for m in scored if m != self.method}

    @cached_property
    def _examiner(self) -> Examiner:
        return Examiner(self.view)


class Groups:
    method = DEFAULT

    def __init__(self, groups: GroupView) -> None:
        self.view, self.field, self._groups = groups.view, groups.field, groups
        self.decisions = groups.decisions
        # A field such as `account` names the things themselves, and one such as `from` does not.
        is_noun = re.fullmatch(r"(?!from$)[a-z]{3,}[^\W\d_sxyh]", self.field)
        self.noun = self.field if is_noun else f"{self.field} value"
        self._examiner = GroupExaminer(groups)
        self.priors = {language: p for language, p in self._examiner.priors.items() if p}

    def require(self, ids: Sequence[str]) -> None:
        require_groups(self.field, ids, self._examiner.members)

    def clusters(self, min_score: float) -> list[list[str]]:
        return self._groups.clusters(min_score=min_score)

    def links(self, among: Collection[str] | None, top: int | None) -> list[Link]:
        links, inside = self._examiner.links, set(among or ())
        return [k for k in links if among is None or {k.document1, k.document2} <= inside][:top]

    def joins(self, among: Collection[str]) -> list[Link]:
        return [link for link in self.links(among, None) if link.accepted]

    def shared_text(self) -> list[SharedText]:
        return self._groups.shared_text()

    def verdicts(self) -> list[Verdict]:
        return self._groups.verdict_history()

    def documents(self, ids: Sequence[str]) -> list[str]:
        return [id_ for value in ids for id_ in self._examiner.members[value]]

    def staleness(self) -> str | None:
        pending = any(verdict.state == "pending" for verdict in self.verdicts())
        return self.view.staleness() or ("verdicts are not yet in force" if pending else None)

    def warnings(self) -> list[str]:
        return listing.group_warnings(self._groups)

    def explain(self, id1: str, id2: str) -> Explanation:
        return self._examiner.explain(id1, id2)

    def table(self, ids: Sequence[str]) -> Floats:
        return self._examiner.table(ids)

    def agreeing(self, id1: str, id2: str) -> dict[str, bool]:
        return {}


Subjects = Documents | Groups
