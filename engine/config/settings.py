"""Reads, merges and writes a voice's `voice.toml`, `byline`, `starters` and `lengths`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
lazy import tomllib

lazy import tomli_w

from engine.common.errors import OptionError, SourceError
from engine.common.paths import expand_user
from engine.common.sanitize import sanitize_text
from engine.config.guests import resolve_guest_paths
from engine.config.options import (
    ALLOWED_VALUES,
    MAX_FRAGMENT_LENGTH,
    MIN_FRAGMENT_LENGTH,
    OPTION_NAMES,
    READ_OPTIONS,
    Options,
    get_set_options,
    resolve_options,
)
from engine.readers import read_text
lazy from engine.config.schema import validate_value

SETTINGS_FILE_NAMES = ("voice.toml", "byline", "starters", "lengths")
DEFAULT_MARKER = "##"
DEFAULT_LENGTHS = Counter(range(2, 8))
# attach_ratings is a single action: repeating it on every run would revert each undo.
_OPTION_KEYS = tuple(name for name in OPTION_NAMES if name != "attach_ratings")
_SETTING_KEYS = ("sources", "length_range", "units", "marker")
_HEADER = '# Options for this voice. Remove a "#" to use a line. The command line overrides them.\n'
_EXAMPLES = """\
# style = "smooth"            # or "classic" or "ngram"
# humor = "strong"            # or "mild" or "none"
# guest = ["saga", "sea.txt"] # packaged guests or sources; by default, all the packaged ones
# min_chars = 100
# max_chars = 280
# count_as = "x"              # or "mastodon" or "bluesky": its way of counting, and its limit
# sentences = 2
# ban = ["word", "another"]
# allow_copies = false
# handle = "@me"              # printed on cards
# accent = "#1d7874"          # the colour of a card's quotation mark
# language = "en"             # whose sentence rules to use; detected by default
# sources = ["more.txt"]      # further files or directories to mash up with input
# weight = [3, 1]             # one for input, then one for each further source
# length_range = [2, 7]       # the fragment lengths, unless there is a file named lengths
# units = ['\\d+ mph']         # regular expressions whose matches are never split
# marker = "##"               # joins words into one token
"""


@dataclass
class Settings:
    options: Options = field(default_factory=Options)
    sources: list[Path] = field(default_factory=list)
    """The sources other than `input`."""
    marker: str = DEFAULT_MARKER
    units: tuple[str, ...] = ()
    lengths: Counter[int] = field(default_factory=DEFAULT_LENGTHS.copy)
    starters: Counter[str] = field(default_factory=Counter)
    """Empty unless the user listed some."""
    lengths_errors: list[OptionError] = field(default_factory=list)
    """The invalid lines of `lengths`, which must not block reading the ratings."""

    def check_lengths(self) -> None:
        if self.lengths_errors:
            raise self.lengths_errors[0]


def is_voice_directory(path: Path) -> bool:
    """Return whether `path` contains an `input` or `voice.toml` file."""
    return (path / "input").is_file() or (path / "voice.toml").is_file()


def read_settings(directory: Path) -> Settings:
    path = directory / "voice.toml"
    try:
        settings = _parse_table(tomllib.loads(read_text(path)) if path.exists() else {}, directory)
    except (ValueError, RecursionError) as error:
        message = f'{path}: {error}. Each line must have the form: style = "smooth"'
        raise SourceError(message, path) from error
    except OptionError as error:
        # str(error) spells an option as its key.
        raise OptionError(f"{path}: {error}", error.name, error.value) from error
    if byline := " ".join(line for _, line in _read_lines(directory / "byline")):
        settings.options = resolve_options(Options(byline=byline), settings.options)
    settings.starters = Counter(line for _, line in _read_lines(directory / "starters"))
    lengths = Counter(_read_lengths(directory / "lengths", settings.lengths_errors))
    settings.lengths = lengths or settings.lengths
    return settings


def format_settings(settings: Settings) -> str:
    """Return a voice.toml with the options, sources, units and marker, then commented examples."""
    table = get_set_options(settings.options)
    table = {key: value for key, value in table.items() if key in _OPTION_KEYS}
    if settings.options.guest:
        table["guest"] = resolve_guest_paths(settings.options.guest, Path())
    if settings.sources:
        table["sources"] = list(map(str, settings.sources))
    if settings.units:
        table["units"] = settings.units
    if settings.marker != DEFAULT_MARKER:
        table["marker"] = settings.marker
    examples = (line for line in _EXAMPLES.splitlines(True) if line.split()[1] not in table)
    return "\n".join(filter(None, (_HEADER, tomli_w.dumps(table), "".join(examples))))


def merge_settings(voices: Sequence[Settings], overridden: Collection[str]) -> Settings:
    """Return a mashup's settings, which satisfy each of `voices`, without `overridden` options.

    The weights and the byline are left to the caller. `READ_OPTIONS` stay with their own source.
    """
    ignored = {*overridden, *READ_OPTIONS, "weight", "byline"} - {"ban"}
    if not ignored.isdisjoint(("style", "order")):
        ignored |= {"style", "order"}
    if not ignored.isdisjoint(("humor", "guest")):
        ignored |= {"humor"}
    merged: dict[str, Any] = {}
    for name in OPTION_NAMES:
        values = [getattr(voice.options, name) for voice in voices]
        distinct = [value for value in dict.fromkeys(values) if value not in (None, ())]
        if not distinct or name in ignored:
            continue
        match name:
            case "ban" | "guest":
                merged[name] = tuple(dict.fromkeys([*entries for entries in distinct]))
            case "min_chars" | "no_taste":
                merged[name] = max(distinct)
            case "max_chars":
                merged[name] = min(distinct)
            case "allow_copies" | "keep_contacts":
                merged[name] = all(values)
            case _ if len(distinct) == 1:
                merged[name] = distinct[0]
            case _ if name not in ("language", "handle", "accent"):
                raise OptionError(
                    t"The voices set {name} to both {distinct[0]!r} and {distinct[1]!r} in "
                    t"voice.toml. Set {name:option} for the mashup.",
                    name,
                    distinct,
                )
    try:
        options = Options(**merged)
    except OptionError as error:
        message = f"The voice.toml files of the mashup conflict: {error}"
        raise OptionError(message, error.name, error.value) from error
    markers = (voice.marker for voice in voices if voice.marker != DEFAULT_MARKER)
    lengths = (voice.lengths for voice in voices if voice.lengths != DEFAULT_LENGTHS)
    return Settings(
        options,
        marker=next(markers, DEFAULT_MARKER),
        units=tuple(dict.fromkeys([*voice.units for voice in voices])),
        lengths=sum(lengths, Counter()) or DEFAULT_LENGTHS.copy(),
        starters=sum((voice.starters for voice in voices), Counter()),
        lengths_errors=[*voice.lengths_errors for voice in voices],
    )


def _read_lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = read_text(path).splitlines() if path.exists() else []
    return ((number, line) for number, line in enumerate(map(sanitize_text, lines), 1) if line)


def _read_lengths(path: Path, errors: list[OptionError]) -> Iterator[int]:
    for line_number, line in _read_lines(path):
        if re.fullmatch(r"\d{1,6}", line) and int(line) in ALLOWED_VALUES["fragment"]:
            yield int(line)
        else:
            message = (
                f'{path}, line {line_number}: "{line[:40]}" is not a fragment length. Write one '
                f"integer from {MIN_FRAGMENT_LENGTH} to {MAX_FRAGMENT_LENGTH} on each line."
            )
            errors.append(OptionError(message, "lengths", line))


def _parse_table(table: dict[str, Any], directory: Path) -> Settings:
    keys, values = _OPTION_KEYS + _SETTING_KEYS, {}
    for spelling, value in table.items():
        key = spelling.lower().replace("-", "_")
        if key not in keys:
            message = f'"{key}" is not a setting. The settings are {", ".join(keys)}.'
            raise OptionError(message, key, value)
        if key in values:
            raise OptionError(f"{key} is set twice. Remove one line.", key, value)
        values[key] = validate_value(key, value)
    for pattern in values.get("units", ()):
        try:
            re.compile(pattern)
        except (re.PatternError, OverflowError) as error:
            message = f"units: {pattern} is not a regular expression: {error}."
            raise OptionError(message, "units", pattern) from error
    minimum, maximum = values.pop("length_range", (min(DEFAULT_LENGTHS), max(DEFAULT_LENGTHS)))
    if minimum > maximum:
        message = f"length_range must be ascending, not [{minimum}, {maximum}]."
        raise OptionError(message, "length_range", (minimum, maximum))
    values["guest"] = resolve_guest_paths(values.get("guest", ()), directory)
    return Settings(
        sources=[directory / expand_user(source) for source in values.pop("sources", ())],
        marker=values.pop("marker", DEFAULT_MARKER),
        units=values.pop("units", ()),
        lengths=Counter(range(minimum, maximum + 1)),
        options=Options(**values),
    )
