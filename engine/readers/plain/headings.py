"""Detects headings, dividers and contents lists in text without markup."""

import re

from engine.readers.builder import DocumentBuilder
from engine.readers.plain import heuristics
from engine.readers.plain.heuristics import ends_sentence, ends_with_punctuation, is_title_case
from engine.readers.plain.verse import VerseLine
from engine.text.normalization import has_unspaced

_MAX_HEADING_CHARS = 90
_DIVISION_NAME = (
    "chapter|book|part|volume|vol\\.|act|scene|canto|section|stave|letter"
    "|kapitel|teil|akt|szene|chapitre|cap[ií]tulo|глава|часть|действие"
)
_NUMBER = (
    r"\d+|[ivxlc]+|(?:the )?(?:(?:twenty|thirty|forty|fifty)[- ]?)?(?:one|two|three|four|five|six"
    r"|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|first|second|third|\w+th|last)"
    r"|(?:erste|zweite|\w+te)[rs]|\w+(?:ая|ья|ое|ье)"
)
_NUMBERED_HEADING = re.compile(
    rf"(?:(?:{_DIVISION_NAME}) +(?:{_NUMBER})|(?:{_NUMBER}) +(?:{_DIVISION_NAME}))\b"
    r"(?:\W*$|\s*[.:—–-]+\s*(?P<title>.+))"
    r"|第[\d一二三四五六七八九十百零〇]+[章回节節卷部幕](?:$|\s|\w{1,12}$)",
    re.I | re.S,
)
_UNAMBIGUOUS_HEADING = re.compile(
    r"(?:[IVXLC]+|\d{1,4}|[一二三四五六七八九十]+)\.?|#{1,6} .+"
    r"|(?:Preface|Introduction|Prologue|Epilogue|Foreword|Appendix|Footnotes|The End|Finis)[.:]?"
    r"|(?:PREFACE|INTRODUCTION|PROLOGUE|EPILOGUE|FOREWORD|APPENDIX|FOOTNOTES|THE END|FINIS)[.:]?"
)
_DIVIDER = re.compile(r"[\s*\-=_~#·•—–+＊※]+")
_UNDERLINED_HEADING = re.compile(rf"[^\n]{{1,{_MAX_HEADING_CHARS}}}\n[=~-]{{3,}}")
# No heading rule applies to it, so most short paragraphs skip them.
_PLAIN_SENTENCE = re.compile(r"[A-Z][a-z ]\S*+(?: \S++){3}(?>.*? [a-z]{5}).*+(?<=[.!?])")
_STAGE_DIRECTION = re.compile(r"\[[^\[\]]*\]")
_SPEECH_START = re.compile(r"""["'“‘„«»「『—–-]|(?:I|We|You|He|She|It|They|Let|Thanks?)\b""")

_CONTENTS_HEADING = re.compile(
    r"^[ \t]*+(?:(?:table of )?contents|list of illustrations|illustrations"
    r"|inhalt(?:sverzeichnis)?|содержание|оглавление|目[录錄次])[.:]?[ \t]*$",
    re.I | re.M,
)
_MAX_CONTENTS_OFFSET = 30_000
_CONTENTS_ENTRY = re.compile(
    r"(?:[IVXLC]+|\d+)[.)] |(?:[IVXLC]+|\d+)  |.*(?:  |\t|\. ?\. ?)(?:\d+|[ivx]+)$"
)
_LINE = re.compile(r"\S.*")


def remove_contents_lists(text: str, builder: DocumentBuilder) -> str:
    """Remove the lists of chapters and illustrations near the start of `text`."""
    retained = []
    offset = 0
    while heading := _CONTENTS_HEADING.search(text, offset, _MAX_CONTENTS_OFFSET):
        retained.append(text[offset : heading.start()])
        offset = heading.end()
        for line in _LINE.finditer(text, offset):
            if not _is_contents_entry(line[0].rstrip()):
                break
            offset = line.end()
        builder.count_skipped("contents lists")
    return "".join([*retained, text[offset:]]) if retained else text


def remove_headings(
    paragraphs: list[str], builder: DocumentBuilder, in_book: bool, from_markup: bool
) -> list[str]:
    sample = paragraphs[:: len(paragraphs) // 500 + 1]
    punctuated_chars = sum(map(len, filter(ends_with_punctuation, sample)))
    # In notes, lyrics or uppercase text, a short unpunctuated line does not indicate a heading.
    is_prose = 1.5 * punctuated_chars > sum(map(len, sample)) and not all(map(str.isupper, sample))
    retained: list[str] = []
    for index, paragraph in enumerate(paragraphs):
        if paragraph[0] == "[" and _STAGE_DIRECTION.fullmatch(paragraph):
            builder.count_skipped("stage directions")
        elif len(paragraph) < 200 and heuristics.DOWNLOAD_CREDIT.match(paragraph):
            builder.count_skipped("credits")
        elif (
            len(paragraph) > _MAX_HEADING_CHARS
            or (paragraph[0] in "\"'“‘" and not in_book)
            or _PLAIN_SENTENCE.fullmatch(paragraph)
        ):
            retained.append(paragraph)
        elif _DIVIDER.fullmatch(paragraph):
            builder.count_skipped("dividers")
        elif (
            is_heading(paragraph)
            or _is_underlined(paragraphs, index)
            or (in_book and _is_book_heading(paragraph))
            or (is_prose and _is_contextual_heading(paragraphs, index, retained, from_markup))
        ):
            builder.count_skipped("headings")
        else:
            retained.append(paragraph)
    return retained


def is_heading(line: str) -> bool:
    """Return whether `line` is a heading in any context: "CHAPTER IV", "Preface", "* * *"."""
    if len(line) > _MAX_HEADING_CHARS:
        return False
    if any(each.fullmatch(line) for each in (_UNAMBIGUOUS_HEADING, _DIVIDER, _UNDERLINED_HEADING)):
        return True
    match = _NUMBERED_HEADING.match(line)
    if not match or line[0].islower():
        return False
    title = match["title"]
    is_uppercase = line[:3].isupper()
    return not title or is_uppercase or is_title_case(title) or not ends_sentence(title)


def _is_underlined(paragraphs: list[str], index: int) -> bool:
    return not ends_with_punctuation(paragraphs[index]) and bool(
        _UNDERLINED_HEADING.fullmatch("\n".join(paragraphs[index : index + 2]))
        and len(paragraphs[index + 1]) >= len(paragraphs[index]) - 2
    )


def _is_book_heading(line: str) -> bool:
    """Unlike other headings, those of old books may end with a period."""
    return line.isupper() and not _SPEECH_START.match(line) and not line.endswith(("!", "?"))


def _is_contextual_heading(
    paragraphs: list[str], index: int, retained: list[str], from_markup: bool
) -> bool:
    """Return whether an unpunctuated line in prose is a heading, not an incomplete sentence."""
    line = paragraphs[index]
    if ends_with_punctuation(line) or line[0].islower() or isinstance(line, VerseLine):
        return False
    if index == len(paragraphs) - 1 or is_title_case(line):
        return index < len(paragraphs) - 1
    # In markup, a heading would have had a heading element.
    has_sentences = retained and heuristics.INNER_SENTENCE_END.search(line)
    if from_markup or has_sentences or _SPEECH_START.match(line):
        return False
    is_short = len(line) <= 16 if has_unspaced(line) else len(line.split()) <= 7
    after_prose = not retained or ends_sentence(retained[-1])
    next_line = paragraphs[index + 1]
    before_prose = len(next_line) > 1.5 * len(line) and ends_with_punctuation(next_line)
    return is_short and after_prose and (before_prose or is_heading(next_line) or not retained)


def _is_contents_entry(line: str) -> bool:
    if len(line) > _MAX_HEADING_CHARS:
        return False
    if _CONTENTS_ENTRY.match(line) or _NUMBERED_HEADING.match(line) or is_title_case(line):
        return True
    is_short = len(line) < (12 if has_unspaced(line) else 45)
    is_prose = ends_with_punctuation(line) or heuristics.INNER_SENTENCE_END.search(line)
    return is_short and not is_prose
