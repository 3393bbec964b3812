import os
import shutil
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from engine import Options, Voice
from tests.support.processes import make_voice_directory

# As in the command line: on a busy machine, BLAS threads make generation several times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def isolated_home(tmp_path_factory, monkeypatch):
    """No test sees or touches the real user's ratings, cache or settings."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FAST_MARKOV_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.delenv("FAST_MARKOV_MODELS", raising=False)
    return home


@pytest.fixture(scope="session")
def find_program():
    """Locate an external program. Without it a test is skipped, except in CI, where it fails."""

    def locate_program(*names):
        path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/usr/games"])
        for name in names:
            if program_path := shutil.which(name, path=path):
                return program_path
        abort_test = pytest.fail if os.environ.get("CI") else pytest.skip
        return abort_test(f"{names[0]} is not installed")

    return locate_program


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def voice_directory(tmp_path):
    """A voice directory that holds the sample text."""
    return make_voice_directory(tmp_path / "coach")


@pytest.fixture
def open_text_voice(tmp_path_factory):
    """Open a new voice directory with `text` as its input. Keyword arguments are options."""
    with ExitStack() as voices:

        def open_voice(text, files=None, seed=1, **options):
            directory = tmp_path_factory.mktemp("voice")
            for name, content in {"input": text, **(files or {})}.items():
                (directory / name).write_text(content, "utf-8", newline="")
            return voices.enter_context(
                Voice.open(directory, options=Options(seed=seed, **options))
            )

        yield open_voice
