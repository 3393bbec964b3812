"""The dialog that lists the current key bindings and the path of the ratings database."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen

from engine import sanitize_text
from tui.app import bindings
from tui.app.screens.dialog import SCROLL_HINT, Dialog
from tui.app.session_state import SessionState
from tui.app.themes import MUTED
from tui.app.widgets.wrapped_rows import WrappedRows

HEADING_STYLE = f"underline {MUTED}"
KEY_WIDTH, NARROW_KEY_WIDTH = 17, 8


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
        yield VerticalScroll(WrappedRows(self._build_rows))

    def _build_rows(self, width: int) -> list[Content]:
        rows = []
        for title, section in self._sections.items():
            rows.append(Content.styled(title, HEADING_STYLE))
            rows += [*self._format_binding(binding, width) for binding in section]
        rows += self._format_binding(bindings.SUSPEND, width)
        rows.append(Content.styled("This voice", HEADING_STYLE))
        return rows + [*Content(sanitize_text(line)).wrap(width) for line in self._voice_details]

    def _format_binding(self, binding: Binding, width: int) -> list[Content]:
        key_width = NARROW_KEY_WIDTH if self.app.has_class("-narrow") else KEY_WIDTH
        names = binding.key_display or " ".join(
            bindings.get_key_names(self._described_screen, binding)
        )
        keys = Content.styled(names, "bold $primary").wrap(key_width)
        description = Content(f"{binding.description.capitalize()}: {binding.tooltip}")
        lines = zip_longest(keys, description.wrap(width - key_width - 1), fillvalue=Content())
        return [Content(" ") + key.truncate(key_width, pad=True) + line for key, line in lines]
