"""The scripts that put no spaces between words. Each of their characters counts as a token."""

import unicodedata
from typing import NamedTuple


class Script(NamedTuple):
    names: tuple[str, ...]
    """How the Unicode names of its letters begin."""
    ranges: str
    """Its blocks of code points, as a regular expression's character class has them."""
    languages: tuple[str, ...]


UNSPACED = (
    Script(
        ("CJK", "IDEOGRAPHIC"),
        "\u3001-\u303f\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af",
        ("zh", "ja"),
    ),
    Script(("HIRAGANA", "KATAKANA"), "\u3040-\u30ff\uff66-\uff9f", ("ja",)),
    Script(("BOPOMOFO",), "\u3100-\u312f", ()),
    Script(("YI ",), "\ua000-\ua48f", ("ii",)),
    Script(("THAI",), "\u0e00-\u0e7f", ("th",)),
    Script(("LAO",), "\u0e80-\u0eff", ("lo",)),
    Script(("TIBETAN",), "\u0f00-\u0fff", ("bo", "dz")),
    Script(("MYANMAR",), "\u1000-\u109f", ("my",)),
    Script(("KHMER",), "\u1780-\u17ff", ("km",)),
)

UNSPACED_RANGES = "".join(script.ranges for script in UNSPACED)
UNSPACED_LANGUAGES = frozenset(code for script in UNSPACED for code in script.languages)
_NAMES = tuple(name for script in UNSPACED for name in script.names)


def is_unspaced(character: str) -> bool:
    return unicodedata.name(character, "").startswith(_NAMES)
