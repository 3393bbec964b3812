"""The dialog that edits a quote's text."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from engine import sanitize_text
from tui.app.client import SessionClient
from tui.app.screens.dialog import FormDialog
from tui.app.session import RatingSession
from tui.app.widgets.char_count import format_char_count
from tui.app.widgets.text_fields import ParagraphField

SUBMIT = Binding("enter", "submit", "keep")


class EditScreen[T](FormDialog[T]):
    """The result is that of `apply_edit`, or None if the text is unchanged."""

    HEADING = "Edit"
    HINTS = (SUBMIT,)
    BINDINGS: ClassVar[list[BindingType]] = [SUBMIT]

    def __init__(
        self,
        client: SessionClient,
        text: str,
        apply_edit: Callable[[RatingSession, str], T],
        is_write: bool = False,
    ) -> None:
        super().__init__(client)
        self._field = ParagraphField(text)
        self._initial_text = self._field.text
        self._apply_edit, self._is_write = apply_edit, is_write

    def compose_body(self) -> ComposeResult:
        yield self._field

    def on_mount(self) -> None:
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        count = format_char_count(sanitize_text(self._field.text), self.client.state.options)
        self.query_one("#frame").border_subtitle = count

    def send_request(self) -> None:
        if (text := self._field.text) == self._initial_text:
            self.dismiss_once(None)
            return
        self.client.send_request(
            lambda session: self._apply_edit(session, text),
            self.status_line,
            self.dismiss_once,
            is_write=self._is_write,
        )
