"""The Textual app: screen selection at start-up, and behaviour common to all screens."""

import gc
from collections.abc import Iterable
from concurrent.futures import wait
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import BindingType, Keymap
from textual.geometry import Size
from textual.screen import Screen

from engine import SpeakerRequiredError, VoiceError
from tui.app import bindings, config, themes
from tui.app.client import SessionClient
from tui.app.debouncer import get_event_time
from tui.app.opener import VoiceOpener
from tui.app.screens.rating import RatingScreen
lazy from tui.app.screens.loading import LoadingScreen
lazy from tui.app.screens.speakers import SpeakerScreen


class FastMarkovApp(App[None], inherit_bindings=False):
    TITLE = "fast-markov"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*bindings.GLOBAL_BINDINGS, bindings.PALETTE]
    # Selectable text would suggest that ctrl+c copies, but ctrl+c quits.
    ALLOW_SELECT = False

    def __init__(self, opener: VoiceOpener, keymap: Keymap, loading_delay: float = 0) -> None:
        """A voice that opens within `loading_delay` seconds skips the loading screen."""
        super().__init__(ansi_color=themes.is_color_disabled() or None)
        self.client: SessionClient | None = None
        """None until the voice is open."""
        self.open_error: BaseException | None = None
        """Why the voice could not be opened, if that ended the app."""
        self._opener, self._worker = opener, opener.first_worker
        self._loading_delay = loading_delay
        self._key_time: float | None = None
        self.set_keymap(keymap)
        self.animation_level = "none"
        for theme in themes.THEMES:
            self.register_theme(theme)
        self.theme = self._saved_theme = themes.select_initial_theme(self, config.load_theme())
        self._styled_theme = self.theme
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        # Setting the initial theme schedules a second parse of every stylesheet.
        if self.theme != self._styled_theme:
            self._styled_theme = self.theme
            super().refresh_css(animate)

    def get_default_screen(self) -> Screen[None]:
        self._set_size_classes(self.size)
        # This work needs no voice, so it runs while the worker's NumPy calls release the GIL.
        self._rating_screen = RatingScreen(self._opener, self._get_input_time)
        self.stylesheet.parse()
        initial_state = self._worker.initial_state
        if wait([initial_state], self._loading_delay).done and not initial_state.exception():
            return self._attach_rating_screen()
        return LoadingScreen(self._worker)

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh())

    def on_ready(self) -> None:
        if not gc.isenabled():
            # Later collections skip the modules, so they do not delay a key.
            gc.freeze()
            gc.enable()

    def on_loading_screen_finished(self, message: LoadingScreen.Finished) -> None:
        def reopen_voice(speaker: str | None) -> None:
            options = self._worker.options
            self._worker.start_thread(
                replace(options, speaker=speaker, all_speakers=not speaker or None)
            )
            message.progress.start_polling()

        match self._worker.initial_state.exception():
            case None:
                self.push_screen(self._attach_rating_screen())
            case SpeakerRequiredError() as error:
                self.push_screen(SpeakerScreen(error, self._get_input_time), reopen_voice)
            case error:
                self.open_error = error
                self.exit(return_code=1)

    def _attach_rating_screen(self) -> RatingScreen:
        self.client = self._rating_screen.client
        self.client.attach_worker(self._worker)
        return self._rating_screen

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            if self.client:
                await self.client.wait_for_fast_requests()
            # Actions do not receive their key event, but debouncing needs its timestamp.
            self._key_time = event.time
        await super().on_event(event)
        self._key_time = None

    def _get_input_time(self) -> float:
        """Return when the key being handled arrived, or the current time for a click."""
        return self._key_time or get_event_time()

    def on_resize(self, event: events.Resize) -> None:
        self._set_size_classes(event.size)

    def _set_size_classes(self, size: Size) -> None:
        # Textual applies its own breakpoints after a screen's first paint, which flickers.
        width, height = size
        self.update_classes({"-narrow": width < 76, "-wide": width >= 120, "-short": height < 18})

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        # A blinking cursor writes to the terminal while the app is idle.
        if hasattr(event.widget, "cursor_blink"):
            event.widget.cursor_blink = False

    def watch_theme(self, name: str) -> None:
        if self.is_running and name != self._saved_theme:
            try:
                config.save_theme(name)
                self._saved_theme = name
            except VoiceError as error:
                self.notify(str(error), severity="warning", markup=False)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        active_actions = {active.binding.action for active in screen.active_bindings.values()}
        for binding in dict.fromkeys([*each for each in bindings.SCREEN_BINDINGS]):
            is_listed = binding not in (bindings.PALETTE, *bindings.PICK_KEYS)
            if is_listed and binding.action in active_actions:
                yield SystemCommand(
                    binding.description.capitalize(),
                    f"{bindings.get_key_name(screen, binding)} · {binding.tooltip}",
                    partial(self.run_action, binding.action, screen),
                )
