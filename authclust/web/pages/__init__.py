"""The web pages. Each is a template that works before any script runs, at an address of its own.

`browsing` has the listings, `reviewing` the links and verdicts, `questioning` identification and
the plots, and `adding` the uploads and jobs. `rendering` holds what all of them share.
"""

from authclust.web.pages import adding, browsing, questioning, reviewing
from authclust.web.pages.rendering import error_page

ROUTERS = (adding.router, browsing.router, questioning.router, reviewing.router)

__all__ = ["ROUTERS", "error_page"]
