"""The base class of the history and the library: a searchable, filtered list of rated quotes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.widgets import Static

from engine import Entry, Quote
from tui.app import bindings
from tui.app.client import SessionClient
from tui.app.operations.entries import edit_entry
from tui.app.screens.edit import EditScreen
from tui.app.screens.quote_screen import QuoteScreen
from tui.app.session import RatingSession
from tui.app.widgets.choice_field import ChoiceField
from tui.app.widgets.key_bar import KeyBar
from tui.app.widgets.row_list import RowList
from tui.app.widgets.text_fields import LineField

FOCUS_SEARCH = Binding("slash", "focus_search", "search", priority=True)
FOCUS_LIST = Binding("enter,down", "focus_list", "pick from the list", priority=True)
MIN_WIDTH_FOR_DATES = 58
_SEARCH_FIELD_ACTIONS = ("focus_list", "cycle_filter", "back")


class EntryList(RowList[Entry]):
    pass


class EntryScreen(QuoteScreen):
    """The search field has the initial focus, so that typed text never changes an entry."""

    BINDINGS: ClassVar[list[BindingType]] = [FOCUS_SEARCH, FOCUS_LIST, bindings.BACK]
    HEADING: ClassVar[str]
    FILTERS: ClassVar[tuple[str, ...]]
    HINTS: ClassVar[tuple[Binding, ...]]
    EMPTY_MESSAGE: ClassVar[str]
    NO_MATCH_MESSAGE: ClassVar[str]

    def __init__(self, client: SessionClient, get_input_time: Callable[[], float]) -> None:
        super().__init__(get_input_time)
        self.client = client
        self._search_field = LineField("", "search")
        self._filter_field = ChoiceField(self.FILTERS, None)
        self._filter_field.can_focus = False
        self._match_count = Static(id="match-count")
        self._entry_list = EntryList(self._format_row)
        self._quote_view.can_focus = False
        self._quote_view.options = client.state.options
        self._search_text = ""

    def _format_row(self, entry: Entry, width: int) -> Content:
        raise NotImplementedError

    def _search_entries(self, session: RatingSession, text: str, filter_name: str) -> list[Entry]:
        """Runs on the worker thread."""
        raise NotImplementedError

    def _get_selected_entries(self) -> list[Entry]:
        entry = self._entry_list.current_item
        return [entry] if entry else []

    def compose(self) -> ComposeResult:
        with Horizontal(id="search-bar"):
            yield Static(self.HEADING, id="title")
            yield self._search_field
            yield self._filter_field
            yield self._match_count
        with Container(id="panes"):
            yield self._entry_list
            yield self._quote_view
        yield self.status_line
        yield KeyBar(FOCUS_LIST, *self.HINTS, FOCUS_SEARCH, pinned=(bindings.HELP, bindings.BACK))

    def on_mount(self) -> None:
        self._load_entries()

    def on_input_changed(self) -> None:
        if (text := self._search_field.value.strip()) != self._search_text:
            self._search_text = text
            self._load_entries()

    def on_input_submitted(self) -> None:
        # Enter reaches the field only if config.toml has assigned it to an action of the list.
        self.set_focus(self._entry_list)

    def on_choice_field_changed(self) -> None:
        self._load_entries()

    def on_row_list_cursor_moved(self) -> None:
        entry, byline = self._entry_list.current_item, self.client.state.options.byline or ""
        self._quote_view.show_quote(replace(entry.quote, byline=byline) if entry else None)

    def _load_entries(self, message: str | None = None) -> None:
        """With the `message` about a change, the cursor stays on its entry or at its index."""
        text, filter_name = self._search_text, self._filter_field.value
        is_filtered = bool(text) or filter_name != self.FILTERS[0]

        def show_entries(entries: list[Entry]) -> None:
            index = 0
            if message is not None and (current := self._entry_list.current_item):
                matches = (index for index, each in enumerate(entries) if each.id == current.id)
                index = next(matches, self._entry_list.cursor_index)
            self._match_count.update(f"{len(entries):,} found")
            self._entry_list.show_items(entries, index)
            empty_message = self.NO_MATCH_MESSAGE if is_filtered else self.EMPTY_MESSAGE
            self.status_line.show_message(
                message or (self._get_tip() if entries else empty_message)
            )

        self.client.send_request(
            lambda session: self._search_entries(session, text, filter_name),
            self.status_line,
            show_entries,
            # Each search of a locked database waits for its timeout, so they must not accumulate.
            replaces="search",
        )

    def _replace_entry(self, updated: Entry, message: str | Content) -> None:
        """Keep `updated` under the cursor, even if it no longer matches the search or filter."""
        entries = [updated if each.id == updated.id else each for each in self._entry_list.items]
        self._entry_list.show_items(entries, self._entry_list.cursor_index)
        self.status_line.show_message(message)

    def _load_selected_quotes(self, on_load: Callable[[list[Quote]], None]) -> None:
        if entries := self._get_selected_entries():
            self.client.send_request(
                lambda session: session.voice.good_quotes(entries),
                self.status_line,
                lambda quotes: on_load(quotes) if quotes else None,
            )

    def _show_undo_result(self, message: str) -> None:
        self._load_entries(message)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # The search field consumes letters, but an action may be bound to an arrow key.
        if self.focused is self._search_field:
            return action in _SEARCH_FIELD_ACTIONS
        return action != "focus_list"

    def action_focus_search(self) -> None:
        self.set_focus(self._search_field)

    async def action_focus_list(self) -> None:
        await self._search_field.flush_input()
        self.on_input_changed()
        self.set_focus(self._entry_list)

    def action_cycle_filter(self) -> None:
        self._filter_field.action_move_selection(1)

    async def action_edit(self) -> None:
        def show_result(updated: Entry | None) -> None:
            if updated:
                self._replace_entry(updated, self._describe_edit(updated))

        if self._check_idle() and (entry := self._entry_list.current_item):
            apply_edit = partial(edit_entry, entry=entry)
            screen = EditScreen(self.client, entry.text, apply_edit, is_write=True)
            await self._open_screen(screen, show_result)

    def _get_tip(self) -> str:
        return ""

    def _describe_edit(self, entry: Entry) -> str:
        return "Edited."

    def action_back(self) -> None:
        self.client.cancel_requests()
        self.dismiss()
