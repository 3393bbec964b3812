"""The dialog that shows the sidebar's progress, the size of the text and the weights."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content

from engine import Stats
from tui.app import bindings
from tui.app.screens.dialog import SCROLL_HINT, Dialog
from tui.app.widgets.stats_rows import build_progress_sections, build_text_sections, join_sections
from tui.app.widgets.wrapped_rows import WrappedRows


class StatsScreen(Dialog[None]):
    HEADING = "Stats"
    HINTS = (SCROLL_HINT,)
    BINDINGS: ClassVar[list[BindingType]] = [replace(bindings.STATS, action="back"), bindings.QUIT]

    def __init__(self, stats: Stats) -> None:
        super().__init__()
        self._stats = stats

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(WrappedRows(self._build_rows))

    def _build_rows(self, width: int) -> list[Content]:
        sections = build_progress_sections(self._stats, width, is_tall=False)
        sections |= build_text_sections(self._stats, width)
        return [row for row in join_sections(sections, width, has_gaps=False) if row]
