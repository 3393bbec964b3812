"""Converts between the steering form's text fields and the engine's options."""

from collections.abc import Mapping
from typing import Any

from engine import STYLES, OptionError, Options

FIELD_PLACEHOLDERS = frozendict(
    start="the first words",
    about="a word to include",
    topic="a subject, by meaning",
    reply="a message to answer",
    ban="words to exclude",
    length="characters: 120, 80-200",
    style="",
    sentences="how many",
    fragment="2 is most random, 7 least",
)
_OPTION_LABELS = frozendict(min_chars="minimum length", max_chars="maximum length")


def format_option_label(option_name: str) -> str:
    """Return the form's name for an option. Options outside the form keep their voice.toml key."""
    return _OPTION_LABELS.get(option_name, option_name)


def format_fields(options: Options) -> dict[str, str]:
    """Return the text of each field that `options` sets. `parse_fields` is the inverse."""
    minimum = f"{options.min_chars}-" if options.min_chars else ""
    values = {
        "start": options.start,
        "about": options.about,
        "reply": options.reply,
        "ban": ", ".join(options.ban),
        "style": "ngram" if options.order else options.style,
        "length": f"{minimum}{options.max_chars or ''}",
        "sentences": options.sentences,
        "fragment": options.fragment,
        "topic": options.topic,
    }
    return {name: str(value) for name, value in values.items() if value}


def parse_fields(fields: Mapping[str, str], current: Options) -> dict[str, Any]:
    """Return the arguments of `Voice.set_steering` for the text in `fields`.

    `order` has no field. It keeps its `current` value while the style is ngram.

    Raises:
        OptionError: A numeric field does not contain an integer.
    """
    text = {name: fields.get(name, "").strip() for name in FIELD_PLACEHOLDERS}
    minimum, _, maximum = text["length"].rpartition("-")
    return {
        "start": text["start"] or None,
        "about": text["about"] or None,
        "reply": text["reply"] or None,
        "topic": text["topic"] or None,
        "ban": _parse_bans(text["ban"], current.ban),
        "style": None if text["style"] in ("", STYLES[0]) else text["style"],
        "order": current.order if text["style"] == "ngram" else None,
        "min_chars": _parse_integer("length", minimum),
        "max_chars": _parse_integer("length", maximum),
        "sentences": _parse_integer("sentences", text["sentences"]),
        "fragment": _parse_integer("fragment", text["fragment"]),
    }


def _parse_bans(text: str, current_bans: tuple[str, ...]) -> tuple[str, ...]:
    """Split `text` at commas and spaces, except within a phrase that is in `current_bans`."""
    if text == ", ".join(current_bans):
        return current_bans
    items = (item.strip() for item in text.split(","))
    return tuple([*([item] if item in current_bans else item.split()) for item in items])


def _parse_integer(name: str, text: str) -> int | None:
    try:
        return int(text) if text.strip() else None
    except ValueError:
        raise OptionError(f"{name} must be an integer, not “{text}”.", name, text) from None
