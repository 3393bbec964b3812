"""Spells a voice as the command line that opens it, for hints."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.common.paths import get_sample_directory
from engine.common.sanitize import sanitize_text
from engine.config.options import READ_OPTIONS, Options, get_set_options
from engine.config.settings import is_voice_directory


def format_command(command: str, paths: Sequence[Path], options: Options) -> str:
    """Return the command line that runs `command` on `paths`, from the working directory."""
    is_default = list(paths) == [get_sample_directory()] and not is_voice_directory(Path())
    sources = [] if is_default else [_shorten_path(path, command) for path in paths]
    flags = format_flags(options, (*READ_OPTIONS, "keep_contacts"))
    return sanitize_text(shlex.join(["fast-markov", *command.split(), *sources, *flags]))


def format_flags(options: Options, names: Iterable[str]) -> list[str]:
    """Return the arguments that set those of `names` that are set in `options`."""
    values, arguments = get_set_options(options), []
    for name in filter(values.get, names):
        flag = "--" + name.replace("_", "-")
        for item in values[name] if isinstance(values[name], tuple) else [values[name]]:
            arguments += [flag] if item is True else [flag, str(item)]
    return arguments


def _shorten_path(path: Path, command: str) -> str:
    if not path.is_relative_to(working_directory := Path().resolve()):
        return str(path)
    relative = str(path.relative_to(working_directory))
    # Without "./", it could be taken for an option, or for a command.
    is_ambiguous = relative.startswith("-") or (relative.isalpha() and not command)
    return f"./{relative}" if is_ambiguous else relative
