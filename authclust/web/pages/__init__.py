"""The web pages. Each is a template that works before any script runs, at an address of its own.

`browsing` has the listings, `reviewing` the links and verdicts, `questioning` identification and
the plots, and `adding` the uploads and jobs. `signing_in` has a user's own pages, and `managing`
those of owners and the administrator. `rendering` holds what all of them share, and `assets` serves
their styles and script.
"""

from authclust.web.pages import (
    adding,
    assets,
    browsing,
    managing,
    questioning,
    reviewing,
    signing_in,
)
from authclust.web.pages.rendering import error_page

ROUTERS = tuple(
    part.router for part in (adding, assets, browsing, managing, questioning, reviewing, signing_in)
)

__all__ = ["ROUTERS", "error_page"]
