"""Display names and default bylines."""

import re
from collections.abc import Iterable
from pathlib import Path

from engine import readers
from engine.common.sanitize import sanitize_text
from engine.config.options import Options

_MAX_BYLINES, _ABRIDGED_BYLINES = 12, 3
_SUFFIXES = re.compile(r"(?<=.)(\.(?=\d?[a-z])[a-z\d]{1,8})?(\.(gz|bz2|xz|zip))?\Z", re.I)
_MINOR_WORDS = frozenset({"a", "an", "and", "at", "for", "in", "of", "on", "the", "to", "with"})


def format_name(name: str, options: Options) -> str:
    """Return the file `name` for display, without contacts unless `options` keep them."""
    return _redact_name(name, options) or "anonymous"


def format_byline(path: Path, options: Options) -> str:
    """Return the speaker's name, or else the name of `path` as a title."""
    if (speaker := _redact_name(options.speaker or "", options)) and "@" not in speaker:
        return _capitalize_words(speaker.lower() if speaker.isupper() else speaker)
    stem = path.name if path.is_dir() else _SUFFIXES.sub("", path.name, count=1)
    # Contacts are removed first, since an address needs its suffix and hyphens to match.
    name = _redact_name(path.name, options)
    name = stem if name == sanitize_text(path.name) else name.removesuffix(path.suffix)
    separator = "_" if " " in name else r"_|-(?!\d)|(?<!\d)-"
    name = _redact_name(re.sub(separator, " ", _redact_name(name, options)), options)
    return _capitalize_words(name.strip(" .")) or "Anonymous"


def join_bylines(bylines: Iterable[str]) -> str:
    names = list(dict.fromkeys(bylines))
    if len(names) > _MAX_BYLINES:
        names[_ABRIDGED_BYLINES:] = [f"{len(names) - _ABRIDGED_BYLINES:,} others"]
    return " & ".join(names)


def _redact_name(name: str, options: Options) -> str:
    name = sanitize_text(name)
    return name if options.keep_contacts else readers.redact_name(name).strip()


def _capitalize_words(name: str) -> str:
    """Return `name` unchanged if it has capitals or is an address."""
    if not name.islower() or "@" in name:
        return name
    return " ".join(
        word
        if index and (word in _MINOR_WORDS or (len(word) == 1 and not word.isascii()))
        else word.capitalize()
        for index, word in enumerate(name.split())
    )
