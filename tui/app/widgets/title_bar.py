"""The voice's name, the quote's quality, and the count of good ratings if there is no sidebar."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from engine import Rating, sanitize_text
from tui.app.session_state import SessionState


class TitleBar(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._voice_name = Static(id="voice-name")
        self._quality_label = Static(id="quality")
        self._good_count = Static(id="good-count")

    def compose(self) -> ComposeResult:
        yield Static(self.app.title, id="title")
        yield self._voice_name
        yield self._good_count
        yield self._quality_label

    def show_state(self, state: SessionState) -> None:
        quality = state.quote and state.quote.quality
        _update_label(self._voice_name, sanitize_text(state.voice_name))
        _update_label(self._good_count, f"{state.stats.ratings[Rating.GOOD]:,} good")
        if state.quote:
            _update_label(self._quality_label, f"{quality} quality" if quality else "")


def _update_label(label: Static, text: str) -> None:
    """Skip the repaint if `text` is unchanged, and the layout pass if its length is."""
    if text != (previous := str(label.content)):
        label.update(Content(text), layout=label.display and len(text) != len(previous))
