"""The base class of the screens that show new quotes, under the humor level and the steering."""

from collections.abc import Callable

from textual.content import Content

from engine import OptionError, VoiceError
from tui.app.operations.options import cycle_humor, load_humor_quote
from tui.app.screens.session_screen import SessionScreen
from tui.app.widgets.banner import SteeringBanner, describe_unsupported_humor
from tui.app.widgets.title_bar import TitleBar

HUMOR_MESSAGES = frozendict(
    none="No humor: the most believable lines.",
    mild="Mild: this text's funniest lines.",
    strong="Strong: spliced with guest texts.",
)


class GenerationScreen(SessionScreen):
    def __init__(self, get_input_time: Callable[[], float]) -> None:
        super().__init__(get_input_time)
        self._title_bar = TitleBar()
        self._steering_banner = SteeringBanner()

    def _show_outcome(self, message: str | Content, generation_error: VoiceError | None) -> None:
        raise NotImplementedError

    def action_humor(self) -> None:
        def show_result(error: VoiceError | None) -> None:
            if isinstance(error, OptionError):
                self.status_line.show_error(error)
            else:
                self._show_outcome(HUMOR_MESSAGES[self.client.state.options.humor_level], error)

        if not self.client.state.supports_humor:
            self.status_line.show_warning(describe_unsupported_humor(self.client.state.language))
            return
        # A quote that is being generated would be discarded.
        self.client.cancel_requests()
        self.client.send_request(cycle_humor, self.status_line, is_write=True)
        self.client.send_request(load_humor_quote, self.status_line, show_result, replaces="humor")
