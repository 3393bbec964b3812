"""A quote, its byline and its length, centred and wrapped. It scrolls if it does not fit."""

import math
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, clamp

from engine import Options, Quote, sanitize_text
from tui.app.debouncer import get_event_time
from tui.app.widgets.char_count import format_char_count
from tui.app.widgets.row_diff import RowDiffWidget

MAX_LINE_WIDTH = 66
LEFT_BORDER = "▌  "
MIN_WIDTH_FOR_BORDER = 48


class QuoteView(RowDiffWidget, can_focus=True):
    """Wraps its own text, because a layout pass would double a key's latency and output."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "scroll_by(-1)"),
        Binding("down", "scroll_by(1)"),
        Binding("pageup", "scroll_by(-6)"),
        Binding("pagedown", "scroll_by(6)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.paint_time = math.inf
        """When the current quote was first rendered, or infinity until then."""
        self.options = Options()
        self._text = self._byline = Content()
        self._char_count = Content()
        self._first_row = 0

    def show_quote(self, quote: Quote | None, highlight_index: int | None = None) -> None:
        self._text = _format_text(quote, highlight_index) if quote else Content()
        byline = f"— {sanitize_text(quote.byline)}" if quote and quote.byline else ""
        self._byline = Content.styled(byline, "italic $foreground-muted")
        self._char_count = format_char_count(quote.text, self.options) if quote else Content()
        self._first_row = 0
        self.paint_time = math.inf
        self.refresh_changed_rows()
        # Forces a render, which sets `paint_time`, even if the text equals the previous quote's.
        self.refresh(Region(0, 0, 1, 1))

    def render(self) -> Content:
        self.paint_time = min(self.paint_time, get_event_time())
        return super().render()

    def build_rows(self) -> list[Content]:
        width, height = self.size
        if not self._text:
            return []
        border, margin = (LEFT_BORDER, 2) if width >= MIN_WIDTH_FOR_BORDER else ("", 1)
        line_width = clamp(width - len(border) - 2 * margin, 2, MAX_LINE_WIDTH)
        text = self._text.wrap(line_width)
        footer = self._build_footer(line_width)
        gap = [Content()] if len(text) + len(footer) < height else []
        lines = self._get_visible_lines(text + gap + footer, len(text), height)
        prefix = Content.styled(
            " " * ((width - line_width - len(border)) // 2) + border, "$primary"
        )
        return [Content()] * ((height - len(lines)) // 2) + [prefix + line for line in lines]

    def _build_footer(self, line_width: int) -> list[Content]:
        """Return the byline, with the character count at the right edge."""
        count = self._char_count
        byline_width = max(2, line_width - count.cell_length - 1)
        *rows, last_row = self._byline.wrap(byline_width) or [Content()]
        return [*rows, last_row.truncate(byline_width, pad=True) + " " + count]

    def _get_visible_lines(
        self, lines: list[Content], text_height: int, height: int
    ) -> list[Content]:
        self._first_row = clamp(self._first_row, 0, max(0, len(lines) - height))
        visible_lines = lines[self._first_row : self._first_row + height]
        # The indicator replaces a line of the quote, so it is omitted if only the footer is hidden.
        if self._first_row + height < text_height:
            visible_lines[-1] = Content.styled("↓ more", "bold $primary")
        return visible_lines

    def action_scroll_by(self, row_count: int) -> None:
        self._first_row += row_count
        self.refresh_changed_rows()

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll_by(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll_by(-1)


def _format_text(quote: Quote, highlight_index: int | None) -> Content:
    text = Content(sanitize_text(quote.text))
    if highlight_index is not None:
        sentence = sanitize_text(quote.sentences[highlight_index])
        start = text.plain.find(sentence)
        text = text.stylize("$secondary", start, start + len(sentence))
    return text
