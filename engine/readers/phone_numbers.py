"""Finds phone numbers. A source's country is unknown, so several numbering plans are tried."""

import re
import unicodedata

lazy import phonenumbers

_REGIONS = ("US", "GB", "DE", "FR", "IT", "ES", "NL", "RU", "IN", "BR", "JP", "CN", "AU")
# With fewer digits, scores, ranges and amounts are often grouped like a valid number.
_MIN_DIGITS, _MIN_UNMISTAKABLE_DIGITS = 7, 10
_DASHES = r"\-\u2010-\u2015\u2212\uff0d\u30fc"
_CANDIDATE = re.compile(
    r"(?=[\d(（+＋])(?<![A-Za-z\d$€£¥₹#])(?<!\d[.:])(?<!\b\d,)(?<!\b\d\d,)(?<!\b\d{3},)"
    r"(?:[(（]?[+＋] ?|[(（](?=\d{1,5}[)）]))?\d++"
    # A time or a word such as "2moro" may follow the number.
    rf"(?:(?:[)）]?\s?[{_DASHES}/]?\s?(?:[(（](?=\d++[)）]\W?\d))?|[.．·])"
    r"(?!(?<=\s)\d\d?(?:[A-Za-z]|:\d))\d++)*+"
)
# Fictional numbers are in no numbering plan.
_NORTH_AMERICAN = re.compile(r"(?:1[-. ])?(?:\(\d{3}\) ?\d{3}[-. ]|[2-9]\d\d([-.])\d{3}\1)\d{4}")
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:1\d|20)\d\d"
_DATE = (
    rf"(?:{_YEAR}[./-]{_DAY}[./-]{_DAY}|{_DAY}[./-]{_DAY}[./-](?:{_YEAR}|\d\d)|\d\d?[./]{_YEAR}"
    rf"|{_YEAR}[01]\d[0-3]\d)(?: \d\d?(?:\.?\d\d)?)?"
)
_NEVER_PHONE = re.compile(
    rf"(?:{_DAY} ?- ?)?{_DATE}(?: ?- ?(?:{_DATE}|\d\d?))?"
    rf"|(?:\d\d? )?(?:\(?{_YEAR}(?:[-/]\d\d\b)?[ ./)-]{{0,3}})+"  # years
    r"|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000|\+?[1-9]\d{0,2}0{4,}"  # round amounts
    r"|\d\d?\.\d+(?: ?- ?\d+\.\d+)?"  # decimals and clock times
    r"|97[89](?:[ -]?\d){10}|\d-(?=[\d-]{11}$)\d+-\d+-\d"  # ISBNs
)
_DECIMAL_IN_ROW = re.compile(r"(?<!\S)[1-9]\d?\.\d\d? ")
_CONTEXT_CHARS, _MAX_NUMBER_CHARS = 100, 60
_LINK_PREFIX = re.compile(r"(?:://|\w\.\w\w+[/?])\S*$")
_PHONE_PREFIX = re.compile(
    r"(?:\b(?:call(?:ing)?|ring|rang|dial\w*|(?:tele|cell)?phone\w*|t[eé]l|tlf|fax|mobile?"
    r"|cell|sms|whatsapp|hotline|(?:reach|contact|text) (?:me|us)|(?:my|his|her|our|your) number"
    r"|tel[eé]fono?|handy|\w*nummer|ruf\w*|ll[aá]m\w+|appel\w*|тел\w*|\w*звон\w*)\b|电话|電話|手机)"
    r"(?:\.|(?:\s(?:them|back|mich|\w{1,3}|number|directly|anytime)\b){0,3})[\s:：#是-]*$",
    re.I,
)


def replace_numbers(text: str, replacement: str, is_strict: bool) -> str:
    """With `is_strict`, every possible number is replaced. Otherwise only unmistakable ones are."""
    return _CANDIDATE.sub(lambda m: replacement if _is_phone(m, is_strict) else m[0], text)


def _is_phone(match: re.Match[str], is_strict: bool) -> bool:
    digit_count = sum(map(str.isdecimal, match[0]))
    if digit_count < _MIN_DIGITS or len(match[0]) > _MAX_NUMBER_CHARS:
        return False
    number = re.sub(f"[{_DASHES}]", "-", " ".join(unicodedata.normalize("NFKC", match[0]).split()))
    prefix = match.string[max(0, match.start() - _CONTEXT_CHARS) : match.start()]
    if _NEVER_PHONE.fullmatch(number) or _LINK_PREFIX.search(prefix):
        return False
    if is_strict or _PHONE_PREFIX.search(prefix):
        # A run of digits may be several numbers, or one with a country code but no "+".
        return True
    if "+" in number:
        return phonenumbers.is_possible_number_string(number.lstrip("("), _REGIONS[0])
    if _NORTH_AMERICAN.fullmatch(number):
        return True
    if number.isdigit() or digit_count < _MIN_UNMISTAKABLE_DIGITS or _DECIMAL_IN_ROW.search(number):
        return False
    leniency = phonenumbers.Leniency.EXACT_GROUPING
    # The first try is the whole number, and the others would be its parts.
    matches = (*phonenumbers.PhoneNumberMatcher(number, r, leniency, max_tries=1) for r in _REGIONS)
    return any(found.raw_string == number for found in matches)
