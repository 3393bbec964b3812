"""Text inputs that remove control characters from pasted text."""

import asyncio

from textual import events
from textual.widgets import Input, TextArea

from engine import sanitize_text


def _sanitize_paste(paste: events.Paste) -> None:
    # The sentinels preserve leading and trailing spaces, which `sanitize_text` strips.
    paste.text = sanitize_text(f"|{paste.text}|")[1:-1]


class LineField(Input):
    def __init__(self, text: str, placeholder: str) -> None:
        super().__init__(sanitize_text(text), placeholder, compact=True)

    async def flush_input(self) -> None:
        """Wait until `value` includes the keys that preceded a priority binding's key."""
        is_flushed = asyncio.Event()
        if self.call_later(is_flushed.set):
            await is_flushed.wait()

    def on_paste(self, paste: events.Paste) -> None:
        _sanitize_paste(paste)


class ParagraphField(TextArea):
    """A soft-wrapped field without line breaks, so that the screen can bind Enter."""

    def __init__(self, text: str) -> None:
        super().__init__(sanitize_text(text), compact=True, highlight_cursor_line=False)

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.prevent_default()

    def on_paste(self, paste: events.Paste) -> None:
        _sanitize_paste(paste)
