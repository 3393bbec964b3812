from types import SimpleNamespace

import pytest
from platformdirs import user_config_path

from engine import Options, Voice


@pytest.fixture(autouse=True)
def true_color_environment(monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("COLORFGBG", raising=False)


@pytest.fixture(autouse=True)
def disabled_debounce(monkeypatch):
    """Pilot presses keys faster than the debounce interval."""
    monkeypatch.setattr("tui.app.debouncer.DEBOUNCE_SECONDS", 0)


@pytest.fixture(autouse=True)
def model_status(monkeypatch):
    """The status that the app sees: not installed, whatever this machine has."""
    status = SimpleNamespace(is_installed=False, download_bytes=412_000_000, languages=("en",))
    monkeypatch.setattr("engine.get_model_status", lambda: status)
    return status


@pytest.fixture
def config_path(isolated_home, monkeypatch):
    # macOS derives the directory from HOME.
    monkeypatch.setenv("HOME", str(isolated_home))
    return user_config_path("fast-markov", appauthor=False, ensure_exists=True) / "config.toml"


@pytest.fixture
def voice(voice_directory):
    with Voice.open(voice_directory, options=Options(seed=1)) as voice:
        yield voice


@pytest.fixture
def script_quotes(voice, monkeypatch):
    """Make `voice.quote` return the given quotes before any generated one."""

    def set_quotes(*quotes):
        scripted, generate_quote = iter(quotes), voice.quote
        monkeypatch.setattr(
            voice, "quote", lambda **options: next(scripted, None) or generate_quote(**options)
        )

    return set_quotes
