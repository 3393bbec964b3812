"""The screen that lists recent voices and files."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static
from textual.widgets.input import Selection

from engine import SourcePreview, VoiceError, VoiceSummary, list_voices, sanitize_text
from tui.app import bindings
from tui.app.background import run_in_background
from tui.app.browser import items
from tui.app.browser.form import OpenForm
from tui.app.browser.items import Item
from tui.app.browser.opening import OpeningScreen
from tui.app.browser.preview import PreviewKey, PreviewLoader, format_preview, format_summary
from tui.app.opener import VoiceOpener
from tui.app.themes import MUTED
from tui.app.widgets.key_bar import KeyBar
from tui.app.widgets.row_list import RowList
from tui.app.widgets.status_line import StatusLine
from tui.app.widgets.text_fields import LineField
from tui.app.worker import VoiceWorker

VOICE_LIST_TIMEOUT_SECONDS = 1
SELECT = Binding("enter", "select", "open", priority=True)
ADD = Binding("tab", "add", "mix", priority=True)
REMOVE = Binding("shift+tab", "remove", "unmix", priority=True)
MOVE_HINT = Binding("down", "move_cursor(1)", "select", key_display="↑↓")
_MOVE_BINDINGS = [
    Binding(key, f"move_cursor({row_count})", priority=True)
    for key, row_count in {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.items()
]


class BrowserScreen(Screen[None]):
    """The query field always has the focus. The other keys act on the list."""

    BINDINGS: ClassVar[list[BindingType]] = [SELECT, ADD, REMOVE, *_MOVE_BINDINGS, bindings.BACK]

    def __init__(self, opener: VoiceOpener, on_open: Callable[[VoiceWorker], None]) -> None:
        """`on_open` runs before the dismissal, so that no key can reach the previous voice."""
        super().__init__()
        self.status_line = StatusLine()
        self._opener, self._on_open = opener, on_open
        self._query_field = LineField("", "type a name, or a path")
        self._item_list = RowList(items.format_item)
        self._item_list.can_focus = False
        self._preview_label = Static(id="preview")
        self._mix_label = Static(id="mix")
        self._previews = PreviewLoader(self, self._handle_preview)
        self._voices: list[VoiceSummary] = []
        self._has_voices = asyncio.Event()
        self._query: str | None = None
        self._mix: list[Item] = []
        self._pending_items: list[Item] = []
        """The selection whose form opens once its previews have loaded."""

    def compose(self) -> ComposeResult:
        with Horizontal(id="search-bar"):
            yield Static("Open", id="title")
            yield self._query_field
        with Container(id="panes"):
            yield self._item_list
            yield self._preview_label
        yield self._mix_label
        yield self.status_line
        yield KeyBar(SELECT, ADD, MOVE_HINT, REMOVE, pinned=(bindings.BACK,))

    def on_mount(self) -> None:
        self._preview_label.border_title = "Preview"
        self._list_items()
        run_in_background(self, list_voices, self._show_voices)

    def on_unmount(self) -> None:
        self._previews.request_previews(())

    def _show_voices(self, voices: Future[list[VoiceSummary]]) -> None:
        self._has_voices.set()
        try:
            self._voices = voices.result()
        except VoiceError as error:
            self.status_line.show_error(error)
        else:
            self._list_items()

    def on_input_changed(self) -> None:
        if self._query_field.value != self._query:
            self._list_items()

    def _list_items(self) -> None:
        self._query = query = self._query_field.value
        directory, _ = items.split_query(query)
        listed = items.list_recent_items(self._voices, query)
        title = "Recent voices, and files in " if listed else "Files in "
        self._item_list.border_title = Content(title + sanitize_text(directory or "./"))
        try:
            listed += items.list_directory_items(query)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self.status_line.show_warning(f"Cannot list {directory or './'}: {cause}.")
        else:
            self.status_line.show_message("" if listed else "No voice or file matches.")
        self._item_list.show_items(listed)

    def on_row_list_cursor_moved(self) -> None:
        self._previews.request_previews(
            _get_preview_keys(self._pending_items or self._get_selection())
        )
        self._render_selection()

    def _get_selection(self) -> list[Item]:
        """Return what Enter opens: the mix, and the item under the cursor."""
        item = self._item_list.current_item
        is_new = item and item.kind != "directory" and item not in self._mix
        return [*self._mix, item] if item and is_new else [*self._mix]

    def _render_selection(self) -> None:
        item, parts = self._item_list.current_item, []
        if item and item.kind == "directory":
            parts.append(Content.styled("Enter lists its files.", MUTED))
        elif item:
            parts += [
                format_preview(self._previews.results.get(k)) for k in _get_preview_keys([item])
            ]
            if item.summary:
                parts.insert(0, format_summary(item.summary))
        self._preview_label.update(Content("\n").join(parts), layout=False)
        names = " + ".join(sanitize_text(each.name) for each in self._get_selection())
        self._mix_label.update(
            Content.assemble(("Mix: ", "bold $accent"), names)
            if self._mix
            else Content.styled("Try a mashup: tab adds one to a mix.", MUTED)
        )

    def _handle_preview(self) -> None:
        self._render_selection()
        self._open_form()

    async def _update_list(self) -> None:
        """Bring the list up to date, so that a key acts alike however early it is typed."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_voices.wait(), VOICE_LIST_TIMEOUT_SECONDS)
        self._has_voices.set()
        await self._query_field.flush_input()
        self.on_input_changed()

    async def action_move_cursor(self, row_count: int) -> None:
        await self._update_list()
        self._item_list.action_move_cursor(row_count)

    async def action_add(self) -> None:
        """An item can be added twice, to mix two of its speakers."""
        await self._update_list()
        if (item := self._item_list.current_item) and item.kind == "directory":
            self._enter_directory(item)
        elif item and self._check_available([item]):
            self._mix.append(item)
            self._render_selection()
            # The next typed name replaces the selected one.
            query = self._query_field.value
            self._query_field.selection = Selection(len(items.split_query(query)[0]), len(query))

    def action_remove(self) -> None:
        del self._mix[-1:]
        self._render_selection()

    async def action_select(self) -> None:
        await self._update_list()
        item, selection = self._item_list.current_item, self._get_selection()
        if item and item.kind == "directory":
            self._enter_directory(item)
        elif not (item and self._check_available(selection)):
            return
        elif selection == [item] and item.kind == "recent":
            worker = self._opener.start_worker(item.sources, item.options)
            await self.app.push_screen(OpeningScreen(worker, self.status_line), self._switch_voice)
        else:
            self._pending_items = selection
            self.status_line.show_message("Reading… (esc cancels)")
            self._previews.request_previews(_get_preview_keys(selection))
            self._open_form()

    def _enter_directory(self, item: Item) -> None:
        directory, _ = items.split_query(self._query_field.value)
        parent = str(Path(item.sources[0]).resolve()).rstrip("/") + "/"
        self._query_field.value = parent if item.name == "../" else directory + item.name
        self._query_field.action_end()
        self._list_items()

    def _check_available(self, selection: list[Item]) -> bool:
        for item in selection:
            if item.summary and not item.summary.is_available:
                self.status_line.show_warning(
                    f"The sources of {item.name} were not found. Open them as files."
                )
                return False
        return True

    def _open_form(self) -> None:
        selection, results = self._pending_items, self._previews.results
        if not selection or any(key not in results for key in _get_preview_keys(selection)):
            return
        self._pending_items = []
        parts: list[tuple[Item, SourcePreview | None]] = []
        for item in selection:
            result = results[item.preview_key] if item.preview_key else None
            if isinstance(result, VoiceError):
                self.status_line.show_error(result)
                return
            parts.append((item, result))
        self.status_line.show_message("")
        self.app.push_screen(OpenForm(self._opener, parts), self._switch_voice)

    def _switch_voice(self, worker: VoiceWorker | None) -> None:
        if worker:
            self._on_open(worker)
            self.dismiss()

    def action_back(self) -> None:
        if self._pending_items:
            self._pending_items = []
            self.status_line.show_message("")
        elif self.is_active:
            self.dismiss()


def _get_preview_keys(selection: list[Item]) -> list[PreviewKey]:
    return [key for item in selection if (key := item.preview_key)]
