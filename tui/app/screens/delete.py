"""The dialog that confirms a permanent deletion. Its result is True if the entries were deleted."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from engine import Entry, sanitize_text
from tui.app.client import SessionClient
from tui.app.operations.entries import delete_entries
from tui.app.screens.dialog import FormDialog

SUBMIT = Binding("y", "submit", "delete", priority=True)
MAX_LISTED_ENTRIES = 5


class DeleteScreen(FormDialog[bool]):
    HINTS = (SUBMIT,)
    BINDINGS: ClassVar[list[BindingType]] = [SUBMIT, Binding("n", "back", priority=True)]

    def __init__(self, client: SessionClient, entries: Sequence[Entry]) -> None:
        super().__init__(client)
        subject = "this quote" if len(entries) == 1 else f"{len(entries):,} quotes"
        self.HEADING = f"Delete {subject} permanently?"
        self._entries = entries

    def compose_body(self) -> ComposeResult:
        texts = [sanitize_text(entry.text) for entry in self._entries[:MAX_LISTED_ENTRIES]]
        if hidden_count := len(self._entries) - len(texts):
            texts.append(f"… and {hidden_count:,} more")
        yield VerticalScroll(Static(Content("\n\n".join(texts))))

    def send_request(self) -> None:
        self.client.send_request(
            lambda session: delete_entries(session, self._entries),
            self.status_line,
            lambda _: self.dismiss_once(True),
            is_write=True,
            error_prefix="Not deleted. ",
        )
