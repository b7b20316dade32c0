"""Short labels for ids, for plots and tables that have little room."""

import os
import re
from collections import Counter
from collections.abc import Sequence


def shortened(ids: Sequence[str], width: int) -> list[str]:
    """Labels of about `width` characters at most, which differ wherever the ids do.

    Long ids lose the beginning that all have in common, and then their middle, since it is their
    ends that usually tell them apart.
    """
    if all(len(id_) <= width for id_ in ids):
        return list(ids)
    distinct = list(dict.fromkeys(ids))
    prefix = os.path.commonprefix(distinct) if len(distinct) > 1 else ""  # noqa: RUF071
    # The common beginning ends at a separator, so that no number or word is cut in two.
    common = re.sub(r"[^\W_]*\Z", "", prefix)
    start = width // 3
    labels, seen = {}, Counter[str]()
    for id_ in distinct:
        label = f"…{id_[len(common) :]}" if len(common) > 1 else id_
        if len(label) > width:
            label = f"{label[:start]}…{label[start + 1 - width :]}"
        seen[label] += 1
        labels[id_] = label if seen[label] == 1 else f"{label} ({seen[label]})"
    return [labels[id_] for id_ in ids]
