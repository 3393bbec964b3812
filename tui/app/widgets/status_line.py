"""The result of the last action. It wraps, so that a path is never truncated."""

from textual.content import Content
from textual.widgets import Static

from engine import VoiceError, sanitize_text
from tui.app.options_form import format_option_label

BUSY_MESSAGE = Content.styled("Working… (esc cancels)", "bold $secondary")


class MessageLabel(Static):
    """Skips the layout pass if a message has the height of the previous one."""

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False

    def show_message(self, message: str | Content) -> None:
        content = Content(sanitize_text(message)) if isinstance(message, str) else message
        is_one_line = "\n" not in content.plain and content.cell_length <= self.size.width
        keeps_height = self.size.height == 1 and is_one_line
        self.update(content, layout=not keeps_height)


class StatusLine(MessageLabel):
    def show_warning(self, message: str) -> None:
        self.show_message(Content.styled(f"! {sanitize_text(message)}", "$error"))

    def show_error(self, error: VoiceError, prefix: str = "", suffix: str = "") -> None:
        self.show_warning(prefix + error.format_message(format_option_label) + suffix)

    def set_busy(self, is_busy: bool) -> None:
        if is_busy != (self.content is BUSY_MESSAGE):
            self.show_message(BUSY_MESSAGE if is_busy else "")
