"""The voice's name, the quote's quality, and the word count or, with no sidebar, rating counts."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from engine import Rating, Stats, sanitize_text
from tui.app.widgets.rating_label import format_rating_label


class _QualityLabel(Static):
    quality: str | None = None

    def render(self) -> Content:
        label = f"{self.quality} quality" if self.quality else ""
        return Content(label if len(label) <= self.size.width else self.quality or "")


class TitleBar(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._voice_name = Static(id="voice-name")
        self._quality_label = _QualityLabel(id="quality")
        self._word_count = Static(id="word-count")
        self._rating_counts = Static(id="rating-counts")

    def compose(self) -> ComposeResult:
        yield Static(self.app.title, id="title")
        yield self._voice_name
        yield self._word_count
        yield self._rating_counts
        yield self._quality_label

    def show_name(self, voice_name: str) -> None:
        self._voice_name.update(Content(sanitize_text(voice_name)))

    def show_quality(self, quality: str | None) -> None:
        if quality != self._quality_label.quality:
            self._quality_label.quality = quality
            self._quality_label.refresh()

    def show_stats(self, stats: Stats) -> None:
        added_words = f" (+{stats.words_added:,})" if stats.words_added else ""
        word_count = f"{stats.words:,} words{added_words}"
        if word_count != self._word_count.content:
            self._word_count.update(word_count, layout=False)
        counts = (format_rating_label(rating, str(stats.ratings[rating])) for rating in Rating)
        self._rating_counts.update(Content(" ").join(counts), layout=self._rating_counts.display)
