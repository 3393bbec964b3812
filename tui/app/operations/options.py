"""The changes of steering and of the humor level."""

from collections.abc import Callable, Mapping

from engine import OptionError, Options, Quote, VoiceError
from tui.app.options_form import parse_fields
from tui.app.quote_buffer import QuoteBuffer
from tui.app.session import RatingSession


def set_steering(session: RatingSession, fields: Mapping[str, str]) -> None:
    """Replace the steering with the form's `fields`, and generate a quote that satisfies it."""
    voice, previous_options = session.voice, session.voice.options
    try:
        voice.set_steering(**parse_fields(fields, previous_options))
        session.humor.apply_level()
        quote = voice.quote()
    except VoiceError:
        voice.options = previous_options
        raise
    _record_change(session, "steering", previous_options, quote)


def clear_steering(session: RatingSession) -> VoiceError | None:
    """Keep the current quote, so that an extra Escape loses nothing. Return as `rate_quote`."""
    previous_options = session.voice.options
    session.voice.set_steering()
    session.humor.apply_level()
    _record_change(session, "change of steering", previous_options, session.buffer.current_quote)
    return session.ensure_quote()


def cycle_humor(session: RatingSession) -> None:
    """Generate nothing, so that a second key press need not wait. See `load_humor_quote`."""
    humor, previous_options = session.humor, session.voice.options
    levels = humor.level, humor.saved_level
    humor.cycle_level()
    _record_change(
        session, "change of humor", previous_options, None, lambda: humor.set_levels(*levels)
    )


def load_humor_quote(session: RatingSession) -> VoiceError | None:
    """Follow `cycle_humor`, and revert it if the sources allow no humor. Return as `rate_quote`."""
    if isinstance(error := session.ensure_quote(), OptionError):
        session.undo_action()
    return error


def _record_change(
    session: RatingSession,
    name: str,
    previous_options: Options,
    quote: Quote | None,
    on_revert: Callable[[], None] = lambda: None,
) -> None:
    """Replace the buffer with `quote`. Undo restores the buffer and `previous_options`."""

    def revert_action() -> str:
        session.voice.options = previous_options
        on_revert()
        if previous_buffer.current_quote:
            session.buffer = previous_buffer
        return f"Undid the {name}."

    previous_buffer, session.buffer = session.buffer, QuoteBuffer((quote,) if quote else ())
    # The summary's advice depends on the humor level.
    session.record_write(revert_action)
