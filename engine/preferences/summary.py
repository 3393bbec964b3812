"""States what the latest ratings show, for as long as no like or dislike can be named."""

from collections import Counter
from collections.abc import Sequence

from engine.common.quote import Rating
from engine.storage.entry import Entry

_RECENT_COUNT, _MIN_REASON_COUNT, _DULL_RUN = 20, 2, 3
_REASON_PREDICATES = frozendict(
    grammar="were ungrammatical.",
    sense="made no sense.",
    repeat="were repeats. More text would help.",
    dull="were dull, so rarer words come next.",
)


def suggest_humor(entries: Sequence[Entry], humor_level: str) -> str:
    """Return advice if the latest bad ratings are all "dull" at `humor_level` none, or else ""."""
    reasons = [each.reason for each in entries[-_RECENT_COUNT:] if each.rating is Rating.BAD]
    if humor_level != "none" or reasons[-_DULL_RUN:] != ["dull"] * _DULL_RUN:
        return ""
    return f"The last {_DULL_RUN} bad quotes were dull. Try the humor level mild."


def summarize_ratings(entries: Sequence[Entry], has_choices: bool = False) -> str:
    """Return one or two short sentences that hold only counts of `entries`, and no inference."""
    recent = entries[-_RECENT_COUNT:]
    counts = Counter(entry.rating for entry in recent)
    reasons = Counter(entry.reason for entry in recent if entry.reason in _REASON_PREDICATES)
    for reason, count in reasons.most_common(1):
        if count >= max(_MIN_REASON_COUNT, counts[Rating.BAD] / 2):
            predicate = _REASON_PREDICATES[str(reason)]
            return f"{count} of the last {counts[Rating.BAD]} bad quotes {predicate}"
    labels = Rating.GOOD, Rating.BAD
    if missing := [label for label in labels if not any(e.rating is label for e in entries)]:
        if has_choices:
            return "No subject or style stands out in your choices yet."
        return f"Nothing yet. It needs {' and '.join(missing)} ratings to compare."
    return (
        f"{counts[Rating.GOOD]} of the last {len(recent)} good. No subject or style stands out yet."
    )
