"""Rejects key presses that come from auto-repeat, an unbracketed paste or type-ahead."""

import math

from textual.message import Message

DEBOUNCE_SECONDS = 0.15


def get_event_time() -> float:
    """Return the current time on the platform-dependent clock of Textual's event timestamps."""
    return Message().time


class KeyDebouncer:
    def __init__(self) -> None:
        self._previous_press_time = -math.inf

    def accept_press(self, press_time: float, paint_time: float) -> bool:
        """Return whether a press follows `paint_time`, and the last press by `DEBOUNCE_SECONDS`.

        A rejected press also restarts the interval, so a held key is accepted only once.
        """
        interval = press_time - self._previous_press_time
        self._previous_press_time = press_time
        return interval >= DEBOUNCE_SECONDS and press_time >= paint_time
