"""The sections of the sidebar and of the stats dialog, as rows of text."""

from collections.abc import Mapping, Sequence
from itertools import islice

from textual.content import Content

from engine import Rating, Stats, sanitize_text
from tui.app.themes import MUTED
from tui.app.widgets.rating_label import format_rating_label
from tui.app.widgets.row_diff import pad_rows

MAX_STARTERS = 24
BAR_BLOCKS = " ▁▂▃▄▅▆▇█"

type Sections = dict[str, list[Content]]


def build_progress_sections(stats: Stats, width: int, is_tall: bool) -> Sections:
    """Each section has a fixed height, so that an update moves no other section."""
    list_height = 3 if is_tall else 2
    counts = [format_rating_label(each, f"{each:<8}{stats.ratings[each]:>6,}") for each in Rating]
    sections = {
        "Ratings": counts,
        "Queue": [Content.assemble((f"{stats.queue_length:,}", "bold"), " to post")],
        "Learned": pad_rows(_format_likes(stats, width, list_height), 2 * list_height),
    }
    # The pick screen stores only good ratings, whose share says nothing.
    if len(stats.good_share) > 1 and min(stats.good_share) < 1:
        sections["Good share over time"] = _format_trend(stats.good_share, width, 1 + is_tall)
    return sections


def build_text_sections(stats: Stats, width: int) -> Sections:
    added = f", {stats.words_added:,} of them from good quotes" if stats.words_added else ""
    starters = islice(stats.starters.items(), MAX_STARTERS)
    items = [f"{word}×{weight}" for word, weight in starters]
    return {
        "Text": [
            *Content(f"{stats.words:,} words{added}").wrap(width),
            *Content(f"{stats.unused_share:.0%} of its sentences not used recently").wrap(width),
        ],
        "Weights of fragment lengths": _format_lengths(stats.lengths, width),
        "Weights of starters (first words)": _format_list(Content(), items, width, 3),
    }


def join_sections(sections: Sections, width: int, has_gaps: bool) -> list[Content]:
    rows = []
    for title, body in sections.items():
        rule = "─" * (width - len(title) - 1)
        heading = Content.assemble((f"{title} ", f"bold {MUTED}"), (rule, "$foreground 25%"))
        rows += [heading, *body, *[Content()] * has_gaps]
    return rows


def _format_bars(values: Sequence[float], height: int, template: str = "{}") -> list[Content]:
    """Return a bar chart of `values` in [0, 1]. A value of 0 gets the smallest visible bar."""
    levels = [max(1, round(value * height * 8)) for value in values]
    rows = (
        "".join(template.format(BAR_BLOCKS[min(8, max(0, level - 8 * row))]) for level in levels)
        for row in reversed(range(height))
    )
    return [Content.styled(row, "$secondary") for row in rows]


def _format_trend(good_share: Sequence[float], width: int, height: int) -> list[Content]:
    label = Content.assemble((f" {good_share[-1]:.0%}", "bold"), (" now", MUTED))
    *upper_rows, bottom_row = _format_bars(good_share[len(" 100% now") - width :], height)
    return [*upper_rows, bottom_row + label]


def _format_likes(stats: Stats, width: int, max_rows: int) -> list[Content]:
    if stats.summary:
        return Content.styled(sanitize_text(stats.summary), MUTED).wrap(width)
    return [
        *_format_list(Content.styled("likes: ", "$success"), stats.likes, width, max_rows),
        *_format_list(Content.styled("dislikes: ", "$error"), stats.dislikes, width, max_rows),
    ]


def _format_list(prefix: Content, items: Sequence[str], width: int, max_rows: int) -> list[Content]:
    """Return `prefix` and as many whole `items` as fit in `max_rows`."""
    rows: list[Content] = []
    for item_count in range(1, len(items) + 1):
        wrapped = (prefix + sanitize_text(", ".join(items[:item_count]))).wrap(width)
        if rows and len(wrapped) > max_rows:
            break
        rows = wrapped[:max_rows]
    return rows


def _format_lengths(weights: Mapping[int, int], width: int) -> list[Content]:
    lengths = sorted(sorted(weights, key=lambda length: -weights[length])[: width // 3])
    values = [weights[length] / max(1, *weights.values()) for length in lengths]
    labels = "".join(f"{length:<3}" for length in lengths)
    return [*_format_bars(values, 2, template="{0}{0} "), Content(labels)]
