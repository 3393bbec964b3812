"""Predicates on the punctuation and capitalization of one line."""

import re

from engine.text.punctuation import COLONS, COMMAS, DASHES, TERMINATORS

_CLOSING_MARKS = " \t\"'”’“«»›‹)]）」』》*_"
HONORIFICS = ("Mr.", "Mrs.", "Ms.", "Dr.", "St.")
_TERMINATORS = tuple(TERMINATORS)
_PUNCTUATION = tuple(TERMINATORS + COMMAS + COLONS + DASHES)
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_MINOR_WORD = re.compile(
    "a|an|and|as|at|by|for|from|in|into|of|on|or|the|to|with|de[mnrs]?|die|das|und|von|la|le|et"
)

# The period of an initial or a dotted acronym, as in "U.K. Baker", is not one.
INNER_SENTENCE_END = re.compile(rf"[{TERMINATORS}](?<!\b\w\.)(?:[\"'”’»«)]? +\S|(?<=[。！？]).)")
DOWNLOAD_CREDIT = re.compile(
    r"(?:This [\w-]++ (?:was )?)?(?:downloaded|ripped|uploaded)\s(?:for free )?(?:from|by|at)\b"
    r"(?s:.{0,100}?)(?:\w\.[a-z]{2,4}\b|(?<![.!?])\Z)",
    re.I,
)


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSING_MARKS).endswith(_TERMINATORS)


def ends_with_punctuation(line: str) -> bool:
    return line.rstrip(_CLOSING_MARKS).endswith(_PUNCTUATION)


def ends_with_minor_word(line: str) -> bool:
    """Return whether the last word is lowercase in titles, and cannot end a sentence."""
    return bool(_MINOR_WORD.fullmatch(line.rpartition(" ")[2]))


def is_title_case(line: str) -> bool:
    words = (match[0] for match in _WORD.finditer(line) if not _MINOR_WORD.fullmatch(match[0]))
    return next(words, " ")[0].isupper() and all(word[0].isupper() for word in words)


def is_data_cell(cell: str) -> bool:
    """Distinguish a value from prose that uses a table for layout."""
    return 0 < len(cell.strip()) < 60 and not ends_with_punctuation(cell.strip())
