"""The progress screen shown while the first voice opens."""

from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from tui.app import bindings
from tui.app.widgets.open_progress import OpenProgress
from tui.app.worker import VoiceWorker


class LoadingScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [bindings.QUIT, Binding("escape", "app.quit")]

    @dataclass
    class Finished(Message):
        progress: OpenProgress

    def __init__(self, worker: VoiceWorker) -> None:
        super().__init__()
        self._progress = OpenProgress(worker)

    def compose(self) -> ComposeResult:
        yield Static(self.app.title, id="heading")
        yield self._progress

    def on_open_progress_finished(self) -> None:
        self.post_message(self.Finished(self._progress))
