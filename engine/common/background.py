"""Overlaps a call that releases the GIL with Python code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread


@contextmanager
def run_in_background(function: Callable[[], object]) -> Iterator[None]:
    """Call `function` on a thread while the block runs, then wait for it and raise its error."""
    # Not `concurrent.futures`, whose import takes longer than most of these calls.
    errors = []

    def call_function() -> None:
        try:
            function()
        except Exception as error:
            errors.append(error)

    thread = Thread(target=call_function, name="background")
    thread.start()
    try:
        yield
    finally:
        thread.join()
    if errors:
        raise errors[0]
