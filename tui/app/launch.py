"""The entry point of the full-screen app."""

import gc
import sys

from engine import Options, SpeakerRequiredError
from tui.app.opener import SourceOpener, Sources, VoiceOpener
lazy from tui.app.application import FastMarkovApp
lazy from tui.app.config import load_keymap
lazy from tui.app.driver import PosixDriver

# A voice that opens within this time skips the loading screen.
LOADING_SCREEN_DELAY_SECONDS = 0.5
# A thread waits this long for the GIL whenever the other holds it. The default is 5 ms.
GIL_SWITCH_INTERVAL_SECONDS = 0.001


def run_app(open_voice: SourceOpener, options: Options, sources: Sources = ()) -> int:
    """Run the app until it exits, and return the exit status.

    Raises:
        VoiceError: config.toml is invalid, the voice cannot be opened or yields no quote, or a
            write failed while the app was exiting. The terminal has been restored.
    """
    # Start-up creates almost no garbage. `FastMarkovApp.on_ready` enables the collector again.
    gc.disable()
    sys.setswitchinterval(GIL_SWITCH_INTERVAL_SECONDS)
    # The voice opens while Textual is imported and the main screen is built.
    opener = VoiceOpener(open_voice, options, sources)
    try:
        app = FastMarkovApp(opener, load_keymap(), LOADING_SCREEN_DELAY_SECONDS)
        if sys.platform != "win32":
            app.driver_class = PosixDriver
        # An error that is already known does not switch the terminal to full screen.
        initial_state = opener.first_worker.initial_state
        error = initial_state.exception() if initial_state.done() else None
        if error and not isinstance(error, SpeakerRequiredError):
            raise error
        app.run()
    finally:
        opener.stop_workers()
    if app.open_error:
        raise app.open_error
    if app.client and app.return_code == 0:
        for path in app.client.collect_saved_paths():
            print(path)
    return 1 if app.return_code is None else app.return_code
