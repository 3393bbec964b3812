"""The directories of the sample, the cache and the user's data."""

import os
import sys
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_APPLICATION_NAME = "fast-markov"


def expand_user(path: str | os.PathLike[str]) -> Path:
    """Return `path` with "~" expanded. Unlike `Path.expanduser`, it accepts "~draft.txt"."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def get_sample_directory() -> Path:
    """Return `engine/sample` in a wheel, and the repository root in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "sample" if (package / "sample").is_dir() else package.parent


def get_cache_directory() -> Path:
    return user_cache_path(_APPLICATION_NAME, appauthor=False)


def get_data_directory() -> Path:
    home = os.environ.get("FAST_MARKOV_HOME")
    return (
        expand_user(home).absolute() if home else user_data_path(_APPLICATION_NAME, appauthor=False)
    )


def list_data_directories() -> list[Path]:
    """Return the directories to search for ratings, starting with the data directory."""
    directories = [get_data_directory()]
    # Older versions of platformdirs ignore XDG_DATA_HOME on macOS.
    if sys.platform == "darwin" and not os.environ.get("FAST_MARKOV_HOME"):
        directories.append(expand_user("~/Library/Application Support") / _APPLICATION_NAME)
    return list(dict.fromkeys(directories))
