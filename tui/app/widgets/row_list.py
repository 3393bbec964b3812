"""A virtualized list: only the visible rows are rendered."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size, clamp
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual


class RowList[T](ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"row-list--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move_cursor(-1)", priority=True),
        Binding("down,j", "move_cursor(1)", priority=True),
        Binding("pageup", "move_page(-1)", priority=True),
        Binding("pagedown", "move_page(1)", priority=True),
        Binding("home", "move_to_start", priority=True),
        Binding("end", "move_to_end", priority=True),
    ]

    class CursorMoved(Message):
        """`current_item` may have changed."""

    def __init__(self, format_row: Callable[[T, int], Content]) -> None:
        """`format_row` receives an item and the available width."""
        super().__init__()
        self.items: Sequence[T] = []
        self.cursor_index = 0
        self._format_row = format_row

    @property
    def current_item(self) -> T | None:
        return self.items[self.cursor_index] if self.items else None

    def show_items(self, items: Sequence[T], cursor_index: int = 0) -> None:
        self.items = items
        self.virtual_size = Size(0, len(items))
        self._set_cursor(cursor_index)

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= len(self.items):
            return Strip.blank(width, self.rich_style)
        is_current = index == self.cursor_index
        marker = Content.styled("▸ " if is_current else "  ", "$primary")
        row = marker + self._format_row(self.items[index], width - len(marker))
        row = row.truncate(width, ellipsis=True, pad=True)
        style = self.get_visual_style("row-list--cursor") if is_current else self.visual_style
        return Visual.to_strips(self, row, width, 1, style)[0]

    def on_click(self, click: events.Click) -> None:
        if (offset := click.get_content_offset(self)) is not None:
            self._set_cursor(offset.y + self.scroll_offset.y)

    def action_move_cursor(self, row_count: int) -> None:
        self._set_cursor(self.cursor_index + row_count)

    def action_move_page(self, page_count: int) -> None:
        self.action_move_cursor(page_count * self.size.height)

    def action_move_to_start(self) -> None:
        self._set_cursor(0)

    def action_move_to_end(self) -> None:
        self._set_cursor(len(self.items))

    def _set_cursor(self, index: int) -> None:
        self.cursor_index = clamp(index, 0, max(0, len(self.items) - 1))
        self.scroll_to_region(Region(0, self.cursor_index, 1, 1), animate=False, immediate=True)
        self.refresh()
        self.post_message(self.CursorMoved())
