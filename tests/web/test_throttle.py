"""How long a failed attempt makes the next one wait."""

from types import SimpleNamespace

import pytest
from starlette.exceptions import HTTPException

from authclust.web import throttle


def test_the_wait_doubles_up_to_a_minute_and_is_forgotten(monkeypatch):
    clock = SimpleNamespace(now=10_000, monotonic=lambda: clock.now)
    monkeypatch.setattr(throttle, "time", clock)
    slowing, waits = throttle.Throttle(free=2), []
    slowing.attempt("ann")
    for _ in range(8):
        slowing.attempt("ann")
        with pytest.raises(HTTPException, match="try again in") as refused:
            slowing.attempt("ann")
        waits.append(int(refused.value.headers["Retry-After"]))
        slowing.check("bob")
        clock.now += waits[-1]
    assert waits == [1, 2, 4, 8, 16, 32, 60, 60]
    clock.now += 3_600
    for _ in range(2):
        slowing.attempt("ann")
