"""Classifies tokens by their role at a sentence boundary."""

from enum import IntEnum

import numpy as np

from engine.common.arrays import Array
from engine.text.emoticons import is_emoticon, is_hashtag
from engine.text.punctuation import (
    AMBIGUOUS_QUOTE,
    CLOSER_OF,
    CLOSERS,
    COLONS,
    COMMAS,
    DASHES,
    TERMINATORS,
)


class TokenClass(IntEnum):
    """The rules compare ranges of these values, so their order matters."""

    LOWER, CAPITAL, NUMBER, CASELESS = range(4)
    HASHTAG, EMOTICON, OTHER, BULLET, DASH, COMMA, COLON = range(4, 11)
    PERIOD, STOP, WIDE_STOP = range(11, 14)
    CLOSER, OPENER = range(14, 16)


_CLASS_BY_FIRST_CHARACTER = (
    frozendict.fromkeys(TERMINATORS, TokenClass.WIDE_STOP)
    | frozendict.fromkeys(".!?…", TokenClass.STOP)
    | frozendict.fromkeys("•·◦▪▫■□●○⁃◆◇▸►", TokenClass.BULLET)
    | frozendict.fromkeys(DASHES, TokenClass.DASH)
    | frozendict.fromkeys(COMMAS, TokenClass.COMMA)
    | frozendict.fromkeys(COLONS, TokenClass.COLON)
    | frozendict.fromkeys(CLOSERS, TokenClass.CLOSER)
    | frozendict.fromkeys([*CLOSER_OF, AMBIGUOUS_QUOTE], TokenClass.OPENER)
)


def classify_forms(forms: list[str]) -> Array:
    return np.fromiter(map(_classify_form, forms), np.uint8, len(forms))


def _classify_form(form: str) -> TokenClass:
    first = form[0]
    if first.islower():
        return TokenClass.LOWER
    if first.isupper():
        return TokenClass.CAPITAL
    if is_emoticon(form):
        return TokenClass.EMOTICON
    if first.isalnum():
        return TokenClass.NUMBER if first.isdigit() else TokenClass.CASELESS
    if is_hashtag(form):
        return TokenClass.HASHTAG
    if form == ".":
        return TokenClass.PERIOD
    return _CLASS_BY_FIRST_CHARACTER.get(first, TokenClass.OTHER)
