"""The voice's name, the quality, the humor level and, with no sidebar, the good count."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from engine import Rating, sanitize_text
from tui.app import bindings
from tui.app.session_state import SessionState
from tui.app.widgets.key_bar import format_binding


class TitleBar(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._voice_name = Static(id="voice-name")
        self._quality_label = Static(id="quality")
        self._humor_label = Static(id="humor")
        self._humor_label.auto_links = False
        self._good_count = Static(id="good-count")

    def compose(self) -> ComposeResult:
        yield Static(self.app.title, id="title")
        yield self._voice_name
        yield self._good_count
        yield self._quality_label
        yield self._humor_label

    def show_state(self, state: SessionState) -> None:
        quality = state.quote and state.quote.quality
        _update_label(self._voice_name, sanitize_text(state.voice_name))
        _update_label(self._good_count, f"{state.stats.ratings[Rating.GOOD]:,} good")
        humor = f"humor: {state.options.humor_level}"
        hint = format_binding(self.screen, bindings.HUMOR, humor) if state.supports_humor else ""
        _update_label(self._humor_label, hint)
        if state.quote:
            _update_label(self._quality_label, f"{quality} quality" if quality else "")


def _update_label(label: Static, text: str | Content) -> None:
    """Skip the repaint if `text` is unchanged, and the layout pass if its length is."""
    content = Content(text) if isinstance(text, str) else text
    if content.plain != (previous := str(label.content)):
        label.update(content, layout=label.display and len(content) != len(previous))
