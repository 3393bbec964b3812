from contextlib import ExitStack, closing

import pytest

from tests.support.app_driver import read_ratings
from tests.support.terminal import BYLINE, FAST_MARKOV, Terminal


@pytest.fixture
def start_terminal(voice_directory, tmp_path):
    """Start a command on a pseudo-terminal. The default is the app on `voice_directory`."""
    with ExitStack() as terminals:

        def start_command(*command, **options):
            terminal = Terminal(command or [FAST_MARKOV, voice_directory], tmp_path, **options)
            return terminals.enter_context(closing(terminal))

        yield start_command


@pytest.fixture
def get_ratings(voice_directory):
    return lambda: [rating for rating, _ in read_ratings(voice_directory)]


@pytest.fixture
def app(start_terminal):
    terminal = start_terminal()
    terminal.wait_for_text(BYLINE)
    return terminal
