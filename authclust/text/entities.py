"""HTML's character references, which texts from the web often still hold."""

import html
import re

_ENTITY = re.compile(r"&(?:amp;)?(?:[a-zA-Z]\w{1,9}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")


def unescaped(text: str) -> str:
    """Only entities that end in a semicolon count, so that `?a=1&copy=2` stays as it is."""
    return _ENTITY.sub(lambda found: html.unescape(html.unescape(found[0])), text)
