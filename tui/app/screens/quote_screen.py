"""The base class of the screens that show one quote, and save or copy a selection."""

from collections.abc import Callable

from engine import Quote
from tui.app.exporter import Exporter
from tui.app.screens.session_screen import SessionScreen
from tui.app.widgets.quote_view import QuoteView


class QuoteScreen(SessionScreen):
    def __init__(self, get_input_time: Callable[[], float]) -> None:
        super().__init__(get_input_time)
        self._quote_view = QuoteView()

    def _get_paint_time(self) -> float:
        return self._quote_view.paint_time

    def _load_selected_quotes(self, on_load: Callable[[list[Quote]], None]) -> None:
        """Call `on_load` with the quotes to save or copy, unless there are none."""
        raise NotImplementedError

    def action_snapshot(self) -> None:
        self._save_quotes(Exporter.save_snapshot, "Snapshot")

    def action_image(self) -> None:
        self._save_quotes(Exporter.save_card, "Card")

    def _save_quotes(self, save_quote: Callable[[Exporter, Quote], str], noun: str) -> None:
        def show_result(paths: list[str]) -> None:
            more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
            self.status_line.show_message(f"{noun} saved: {paths[0]}{more}")

        self._load_selected_quotes(
            lambda quotes: self.client.send_request(
                lambda session: session.exporter.save_each(save_quote, quotes),
                self.status_line,
                show_result,
                is_write=True,
            )
        )

    def action_copy(self) -> None:
        def copy_quotes(quotes: list[Quote]) -> None:
            self.app.copy_to_clipboard("\n\n".join(map(_format_clipboard_text, quotes)))
            # OSC 52 has no acknowledgement, and some terminals ignore it.
            self.status_line.show_message(
                "Sent to the terminal, which may or may not allow copying."
            )

        self._load_selected_quotes(copy_quotes)


def _format_clipboard_text(quote: Quote) -> str:
    return f"{quote.text}\n— {quote.byline}" if quote.byline else quote.text
