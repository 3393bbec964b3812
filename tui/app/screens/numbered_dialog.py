"""The base class of dialogs that select a row by its number. The result is the row's index."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tui.app import bindings
from tui.app.screens.dialog import Dialog
from tui.app.widgets.numbered_list import NumberedList

NUMBER_HINT = Binding("1", "select(0)", "by number", key_display="1-9")


class NumberedDialog(Dialog[int]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(index + 1), f"select({index})", priority=True) for index in range(9)),
        bindings.QUIT,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._list = NumberedList()

    def compose_body(self) -> ComposeResult:
        yield self._list

    def on_option_list_option_selected(self) -> None:
        self.action_select()

    def action_select(self, index: int | None = None) -> None:
        index = self._list.highlighted if index is None else index
        if index is not None and index < self._list.option_count:
            self.dismiss_once(index)
