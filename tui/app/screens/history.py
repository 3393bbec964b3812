"""The screen that searches past ratings, and changes them or their quotes."""

from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content

from engine import Entry, Rating, sanitize_text
from tui.app import bindings
from tui.app.operations.entries import change_rating
from tui.app.screens.entries import MIN_WIDTH_FOR_DATES, EntryScreen
from tui.app.session import RatingSession
from tui.app.themes import MUTED
from tui.app.widgets.rating_label import format_rating_label


class HistoryScreen(EntryScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings.HISTORY_BINDINGS]
    HELP_SECTIONS = frozendict(History=bindings.HISTORY_BINDINGS)
    HEADING = "History"
    FILTERS = ("all", *Rating)
    HINTS = (*bindings.RATINGS, bindings.EDIT)
    EMPTY_MESSAGE = "Nothing is rated yet."
    NO_MATCH_MESSAGE = "No rating matches."

    def _search_entries(self, session: RatingSession, text: str, filter_name: str) -> list[Entry]:
        return session.voice.history(text, rating=None if filter_name == "all" else filter_name)

    def _format_row(self, entry: Entry, width: int) -> Content:
        date = f"{entry.at.astimezone():%d %b %H:%M}  " if width >= MIN_WIDTH_FOR_DATES else ""
        reason = f"{entry.reason}: " if entry.reason else ""
        return Content.assemble(
            (date, MUTED),
            format_rating_label(entry.rating, ""),
            (reason, "$error"),
            sanitize_text(entry.text),
        )

    def _describe_edit(self, entry: Entry) -> str:
        if entry.rating is Rating.GOOD:
            return "Edited."
        key = bindings.get_key_name(self, bindings.GOOD)
        return f"Edited. It is still {entry.rating}; {key} rates it good."

    def action_rate(self, rating_name: str) -> None:
        entry, rating = self._entry_list.current_item, Rating(rating_name)
        if entry is None or entry.rating == rating or not self._check_idle():
            return
        message = format_rating_label(rating, f"Changed from {entry.rating} to {rating}.")
        self.client.send_request(
            lambda session: change_rating(session, entry, rating),
            self.status_line,
            lambda updated: self._replace_entry(updated, message),
            is_write=True,
            error_prefix="Not saved. ",
        )
