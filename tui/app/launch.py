"""The entry point of the full-screen app."""

import gc
import sys
from concurrent.futures import wait

from engine import Options, SpeakerRequiredError
from tui.app.opener import SourceOpener, Sources, VoiceOpener
lazy from tui.app.application import FastMarkovApp
lazy from tui.app.config import load_keymap
lazy from tui.app.driver import PosixDriver

# A voice that opens within this time skips the loading screen.
LOADING_SCREEN_DELAY_SECONDS = 0.5
# The UI thread waits this long for the GIL whenever the worker holds it. The default is 5 ms.
GIL_SWITCH_INTERVAL_SECONDS = 0.001


def run_app(open_voice: SourceOpener, options: Options, sources: Sources = ()) -> int:
    """Run the app until it exits, and return the exit status.

    Raises:
        VoiceError: config.toml is invalid, the voice cannot be opened or yields no quote, or a
            write failed while the app was exiting. The terminal has been restored.
    """
    # Start-up creates almost no garbage. `FastMarkovApp.on_ready` enables the collector again.
    gc.disable()
    # The voice opens while Textual is imported.
    opener = VoiceOpener(open_voice, options, sources)
    initial_state = opener.first_worker.initial_state
    try:
        app = FastMarkovApp(opener, load_keymap())
        if sys.platform != "win32":
            app.driver_class = PosixDriver
        sys.setswitchinterval(GIL_SWITCH_INTERVAL_SECONDS)
        if wait([initial_state], LOADING_SCREEN_DELAY_SECONDS).done:
            error = initial_state.exception()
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
