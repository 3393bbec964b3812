"""The operations behind the pick screen."""

from collections.abc import Sequence

from engine import Quote, Rating, VoiceError
from tui.app.session import RatingSession


def start_picking(session: RatingSession) -> None:
    # The library may have changed or deleted the quotes that an earlier visit rated.
    rated = (quote for quote in session.buffer.quotes if quote.text in session.buffer.entries)
    session.buffer = session.buffer.remove_quotes(rated)
    session.is_picking, session.fill_error = True, None


def stop_picking(session: RatingSession) -> VoiceError | None:
    """The unrated quotes remain for the main screen. The result is as for `rate_quote`."""
    session.is_picking = False
    return session.ensure_quote()


def toggle_keep(session: RatingSession, quote: Quote) -> Rating | None:
    """Rate `quote` good, or neutral if it is kept. Return None if it has left the buffer."""
    if quote not in session.buffer:
        return None
    rating = Rating.NEUTRAL if session.buffer.is_kept(quote) else Rating.GOOD
    entry = session.buffer.entries.get(quote.text)
    entry = session.voice.rerate(entry, rating) if entry else session.voice.rate(quote, rating)
    session.buffer = session.buffer.set_entry(entry)
    session.record_write(session.undo_stored_change)
    return rating


def advance_page(session: RatingSession, seen_quotes: Sequence[Quote]) -> tuple[int, int]:
    """Remove `seen_quotes`, and store that each kept one was preferred to the others.

    Returns:
        The counts of kept and of skipped quotes.
    """

    def revert_action() -> str:
        for choice_id in choice_ids:
            session.voice.delete_choice(choice_id)
        session.buffer = session.buffer.prepend_buffer(page)
        return "Undid moving on."

    buffer = session.buffer
    kept = [quote for quote in buffer.quotes if buffer.is_kept(quote)]
    skipped = [quote for quote in seen_quotes if quote in buffer and quote not in kept]
    if not (kept or skipped):
        return 0, 0
    choice_ids = session.voice.record_choices(kept, skipped) if kept and skipped else []
    session.buffer = buffer.remove_quotes(kept + skipped)
    page = buffer.remove_quotes(session.buffer.quotes)
    session.record_write(revert_action)
    return len(kept), len(skipped)
