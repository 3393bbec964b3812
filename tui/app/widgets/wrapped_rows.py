"""Rows of text that depend on the width. One widget is much faster to mount than one per row."""

from collections.abc import Callable
from functools import lru_cache

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget


class WrappedRows(Widget):
    def __init__(self, build_rows: Callable[[int], list[Content]]) -> None:
        """`build_rows` receives the available width."""
        super().__init__()
        self._build_rows = lru_cache(maxsize=2)(build_rows)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._build_rows(width))

    def render(self) -> Content:
        return Content("\n").join(self._build_rows(self.size.width))


def wrap_with_label(label: Content, text: Content, text_width: int) -> list[Content]:
    """Wrap `text` to `text_width`, with `label` before the first line and an indent after it."""
    first_line, *other_lines = text.wrap(max(2, text_width)) or [Content()]
    indent = Content(" " * label.cell_length)
    return [label + first_line, *(indent + line for line in other_lines)]
