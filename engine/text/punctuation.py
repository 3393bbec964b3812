"""Orients and pairs quotation marks and brackets.

The engine stores every quotation with “” or ‘’. `apply_quote_style` restores the source's marks.
"""

import re
from collections.abc import Iterator

from engine.text.emoticons import EMOTICON_PATTERN

TERMINATORS = ".!?…。！？．｡؟۔।॥։።፧။។៕܁᙮᠃᱾꯫꓿꘎꩝‼‽⁇⁈⁉"
COMMAS, COLONS, DASHES = ",，、", ";:；：︰", "—–-"
CLOSER_OF = frozendict(zip("“‘([{（「『《【", "”’)]}）」』》】", strict=True))
CLOSERS = frozenset(CLOSER_OF.values())
AMBIGUOUS_QUOTE = '"'
ELISION_PATTERN = r"(?i:tis|twas|twere|twill|em|til|till|cause|bout|n|\d\ds?)\b"

_CURLY, _STRAIGHT = "“”‘’", "\"\"''"
_MAX_NESTING_DEPTH = 3
_STYLE_BY_OPENER = frozendict({'"': _STRAIGHT, "“": _CURLY, "„": "„“‚‘", "«": "«»‘’", "»": "»«‘’"})
_OPENING_MARK = re.compile(r"[\"“„«»](?<!\w.)(?=\w)")
_QUOTATION_MARK = re.compile("[\"“”„«»'‘’‚]")
_ELISION = re.compile(ELISION_PATTERN)
_MARKS = r'"“”‘()\[\]{}（）「」『』《》【】'
_ANY_PAIRED_MARK = re.compile(f"[{_MARKS}’]")
# Compiled on first use, which most quotes never need.
_PAIRED_MARK = rf"(?=[:;=>()¯])(?P<emoticon>{EMOTICON_PATTERN})|[{_MARKS}]|’(?!\w)"
# A parenthesis that is open at "old;)" or ":))" is closed by the last character.
_CLOSING_EMOTICON = r"(\([^()\0]{1,1000}?(?:[^\s()][:;=]|[:;=]['’^-]?\)+))\)"


def detect_quote_style(sample: str) -> str:
    """Return the predominant marks of `sample`: double opener and closer, then single ones."""
    if openers := _OPENING_MARK.findall(sample):
        return _STYLE_BY_OPENER[max(_STYLE_BY_OPENER, key=openers.count)]
    is_curly = sample.count("’") + sample.count("“") > sample.count("'")
    return _CURLY if is_curly else _STRAIGHT


def apply_quote_style(text: str, style: str) -> str:
    """Return `text` with the quotation marks of `style`. The length does not change."""
    if style != _CURLY and not text.isascii():
        text = text.replace("“", style[0]).replace("”", style[1])
        if style == _STRAIGHT:
            return text.replace("‘", "'").replace("’", "'")
        # Only a ’ that closes a quotation changes. The others are apostrophes.
        text = re.sub(r"‘([^‘]*?)’(?!\w)", rf"{style[2]}\1{style[3]}", text)
    return text


def orient_quotes(chunks: str) -> str:
    """Make each quotation mark an opener or a closer by its context. `chunks` has one per line."""
    return _QUOTATION_MARK.sub(_orient_quote, f"\n{chunks}\n")[1:-1]


def _orient_quote(match: re.Match[str]) -> str:
    mark, before, after = match[0], match.string[match.start() - 1], match.string[match.end()]
    if mark in "'‘’‚":
        can_open = mark != "’" and (before in '\n([{"“—' or (mark == "‘" and _is_wide(before)))
        can_open = can_open and (after.isalnum() or (before == "\n" and after not in "\n,.;:!?"))
        return "‘" if can_open and not _ELISION.match(match.string, match.end()) else "’"
    is_leading, is_trailing = before in "\n([{", after in "\n)]}"
    is_trailing = is_trailing or (not is_leading and after in ".,;:!?")
    if is_leading != is_trailing and not (_is_wide(before) or _is_wide(after)):
        return "“" if is_leading else "”"
    return AMBIGUOUS_QUOTE if mark == '"' else "“" if mark in "“„«" else "”"


def _is_wide(character: str) -> bool:
    return "\u3000" <= character <= "\u9fff" or "\ufe30" <= character <= "\uffef"


def detach_closers(text: str, separator: str) -> str:
    """Insert `separator` before each closing parenthesis that looks like part of an emoticon."""
    return re.sub(_CLOSING_EMOTICON, rf"\1{separator})", text) if ")" in text else text


def match_pairs(marks: list[str]) -> Iterator[tuple[int, int | None]]:
    """Yield the index in `marks` of each opener, with that of its closer or None."""
    open_marks: list[tuple[int, str]] = []
    for index, mark in enumerate(marks):
        expected_closers = [closer for _, closer in open_marks]
        if mark == AMBIGUOUS_QUOTE:
            mark = "”" if "”" in expected_closers else "“"
        if mark in CLOSER_OF:
            if len(open_marks) < _MAX_NESTING_DEPTH:
                open_marks.append((index, CLOSER_OF[mark]))
        # Of two closing ’ in a row, the first is an apostrophe: ‘the dogs’ bowls’.
        elif mark in expected_closers and marks[index : index + 2] != ["’", "’"]:
            while (innermost := open_marks.pop())[1] != mark:
                pass
            yield innermost[0], index
    for index, _ in open_marks:
        yield index, None


def is_balanced(text: str) -> bool:
    """Whether all brackets and quotation marks pair up. An emoticon contains neither."""
    if not _ANY_PAIRED_MARK.search(text):
        return True
    expected_closers: list[str] = []
    for match in re.finditer(_PAIRED_MARK, text := detach_closers(text, " ")):
        if match["emoticon"]:
            continue
        mark = match[0]
        if mark in CLOSER_OF:
            expected_closers.append(CLOSER_OF[mark])
        elif expected_closers[-1:] == [mark]:
            expected_closers.pop()
        # After a letter, ’ may be an apostrophe. After punctuation it can only be a closer.
        elif mark != "’" or text[match.start() - 1] in ",.!?;:—":
            return False
    return not expected_closers
