"""States what the latest ratings show, for as long as no like or dislike can be named."""

from collections import Counter
from collections.abc import Sequence

from engine.common.quote import Rating
from engine.config.guests import format_guest
from engine.preferences.state import RatingState
from engine.storage.entry import Entry
lazy from engine.preferences.explanation import SCORE_NAMES

_RECENT_COUNT, _MIN_COUNT, _DULL_RUN = 20, 2, 3
_GUEST_HISTORY_SIZE = 100
_REASON_PREDICATES = frozendict(
    grammar="were ungrammatical.",
    sense="made no sense.",
    repeat="were repeats. More text would help.",
    dull="were dull, so rarer words come next.",
)


def choose_summary(
    state: RatingState, likes: Sequence[str], dislikes: Sequence[str], humor_level: str | None
) -> str:
    """Return the first summary that applies, or "". `humor_level` is None if humor is refused."""
    if advice := suggest_humor(state.entries, humor_level):
        return advice
    if dislikes or any(name not in SCORE_NAMES for name in likes):
        return ""
    guests = summarize_guests(state.entries)
    return guests if guests or likes else summarize_ratings(state.entries, bool(state.choices))


def suggest_humor(entries: Sequence[Entry], humor_level: str | None) -> str:
    """Return advice if the latest bad ratings are all "dull" at `humor_level` none, or else ""."""
    reasons = [each.reason for each in entries[-_RECENT_COUNT:] if each.rating is Rating.BAD]
    if humor_level != "none" or reasons[-_DULL_RUN:] != ["dull"] * _DULL_RUN:
        return ""
    return f"The last {_DULL_RUN} bad quotes were dull. Try the humor level mild, or strong."


def summarize_guests(entries: Sequence[Entry]) -> str:
    """Return the counts of the guests that were most often rated good, or ""."""
    counts, good_counts = Counter[str](), Counter[str]()
    for entry in entries[-_GUEST_HISTORY_SIZE:]:
        pieces = entry.quote.pieces if entry.has_guest and not entry.original else ()
        names = [piece.source for piece in pieces if piece.is_guest][:1]
        counts.update(names * (entry.rating is not Rating.NEUTRAL))
        good_counts.update(names * (entry.rating is Rating.GOOD))
    best = [n for n, good in good_counts.most_common() if good > max(counts[n] / 2, _MIN_COUNT)]
    parts = [f"{format_guest(n)} ({good_counts[n]} of {counts[n]} good)" for n in best[:2]]
    return f"Best guests so far: {', '.join(parts)}." if parts and len(counts) > 1 else ""


def summarize_ratings(entries: Sequence[Entry], has_choices: bool = False) -> str:
    """Return one or two short sentences that hold only counts of `entries`, and no inference."""
    recent = entries[-_RECENT_COUNT:]
    counts = Counter(entry.rating for entry in recent)
    reasons = Counter(entry.reason for entry in recent if entry.reason in _REASON_PREDICATES)
    for reason, count in reasons.most_common(1):
        if count >= max(_MIN_COUNT, counts[Rating.BAD] / 2):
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
