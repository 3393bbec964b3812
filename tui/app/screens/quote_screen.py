"""The base class of the screens that save and copy quotes, undo, and open dialogs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from textual.binding import Binding
from textual.screen import Screen

from engine import Quote
from tui.app.client import SessionClient
from tui.app.debouncer import KeyDebouncer
from tui.app.exporter import Exporter
from tui.app.session import RatingSession
from tui.app.widgets.quote_view import QuoteView
from tui.app.widgets.status_line import StatusLine
lazy from tui.app.screens.help import HelpScreen


class QuoteScreen(Screen[None]):
    HELP_SECTIONS: ClassVar[Mapping[str, Sequence[Binding]]]
    client: SessionClient

    def __init__(self, get_input_time: Callable[[], float]) -> None:
        super().__init__()
        self.status_line = StatusLine()
        self._get_input_time = get_input_time
        self._quote_view = QuoteView()
        self._undo_debouncer = KeyDebouncer()

    def _load_selected_quotes(self, on_load: Callable[[list[Quote]], None]) -> None:
        """Call `on_load` with the quotes to save or copy, unless there are none."""
        raise NotImplementedError

    def _check_idle(self) -> bool:
        """Return False while a pending request may still replace the quote on screen."""
        self.client.show_busy()
        return not self.client.is_busy

    def _accept_press(self, debouncer: KeyDebouncer) -> bool:
        press_time, paint_time = self._get_input_time(), self._quote_view.paint_time
        return debouncer.accept_press(press_time, paint_time) and self._check_idle()

    async def _open_screen(
        self, screen: Screen[Any], on_dismiss: Callable[[Any], None] | None = None
    ) -> None:
        self.status_line.show_message("")
        # Awaited, so that the new screen is mounted before the next key is dispatched.
        await self.app.push_screen(screen, on_dismiss)

    def _show_undo_result(self, message: str) -> None:
        self.status_line.show_message(message)

    def action_undo(self) -> None:
        if self._accept_press(self._undo_debouncer):
            self.client.send(
                RatingSession.undo_action, self.status_line, self._show_undo_result, is_write=True
            )

    def action_snapshot(self) -> None:
        self._save_quotes(Exporter.save_snapshot, "Snapshot")

    def action_image(self) -> None:
        self._save_quotes(Exporter.save_card, "Card")

    def _save_quotes(self, save_quote: Callable[[Exporter, Quote], str], noun: str) -> None:
        def show_result(paths: list[str]) -> None:
            more = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
            self.status_line.show_message(f"{noun} saved: {paths[0]}{more}")

        self._load_selected_quotes(
            lambda quotes: self.client.send(
                lambda session: session.exporter.save_each(save_quote, quotes),
                self.status_line,
                show_result,
                is_write=True,
            )
        )

    def action_copy(self) -> None:
        def copy_quotes(quotes: list[Quote]) -> None:
            self.app.copy_to_clipboard("\n\n".join(f"{q.text}\n— {q.byline}" for q in quotes))
            # OSC 52 has no acknowledgement, and some terminals ignore it.
            self.status_line.show_message(
                "Sent to the terminal, which may or may not allow copying."
            )

        self._load_selected_quotes(copy_quotes)

    async def action_help(self) -> None:
        await self._open_screen(HelpScreen(self, self.HELP_SECTIONS, self.client.state))
