"""The HTTP API and the web pages, which `authclust serve` starts.

`serving` listens, and `app` puts the parts together. Every request passes `safety`, and then
reaches `api` or one of the `pages`, which call the public `Corpus` and show the result. A long
write becomes one of the `jobs`, which the `runner` hands to a `worker` process.
"""
