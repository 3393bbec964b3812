"""The dialog that lists the current key bindings and the path of the ratings database."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from engine import sanitize_text
from tui.app import bindings
from tui.app.screens.dialog import SCROLL_HINT, Dialog
from tui.app.session_state import SessionState


class HelpScreen(Dialog[None]):
    HEADING = "Help"
    HINTS = (SCROLL_HINT, bindings.QUIT)
    BINDINGS: ClassVar[list[BindingType]] = [replace(bindings.HELP, action="back"), bindings.QUIT]

    def __init__(
        self, screen: Screen[Any], sections: Mapping[str, Sequence[Binding]], state: SessionState
    ) -> None:
        super().__init__()
        self._described_screen, self._sections = screen, sections
        self._voice_details = (f"Ratings are stored in {state.stats.ledger}", *state.notices)

    def compose_body(self) -> ComposeResult:
        with VerticalScroll():
            for title, section in self._sections.items():
                yield Static(title, classes="heading")
                yield from map(self._build_row, section)
            yield self._build_row(bindings.SUSPEND)
            yield Static("This voice", classes="heading")
            for line in self._voice_details:
                yield Static(sanitize_text(line), markup=False)

    def _build_row(self, binding: Binding) -> Horizontal:
        names = bindings.get_key_names(self._described_screen, binding)
        key_names = binding.key_display or " ".join(names)
        return Horizontal(
            Static(key_names, markup=False, classes="keys"),
            Static(f"{binding.description.capitalize()}: {binding.tooltip}", classes="description"),
        )
