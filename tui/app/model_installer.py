"""Installs the language model on its own thread, so that the worker keeps serving requests."""

from concurrent.futures import Future

import engine
from tui.app.background import post_callback, run_in_background
from tui.app.client import SessionClient
from tui.app.widgets.banner import ModelBanner
from tui.app.widgets.status_line import StatusLine


class ModelInstaller:
    def __init__(self, client: SessionClient, banner: ModelBanner, status_line: StatusLine) -> None:
        self._client = client
        self._banner = banner
        self._status_line = status_line
        self._is_running = False
        self._progress_text = ""

    def show_offer(self) -> None:
        if self._is_running:
            return
        if self._get_refusal_reason():
            self._banner.display = False
        else:
            self._banner.show_offer(engine.get_model_status().download_bytes)

    def start_installation(self) -> None:
        if self._is_running:
            return
        if reason := self._get_refusal_reason():
            self._banner.display = False
            self._status_line.show_message(reason)
            return
        self._is_running, self._progress_text = True, "Installing the model"
        self._banner.show_message(self._progress_text)
        run_in_background(
            self._banner,
            lambda: engine.install_model(progress=self._report_progress),
            self._show_result,
        )

    def _get_refusal_reason(self) -> str | None:
        status, state = engine.get_model_status(), self._client.state
        if status.is_installed:
            return "The model is already installed."
        if state.language.partition("-")[0] not in status.languages:
            return f"The model does not support this voice's language ({state.language})."
        if state.options.quality == "fast":
            return "This voice has quality “fast”, which does not use the model."
        return None

    def _report_progress(self, activity: str, fraction: float) -> None:
        if (text := f"{activity}: {fraction:.0%}") != self._progress_text:
            self._progress_text = text
            post_callback(self._banner, self._banner.show_message, text)

    def _show_result(self, installation: Future[object]) -> None:
        self._is_running = False
        try:
            installation.result()
        except engine.VoiceError as error:
            self._banner.show_failure(error)
        else:
            self._banner.display = False
            self._status_line.show_message("The model is installed, and ranks the next quotes.")
            self._client.start_prefetch()
