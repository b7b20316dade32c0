"""Which elements of a page or a mail are hidden by their class or by a style sheet."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from authclust.reading.ownwords import markup

_SIMPLE_SELECTOR = re.compile(r"(?:[a-z\d]*+(?:[.#][\w-]++)*+[ >]++)*[a-z\d]*([.#][\w-]+)+")
# Text for screen readers is moved off the screen, or clipped to nothing.
_OUT_OF_SIGHT = re.compile(
    r"(?:left|top|text-indent)\s*:\s*-\d{3,}|clip\s*:\s*rect\(\s*[01]|clip-path\s*:\s*inset\(\s*[15]0"
    r"|(?<![\w-])(?:max-)?height\s*:\s*[01](?:px)?\s*(?:!important)?\s*;[^}]*overflow\s*:\s*hidden"
)
# What frameworks hide in style sheets that a saved page no longer has. `overflow-hidden` and
# `hidden-xs` are not among them.
_HIDING_CLASS = re.compile(
    r"(?:(?:is|u|js|ng|uk|w3|ui-helper|element|util|a|aok|mat|cdk|govuk|usa|tw|bx|slds)[-_]+)?"
    r"(?:hidden(?:-?(?:visually|accessible))?|hide|invisible|off-?screen|visually[-_]?hidden"
    r"|(?:d|display)[-_]?none|no-?display|sr-?only(?:-focusable)?|show-for-sr|assistive-text"
    r"|screen[-_]?readers?(?:[-_]?(?:text|only))?|accesshide|preheader)",
    re.IGNORECASE,
)
_SHOWING_CLASS = re.compile(
    r"(?:d-)?(?:sm|md|lg|\d?x+l)[:-](?:block|flex|inline|grid|table|visible)"
)


class Hidden:
    """`linked` are the style sheets that were saved beside the page."""

    def __init__(self, root: Any, linked: Iterable[str] = ()) -> None:
        own = (each.text or "" for each in root.iter("style") if each.get("media") != "print")
        hidden, self._shown = _selectors("".join([*linked, *own]))
        # Each is listed by its last class or id, as the names that its steps ask for.
        self._hiding: dict[str, list[list[set[str]]]] = defaultdict(list)
        for selector in hidden:
            simple = len(selector) < 100 and _SIMPLE_SELECTOR.fullmatch(selector)
            if simple and simple[1] not in self._shown:
                steps = re.split("[ >]+", selector)
                self._hiding[simple[1]].append([set(re.findall(r"[.#]?[\w-]+", s)) for s in steps])

    def __contains__(self, element: Any) -> bool:
        """A child selector is taken for a descendant selector, which is near enough."""
        classes = element.get("class", "").split()
        if any(map(_SHOWING_CLASS.match, classes)):
            return False
        if any(_HIDING_CLASS.fullmatch(c) and f".{c}" not in self._shown for c in classes):
            return True
        names = _names(element)
        for *outer, own in (each for name in names for each in self._hiding.get(name, ())):
            around = map(_names, element.iterancestors())
            if own <= names and all(any(part <= up for up in around) for part in reversed(outer)):
                return True
        return bool(_OUT_OF_SIGHT.search(element.get("style", "")))


def _names(element: Any) -> set[str]:
    classes = (f".{name}" for name in element.get("class", "").split())
    return {element.tag, f"#{element.get('id')}", *classes}


def _selectors(sheets: str) -> tuple[set[str], set[str]]:
    """The selectors that are hidden on every screen, and the names that some rule shows."""
    sheets = re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", sheets, flags=re.DOTALL)
    hidden, shown = set[str](), set[str]()
    opened: list[str] = []
    for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", sheets):
        if brace == "{":
            opened.append(text.rpartition(";")[2].strip())
        elif brace and opened:
            selectors = opened.pop()
            if not (markup.HIDDEN.search(text) or _OUT_OF_SIGHT.search(text[:2000])):
                if re.search(r"display|visibility", text) and not re.search(
                    ":focus|:act", selectors
                ):
                    shown.update(re.findall(r"[.#][\w-]+", selectors))
            elif all(
                re.fullmatch(r"@media (?:only )?(?:screen|all)|@layer.*", up) for up in opened
            ):
                hidden.update(each.strip() for each in selectors.split(","))
    return hidden, shown
