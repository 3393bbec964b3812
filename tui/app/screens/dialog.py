"""The base class of modal dialogs."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from tui.app import bindings
from tui.app.client import SessionClient
from tui.app.widgets.key_bar import KeyBar
from tui.app.widgets.status_line import StatusLine

SCROLL_HINT = Binding("down", "scroll_down", "scroll", key_display="↑↓")
"""For the key bar only. The scrollable widget binds the keys."""
# Priority bindings, so that text typed immediately afterwards goes to the newly focused field.
FOCUS_NEXT = Binding("tab,down", "app.focus_next", "next", key_display="tab", priority=True)
FOCUS_PREVIOUS = Binding("shift+tab,up", "app.focus_previous", priority=True)


class Dialog[T](ModalScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [bindings.BACK]
    HEADING: str
    HINTS: tuple[Binding, ...] = ()
    EXIT_HINT: ClassVar[Binding] = bindings.BACK

    def __init__(self) -> None:
        super().__init__()
        self.status_line = StatusLine()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = self.HEADING
            yield from self.compose_body()
            with Vertical(id="footer"):
                yield self.status_line
                yield KeyBar(*self.HINTS, pinned=(self.EXIT_HINT,))

    def action_back(self) -> None:
        self.dismiss_once(None)

    def dismiss_once(self, result: T | None) -> None:
        """Several queued keys may request the dismissal, and only the first may take effect."""
        if self.is_active:
            self.dismiss(result)


class FormDialog[T](Dialog[T]):
    """A dialog that sends a request, and stays open if the request fails or is cancelled."""

    def __init__(self, client: SessionClient) -> None:
        super().__init__()
        self.client = client

    def send_request(self) -> None:
        raise NotImplementedError

    def action_submit(self) -> None:
        if self.client.is_busy:
            self.client.show_busy()
        elif self.is_active:
            self.send_request()

    def action_back(self) -> None:
        if not self.client.cancel_requests():
            self.dismiss_once(None)
