"""Reduces the full names of a private source's correspondents to their first names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

type NameIndex = dict[str, set[str]]
"""Surnames and middle names by first name, all normalized by `_fold_text`."""

# Combining accents and Indic vowel signs are not word characters.
_LETTERS = r"(?:[^\W\d_]++|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])++"
_WORD = re.compile(rf"{_LETTERS}(?:(?:-|['’](?![sS]\b)){_LETTERS})*+")
_NEXT_WORD = re.compile(rf"(?:(?<=\b\w)\.\s?|\s)({_WORD.pattern})(?!\w)")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_TITLE = re.compile(r"^(?:mrs?|ms|miss|dr|prof|rev|sir|aunt(?:ie|y)?|uncle|grand[mp]a)\.? ")
_ANNOTATION = re.compile(r"\(.*| via .*|,? (?:jr|sr|phd|md)\b.*")
_ORGANIZATION_WORD = re.compile(
    r"the|new|of|and|team|club|bank|news|times|group|inc|ltd|llc|gmbh|support|services?|office"
    r"|university|college|school|council|church|store|shop|list|family|health|air(?:line|way)s"
)
_ROLE_ADDRESS = re.compile(
    r"[^@]*(?:not?.?reply|notif|news|info|support|hello|team|sales|service|mailer|alert)[^@]*@"
)
_MAX_NAME_WORDS = 4
_INITIAL_OR_PARTICLE = re.compile(r"[a-z]|v[ao]n|de[lnr]?|d[aiu]|[dl][ao]s|l[ae]|al|bin")
# Names that are also common English words.
_AMBIGUOUS_NAME = re.compile(
    r"art|bill|bob|carol|chase|chuck|dawn|don|drew|faith|frank|grace|grant|guy|hope|jack|joy|mark"
    r"|max|may|miles|nick|pat|penny|ray|rich|rob|rose|sue|summer|will|(?:baker|ball|bank|bell|berry"
    r"|best|bird|black|book|brown|burn|bush|case|cash|cook|cross|day|field|fish|ford|fox|free|garden"
    r"|gate|gold|good|gr[ae]y|green|hall|hand|head|hill|house|hunt|king|lane|law|little|long|love"
    r"|low|march|marsh|moon|page|park|post|power|price|read|rice|rock|sharp|short|small|snow|spring"
    r"|stone|strong|swift|wall|ward|water|week|well|west|white|winter|wise|wood|young)s?"
)
_PERSON_PREFIX = re.compile(r"\b(?:with|from|saw|met|told|tell|ask|asked|call|called)\s$", re.I)
_MAX_PREFIX_CHARS = 8


def build_name_index(senders: Iterable[tuple[str, str]]) -> NameIndex:
    """Index the people among `senders`, which are pairs of a case-folded name and address."""
    index: NameIndex = defaultdict(set)
    for name, address in senders:
        surname, _, given_names = _ANNOTATION.sub("", _fold_text(name)).partition(",")
        words = _WORD.findall(_TITLE.sub("", f"{given_names} {surname}".strip()))
        if 2 <= len(words) <= _MAX_NAME_WORDS and not _is_organization(words, address):
            names = [word for word in words[1:-1] if not _INITIAL_OR_PARTICLE.fullmatch(word)]
            names += [words[-1], *words[-1].split("-")]
            index[words[0]].update(word for word in names if len(word) > 1 or not word.isascii())
    return dict(index)


def remove_surnames(texts: list[str], index: NameIndex) -> int:
    """Change each of `texts` in place, and return the number of changes."""
    total_count = 0
    for text_index, text in enumerate(texts if index else ()):
        if index.keys().isdisjoint(_WORD.findall(_fold_text(text))):
            continue
        segments, offset = [], 0
        for word in _WORD.finditer(text):
            surnames = index.get(_fold_text(word[0]))
            if surnames and word.start() >= offset and (end := _find_name_end(word, surnames)):
                segments.append(text[offset : word.end()])
                offset = end
        texts[text_index] = "".join(segments) + text[offset:]
        total_count += len(segments)
    return total_count


def _fold_text(text: str) -> str:
    """Remove differences of case, accents and apostrophe style."""
    if text.isascii():
        return text.lower()
    folded = _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold()))
    return folded.replace("ı", "i").replace("’", "'")


def _find_name_end(first_name: re.Match[str], surnames: set[str]) -> int | None:
    """Return the end offset of the last of `surnames` in the name that starts at `first_name`."""
    text, word, end = first_name.string, first_name, None
    prefix = text[max(0, first_name.start() - _MAX_PREFIX_CHARS) : first_name.start()]
    is_ambiguous = _AMBIGUOUS_NAME.fullmatch(first_name[0].lower())
    may_be_prose = is_ambiguous and not _PERSON_PREFIX.search(prefix)
    for _ in range(_MAX_NAME_WORDS - 1):
        if not (next_word := _NEXT_WORD.match(text, word.end())):
            break
        word, key = next_word, _fold_text(next_word[1])
        if key in surnames or surnames.issuperset(key.split("-")):
            # "mark price changes" and "give Bo park tickets" contain no surname.
            if _AMBIGUOUS_NAME.fullmatch(word[1]) and (may_be_prose or first_name[0].istitle()):
                break
            end = word.end()
        elif _INITIAL_OR_PARTICLE.fullmatch(key) and word[1] != "a":
            continue
        # A capitalized word is a middle name, except in "Will Sarah Jones come?".
        elif end or may_be_prose or not word[1].istitle() or _TITLE.match(f"{key} "):
            break
    return end


def _is_organization(words: list[str], address: str) -> bool:
    if any(map(_ORGANIZATION_WORD.fullmatch, words)) or _ROLE_ADDRESS.match(address):
        return True
    local_part, _, domain = address.partition("@")
    return words[0] in domain.split(".") and not any(word in local_part for word in words)
