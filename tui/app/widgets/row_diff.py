"""A widget that repaints only its changed rows, which minimizes the bytes written for a key."""

from textual.content import Content
from textual.geometry import Region, Size
from textual.widget import Widget


class RowDiffWidget(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._rows: list[Content] = []
        self._rendered_size = Size()

    def build_rows(self) -> list[Content]:
        """Return the rows for the current size."""
        raise NotImplementedError

    def refresh_changed_rows(self) -> None:
        if not self.size or self.size != self._rendered_size:
            self._rendered_size = Size()
            self.refresh()
            return
        previous_rows, self._rows = self._rows, self._build_padded_rows()
        changed = [y for y, row in enumerate(self._rows) if not row.is_same(previous_rows[y])]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render(self) -> Content:
        if self.size != self._rendered_size:
            self._rows, self._rendered_size = self._build_padded_rows(), self.size
        return Content("\n").join(self._rows)

    def _build_padded_rows(self) -> list[Content]:
        rows = pad_rows(self.build_rows(), self.size.height)
        return [row.truncate(self.size.width, ellipsis=True, pad=True) for row in rows]


def pad_rows(rows: list[Content], row_count: int) -> list[Content]:
    """Pad or truncate `rows` to `row_count`."""
    return (rows + [Content()] * row_count)[:row_count]
