"""Removes inline annotations: [Applause], [Picture: …] and the underscores of _italics_."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from engine.readers.builder import DocumentBuilder
from engine.readers.plain.heuristics import ends_with_punctuation

_BLOCK_CHARS = 100_000
_SOUND = (
    r"(?:(?:loud|sustained|prolonged|scattered|audience|crowd|more) )?"
    r"(?:applause|laughter|laugh(?:s|ing)|cheer(?:s|ing)|boo(?:s|ing)|music|inaudible|cross-?talk"
    r"|unintelligible|indistinct|silence|pause|sighs|coughs|chuckles|standing ovation"
    r"|beifall|heiterkeit|аплодисменты|смех|掌声|笑声|拍手)"
)
_SOUNDS = rf"{_SOUND}(?:(?:,| and|, and|;) {_SOUND}){{0,3}}\.?"
_NOTE_TYPE = (
    r"(?:picture|illustration|image|photo|footnote|sidenote|transcriber['’]?s note|pg|page)"
)
_NOTE = re.compile(rf"\[{_NOTE_TYPE}(?: \w{{1,4}})?(?:[:.](?:[^\[\]]|\[\w*\])*+)?\]", re.I)
# Each pattern starts with a literal character, which the regex engine finds fastest.
_ANNOTATIONS = (
    ("[", "stage directions", re.compile(rf"\[{_SOUNDS}\]", re.I)),
    ("(", "stage directions", re.compile(rf"\((?i:{_SOUNDS})\)")),
    ("[", "captions and notes", _NOTE),
)
_DANGLING_PUNCTUATION = re.compile(r"\A[.,;!?]++(?!\S)")
_ITALICS = re.compile(r"_(?<![\w@]_)(?=[^\s_])((?:[^_\n]++|\n(?!\n))++)(?<=\S)_(?!\w)")
_LINE_NUMBER = re.compile(r"  (?<=[^\s\d]  ) *+\d{0,4}[05](?=\n|\Z)")
# Five times as fast as `_LINE_NUMBER`, because line breaks are rarer than spaces.
_AFTER_LINE_NUMBER = re.compile(
    r"\n(?<=[05]\n)(?:(?<=  ..)|(?<=  ...)|(?<=  ....)|(?<=  .....))", re.S
)
_FORTUNE_SEPARATOR = re.compile(r"\n%%?[ \t]*+(?=\n|\Z)")
_ATTRIBUTION = re.compile(
    r"\n(?:[ \t]++(?:--|[—―])|(?:--|[—―])(?=.*\s*+\Z)) ?\S.*+(?:\n[ \t].*+){0,3}+\s*+\Z"
)


def remove_fortune_markup(text: str, builder: DocumentBuilder) -> str:
    """Remove the "%" lines between the entries of a fortune file, and their attributions."""
    has_separator = "%" in text and _FORTUNE_SEPARATOR.search(text)
    if not has_separator or len(entries := _FORTUNE_SEPARATOR.split("\n" + text)) < 3:
        return text
    return "\n\n".join(builder.remove_matches(_ATTRIBUTION, e, "attributions") for e in entries)


def remove_line_numbers(text: str, builder: DocumentBuilder) -> str:
    """Editions of verse number every fifth or tenth line in the right margin."""
    is_numbered = _AFTER_LINE_NUMBER.search(text) and len(_LINE_NUMBER.findall(text)) > 1
    return builder.remove_matches(_LINE_NUMBER, text, "line numbers") if is_numbered else text


def remove_annotations(text: str, builder: DocumentBuilder) -> list[str]:
    """Return `text` in blocks, since each removal copies its input. "[sic]" and the like remain."""
    if not any(map(text.__contains__, "[(_")):
        return [text]
    ranges = pairwise([0, *_find_block_bounds(text), len(text)])
    return [_remove_from_block(text[start:stop], builder) for start, stop in ranges]


def _find_block_bounds(text: str) -> Iterator[int]:
    """Yield the offsets of line breaks about `_BLOCK_CHARS` apart, outside notes and italics."""
    note_edges = [*note.span() for note in _NOTE.finditer(text)] if "[" in text else []
    for start in range(_BLOCK_CHARS, len(text), _BLOCK_CHARS):
        if (offset := text.find("\n", start, start + _BLOCK_CHARS)) > 0:
            paragraph = text[start - _BLOCK_CHARS : offset + 2].rpartition("\n\n")[2]
            if "_" not in paragraph and bisect(note_edges, offset) % 2 == 0:
                yield offset


def _remove_from_block(text: str, builder: DocumentBuilder) -> str:
    for bracket, label, pattern in _ANNOTATIONS:
        text = remove_spans(pattern, text, label, builder) if bracket in text else text
    return _ITALICS.sub(r"\1", text) if "_" in text else text


def remove_spans(pattern: re.Pattern[str], text: str, label: str, builder: DocumentBuilder) -> str:
    segments = pattern.split(text)
    builder.count_skipped(label, len(segments) - 1)
    return join_segments(segments)


def join_segments(segments: list[str]) -> str:
    """Join the text around removed spans, without the punctuation that they leave dangling."""
    first, *suffixes = segments
    parts = [first]
    for suffix in suffixes:
        prefix = parts.pop().rstrip(" ")
        # Between adjacent matches the prefix is empty, so the one before it decides.
        prefix = prefix or (parts.pop() if parts else "")
        if not prefix or ends_with_punctuation(prefix[-20:]):
            suffix = _DANGLING_PUNCTUATION.sub("", suffix)
        parts += [prefix, f" {suffix}" if suffix[:1].isalnum() else suffix]
    return "".join(parts)
