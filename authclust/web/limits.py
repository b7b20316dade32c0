"""How much the service accepts. docs/service.md states the same numbers."""

SMALL_BODY_BYTES = 100_000
"""The body of a request that carries no texts, such as a verdict."""
QUESTIONED_BYTES = 10_000_000
DOCUMENTS_BYTES = 50_000_000
UPLOAD_BYTES = 500_000_000
UPLOAD_FILES = 20_000
QUESTIONED_TEXTS = 100
KEPT_QUESTIONS = 100
"""For each user, in each corpus."""
QUESTION_DAYS = 30
WAITING_JOBS = 100
WAITING_REQUESTS = 16
"""Verdicts and reports that wait for a job. Each takes one of the 40 threads."""
PAGE_ITEMS = 1_000
VALUE_CHARACTERS = 1_000
"""An id, a field, a search or a name."""
NOTE_CHARACTERS = 10_000
