"""The dialog that lists a quote's alternative endings or openings. Its result is an index."""

from dataclasses import replace

from textual.binding import Binding
from textual.content import Content

from engine import Options, Quote, sanitize_text
from tui.app.client import SessionClient
from tui.app.screens.numbered_dialog import NUMBER_HINT, NumberedDialog
from tui.app.session_state import Part
from tui.app.themes import MUTED
from tui.app.widgets.char_count import format_char_count

SELECT = Binding("enter", "select", "this one", key_display="enter")
SHORT_CONTEXT_CHARS, LONG_CONTEXT_CHARS = 20, 100


class AlternativesScreen(NumberedDialog):
    """Opens before generation ends, so that a number typed early cannot reach the main screen."""

    HINTS = (replace(NUMBER_HINT, key_display="1-5"), SELECT)

    def __init__(self, client: SessionClient, quote: Quote, part: Part) -> None:
        super().__init__()
        self.HEADING = f"Which {part}?"
        self._client, self._quote, self._part = client, quote, part

    def on_mount(self) -> None:
        self._client.send_request(
            lambda session: session.load_alternatives(self._part),
            self.status_line,
            self._show_alternatives,
        )

    def _show_alternatives(self, alternatives: tuple[Quote, ...]) -> None:
        is_small = self.app.has_class("-narrow") or self.app.has_class("-short")
        context_chars = SHORT_CONTEXT_CHARS if is_small else LONG_CONTEXT_CHARS
        options = self._client.state.options
        self._list.show_rows(
            [
                _format_alternative(self._quote, each, options, context_chars)
                for each in alternatives
            ]
        )

    def action_back(self) -> None:
        self._client.cancel_requests()
        self.dismiss_once(None)


def _format_alternative(
    quote: Quote, alternative: Quote, options: Options, context_chars: int
) -> Content:
    """Return the new text between at most `context_chars` of shared text, and the length."""
    old, new = sanitize_text(quote.text), sanitize_text(alternative.text)
    start = _count_shared_chars(old, new)
    end = len(new) - _count_shared_chars(old[start:][::-1], new[start:][::-1])
    prefix = _shorten_text(new[:start][::-1], context_chars)[::-1]
    suffix = _shorten_text(new[end:], context_chars)
    count = format_char_count(alternative.text, options)
    return Content.assemble((prefix, MUTED), new[start:end], (suffix, MUTED), "  ", count)


def _count_shared_chars(old: str, new: str) -> int:
    """Return the length of the common prefix, in whole words if the texts have spaces."""
    differences = (index for index, char in enumerate(new) if not old.startswith(char, index))
    char_count = next(differences, len(new))
    return new.rfind(" ", 0, char_count) + 1 if " " in old + new else char_count


def _shorten_text(text: str, max_chars: int) -> str:
    if len(text) <= max_chars:
        return text
    return (text[:max_chars].rpartition(" ")[0] or text[:max_chars]) + "…"
