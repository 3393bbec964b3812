"""A list of wrapped rows, each with the number of the key that selects it."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import OptionList

from tui.app.widgets.wrapped_rows import wrap_with_label

NUMBER_WIDTH = 3


class NumberedList(OptionList):
    def __init__(self) -> None:
        super().__init__(compact=True)
        self._rows: Sequence[Content] = ()

    def show_rows(self, rows: Sequence[Content], highlighted_index: int = 0) -> None:
        self._rows = rows
        self.set_options(self._wrap_rows())
        self.highlighted = min(highlighted_index, len(rows) - 1) if rows else None

    def on_resize(self) -> None:
        for index, row in enumerate(self._wrap_rows()):
            self.replace_option_prompt_at_index(index, row)

    def _wrap_rows(self) -> list[Content]:
        # One column is reserved for the scrollbar.
        width = (self.size.width or self.app.size.width) - 1 - NUMBER_WIDTH
        return [
            Content("\n").join(wrap_with_label(_format_number(number), row, width))
            for number, row in enumerate(self._rows, 1)
        ]


def _format_number(number: int) -> Content:
    return Content.styled(str(number).ljust(NUMBER_WIDTH), "bold $primary")
