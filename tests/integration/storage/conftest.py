import pytest

from engine import Voice
from tests.support.ratings import make_quote


@pytest.fixture
def voice(voice_directory):
    with Voice.open(voice_directory) as voice:
        yield voice


@pytest.fixture
def other_voice(voice_directory):
    """A second connection to the database of `voice`."""
    with Voice.open(voice_directory) as voice:
        yield voice


@pytest.fixture
def entries(voice):
    return [voice.rate(make_quote(f"{name} won."), "good") for name in ("Ann", "Ben", "Cy")]
