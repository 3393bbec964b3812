"""The dialog that asks which sender of a mailbox or private chat to read."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from engine import SpeakerRequiredError, sanitize_text
from tui.app import bindings
from tui.app.debouncer import get_event_time
from tui.app.screens.dialog import SCROLL_HINT, Dialog

SELECT = Binding("enter", "select", "open", priority=True)
# Priority bindings, so that they run in input order with `SELECT`.
_MOVE_BINDINGS = [
    Binding(key, f"move_cursor('{action}')", priority=True)
    for key, action in [
        ("up", "cursor_up"),
        ("down", "cursor_down"),
        ("home", "first"),
        ("end", "last"),
    ]
]


class SpeakerScreen(Dialog[str]):
    """The result is the sender's name, or None for all senders."""

    HEADING = "Whose messages?"
    HINTS = (SELECT, SCROLL_HINT)
    EXIT_HINT = bindings.QUIT
    BINDINGS: ClassVar[list[BindingType]] = [SELECT, *_MOVE_BINDINGS, bindings.QUIT]

    def __init__(self, error: SpeakerRequiredError, get_input_time: Callable[[], float]) -> None:
        super().__init__()
        counts = error.speakers
        names = sorted(counts, key=lambda name: -counts[name])
        self._speakers = [None, *names]
        self._source_name = sanitize_text(Path(error.source).name)
        self._get_input_time = get_input_time
        self._creation_time = get_event_time()
        self._option_list = OptionList(
            _format_row("everyone", sum(counts.values()), "italic"),
            *(_format_row(name, counts[name]) for name in names),
            compact=True,
        )
        # "everyone" is first so that a long list cannot hide it, but it is never the default.
        self._option_list.highlighted = 1

    def compose_body(self) -> ComposeResult:
        yield Static(Content(f"{self._source_name} has several senders."), id="prompt")
        yield self._option_list

    def on_option_list_option_selected(self) -> None:
        self.action_select()

    async def action_move_cursor(self, action: str) -> None:
        await self._option_list.run_action(action)

    def action_select(self) -> None:
        index = self._option_list.highlighted
        # An Enter typed during start-up must not select a sender.
        if index is not None and self._get_input_time() >= self._creation_time:
            self.dismiss_once(self._speakers[index])

    def action_back(self) -> None:
        self.app.exit()


def _format_row(name: str, message_count: int, style: str = "") -> Content:
    count = f" ({message_count:,} message{'s' * (message_count != 1)})"
    return Content.assemble((sanitize_text(name), style), count)
