"""Rejects key presses that come from auto-repeat, an unbracketed paste or type-ahead."""

import math

from textual.message import Message

DEBOUNCE_SECONDS = 0.15
# Different keys may follow each other as fast as a typist, but not as fast as a paste.
DISTINCT_KEY_FRACTION = 0.2


def get_event_time() -> float:
    """Return the current time on the platform-dependent clock of Textual's event timestamps."""
    return Message().time


class KeyDebouncer:
    def __init__(self) -> None:
        self._previous_press_time = -math.inf
        self._previous_key: object = None

    def accept_press(self, press_time: float, paint_time: float, key: object = None) -> bool:
        """Return whether a press follows `paint_time`, and the last press by `DEBOUNCE_SECONDS`.

        A rejected press also restarts the interval, so a held key is accepted only once. The
        interval is shorter if `key` differs from that of the last press.
        """
        interval = press_time - self._previous_press_time
        min_interval = DEBOUNCE_SECONDS * (
            1 if key == self._previous_key else DISTINCT_KEY_FRACTION
        )
        self._previous_press_time, self._previous_key = press_time, key
        return interval >= min_interval and press_time >= paint_time
