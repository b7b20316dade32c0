"""`identify`'s answers for a report, less whoever is outside its limit."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from authclust.analysis import attribution
from authclust.analysis.attribution.records import Identification, Identified
from authclust.core.errors import AuthclustError
from authclust.outputs.report.subjects import Subjects


def identified(
    subjects: Subjects,
    questioned: Sequence[attribution.Question],
    without: Sequence[str],
    inside: Callable[[str], bool],
) -> tuple[Identification | None, list[str]]:
    """The answers, and apart from them their warnings, which may name anybody."""
    if not questioned:
        return None, []
    case = attribution.Case(questioned=questioned, by=subjects.field, without=without)
    found = attribution.identify_in(subjects.view, case, case.asked(subjects.view), 10)
    if found.refused:
        refusal = found.refused[0]
        raise AuthclustError(f"No report was written. Refused {refusal.source}: {refusal.cause}.")
    asked = {text.id for text in found.texts}
    texts = tuple(_limited(text, lambda id_: id_ in asked or inside(id_)) for text in found.texts)
    return replace(found, texts=texts, warnings=()), list(found.warnings)


def _limited(text: Identified, inside: Callable[[str], bool]) -> Identified:
    """If the one who is named is outside, the name becomes empty: that is not to say nobody."""
    hidden = sum(c.probability for c in text.candidates if not inside(c.name))
    best = text.candidates[0].name if text.candidates and text.named is not None else None
    return replace(
        text,
        named=best if best is None or inside(best) else "",
        candidates=tuple(c for c in text.candidates if inside(c.name)),
        others=None if text.others is None else text.others + hidden,
        clusters=(),
        label=text.label if text.label and inside(text.label) else None,
        shared=tuple(s if inside(s.name) else replace(s, name="") for s in text.shared),
    )
