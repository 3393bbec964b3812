"""The base class of the full screens that send requests, undo them, and open dialogs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from textual.binding import Binding
from textual.screen import Screen

from tui.app.client import SessionClient
from tui.app.debouncer import KeyDebouncer
from tui.app.session import RatingSession
from tui.app.widgets.status_line import StatusLine
lazy from tui.app.screens.help import HelpScreen


class SessionScreen(Screen[None]):
    HELP_SECTIONS: ClassVar[Mapping[str, Sequence[Binding]]]
    client: SessionClient

    def __init__(self, get_input_time: Callable[[], float]) -> None:
        super().__init__()
        self.status_line = StatusLine()
        self._get_input_time = get_input_time
        self._undo_debouncer = KeyDebouncer()

    def _get_paint_time(self) -> float:
        """Return the time before which `_accept_press` rejects a key."""
        raise NotImplementedError

    def _check_idle(self) -> bool:
        """Return False while a pending request may still replace the quote on screen."""
        self.client.show_busy()
        return not self.client.is_busy

    def _accept_press(self, debouncer: KeyDebouncer) -> bool:
        press_time, paint_time = self._get_input_time(), self._get_paint_time()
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
            self.client.send_request(
                RatingSession.undo_action, self.status_line, self._show_undo_result, is_write=True
            )

    async def action_help(self) -> None:
        await self._open_screen(HelpScreen(self, self.HELP_SECTIONS, self.client.state))
