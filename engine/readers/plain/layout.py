"""Splits text into paragraphs, distinguishing hard wraps from intentional line breaks."""

import re
from itertools import pairwise

from engine.readers.plain import heuristics, verse
from engine.readers.plain.heuristics import ends_sentence, ends_with_punctuation, is_title_case
from engine.text.normalization import has_unspaced

_BLANK_LINES = re.compile(r"\n\s*\n")
_WRAP_WIDTHS = range(38, 133)
_CJK_WRAP_WIDTHS = range(12, 81)
# A line that fills this fraction of the wrap width was probably wrapped.
_MIN_FILL_RATIO = 0.7
_MAX_SENTENCE_LINES = 12
_SAMPLE_CHARS = 30_000
_MIN_UNWRAPPED_BREAKS = 3


def split_paragraphs(text: str) -> list[str]:
    """Return a paragraph for each run of wrapped lines, and for each independent line."""
    paragraphs: list[str] = []
    is_unwrapped = _is_unwrapped(sample_text(text))
    for block in _BLANK_LINES.split(text):
        block = block.strip()
        if "\n" in block:
            paragraphs += _split_block(block.split("\n"), is_unwrapped)
        elif block:
            paragraphs.append(block)
    return paragraphs


def remove_double_spacing(text: str) -> str:
    """Remove blank lines between wrapped lines, as in Project Gutenberg's Chinese books."""
    sample = sample_text(text)
    lines = [line for line in map(str.strip, sample.split("\n")) if line]
    is_double_spaced = len(_BLANK_LINES.findall(sample.strip())) >= 0.9 * (len(lines) - 1)
    incomplete_count = sum(not ends_sentence(line) for line in lines)
    min_count = 1 if has_unspaced(sample) else 3
    is_wrapped = is_double_spaced and incomplete_count >= max(min_count, len(lines) / 3)
    if is_wrapped and _detect_wrap_width(lines):
        return re.sub(r"\n[^\S\n]*\n((?:[^\S\n]*\n)*+)", r"\n\1", text)
    return text


def sample_text(text: str) -> str:
    """Return whole lines from the middle of `text`, which avoids its front matter."""
    if len(text) <= 2 * _SAMPLE_CHARS:
        return text
    middle = text[len(text) // 2 : len(text) // 2 + _SAMPLE_CHARS]
    return middle.partition("\n")[2].rpartition("\n")[0]


def _is_unwrapped(text: str) -> bool:
    """Return whether a capital follows each unpunctuated line, which is rare in wrapped text."""
    first_words = [
        next_line.partition(" ")[0]
        for line, next_line in pairwise(map(str.strip, text.split("\n")))
        if line and next_line and not ends_with_punctuation(line) and not next_line.isupper()
    ]
    capital_count = sum(word[0].isupper() for word in first_words)
    other_count = sum(word[0].isalpha() for word in first_words) - capital_count
    return capital_count >= _MIN_UNWRAPPED_BREAKS and capital_count > 9 * other_count


def _split_block(raw_lines: list[str], is_unwrapped: bool) -> list[str]:
    lines = list(map(str.strip, raw_lines))
    if stanza := verse.split_stanza(lines):
        return stanza
    has_line_capitals = is_unwrapped and not any(line[0].islower() for line in lines)
    if has_line_capitals or _are_headlines(lines) or _are_lyrics(lines):
        joins = [line.endswith((",", ";")) for line in lines[:-1]]
    elif width := _detect_wrap_width(lines):
        joins = [
            _is_wrap(*pair, width) and not _starts_indented_paragraph(*raw_pair)
            for pair, raw_pair in zip(pairwise(lines), pairwise(raw_lines), strict=True)
        ]
    elif _is_ragged_prose(lines):
        is_continuous = _is_one_paragraph(lines) and _has_inner_sentence_end(lines)
        joins = [
            _continues_sentence(line, next_line)
            or (is_continuous and not ends_sentence(line) and not is_title_case(line))
            for line, next_line in pairwise(lines)
        ]
    else:
        return lines
    starts = [0, *(index for index, is_joined in enumerate(joins, 1) if not is_joined), len(lines)]
    return ["\n".join(lines[start:end]) for start, end in pairwise(starts)]


def _detect_wrap_width(lines: list[str]) -> int | None:
    """Return the width that `lines` were wrapped to, or None if they were not."""
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    is_cjk = has_unspaced(lines[len(lines) // 2])
    if width not in (_CJK_WRAP_WIDTHS if is_cjk else _WRAP_WIDTHS):
        return None
    incomplete = [line for line in lines[:-1] if not ends_sentence(line)]
    # A few short lines may be headings, or have lost an annotation; many indicate a list.
    short_count = sum(len(line) < _MIN_FILL_RATIO * width for line in incomplete)
    is_one_paragraph = _is_one_paragraph(lines)
    if short_count > (0.6 if is_one_paragraph else 0.3) * len(incomplete):
        return None
    if is_one_paragraph:
        return width
    # Notes and lyrics can be as uniform as wrapped prose, but they lack its punctuation.
    end_count = sum(bool(heuristics.INNER_SENTENCE_END.search(line)) for line in lines)
    return width if end_count * _MAX_SENTENCE_LINES >= len(lines) else None


def _is_one_paragraph(lines: list[str]) -> bool:
    if len(lines) > 2 * _MAX_SENTENCE_LINES:
        return False
    has_single_capital = lines[0][0].isupper() and all(line[0].islower() for line in lines[1:])
    return ends_with_punctuation(lines[-1]) or (has_single_capital and len(lines[0]) > 60)


def _are_headlines(lines: list[str]) -> bool:
    # Wrapped prose fails soonest on its last line, which is short and starts mid-sentence.
    return all(
        line.count(" ") > 2 and is_title_case(line) and not line.isupper()
        for line in reversed(lines)
    )


def _are_lyrics(lines: list[str]) -> bool:
    """Return whether most unpunctuated line ends precede a capital, and some are too early."""
    if len(lines) < 3 or 3 * sum(line[0].islower() for line in lines) > len(lines):
        return False
    breaks = [pair for pair in pairwise(lines) if not ends_with_punctuation(pair[0])]
    if not len(breaks) > sum(below[0].isupper() for _, below in breaks) >= len(breaks) / 2:
        return False
    width = max(map(len, lines))
    is_early = any(len(f"{line} {below.split()[0]}") < width for line, below in breaks)
    is_prose = any(heuristics.ends_with_minor_word(line) for line, _ in breaks)
    is_wrapped = width >= _WRAP_WIDTHS.start and not is_early
    return not (is_prose or is_wrapped or _has_inner_sentence_end(lines))


def _is_ragged_prose(lines: list[str]) -> bool:
    """Return whether `lines` are manually wrapped sentences, as opposed to notes or chat."""
    if len(lines) <= 3:
        has_sentences = lines[0][0].isupper() and _has_inner_sentence_end(lines)
        return has_sentences or ends_sentence(lines[-1])
    first_lines = [lines[0], *(below for line, below in pairwise(lines) if ends_sentence(line))]
    sentence_count = len(first_lines) - 1 + ends_sentence(lines[-1])
    is_capitalized = sum(line[0].islower() for line in first_lines) <= len(first_lines) // 10
    return is_capitalized and sentence_count * _MAX_SENTENCE_LINES >= len(lines)


def _has_inner_sentence_end(lines: list[str]) -> bool:
    return any(map(heuristics.INNER_SENTENCE_END.search, lines))


def _is_wrap(line: str, next_line: str, width: int) -> bool:
    if _continues_sentence(line, next_line):
        return True
    if len(line) >= _MIN_FILL_RATIO * width:
        return not (ends_sentence(line) and _could_be_heading(next_line, width))
    return not ends_sentence(line) and not _could_be_heading(line, width)


def _could_be_heading(line: str, width: int) -> bool:
    if len(line) >= _MIN_FILL_RATIO * width or ends_with_punctuation(line) or line[0].islower():
        return False
    return is_title_case(line) or not heuristics.INNER_SENTENCE_END.search(line)


def _continues_sentence(line: str, next_line: str) -> bool:
    if ends_sentence(line):
        return line.endswith(heuristics.HONORIFICS)
    return (
        next_line[0].islower()
        or (line[-1].isdigit() and next_line[:2].isdigit())
        or line.endswith((",", ";", "，", "、"))
        or heuristics.ends_with_minor_word(line)
    )


def _starts_indented_paragraph(raw_line: str, next_raw_line: str) -> bool:
    return next_raw_line[0].isspace() and not raw_line[0].isspace() and ends_sentence(raw_line)
