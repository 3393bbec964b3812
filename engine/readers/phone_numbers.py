"""Distinguishes phone numbers from other digit sequences, by format and by adjacent words.

A source's country is unknown, and some national numbering plan accepts almost any digit sequence,
so this module lists what is not a phone number instead of validating against those plans.
"""

import re
import unicodedata
from itertools import pairwise

_DASHES = r"\-\u2010-\u2015\u2212\uff0d\u30fc"
_GAP = r"[\s\u200b\u200e\u200f\u202a-\u202e]"
_SEPARATOR = rf"(?:[)）]?{_GAP}?[{_DASHES}/]?{_GAP}?[(（]?|[.．·])"
_SEVEN_DIGITS = re.compile(r"\d(?:[^\d,A-Za-z]{0,4}+\d){6}")
_CANDIDATE = re.compile(
    r"(?=[\d(（+＋])(?<![A-Za-z\d$€£¥₹])(?<!\d[.:])(?<!\b\d,)(?<!\b\d\d,)(?<!\b\d{3},)"
    rf"(?P<number>(?:[(（]?[+＋] ?|[(（](?=\d{{1,5}}[)）]))?\d++"
    # A time or a word such as "2moro" may follow the number.
    rf"(?:{_SEPARATOR}(?!(?<=\s)\d\d?(?:[A-Za-z]|:\d))\d++)*+)"
    r"(?:,? ?(?i:x|ext\.?) ?\d{1,5}\b)?"
)
_DASH = re.compile(rf"[{_DASHES}]")
_CONTEXT_CHARS = 100
_LINK_PREFIX = re.compile(r"(?:://|\w\.\w\w+[/?])\S*$")

_DAY = r"(?:[0-2]?\d|3[01])"
_YEAR = r"(?:1\d|20)\d\d"
_DATE = (
    rf"(?:{_YEAR}[./-]{_DAY}[./-]{_DAY}|{_DAY}[./-]{_DAY}[./-](?:{_YEAR}|\d\d)|\d\d?[./]{_YEAR})"
    r"(?: \d\d?(?:\.?\d\d)?)?"
)
_TO = r" ?- ?"
_NEVER_PHONE = re.compile(
    rf"(?:{_DAY}{_TO})?{_DATE}(?:{_TO}(?:{_DATE}|\d\d?))?"
    r"|(?:\(?(?:1[5-9]|20)\d\d(?:[-/]\d\d\b)?[ ./)-]{0,3})+"  # years
    r"|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000|\+?[1-9]\d{0,2}0{5,}|[1-9]\d{2}0000"  # round amounts
    rf"|\d\d?\.\d+(?:{_TO}\d+\.\d+)?"  # decimals and clock times
    r"|97[89](?:[ -]?\d){10}|\d-(?=[\d-]{11}$)\d+-\d+-\d"  # ISBNs
    r"|(?!(?:\d\d\b\.?)+$)(?:(?:2[0-5]\d|1\d\d|[1-9]?\d)(?:\.|$)){4}"  # IP addresses
)
# Amounts, ranges and the like, which are phone numbers only after a `_PHONE_PREFIX`.
_AMBIGUOUS = re.compile(
    rf"[+]?[1-9]\d?(?:[ .]\d{{3}})+(?:{_TO}\d{{1,3}}(?:[ .]\d{{3}})+)?|[1-9]\d{{0,4}}0000"
    rf"|\d+\.\d+(?:{_TO}\d+\.\d+)?|[1-9]\d*0{_TO}[1-9]\d*00|[1-9]\d*00{_TO}[1-9]\d*0"
    rf"|(?:\d\d?(?:{_TO}\d\d?)? )?{_YEAR}(?: \d{{1,4}})?|[1-9]\d{{0,3}} {_YEAR}"  # next to a year
    r"|(?:19|20)\d\d(?:0\d|1[0-2])[0-3]\d"  # YYYYMMDD
    r"|\d\d?(?:\.\d\d?){2}\.\d{3,}|\d\d?\.\d\.[\d.]+"  # versions
    r"|(?=[1-9].*\.\d\b)(?=.* ).*|[1-9][^)]*\([^)]*"  # rows of decimals, unclosed parentheses
)
_UNAMBIGUOUS = re.compile(r"\(?\+|\(?\d+\)|0\d+[ /-]\d\d|\d{3}([-. ])\d{3}\1\d{4}$")
_PHONE_PREFIX = re.compile(
    r"(?:\b(?:call\w*|ring|rang|text\w*|dial\w*|(?:tele)?phone\w*|t[eé]l|tlf|fax|mobile?|cell|sms"
    r"|whatsapp|reach|contact|(?:my|his|her|our|their|your|new) number|tel[eé]fono?|handy|\w*nummer"
    r"|n[uú]m[eé]ro|ruf\w*|ll[aá]m\w+|appel\w*|тел\w*|\w*звон\w*|номер)\b|电话|電話|手机)"
    r"(?:\.|(?:\s(?:me|us|him|her|them|back|mich|uns|мне|\w{1,3}|number|directly|anytime)\b){0,3})"
    r"[\s:：#是-]*$",
    re.I,
)
_OTHER_PREFIX = re.compile(
    r"\b(?:is[bs]n(?:-1[03])?|doi|pp?|pages?|lines|verses?|psalms?|chapters?|sections?|years?|a\.?d"
    r"|version|order|invoice|serial|patent|population|total|sum|costs?|worth|paid|about|nearly"
    r"|between|usd|eur|gbp)\b(?: (?:of|is|was|no|number))?[\s.:]*$|(?:#|\b(?-i:[A-Z]{2,}-))$",
    re.I,
)
_UNIT_SUFFIX = re.compile(
    r",\d{1,3}\b(?![-. ]\d)|-X\b|\s?(?:[%€$£°]|(?i:dollars|euros?|pounds|francs|kr(?:oner)?|usd|eur"
    r"|руб\w*|people|men|inhabitants|votes|copies|words|bytes|k[mg]|miles|met(?:er|re)s|feet|acres"
    r"|tons|years|seconds|points|views)\b|[AB]\.?[DC]\b)"
)


def has_candidate(text: str) -> bool:
    return bool(_SEVEN_DIGITS.search(text))


def replace_phone_numbers(text: str, replacement: str) -> str:
    return _CANDIDATE.sub(lambda match: replacement if _is_phone(match) else match[0], text)


def _is_phone(match: re.Match[str]) -> bool:
    if not has_candidate(match["number"]):
        return False
    number = _DASH.sub("-", unicodedata.normalize("NFKC", match["number"]))
    # Chinese and Japanese text is wrapped at any character, even inside a year.
    if "\n" in number and _NEVER_PHONE.fullmatch(number.replace("\n", "")):
        return False
    number = " ".join(number.split())
    prefix = match.string[max(0, match.start() - _CONTEXT_CHARS) : match.start()]
    if _NEVER_PHONE.fullmatch(number) or _LINK_PREFIX.search(prefix):
        return False
    if _PHONE_PREFIX.search(prefix):
        return True
    if _AMBIGUOUS.fullmatch(number) or _is_range_or_list(number):
        return False
    has_other_context = _OTHER_PREFIX.search(prefix) or _UNIT_SUFFIX.match(
        match.string, match.end()
    )
    return not has_other_context or bool(_UNAMBIGUOUS.match(number))


def _is_range_or_list(number: str) -> bool:
    if not re.fullmatch(r"[1-9]\d{0,8}(?:(?: ?- ?| )[1-9]\d{0,8})++", number):
        return False
    values = [int(digits) for digits in re.findall(r"\d+", number)]
    if len(values) == 2:
        first, last = values
        return (
            "-" in number and first < last and (last < 1.25 * first or 1000 <= first < last < 2100)
        )
    is_progression = len({after - before for before, after in pairwise(values)}) == 1
    return is_progression or (max(values) < 100 and (min(values) < 10 or len(values) > 5))
