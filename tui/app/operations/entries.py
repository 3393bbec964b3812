"""The changes that the history and the library make to stored entries."""

from collections.abc import Sequence

from engine import Entry, Rating
from tui.app.session import RatingSession


def change_rating(session: RatingSession, entry: Entry, rating: Rating) -> Entry:
    updated = session.voice.rerate(entry, rating)
    session.record_write(session.undo_stored_change)
    return updated


def edit_entry(session: RatingSession, text: str, entry: Entry) -> Entry:
    updated = session.voice.edit_entry(entry, text)
    if updated.text != entry.text:
        session.record_write(session.undo_stored_change)
    return updated


def move_entry(session: RatingSession, entry: Entry, target: Entry | None) -> None:
    """Move `entry` to the position of `target`, or to the top if that is None."""

    def revert_action() -> str:
        entries = voice.list_library()
        # Another process may have removed `entry` from the library.
        if any(each.id == entry.id for each in entries):
            voice.move_entry(entry, entries[: previous_index + 1][-1])
        return "Undid the move."

    voice = session.voice
    library = voice.list_library()
    voice.move_entry(entry, target or next(iter(library), entry))
    previous_index = [each.id for each in library].index(entry.id)
    session.record_action(revert_action)


def delete_entries(session: RatingSession, entries: Sequence[Entry]) -> None:
    session.voice.delete_entries(entries)
    # The earlier steps may refer to the deleted entries.
    session.clear_undo_stack()
    session.record_write(lambda: "A deletion cannot be undone.")
