"""Lines above the quote: the steering in force, and suggested actions."""

from collections.abc import Mapping

from textual.binding import Binding
from textual.content import Content

from engine import Options, VoiceError, sanitize_text
from tui.app import bindings
from tui.app.options_form import format_fields, format_option_label
from tui.app.session_state import SessionState
from tui.app.widgets.key_bar import format_binding
from tui.app.widgets.status_line import MessageLabel

MASHUP_TIP_RATING_COUNTS = range(10, 15)


class Banner(MessageLabel):
    """Hidden until it has content."""

    def __init__(self) -> None:
        super().__init__()
        self.display = False

    def show_message(self, message: str | Content) -> None:
        super().show_message(message)
        self.display = bool(message)

    def format_hint(self, binding: Binding, text: str) -> Content:
        return format_binding(self.screen, binding, text)


class TipBanner(Banner):
    """Suggests more material when the text runs low, and a mashup after some ratings."""

    _tip = ("", "")

    def show_tip(self, state: SessionState) -> None:
        rating_count, warning, text = sum(state.stats.ratings.values()), "", ""
        if state.quote and state.quote.is_exhausted:
            warning = "Fresh wording is running low. "
            text = "opens more text"
        elif rating_count in MASHUP_TIP_RATING_COUNTS and len(state.stats.files) == 1:
            text = "mixes two voices: try a mashup"
        if (warning, text) != self._tip:
            self._tip = (warning, text)
            hint = self.format_hint(bindings.OPEN, text)
            self.show_message(Content.styled(warning, "$warning") + hint if text else "")


class SteeringBanner(Banner):
    _fields: Mapping[str, str] = frozendict()

    def show_steering(self, options: Options, clear_binding: Binding | None = None) -> None:
        if (fields := format_fields(options)) == self._fields:
            return
        self._fields = fields
        labels = [
            Content.assemble(f"{name}: ", (sanitize_text(value), "bold $secondary"))
            for name, value in fields.items()
        ]
        if labels and clear_binding:
            labels.append(Content(f"({bindings.get_key_name(self.screen, clear_binding)} clears)"))
        self.show_message(Content("  ").join(labels))


class ModelBanner(Banner):
    """Offers the language model, then shows the progress or failure of its download."""

    def show_offer(self, download_bytes: int) -> None:
        offer = f"installs a better model ({download_bytes / 1e6:,.0f} MB)"
        self.show_message(self.format_hint(bindings.MODEL, offer))

    def show_progress(self, text: str) -> None:
        self.show_message(sanitize_text(text))

    def show_failure(self, error: VoiceError) -> None:
        message = sanitize_text(error.format_message(format_option_label))
        hint = self.format_hint(bindings.MODEL, "retries the download. ")
        self.show_message(hint + Content.styled(f"! {message}", "$error"))
