"""Progress reporting for slow reads."""

from collections.abc import Callable

type ProgressCallback = Callable[[str, float], None]
"""Receives the activity, such as "Reading book.txt", and the completed fraction, from 0 to 1."""


def ignore_progress(activity: str, fraction: float) -> None:
    """The default `ProgressCallback`."""
