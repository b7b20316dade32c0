"""Likelihood ratios in words, on the scale of the European Network of Forensic Science Institutes.

The steps are those of the example in the ENFSI Guideline for Evaluative Reporting in Forensic
Science (2015). A ratio under 1 is read by its inverse, as support for the opposite proposition.
"""

NAME = "the ENFSI verbal scale (2015)"

STEPS = (
    (2, "weak"),
    (10, "moderate"),
    (100, "moderately strong"),
    (1_000, "strong"),
    (10_000, "very strong"),
    (1_000_000, "extremely strong"),
)
"""Each word applies to the ratios above its number, up to and including the next."""


def support(ratio: float | None, name: str = "") -> str:
    """Such as `moderate support` for 30, and `moderate support against` for 1/30.

    With a `name`, the words say whom the support is for or against.
    """
    if ratio is None:
        return ""
    size = round(max(ratio, 1 / ratio), 6) if ratio > 0 else float("inf")
    # A ratio is shown by its first two digits, and 104, shown as 100, gets the words for 100.
    words = [word for least, word in STEPS if size >= round(least + _second_digit(least), 6)]
    if not words:
        return "no support either way"
    side = " against" if ratio < 1 else " for" if name else ""
    return f"{words[-1]} support{side} {name}".rstrip()


def _second_digit(number: int) -> float:
    """What one unit of a whole number's second digit is worth."""
    return 10.0 ** (len(str(number)) - 2)
