"""The type and limits of every option and setting. Import it lazily: it loads msgspec."""

import re
import reprlib
from collections.abc import Sequence
from types import GenericAlias
from typing import Annotated, Any, Literal

from msgspec import Meta, convert

from engine.common.errors import OptionError
from engine.config.options import ALLOWED_VALUES, LIST_OPTIONS

type _Rule = tuple[Any, str]
"""A msgspec type, and its description in error messages."""


def _define_values(values: Sequence[Any]) -> _Rule:
    first, last = values[0], values[-1]
    if isinstance(values, range):
        return Annotated[int, Meta(ge=first, le=last)], f"an integer from {first} to {last:,}"
    return Literal[values], f"{', '.join(values[:-1])} or {last}"


def _define_text(max_length: int) -> _Rule:
    return Annotated[str, Meta(max_length=max_length)], f"text of at most {max_length:,} characters"


_FRAGMENT = _define_values(ALLOWED_VALUES["fragment"])
_NON_BLANK = Annotated[str, Meta(pattern=r"\S")]
_RULES: frozendict[str, _Rule] = frozendict(
    {name: _define_values(values) for name, values in ALLOWED_VALUES.items()}
    | dict.fromkeys(("byline", "speaker", "column"), (str, "text"))
    | dict.fromkeys(
        ("allow_copies", "no_taste", "all_speakers", "keep_contacts"), (bool, "true or false")
    ),
    seed=(int, "an integer"),
    start=_define_text(1_000),
    about=_define_text(1_000),
    reply=_define_text(10_000),
    topic=_define_text(1_000),
    ban=(Annotated[tuple[str, ...], Meta(max_length=10_000)], "at most 10,000 words or phrases"),
    weight=(tuple[Annotated[float, Meta(ge=0, lt=1e300)], ...], "numbers of 0 or more"),
    guest=(tuple[_NON_BLANK, ...], 'a list of names or paths, such as ["saga", "book.txt"]'),
    source_speaker=(tuple[str, ...], 'a list of names, such as ["Ann", ""]'),
    source_column=(tuple[str, ...], 'a list of names, such as ["text", ""]'),
    language=(
        Annotated[str, Meta(pattern=r"\A[A-Za-z]{2,3}([-_]\w{2,8})*\Z")],
        "a code such as en, de, ru or zh",
    ),
    handle=_define_text(60),
    accent=(
        Annotated[str, Meta(pattern=r"\A#(?:[0-9A-Fa-f]{3}){1,2}\Z")],
        'a hexadecimal colour in quotes, such as "#1d7874"',
    ),
    encoding=(_NON_BLANK, "a name such as utf-8, cp1252 or mac-roman"),
    attach_ratings=(_NON_BLANK, "the path of a ratings database"),
    sources=(tuple[_NON_BLANK, ...], 'a list of paths, such as ["a.txt", "b.txt"]'),
    exclude=(tuple[Annotated[str, Meta(min_length=1)], ...], "a list of regular expressions"),
    units=(tuple[str, ...], "a list of quoted regular expressions"),
    marker=(Annotated[str, Meta(pattern=r"\A\S+\Z")], 'text without spaces, such as "++"'),
    length_range=(
        GenericAlias(tuple, (_FRAGMENT[0], _FRAGMENT[0])),
        f"a pair such as [2, 7], each {_FRAGMENT[1]}",
    ),
)


def validate_value(name: str, value: object) -> Any:
    """Return `value` converted to the type of the option or setting `name`."""
    value_type, expected = _RULES[name]
    if name in (*LIST_OPTIONS, "sources", "units") and not isinstance(value, list | tuple):
        value = (value,)
    try:
        result = convert(value, value_type)
        for pattern in result if name == "exclude" else ():
            re.compile(pattern)
        return result
    except re.PatternError as error:
        message = t"{name:option} {error.pattern!r} is not a regular expression: {error.msg}."
        raise OptionError(message, name, value) from None
    except ValueError, OverflowError:
        message = t"{name:option} must be {expected}, not {reprlib.repr(value)}."
        raise OptionError(message, name, value) from None
