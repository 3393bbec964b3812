"""The progress of a worker that is opening its voice."""

from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from engine import sanitize_text
from tui.app.themes import MUTED
from tui.app.worker import VoiceWorker

BAR_WIDTH = 35
POLL_INTERVAL_SECONDS = 0.04


class OpenProgress(Static):
    class Finished(Message):
        """`VoiceWorker.initial_state` has a result or an exception."""

    def __init__(self, worker: VoiceWorker) -> None:
        super().__init__(_format_progress(*worker.progress))
        self._worker = worker

    def on_mount(self) -> None:
        self.start_polling()

    def start_polling(self) -> None:
        self._poll_timer = self.set_interval(POLL_INTERVAL_SECONDS, self._poll_worker)

    def _poll_worker(self) -> None:
        if self._worker.initial_state.done():
            self.post_message(self.Finished())
            self._poll_timer.stop()
        elif (progress := _format_progress(*self._worker.progress)) != self.content:
            self.update(progress)


def _format_progress(activity: str, fraction: float) -> Content:
    return Content(f"{sanitize_text(activity)}\n") + _format_progress_bar(fraction, BAR_WIDTH)


def _format_progress_bar(fraction: float, width: int) -> Content:
    bar_width = width - len(" 100%")
    filled_width = round(fraction * bar_width)
    return Content.assemble(
        ("━" * filled_width, "$secondary"),
        ("─" * (bar_width - filled_width), MUTED),
        (f" {fraction:4.0%}", "bold"),
    )
