"""Polls a condition with a timeout."""

import time

TIMEOUT_SECONDS = 15
"""Longer than the ratings database's 5 s lock timeout, with a margin for a loaded machine."""
POLL_INTERVAL_SECONDS = 0.01


def iter_attempts(describe_state=str):
    """Yield until `TIMEOUT_SECONDS` have passed, then fail with `describe_state()`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        yield
    raise AssertionError(f"Timed out after {TIMEOUT_SECONDS} s.\n{describe_state()}")


def wait_until(condition, describe_state=str, sleep=time.sleep):
    for _ in iter_attempts(describe_state):
        if condition():
            return
        sleep(POLL_INTERVAL_SECONDS)
