"""The screen that lists the good quotes in queue order, and edits, moves, deletes or saves them."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content

from engine import Entry, sanitize_text
from tui.app import bindings
from tui.app.client import SessionClient
from tui.app.operations.entries import move_entry
from tui.app.screens.delete import DeleteScreen
from tui.app.screens.entries import MIN_WIDTH_FOR_DATES, EntryScreen
from tui.app.session import RatingSession
from tui.app.themes import MUTED
from tui.app.widgets.char_count import is_too_long

_STATUS_SYMBOLS = frozendict(queued="○", posted="✓", skipped="×")


def _get_status(entry: Entry) -> str:
    return "queued" if entry.is_queued else "posted" if entry.posted_at else "skipped"


class LibraryScreen(EntryScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings.LIBRARY_BINDINGS]
    HELP_SECTIONS = frozendict(Library=bindings.LIBRARY_BINDINGS)
    HEADING = "Library"
    FILTERS = ("all", "queued", "posted")
    HINTS = (bindings.EDIT, bindings.IMAGE, bindings.DELETE, bindings.MOVE_FIRST)
    EMPTY_MESSAGE = "Quotes that you rate good are listed here."
    NO_MATCH_MESSAGE = "No quote matches."

    def __init__(self, client: SessionClient, get_input_time: Callable[[], float]) -> None:
        super().__init__(client, get_input_time)
        self._marked_ids: set[int] = set()

    def _get_tip(self) -> str:
        return f"To post: {self.client.state.next_command}"

    def _search_entries(self, session: RatingSession, text: str, filter_name: str) -> list[Entry]:
        entries = session.voice.list_library(text)
        if filter_name == "all":
            return entries
        return [entry for entry in entries if _get_status(entry) == filter_name]

    def _format_row(self, entry: Entry, width: int) -> Content:
        status = _get_status(entry)
        status = f"{_STATUS_SYMBOLS[status]} " if width < MIN_WIDTH_FOR_DATES else f"{status:<8}"
        return Content.assemble(
            ("● " if entry.id in self._marked_ids else "  ", "$accent"),
            (status, "$success" if entry.posted_at else "$secondary"),
            ("too long " if is_too_long(entry.text, self.client.state.options) else "", "$error"),
            (sanitize_text(entry.text), "" if entry.is_queued else MUTED),
        )

    def _get_marked_entries(self) -> list[Entry]:
        """Entries that the search or filter hides are never acted on."""
        return [entry for entry in self._entry_list.items if entry.id in self._marked_ids]

    def _get_selected_entries(self) -> list[Entry]:
        return self._get_marked_entries() or super()._get_selected_entries()

    def action_mark(self) -> None:
        if entry := self._entry_list.current_item:
            self._marked_ids ^= {entry.id}
            self._entry_list.action_move_cursor(1)
            self.status_line.show_message(f"{len(self._get_marked_entries()):,} marked.")

    def action_move_entry(self, row_count: int) -> None:
        entries, index = self._entry_list.items, self._entry_list.cursor_index + row_count
        if 0 <= index < len(entries):
            message = "Moved earlier." if row_count < 0 else "Moved later."
            self._move_entry(entries[index], message)

    def action_move_first(self) -> None:
        self._move_entry(None, "Moved to the top.")

    def _move_entry(self, target: Entry | None, message: str) -> None:
        if self._check_idle() and (entry := self._entry_list.current_item):
            self.client.send_request(
                lambda session: move_entry(session, entry, target),
                self.status_line,
                lambda _: self._load_entries(message),
                is_write=True,
                error_prefix="Not moved. ",
            )

    async def action_delete(self) -> None:
        def show_result(is_deleted: bool | None) -> None:
            if is_deleted:
                self._marked_ids -= {entry.id for entry in entries}
                self._load_entries(f"Deleted {len(entries):,}.")

        if self._check_idle() and (entries := self._get_selected_entries()):
            await self._open_screen(DeleteScreen(self.client, entries), show_result)

    def action_gallery(self) -> None:
        def save_gallery(session: RatingSession) -> str:
            return session.exporter.save_gallery(session.voice.good_quotes(entries))

        if entries := self._get_marked_entries() or list(self._entry_list.items):
            self.client.send_request(
                save_gallery,
                self.status_line,
                lambda path: self.status_line.show_message(
                    f"Gallery of {len(entries):,} saved: {path}"
                ),
                is_write=True,
            )
