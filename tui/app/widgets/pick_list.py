"""A page of numbered quotes: as many of the buffer's first quotes as fit whole."""

from textual.content import Content
from textual.geometry import Region
from textual.style import Style

from engine import Options, Quote, sanitize_text
from tui.app import bindings
from tui.app.debouncer import get_event_time
from tui.app.quote_buffer import QuoteBuffer
from tui.app.session_state import PAGE_SIZE, SessionState
from tui.app.themes import MUTED
from tui.app.widgets.char_count import format_char_count, is_too_long
from tui.app.widgets.row_diff import RowDiffWidget
from tui.app.widgets.wrapped_rows import wrap_with_label

MAX_LINE_WIDTH = 90
MIN_HEIGHT_FOR_GAPS = 14
KEPT_MARK = "✓"


class PickList(RowDiffWidget):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._buffer = QuoteBuffer()
        self._options = Options()
        self._is_filling = True
        self._visible_quotes: list[Quote] = []
        self._paint_times: list[float] = []
        """When each of `_visible_quotes` was first rendered at its index, if it has been."""

    def show_state(self, state: SessionState) -> None:
        self._buffer, self._options = state.buffer, state.options
        self._is_filling = not state.fill_error
        self.refresh_changed_rows()
        # Forces a render, which sets the paint times, even if no row has changed.
        self.refresh(Region(0, 0, 1, 1))

    def get_seen_quotes(self, press_time: float) -> list[Quote]:
        """Return the quotes that were painted before `press_time`, by index."""
        painted = zip(self._visible_quotes, self._paint_times, strict=False)
        return [quote for quote, paint_time in painted if paint_time <= press_time]

    def render(self) -> Content:
        content = super().render()
        unpainted_count = len(self._visible_quotes) - len(self._paint_times)
        self._paint_times += [get_event_time()] * unpainted_count
        return content

    def build_rows(self) -> list[Content]:
        width, height = self.size
        keys = [bindings.get_key_name(self.screen, binding) for binding in bindings.PICK_KEYS]
        label_width = max(map(len, keys)) + len(f" {KEPT_MARK} ")
        line_width = max(2, min(width - label_width, MAX_LINE_WIDTH))
        margin = " " * ((width - label_width - line_width) // 2)
        gap = [Content()] * (height >= MIN_HEIGHT_FOR_GAPS)
        rows: list[Content] = []
        visible_quotes: list[Quote] = []
        for index, quote in enumerate(self._buffer.quotes[:PAGE_SIZE]):
            lines = self._format_quote(quote, keys[index], label_width, line_width)
            if rows and len(rows) + len(gap) + len(lines) > height:
                break
            click = Style.from_meta({"@click": f"screen.toggle_keep({index})"})
            rows += [*gap, *(Content(margin) + line.stylize(click) for line in lines)]
            visible_quotes.append(quote)
        self._set_visible_quotes(visible_quotes)
        if len(rows) > height > 0:
            rows[height - 1] = Content.styled(f"{margin}… too long for this screen", MUTED)
        elif self._is_filling and len(self._buffer.quotes) == len(visible_quotes) < PAGE_SIZE:
            rows += [*gap, Content.styled(f"{margin}{' ' * label_width}Generating…", MUTED)]
        return rows

    def _format_quote(
        self, quote: Quote, key: str, label_width: int, line_width: int
    ) -> list[Content]:
        is_kept = self._buffer.is_kept(quote)
        text = Content.styled(sanitize_text(quote.text), "$success" if is_kept else "")
        if is_too_long(quote.text, self._options):
            text += Content(" ") + format_char_count(quote.text, self._options)
        label = Content.assemble((key, "bold $primary"), (f" {KEPT_MARK}" * is_kept, "$success"))
        return wrap_with_label(label.truncate(label_width, pad=True), text, line_width)

    def _set_visible_quotes(self, quotes: list[Quote]) -> None:
        """Reset the paint times from the first index whose quote has changed."""
        pairs = enumerate(zip(self._visible_quotes, quotes, strict=False))
        first_change = next((index for index, (old, new) in pairs if old != new), len(quotes))
        del self._paint_times[first_change:]
        self._visible_quotes = quotes
