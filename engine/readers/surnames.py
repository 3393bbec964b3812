"""Finds the names of a private source's correspondents that include a surname."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

type NameIndex = dict[str, set[str]]
"""Surnames by first name, normalized by `_fold_text`. The key `_ANY_TITLE` has all of them."""

# Combining accents and Indic vowel signs are not word characters.
_LETTERS = r"(?:[^\W\d_]++|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])++"
_WORD = re.compile(rf"{_LETTERS}(?:(?:-|['’](?![sS]\b)){_LETTERS})*+")
_NEXT_WORD = re.compile(rf"(?:\.\s?|\s)({_WORD.pattern})(?!\w)")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_TITLE = re.compile(r"mrs?|ms|miss|mx|dr|prof|rev|sir|herr|frau|aunt(?:ie|y)?|uncle")
_ANNOTATION = re.compile(r"\(.*| via .*|,? (?:jr|sr|phd|md)\b.*")
_ORGANIZATION_WORD = re.compile(
    r"the|new|of|and|team|club|bank|news|times|group|inc|ltd|llc|gmbh|support|services?|office"
    r"|university|college|school|council|church|store|shop|list|family|health|air(?:line|way)s"
)
_ROLE_ADDRESS = re.compile(
    r"[^@]*(?:not?.?reply|notif|news|info|support|hello|team|sales|service|mailer|alert)[^@]*@"
)
_MAX_NAME_WORDS, _MAX_SEARCHED_SURNAMES = 4, 50
_PARTICLE = re.compile(r"[a-z]|v[ao]n|de[lnr]?|d[aiu]|[dl][ao]s|l[ae]|al|bin")
_ANY_TITLE = ""


def build_name_index(senders: Iterable[tuple[str, str]]) -> NameIndex:
    """Index the people among `senders`, which are pairs of a case-folded name and address."""
    index: NameIndex = defaultdict(set)
    for name, address in senders:
        surname, _, given_names = _ANNOTATION.sub("", _fold_text(name)).partition(",")
        words = [w for w in _WORD.findall(f"{given_names} {surname}") if not _TITLE.fullmatch(w)]
        if 2 <= len(words) <= _MAX_NAME_WORDS and not _is_organization(words, address):
            names = {*words[1:], *words[-1].split("-")}
            for key in (words[0], _ANY_TITLE):
                index[key].update(name for name in names if not _PARTICLE.fullmatch(name))
    return dict(index)


def may_have_name(text: str, index: NameIndex) -> bool:
    surnames, folded = index.get(_ANY_TITLE, set()), _fold_text(text)
    # A chat has few senders, and a substring search is much faster than splitting words.
    if len(surnames) <= _MAX_SEARCHED_SURNAMES:
        return any(map(folded.__contains__, surnames))
    return not surnames.isdisjoint(_WORD.findall(folded))


def replace_names(text: str, replacement: str, index: NameIndex) -> str:
    """Replace each first name or title that one of its surnames follows."""

    def replace_name(word: re.Match[str]) -> str:
        key = _fold_text(word[0])
        is_title = _TITLE.fullmatch(key) and word[0] != "miss"
        surnames = index.get(_ANY_TITLE if is_title else key)
        return replacement if surnames and _precedes_surname(word, surnames) else word[0]

    return _WORD.sub(replace_name, text) if may_have_name(text, index) else text


def _fold_text(text: str) -> str:
    """Remove differences of case, accents and apostrophe style."""
    if text.isascii():
        return text.lower()
    folded = _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))
    return folded.replace("ı", "i").replace("’", "'")


def _precedes_surname(word: re.Match[str], surnames: set[str]) -> bool:
    for _ in range(_MAX_NAME_WORDS - 1):
        if not (next_word := _NEXT_WORD.match(word.string, word.end())):
            break
        word, key = next_word, _fold_text(next_word[1])
        if key in surnames:
            return True
        # A capitalized word may be a middle name.
        if not (word[1].istitle() or _PARTICLE.fullmatch(key)):
            break
    return False


def _is_organization(words: list[str], address: str) -> bool:
    if any(map(_ORGANIZATION_WORD.fullmatch, words)) or _ROLE_ADDRESS.match(address):
        return True
    local_part, _, domain = address.partition("@")
    return words[0] in domain.split(".") and not any(word in local_part for word in words)
