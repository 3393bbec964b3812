"""The dialog that lists a quote's alternative endings or openings. Its result is an index."""

from dataclasses import replace

from textual.binding import Binding

from engine import Quote
from tui.app.client import SessionClient
from tui.app.screens.numbered_dialog import NUMBER_HINT, NumberedDialog
from tui.app.session_state import Part
from tui.app.widgets.alternatives import SHORT_CONTEXT_CHARS, format_alternative

SELECT = Binding("enter", "select", "this one", key_display="enter")
LONG_CONTEXT_CHARS = 100


class AlternativesScreen(NumberedDialog):
    """Opens before generation ends, so that a number typed early cannot reach the main screen."""

    HINTS = (replace(NUMBER_HINT, key_display="1-5"), SELECT)

    def __init__(self, client: SessionClient, quote: Quote, part: Part) -> None:
        super().__init__()
        self.HEADING = f"Which {part}?"
        self._client, self._quote, self._part = client, quote, part

    def on_mount(self) -> None:
        if alternatives := self._client.state.alternatives.get(self._part):
            self._show_alternatives(alternatives)
        else:
            self._client.send(
                lambda session: session.load_alternatives(self._part),
                self.status_line,
                self._show_alternatives,
            )

    def _show_alternatives(self, alternatives: tuple[Quote, ...]) -> None:
        is_small = self.app.has_class("-narrow") or self.app.has_class("-short")
        context_chars = SHORT_CONTEXT_CHARS if is_small else LONG_CONTEXT_CHARS
        max_chars = self._client.state.options.max_chars
        self._list.show_rows(
            [
                format_alternative(self._quote, each, max_chars, context_chars)
                for each in alternatives
            ]
        )

    def action_back(self) -> None:
        self._client.cancel()
        self.close(None)
