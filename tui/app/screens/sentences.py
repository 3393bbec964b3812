"""The dialog that selects the sentence to re-roll, keep or drop. Its result is the index."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from engine import sanitize_text
from tui.app import bindings
from tui.app.screens.numbered_dialog import NUMBER_HINT, NumberedDialog


class SentenceScreen(NumberedDialog):
    BINDINGS: ClassVar[list[BindingType]] = [bindings.REROLL, bindings.KEEP, bindings.DROP]

    def __init__(self, binding: Binding, sentences: Sequence[str], default_index: int) -> None:
        """The key of `binding`, which opened the dialog, also selects the highlighted sentence."""
        super().__init__()
        self.HEADING = f"{binding.description.capitalize()} which sentence?"
        self.HINTS = (
            replace(NUMBER_HINT, key_display=f"1-{min(len(sentences), 9)}"),
            replace(binding, description="this one"),
        )
        self._action = binding.action
        self._list.show_rows([Content(sanitize_text(each)) for each in sentences], default_index)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == self._action or action not in ("reroll", "keep", "drop")

    action_reroll = action_keep = action_drop = NumberedDialog.action_select
