"""The HTTP API and the web pages, which `authclust serve` starts.

`serving` listens, and `app` puts the parts together. Every request passes `safety`. Then `rules`
asks `callers` who sent it, and lets it reach `api`, `team_api` or one of the `pages`, which call
the public `Corpus` and show the result. A long write becomes one of the `jobs`, which the `runner`
hands to a `worker` process.
"""
