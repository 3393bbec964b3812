"""Lines above the quote: the steering in force, and suggested actions."""

from collections.abc import Mapping
from typing import Any

from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen

from engine import Options, VoiceError, sanitize_text
from tui.app import bindings
from tui.app.options_form import format_fields, format_option_label
from tui.app.session_state import SessionState
from tui.app.widgets.key_bar import format_binding
from tui.app.widgets.status_line import MessageLabel

HUMOR_TIP_RATING_COUNTS = range(5)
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


def describe_unsupported_humor(language: str) -> str:
    return f"Humor needs English, and this text's language is “{language}”."


def format_exhaustion_tip(screen: Screen[Any], state: SessionState, *hints: Content) -> Content:
    """Suggest guests, if they are available and not in use, before `hints`."""
    if state.supports_humor and state.options.humor_level != "strong":
        hints = format_binding(screen, bindings.HUMOR, "adds guests at strong humor"), *hints
    return Content.styled("Fresh wording is running low. ", "$warning") + Content("; ").join(hints)


class TipBanner(Banner):
    """Shows the most urgent suggestion. It takes no key, so rating continues meanwhile."""

    def show_tip(self, state: SessionState) -> None:
        tip = self._select_tip(state)
        if tip.plain != str(self.content):
            self.show_message(tip)

    def _select_tip(self, state: SessionState) -> Content:
        if state.quote and state.quote.is_exhausted:
            hint = self.format_hint(bindings.OPEN, "opens more text")
            return format_exhaustion_tip(self.screen, state, hint)
        if state.quote and state.quote.is_evasion:
            return Content("An evasion: nothing in the text answers the message.")
        rating_count = sum(state.stats.ratings.values())
        if rating_count in HUMOR_TIP_RATING_COUNTS and not state.has_humor_level:
            if not state.supports_humor:
                return Content(describe_unsupported_humor(state.language))
            return self.format_hint(bindings.HUMOR, "adds humor: once mild, twice strong")
        if rating_count in MASHUP_TIP_RATING_COUNTS and len(state.stats.files) == 1:
            return self.format_hint(bindings.OPEN, "mixes two voices: try a mashup")
        return Content()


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

    def show_failure(self, error: VoiceError) -> None:
        message = sanitize_text(error.format_message(format_option_label))
        hint = self.format_hint(bindings.MODEL, "retries the download. ")
        self.show_message(hint + Content.styled(f"! {message}", "$error"))
