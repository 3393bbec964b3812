"""Predicates on the punctuation and capitalization of one line."""

import re

from engine.text.punctuation import COLONS, COMMAS, DASHES, TERMINATORS

_CLOSING_MARKS = " \t\"'”’“«»›‹)]）」』》*_"
HONORIFICS = ("Mr.", "Mrs.", "Ms.", "Dr.", "St.")
_TERMINATORS = frozenset(TERMINATORS)
_PUNCTUATION = frozenset(TERMINATORS + COMMAS + COLONS + DASHES)
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_MINOR_WORD_LIST = """a an and as at by for from in into of on or the to with
de dem den der des die das und von la le et"""
_MINOR_WORDS = frozenset(_MINOR_WORD_LIST.split())

# The period of an initial or a dotted acronym, as in "U.K. Baker", is not one.
INNER_SENTENCE_END = re.compile(rf"[{TERMINATORS}](?<!\b\w\.)(?:[\"'”’»«)]? +\S|(?<=[。！？]).)")
DOWNLOAD_CREDIT = re.compile(
    r"(?:This [\w-]++ (?:was )?)?(?:downloaded|ripped|uploaded)\s(?:for free )?(?:from|by|at)\b"
    r"(?s:.{0,100}?)(?:\w\.[a-z]{2,4}\b|(?<![.!?])\Z)",
    re.I,
)


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSING_MARKS)[-1:] in _TERMINATORS


def ends_with_punctuation(line: str) -> bool:
    return line.rstrip(_CLOSING_MARKS)[-1:] in _PUNCTUATION


def ends_with_minor_word(line: str) -> bool:
    """Return whether the last word is lowercase in titles, and cannot end a sentence."""
    return line.rpartition(" ")[2] in _MINOR_WORDS


def is_title_case(line: str) -> bool:
    words = (match[0] for match in _WORD.finditer(line) if match[0] not in _MINOR_WORDS)
    return next(words, " ")[0].isupper() and all(word[0].isupper() for word in words)


def is_data_cell(cell: str) -> bool:
    """Distinguish a value from prose that uses a table for layout."""
    return 0 < len(cell.strip()) < 60 and not ends_with_punctuation(cell.strip())
