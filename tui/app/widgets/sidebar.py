"""The progress of rating, and the most recent ratings."""

from collections.abc import Sequence

from textual.content import Content

from engine import Entry, Stats, sanitize_text
from tui.app.widgets.rating_label import format_rating_label
from tui.app.widgets.row_diff import RowDiffWidget
from tui.app.widgets.stats_rows import build_progress_sections, join_sections

MIN_HEIGHT_FOR_GAPS = 20
MIN_HEIGHT_FOR_TALL_LAYOUT = 30


class Sidebar(RowDiffWidget):
    _stats: Stats
    _recent_entries: Sequence[Entry]

    def show_stats(self, stats: Stats, recent_entries: Sequence[Entry]) -> None:
        self._stats, self._recent_entries = stats, recent_entries
        self.refresh_changed_rows()

    def build_rows(self) -> list[Content]:
        width, height = self.size
        is_tall = height >= MIN_HEIGHT_FOR_TALL_LAYOUT
        sections = build_progress_sections(self._stats, width, is_tall)
        if self._recent_entries:
            sections["Recent"] = [
                format_rating_label(entry.rating, sanitize_text(entry.text))
                for entry in self._recent_entries
            ]
        return [Content()] * is_tall + join_sections(sections, width, height >= MIN_HEIGHT_FOR_GAPS)
