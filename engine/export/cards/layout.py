"""Chooses the font size and the line breaks that fit a text into a box."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import pvariance
from typing import NamedTuple

from unicode_segmentation_rs import line_break_units

from engine.export.cards.style import METRICS
from engine.export.cards.typesetter import Typesetter, split_clusters

_SIZE_STEP = 2
# Sizes down to this fraction of the largest that fits compete on their line breaks.
_MIN_SIZE_RATIO = 0.7
_SIZE_REDUCTION_COST = 0.09
_UNUSED_WIDTH_COST = 0.06
# Exceeds any sum of other costs, so the line count is minimized first.
_LINE_COST = 1000

# The costs of breaking after a segment, in the unit of a line's squared relative slack.
_BREAK_COSTS = (
    (re.compile(r"(?:^|\W)(?:Mrs?|Ms|Dr|St|[A-Z])\. $"), 0.08),
    (re.compile(r"[.!?…。！？][”’»」』)]* ?$"), 0.0),
    (re.compile(r"[,;:—，、；：︰][”’»」』)]* ?$"), 0.01),
    (re.compile(r"^\W*\w $|[-/]$"), 0.05),
)
_DEFAULT_BREAK_COST = 0.03
_WORD_SPLIT_COST = 0.2
# A break between ideographs may split a word, which is conspicuous only in a short text.
_MAX_SHORT_IDEOGRAPHIC_CHARS = 60
# Rule LB19a of Unicode 16 allows this break, which the library lacks.
_AFTER_CLOSING_QUOTE = re.compile(r"(?<=[”’])(?=[\u4e00-\u9fff])")

type WidthFunction = Callable[[str], float]


class TextBlock(NamedTuple):
    """Lines at a font size. `size`, `line_height` and `widths` are in pixels."""

    lines: list[str]
    widths: list[float]
    size: int
    line_height: float

    @property
    def height(self) -> float:
        return len(self.lines) * self.line_height


class _Segment(NamedTuple):
    """The text between two break opportunities. Widths are in em."""

    text: str
    width: float
    trimmed_width: float
    break_cost: float


def fit_text(
    typesetter: Typesetter, width: float, height: float, min_size: int, max_size: int
) -> TextBlock | None:
    """Return balanced lines within `width` and `height`, or None if `min_size` overflows."""
    measure_width = cache(typesetter.measure_width)
    segments = list(_split_segments(typesetter, measure_width))
    total_width = sum(segment.trimmed_width for segment in segments)
    line_height_em = METRICS.tall_line_height if typesetter.has_tall_glyphs else METRICS.line_height
    candidates: list[tuple[float, list[str], int, float]] = []
    for size in range(max_size, min_size - 1, -_SIZE_STEP):
        size_ratio = size / candidates[0][2] if candidates else 1
        if size_ratio < _MIN_SIZE_RATIO:
            break
        line_height = size * line_height_em + METRICS.leading
        if total_width * size / width * line_height > height:
            continue
        lines = _break_lines(segments, width / size)
        if lines and len(lines) * line_height <= height:
            size_cost = _SIZE_REDUCTION_COST * (1 - size_ratio)
            cost = _compute_shape_cost(lines, width / size) + size_cost
            texts = ["".join(segment.text for segment in line).rstrip() for line in lines]
            candidates.append((cost, texts, size, line_height))
    if not candidates:
        return None
    _, texts, size, line_height = min(candidates)
    return TextBlock(texts, [measure_width(text) * size for text in texts], size, line_height)


def _split_segments(typesetter: Typesetter, measure_width: WidthFunction) -> Iterator[_Segment]:
    text, default_cost = typesetter.text, _DEFAULT_BREAK_COST
    if typesetter.is_ideographic and len(text) <= _MAX_SHORT_IDEOGRAPHIC_CHARS:
        default_cost = _WORD_SPLIT_COST
    words: list[str] = []
    for unit in [*_AFTER_CLOSING_QUOTE.split(unit) for unit in line_break_units(text)]:
        # Unicode lets a line start with a dash or the colon U+FE30, but typographers do not.
        if words and unit.startswith(("—", "–", "︰")):
            words[-1] += unit
        else:
            words.append(unit)
    for word in words:
        parts = [word]
        if measure_width(word) > METRICS.max_word_em:
            parts = split_clusters(word.rstrip())
            parts[-1] += word[len(word.rstrip()) :]
        costs = (cost for pattern, cost in _BREAK_COSTS if pattern.search(word))
        break_costs = [*[_WORD_SPLIT_COST] * (len(parts) - 1), next(costs, default_cost)]
        for part, cost in zip(parts, break_costs, strict=True):
            yield _Segment(part, measure_width(part), measure_width(part.rstrip()), cost)


def _break_lines(segments: Sequence[_Segment], max_width: float) -> list[Sequence[_Segment]]:
    """Return the fewest lines with the least squared slack, or [] if a segment is too wide."""
    costs, starts = [0.0], [0]
    for end, last in enumerate(segments, 1):
        best = (math.inf, 0)
        width = last.trimmed_width - last.width
        for start in range(end - 1, -1, -1):
            width += segments[start].width
            if width > max_width:
                break
            best = min(best, (costs[start] + (1 - width / max_width) ** 2, start))
        costs.append(best[0] + last.break_cost + _LINE_COST)
        starts.append(best[1])
    lines: list[Sequence[_Segment]] = []
    end = len(segments) if math.isfinite(costs[-1]) else 0
    while end:
        lines.insert(0, segments[starts[end] : end])
        end = starts[end]
    return lines


def _compute_shape_cost(lines: Sequence[Sequence[_Segment]], max_width: float) -> float:
    widths = [sum(segment.width for segment in line) for line in lines]
    mean_break_cost = sum(line[-1].break_cost for line in lines) / len(lines)
    raggedness = pvariance(widths) / (max(widths) or 1) ** 2
    return raggedness + mean_break_cost + _UNUSED_WIDTH_COST * (1 - max(widths) / max_width)
