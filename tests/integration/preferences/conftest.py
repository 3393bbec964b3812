from contextlib import ExitStack

import pytest

from engine import Options, Voice


@pytest.fixture
def reopen(voice_directory):
    """Open `voice_directory` as a new process would."""
    with ExitStack() as voices:
        yield lambda seed=1: voices.enter_context(
            Voice.open(voice_directory, options=Options(seed=seed))
        )


@pytest.fixture
def voice(reopen):
    return reopen()
