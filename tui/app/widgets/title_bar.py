"""The voice's name, the quote's quality, and the count of good ratings if there is no sidebar."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from engine import Rating, Stats, sanitize_text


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

    def show_name(self, voice_name: str) -> None:
        self._voice_name.update(Content(sanitize_text(voice_name)))

    def show_quality(self, quality: str | None) -> None:
        if (label := f"{quality} quality" if quality else "") != self._quality_label.content:
            self._quality_label.update(label, layout=False)

    def show_stats(self, stats: Stats) -> None:
        label = f"{stats.ratings[Rating.GOOD]:,} good"
        if label != (previous := str(self._good_count.content)):
            self._good_count.update(label, layout=len(label) != len(previous))
