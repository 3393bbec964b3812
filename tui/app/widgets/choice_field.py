"""A one-line field that selects a value. It lists the other values too if they fit."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from tui.app.themes import MUTED


class ChoiceField(Widget, can_focus=True):
    # Priority bindings, so that they run before a later key moves the focus.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move_selection(-1)", priority=True),
        Binding("right,space", "move_selection(1)", priority=True),
    ]

    class Changed(Message):
        """`value` has changed."""

    def __init__(self, choices: Sequence[str], value: str | None) -> None:
        super().__init__()
        self._choices = choices
        self.value = value or choices[0]

    def render(self) -> Content:
        choices = Content(" ").join(
            Content.styled(f"‹{choice}›", "bold")
            if choice == self.value
            else Content.styled(choice, MUTED)
            for choice in self._choices
        )
        selected = Content.styled(f"‹{self.value}›", "bold")
        position = f" {self._choices.index(self.value) + 1} of {len(self._choices)}"
        layouts = (choices, selected + Content.styled(position, MUTED))
        return next((each for each in layouts if each.cell_length <= self.size.width), selected)

    def on_click(self) -> None:
        self.action_move_selection(1)

    def action_move_selection(self, offset: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + offset) % len(self._choices)]
        self.refresh()
        self.post_message(self.Changed())
