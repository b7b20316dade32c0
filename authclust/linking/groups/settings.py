"""The settings by which a corpus's groups are compared."""

from dataclasses import dataclass
from typing import Literal

from authclust.linking.checks import check_fields

Evidence = Literal["all", "style"]


@dataclass(frozen=True, kw_only=True)
class GroupSettings:
    evidence: Evidence = "all"
    """Whether the links and clusters of groups follow all the evidence, or style alone."""

    def __post_init__(self) -> None:
        check_fields(self)
