"""The dialog that shows a voice's progress. Its result is the worker, once the voice is open."""

from dataclasses import replace

from textual.app import ComposeResult

from engine import VoiceError
from tui.app import bindings
from tui.app.screens.dialog import Dialog
from tui.app.widgets.open_progress import OpenProgress
from tui.app.widgets.status_line import StatusLine
from tui.app.worker import VoiceWorker


class OpeningScreen(Dialog[VoiceWorker]):
    HEADING = "Opening"
    EXIT_HINT = replace(bindings.BACK, description="cancel")

    def __init__(self, worker: VoiceWorker, error_line: StatusLine) -> None:
        super().__init__()
        self._worker, self._error_line = worker, error_line

    def compose_body(self) -> ComposeResult:
        yield OpenProgress(self._worker)

    def on_open_progress_finished(self) -> None:
        try:
            self._worker.initial_state.result()
        except VoiceError as error:
            self._error_line.show_error(error)
            self.dismiss_once(None)
        else:
            self.dismiss_once(self._worker)

    def action_back(self) -> None:
        self._worker.request_stop()
        self._error_line.show_message("Opening was cancelled.")
        self.dismiss_once(None)
