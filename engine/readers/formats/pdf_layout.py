"""Rebuilds paragraphs from the lines of a PDF, without running heads and hyphenation."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from engine.readers.builder import DocumentBuilder
from engine.readers.plain.heuristics import ends_sentence

_EDGE_LINE_COUNT = 2
_PAGE_NUMBER = re.compile(
    r"\W*+(?:(?:\w{1,8}\.? )?\d++(?: ?(?:/|\w{1,3}) ?\d++)?|[ivxl]{1,7})\W*+", re.I
)
_NUMBERED_EDGE = re.compile(r"^\d++ |\s\d++$")
_NUMBER = re.compile(r"\d++|\s++")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){5}\s*+\d++$|^\d[\d.]*+ [^.!?\n]{1,70} \d++$")
_WORD = re.compile(r"[^\W\d_]{2}")
_COMPOUND = re.compile(r"\b\w++-\w++")
_LINE_END_HYPHEN = re.compile(r"\b(\w++)[-\xad\ufffe]\n(?=(\w++))")
_CJK_LINE_END = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n")
# Each is a ratio: to the body font size, to the usual line spacing, to the usual line width.
_MAX_SIZE_RATIO = 1.15
_MAX_SPACING_RATIO = 1.3
_FULL_WIDTH_RATIO, _MIN_WRAPPED_WIDTH_RATIO = 0.85, 0.6


class Line(NamedTuple):
    """Coordinates are in points, and `baseline` increases upward."""

    text: str
    left: float
    right: float
    baseline: float
    font_size: float


def build_paragraphs(pages: list[list[Line]], builder: DocumentBuilder) -> list[str]:
    sizes: Counter[float] = Counter()
    for line in [*page for page in pages]:
        sizes[round(line.font_size, 1)] += len(line.text)
    [(body_size, _)] = sizes.most_common(1)
    pages = _remove_running_heads(pages, builder)
    pages = [_remove_footnotes(page, body_size, builder) for page in pages]
    gaps = [*(a.baseline - b.baseline for a, b in pairwise(page)) for page in pages]
    # The lower quartile, because paragraphs of one or two lines have as many wider gaps.
    spacing = _compute_quantile([gap for gap in gaps if gap > body_size / 2], 0.25)
    blocks: list[list[Line]] = []
    for page in filter(None, pages):
        width = _compute_quantile([line.right - line.left for line in page], 0.75)
        for index, line in enumerate(page):
            if blocks and not _starts_paragraph(blocks[-1][-1], line, width, index and spacing):
                blocks[-1].append(line)
            else:
                blocks.append([line])
    texts = []
    for block in blocks:
        if block[0].font_size > _MAX_SIZE_RATIO * body_size and not ends_sentence(block[-1].text):
            builder.count_skipped("headings")
        elif _CONTENTS_ENTRY.search(block[-1].text):
            builder.count_skipped("contents entries")
        elif _is_table_or_formula(text := "\n".join(line.text for line in block)):
            builder.count_skipped("tables and formulas")
        elif any(map(str.isalpha, text)):
            texts.append(text)
    compounds = {*_COMPOUND.findall(text.casefold()) for text in texts if "-" in text}
    return [_join_lines(text, compounds) for text in texts]


def _is_table_or_formula(text: str) -> bool:
    """Return whether many tokens are numbers or operators, and `text` does not end a sentence."""
    if ends_sentence(text) and "=" not in text:
        return False
    tokens = text.split()
    return len(tokens) > 1 and 2 * sum(not _WORD.search(token) for token in tokens) >= len(tokens)


def _remove_running_heads(pages: list[list[Line]], builder: DocumentBuilder) -> list[list[Line]]:
    """Remove page numbers, and lines that recur at the same height at the edge of a page."""
    edges = [_find_edge_lines(page) for page in pages]
    key_counts = Counter([*set(map(_get_repetition_key, lines)) for lines in edges])
    height_counts = Counter(round(line.baseline) for lines in edges for line in lines)

    def is_repeated(line: Line) -> bool:
        # A short line of dialogue can open two pages by chance.
        min_count = max(2, len(pages) / 3) if ends_sentence(line.text) else 2
        return key_counts[_get_repetition_key(line)] >= min_count

    repeated_counts = Counter(round(e.baseline) for lines in edges for e in lines if is_repeated(e))

    def is_running_head(line: Line) -> bool:
        is_page_number = _PAGE_NUMBER.fullmatch(line.text) and not ends_sentence(line.text)
        if is_page_number or is_repeated(line):
            return True
        # The head of a one-page section occurs once, at the height of the others.
        height = round(line.baseline)
        is_at_head_height = 2 * repeated_counts[height] > height_counts[height]
        return is_at_head_height and bool(_NUMBERED_EDGE.search(line.text))

    heads = [set(filter(is_running_head, lines)) for lines in edges]
    pairs, label = zip(heads, pages, strict=True), "running heads and page numbers"
    return [builder.remove_items(lines.__contains__, page, label) for lines, page in pairs]


def _find_edge_lines(page: list[Line]) -> set[Line]:
    lines = sorted(page, key=lambda line: line.baseline)
    return {*lines[:_EDGE_LINE_COUNT], *lines[-_EDGE_LINE_COUNT:]}


def _get_repetition_key(line: Line) -> tuple[str, int]:
    """Ignore numbers, unless they may be all that distinguishes two sentences."""
    text = line.text if ends_sentence(line.text) else _NUMBER.sub("", line.text)
    return text, round(line.baseline)


def _remove_footnotes(page: list[Line], body_size: float, builder: DocumentBuilder) -> list[Line]:
    """Remove small print below the last line of body text, and footnote marks."""
    body = [line for line in page if line.font_size * _MAX_SIZE_RATIO >= body_size]
    if 3 * len(body) < len(page) or not body:
        return page
    bottom = min(line.baseline for line in body)
    small_lines = set(page).difference(body)
    notes = {e for e in small_lines if e.baseline < bottom or not any(map(str.isalpha, e.text))}
    return builder.remove_items(notes.__contains__, page, "captions and notes")


def _starts_paragraph(above: Line, line: Line, width: float, spacing: float) -> bool:
    """`width` and `spacing` are the usual values. `spacing` is 0 at the top of a page."""
    gap, is_complete = above.baseline - line.baseline, ends_sentence(above.text)
    small_size, large_size = sorted((above.font_size, line.font_size))
    if above.text.endswith("\ufffe") or (spacing and abs(gap) < small_size / 2):
        return False
    if not is_complete and line.text[0].islower() and large_size <= _MAX_SIZE_RATIO * small_size:
        return False
    if large_size > _MAX_SIZE_RATIO * small_size or 0 < _MAX_SPACING_RATIO * spacing < gap:
        return True
    is_indented = spacing and gap > 0 and line.left - above.left > line.font_size / 2
    if is_complete:
        return bool(is_indented) or above.right - above.left < _FULL_WIDTH_RATIO * width
    is_short = above.right - above.left < _MIN_WRAPPED_WIDTH_RATIO * width
    return is_short and not above.text.endswith((",", ";", "-"))


def _join_lines(text: str, compounds: set[str]) -> str:
    """Keep a hyphen at a line end if the document also has that compound within a line."""

    def remove_hyphen(match: re.Match[str]) -> str:
        head, tail = match.groups()
        is_one_word = head[-1].isalpha() and (tail[0].islower() or head.isupper())
        return head if is_one_word and f"{head}-{tail}".casefold() not in compounds else f"{head}-"

    text = _LINE_END_HYPHEN.sub(remove_hyphen, text).replace("\ufffe", "-")
    return _CJK_LINE_END.sub("", text).replace("\n", " ")


def _compute_quantile(values: list[float], fraction: float) -> float:
    return sorted(values)[int(len(values) * fraction)] if values else 0
