"""A message's own words: without the mail that it quotes, and without its signature.

Every line gets a reason to leave it out, or none.
"""

import re
from collections.abc import Container
from itertools import groupby

from authclust.core.document import Omission
from authclust.reading.ownwords import pasted, recurring, signatures
from authclust.reading.ownwords.quotations import QUOTED, Quotations
from authclust.reading.ownwords.signatures import Reasons
from authclust.reading.ownwords.threads import Answered
from authclust.reading.source import ReadOptions

_SIGNED = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:\w+: .*\n)*", re.MULTILINE)


def own_words(
    body: str,
    omitted: list[Omission],
    options: ReadOptions,
    sender: str = "",
    *,
    is_reply: bool = False,
    answered: Answered | None = None,
    boilerplate: Container[str] = (),
) -> str:
    """The lines of `body` that its sender wrote, as they were typed. The rest go to `omitted`."""
    if options.verbatim:
        return body
    if "-----BEGIN PGP SIGNED" in body:
        body = re.sub(r"(?m)^- (?=-|From )", "", _SIGNED.sub("", body))
    quotations = Quotations(body, answered, is_reply=is_reply)
    lines, stripped, reasons = quotations.raw, quotations.lines, quotations.reasons
    pasted.mark(body, lines, reasons)
    if boilerplate:
        for at, text in enumerate(stripped):
            if text in boilerplate and not reasons[at]:
                reasons[at] = recurring.REASON
    # The mail answered may quote the sender's signature, so that is looked for first.
    signatures.mark(lines, reasons, sender, keep=options.keep_signatures)
    for at in quotations.held:
        reasons[at] = reasons[at] or QUOTED
    return _parted(lines, stripped, reasons, omitted)


def _parted(
    lines: list[str], stripped: list[str], reasons: Reasons, omitted: list[Omission]
) -> str:
    """Empty lines do not part two passages that have one reason."""
    kept = []
    filled = [at for at, text in enumerate(stripped) if text]
    for reason, group in groupby(filled, key=reasons.__getitem__):
        numbers = list(group)
        text = signatures.unmarked("\n".join(lines[numbers[0] : numbers[-1] + 1]))
        if reason:
            omitted.append(Omission(reason, text.strip()))
        elif text := pasted.without_markup(text, omitted):
            kept.append(text)
    return "\n\n".join(kept)
