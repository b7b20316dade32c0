"""Errors as RFC 9457 problem details, each with the HTTP status that fits it."""

from http import HTTPStatus

from pydantic import BaseModel

from authclust.core import disk, errors

MEDIA_TYPE = "application/problem+json"

_STATUSES = {
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.UnavailableError: 503,
}


class Problem(BaseModel):
    """Why a request or a job failed. `detail` is a sentence for the user."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str) -> Problem:
    return Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)


def problem_from(error: Exception) -> Problem:
    """Describe an error. An unexpected one's text stays in the log, since it may hold paths."""
    if disk.is_full(error):
        return problem(507, str(error) if isinstance(error, errors.DiskFullError) else disk.FULL)
    if not isinstance(error, errors.AuthclustError):
        return problem(500, "An unexpected error stopped the work; the server's log has its cause.")
    fitting = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return problem(next(fitting, 422), str(error))
